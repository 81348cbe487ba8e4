"""Medians, and filling missing values with them."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

OVER = Choice(
    lambda measure, X: measure(X),
    Slip(
        "whole-table",
        lambda measure, X: measure(X.reshape(-1, 1))[0],
        "measures the whole table at once, but each column needs its own value: an axis is missing",
    ),
    Slip(
        "wrong-axis",
        lambda measure, X: measure(X.T),
        "works along the rows (the wrong axis), but each column needs its own value",
    ),
    Slip(
        "whole-table-repeated",
        lambda measure, X: np.repeat(measure(X.reshape(-1, 1)), X.shape[1]),
        "measures the whole table at once, but each column needs its own value",
    ),
    Slip(
        "first-column-only",
        lambda measure, X: np.repeat(measure(X[:, :1]), X.shape[1]),
        "measures the first column for every column",
    ),
    Slip(
        "skips-first-row",
        lambda measure, X: measure(X[1:]),
        "leaves out the first row: Python counts from 0",
    ),
    Slip(
        "skips-last-row",
        lambda measure, X: measure(X[:-1]),
        "leaves out the last row, as happens when a loop or slice stops one position too early",
    ),
)
PRESENT = Choice(
    lambda column, X: column[~np.isnan(column)],
    Slip(
        "nan-not-ignored",
        same,
        "does not ignore NaN, so a column with a missing value gets a NaN median",
    ),
    Slip(
        "nan-as-zero",
        lambda column, X: np.nan_to_num(column),
        "counts each NaN as 0, but missing values must be left out",
    ),
    Slip(
        "drops-whole-rows",
        lambda column, X: column[~np.isnan(X).any(axis=1)],
        "drops every row that has a NaN, but a NaN is left out of its own column only",
    ),
    Slip(
        "nan-counted",
        lambda column, X: np.nan_to_num(column, nan=np.inf),
        "counts the NaN cells when it looks for the middle",
    ),
    Slip(
        "drops-zeros",
        lambda column, X: column[~np.isnan(column) & (column != 0)],
        "treats 0 as missing too",
    ),
    Slip(
        "drops-negatives",
        lambda column, X: column[column > 0],
        "keeps only positive values, but only NaN is missing",
    ),
    Slip(
        "drops-repeats",
        lambda column, X: np.unique(column[~np.isnan(column)]),
        "counts repeated values only once",
    ),
)
MIDDLE = Choice(
    np.median,
    Slip("mean-for-median", np.mean, "takes the mean, but the median is the middle value"),
    Slip(
        "upper-middle",
        lambda v: np.sort(v)[len(v) // 2],
        "takes the upper of the two middle values of an even count, but the median is halfway "
        "between them",
    ),
    Slip(
        "lower-middle",
        lambda v: np.sort(v)[(len(v) - 1) // 2],
        "takes the lower of the two middle values of an even count, but the median is halfway "
        "between them",
    ),
    Slip(
        "not-sorted",
        lambda v: (v[len(v) // 2] + v[(len(v) - 1) // 2]) / 2,
        "takes the middle of the column without sorting it first",
    ),
    Slip(
        "not-sorted-upper",
        lambda v: v[len(v) // 2],
        "takes the middle of the column without sorting it first, "
        "and for an even count the upper of the two middle values",
    ),
    Slip(
        "mid-range",
        lambda v: (v.min() + v.max()) / 2,
        "takes the point halfway between the minimum and the maximum, but the median is the "
        "middle value",
    ),
    Slip(
        "half-percent",
        lambda v: np.percentile(v, 0.5),
        "asks for the 0.5th percentile: percentiles run from 0 to 100",
    ),
)


def _medians(X: Value) -> Value:
    return np.array([MIDDLE(PRESENT(column, X)) for column in X.T])


def fit_medians(X: Value) -> Value:
    return OVER(_medians, np.asarray(X, dtype=float))


def _first_in_each_column(X: Value) -> Value:
    return np.isnan(X) & (np.cumsum(np.isnan(X), axis=0) == 1)


MISSING = Choice(
    np.isnan,
    Slip(
        "fills-nothing",
        lambda X: np.zeros(X.shape, bool),
        "leaves every NaN in place: NaN is not equal to anything, not even to NaN, and a filled "
        "value must be stored in the array that is returned",
    ),
    Slip(
        "fills-the-present",
        lambda X: ~np.isnan(X),
        "has the condition reversed: it replaces the values that are present and keeps the NaN",
    ),
    Slip(
        "fills-whole-rows",
        lambda X: np.isnan(X).any(axis=1, keepdims=True),
        "overwrites the whole row of a missing value, but only the NaN cell may change",
    ),
    Slip(
        "fills-whole-columns",
        lambda X: np.isnan(X).any(axis=0),
        "overwrites the whole column of a missing value, but only the NaN cell may change",
    ),
    Slip("fills-zeros-too", lambda X: np.isnan(X) | (X == 0), "treats 0 as missing too"),
    Slip("fills-first-only", _first_in_each_column, "fills only the first NaN of each column"),
    Slip(
        "skips-last-column",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) < X.shape[1] - 1),
        "never fills the last column: the loop stops one position too early",
    ),
    Slip(
        "skips-first-column",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) > 0),
        "never fills the first column: Python counts from 0",
    ),
    Slip(
        "first-column-only",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) == 0),
        "fills only the first column, as happens when a function returns from inside its loop",
    ),
)
FILLER = Choice(
    same,
    Slip("fills-with-zero", lambda medians, X: 0, "fills with 0, ignoring the medians"),
    Slip(
        "own-medians",
        lambda medians, X: np.nanmedian(X, axis=0),
        "computes new medians from this X, ignoring those given: "
        "test rows must be filled with the training rows' medians",
    ),
    Slip(
        "own-means",
        lambda medians, X: np.nanmean(X, axis=0),
        "fills with this X's column means, ignoring the medians that it is given",
    ),
    Slip(
        "medians-by-row",
        lambda medians, X: np.resize(medians, len(X))[:, None],
        "picks the median by the row of a missing value, but it belongs to the column",
    ),
    Slip(
        "first-median",
        lambda medians, X: medians[0],
        "fills every column with the first column's median",
    ),
    Slip(
        "last-median",
        lambda medians, X: medians[-1],
        "fills every column with the last column's median",
    ),
    Slip(
        "mean-of-medians",
        lambda medians, X: np.mean(medians),
        "fills with the average of the medians, but each column has its own",
    ),
    Slip(
        "median-of-medians",
        lambda medians, X: np.median(medians),
        "fills with one median for the whole table, but each column has its own",
    ),
    Slip(
        "medians-in-turn",
        lambda medians, X: np.resize(medians, X.size)[np.cumsum(np.isnan(X)) - 1].reshape(X.shape),
        "gives the medians to the missing cells one after another, ignoring their columns",
    ),
)


def fill_missing(X: Value, medians: Value) -> Value:
    X = np.asarray(X)
    return np.where(MISSING(X), FILLER(medians, X), X)
