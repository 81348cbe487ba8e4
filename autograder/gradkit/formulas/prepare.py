"""Filling, scaling and splitting."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

OVER = Choice(
    lambda measure, X: measure(X),
    Slip(
        "whole-table",
        lambda measure, X: measure(X.reshape(-1, 1))[0],
        "measures the whole table at once, and each column needs its own value: an axis is missing",
    ),
    Slip(
        "wrong-axis",
        lambda measure, X: measure(X.T),
        "works along the rows (the wrong axis), and each column needs its own value",
    ),
    Slip(
        "whole-table-repeated",
        lambda measure, X: np.repeat(measure(X.reshape(-1, 1)), X.shape[1]),
        "measures the whole table at once, and each column needs its own value",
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
        "leaves out the last row, as when a loop or slice stops one short",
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
        "counts each NaN as 0, and missing values must be left out",
    ),
    Slip(
        "drops-whole-rows",
        lambda column, X: column[~np.isnan(X).any(axis=1)],
        "drops every row that has a NaN, and a NaN is left out of its own column only",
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
        "keeps only positive values, and only NaN is missing",
    ),
    Slip(
        "drops-repeats",
        lambda column, X: np.unique(column[~np.isnan(column)]),
        "counts repeated values only once",
    ),
)
MIDDLE = Choice(
    np.median,
    Slip("mean-for-median", np.mean, "takes the mean, and the median is the middle value"),
    Slip(
        "upper-middle",
        lambda v: np.sort(v)[len(v) // 2],
        "takes the upper of the two middle values of an even count, and the median is halfway between them",
    ),
    Slip(
        "lower-middle",
        lambda v: np.sort(v)[(len(v) - 1) // 2],
        "takes the lower of the two middle values of an even count, and the median is halfway between them",
    ),
    Slip(
        "not-sorted",
        lambda v: (v[len(v) // 2] + v[(len(v) - 1) // 2]) / 2,
        "takes the middle of the column without sorting it first",
    ),
    Slip(
        "not-sorted-upper",
        lambda v: v[len(v) // 2],
        "takes the middle of the column without sorting it first, and for an even count the upper of the two middle values",
    ),
    Slip(
        "mid-range",
        lambda v: (v.min() + v.max()) / 2,
        "takes the point halfway between the extremes, and the median is the middle value",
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
        "leaves every NaN in place: NaN equals nothing, itself included, and a filled value must be stored in the array that is returned",
    ),
    Slip(
        "fills-the-present",
        lambda X: ~np.isnan(X),
        "has the condition the wrong way round: it replaces the values that are present and keeps the NaN",
    ),
    Slip(
        "fills-whole-rows",
        lambda X: np.isnan(X).any(axis=1, keepdims=True),
        "overwrites the whole row of a missing value, and only the NaN cell may change",
    ),
    Slip(
        "fills-whole-columns",
        lambda X: np.isnan(X).any(axis=0),
        "overwrites the whole column of a missing value, and only the NaN cell may change",
    ),
    Slip("fills-zeros-too", lambda X: np.isnan(X) | (X == 0), "treats 0 as missing too"),
    Slip("fills-first-only", _first_in_each_column, "fills only the first NaN of each column"),
    Slip(
        "skips-last-column",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) < X.shape[1] - 1),
        "never fills the last column: the loop stops one short",
    ),
    Slip(
        "skips-first-column",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) > 0),
        "never fills the first column: Python counts from 0",
    ),
    Slip(
        "first-column-only",
        lambda X: np.isnan(X) & (np.arange(X.shape[1]) == 0),
        "fills only the first column, as when a function returns from inside its loop",
    ),
)
FILLER = Choice(
    same,
    Slip("fills-with-zero", lambda medians, X: 0, "fills with 0, ignoring the medians"),
    Slip(
        "own-medians",
        lambda medians, X: np.nanmedian(X, axis=0),
        "computes new medians from this X, ignoring those given: test rows must be filled with the training rows' medians",
    ),
    Slip(
        "own-means",
        lambda medians, X: np.nanmean(X, axis=0),
        "fills with this X's column means, ignoring the medians that it is given",
    ),
    Slip(
        "medians-by-row",
        lambda medians, X: np.resize(medians, len(X))[:, None],
        "picks the median by the row of a missing value, and it belongs to the column",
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
        "fills with the average of the medians, and each column has its own",
    ),
    Slip(
        "median-of-medians",
        lambda medians, X: np.median(medians),
        "fills with one median for the whole table, and each column has its own",
    ),
    Slip(
        "medians-in-turn",
        lambda medians, X: np.resize(medians, X.size)[np.cumsum(np.isnan(X)) - 1].reshape(X.shape),
        "hands the medians out to the missing cells in turn, regardless of their columns",
    ),
)


def fill_missing(X: Value, medians: Value) -> Value:
    X = np.asarray(X)
    return np.where(MISSING(X), FILLER(medians, X), X)


TINY = (1e-8, 1e-9, 1e-6, 1e-7)
TOO_TINY = "gives a constant column a tiny scale, and it must be exactly 1"
BY_TOLERANCE = "takes a column with a very small spread for constant: only one whose maximum equals its minimum is"
CONSTANT = Choice(
    lambda flat, scale: np.where(flat, 1, scale),
    Slip(
        "constant-column",
        lambda flat, scale: scale,
        "gives a constant column a scale of 0, which scaling would divide by: its scale must be 1",
    ),
    Slip(
        "scale-at-least-one",
        lambda flat, scale: np.maximum(scale, 1),
        "raises every scale below 1 to 1, and only a constant column gets 1",
    ),
    *(
        Slip(
            "adds-epsilon",
            lambda flat, scale, e=tiny: scale + e,
            "adds a tiny number to every scale, instead of giving a constant column the scale 1",
        )
        for tiny in TINY
    ),
    *(
        Slip("tiny-for-constant", lambda flat, scale, e=tiny: np.maximum(scale, e), TOO_TINY)
        for tiny in TINY
    ),
    *(
        Slip("tiny-for-constant", lambda flat, scale, e=tiny: np.where(flat, e, scale), TOO_TINY)
        for tiny in TINY
    ),
    Slip(
        "constant-by-tolerance", lambda flat, scale: np.where(scale < 1e-8, 1, scale), BY_TOLERANCE
    ),
    Slip(
        "constant-test-reversed",
        lambda flat, scale: np.where(flat, scale, 1),
        "has the test for a constant column the wrong way round",
    ),
    Slip(
        "one-constant-resets-all",
        lambda flat, scale: np.where(flat.any(), 1, scale),
        "sets every scale to 1 when any one column is constant",
    ),
    Slip(
        "needs-all-constant",
        lambda flat, scale: np.where(flat.all(), 1, scale),
        "gives the scale 1 only when every column is constant, and each column is judged alone",
    ),
)
CONSTANT_OFFSET = Choice(
    same,
    Slip(
        "constant-offset-zero",
        lambda offset, flat: np.where(flat, 0, offset),
        "gives a constant column the offset 0: only its scale is special",
    ),
)
LOW = Choice(
    lambda X: X.min(axis=0),
    Slip(
        "offset-is-mean",
        lambda X: X.mean(axis=0),
        "uses the mean as the offset (mean normalisation), and min-max scaling uses the minimum",
    ),
    Slip(
        "offset-is-maximum",
        lambda X: X.max(axis=0),
        "uses the maximum as the offset, and it should be the minimum",
    ),
    Slip(
        "offset-is-zero",
        lambda X: 0 * X[0],
        "uses 0 as the offset, and it should be each column's minimum",
    ),
    Slip(
        "offset-is-centre",
        lambda X: (X.min(axis=0) + X.max(axis=0)) / 2,
        "uses the middle of the range as the offset, and it should be the minimum",
    ),
    Slip(
        "minimum-of-table",
        lambda X: X.min(),
        "takes the minimum of the whole table, and each column needs its own: an axis is missing",
    ),
)
RANGE = Choice(
    lambda X: X.max(axis=0) - X.min(axis=0),
    Slip(
        "scale-is-maximum",
        lambda X: X.max(axis=0),
        "uses the maximum as the scale, and the range is the maximum less the minimum",
    ),
    Slip(
        "range-reversed",
        lambda X: X.min(axis=0) - X.max(axis=0),
        "subtracts the maximum from the minimum, so the range is negative",
    ),
    Slip(
        "scale-is-std",
        lambda X: X.std(axis=0),
        "uses the standard deviation as the scale, which belongs to z-scores: min-max uses the range",
    ),
    Slip(
        "range-adds",
        lambda X: X.max(axis=0) + X.min(axis=0),
        "adds the minimum to the maximum, and the range is their difference",
    ),
    Slip(
        "range-plus-one",
        lambda X: np.ptp(X, axis=0) + 1,
        "adds 1 to every range, and only a constant column's scale is changed",
    ),
    Slip(
        "half-range",
        lambda X: np.ptp(X, axis=0) / 2,
        "halves the range, as scaling to between −1 and 1 does",
    ),
    Slip(
        "range-of-table",
        lambda X: X.max() - X.min(axis=0),
        "takes the maximum of the whole table, and each column needs its own: an axis is missing",
    ),
    Slip(
        "largest-size",
        lambda X: abs(X).max(axis=0),
        "uses the largest absolute value as the scale (max-abs scaling), and min-max uses the range",
    ),
    Slip(
        "maximum-starts-at-zero",
        lambda X: X.max(axis=0).clip(0) - X.min(axis=0),
        "starts its search for the maximum at 0, which is wrong for a column of negative values",
    ),
    Slip(
        "scale-is-maximum",
        lambda X: X.max(axis=0) * (np.ptp(X, axis=0) > 0),
        "uses the maximum as the scale, and the range is the maximum less the minimum",
    ),
)
CENTRE = Choice(
    lambda X: X.sum(axis=0) / len(X),
    Slip(
        "offset-is-median",
        lambda X: np.median(X, axis=0),
        "uses the median as the offset, and a z-score uses the mean",
    ),
    Slip(
        "offset-is-minimum",
        lambda X: X.min(axis=0),
        "uses the minimum as the offset, which belongs to min-max scaling: a z-score uses the mean",
    ),
    Slip(
        "offset-is-sum",
        lambda X: X.sum(axis=0),
        "uses each column's sum as the offset, never dividing by m",
    ),
    Slip(
        "offset-of-table",
        lambda X: X.mean(),
        "takes the mean of the whole table, and each column needs its own: an axis is missing",
    ),
)
SPREAD = Choice(
    lambda X: X.std(axis=0),
    Slip(
        "sample-std",
        lambda X: X.std(axis=0, ddof=1),
        "divides by m − 1 (the sample standard deviation, pandas' default), and the population one divides by m",
    ),
    Slip(
        "variance-for-std",
        lambda X: X.var(axis=0),
        "uses the variance as the scale: the square root is missing",
    ),
    Slip(
        "scale-is-range",
        lambda X: np.ptp(X, axis=0),
        "uses the range as the scale, which belongs to min-max scaling: a z-score uses the standard deviation",
    ),
    Slip(
        "mean-deviation",
        lambda X: abs(X - X.mean(axis=0)).mean(axis=0),
        "uses the mean absolute deviation, and the standard deviation squares before it averages",
    ),
    Slip(
        "not-centred",
        lambda X: np.sqrt((X * X).mean(axis=0)),
        "squares the values without subtracting the mean first",
    ),
    Slip(
        "std-not-averaged",
        lambda X: X.std(axis=0) * len(X) ** 0.5,
        "never divides the sum of squared deviations by m",
    ),
    Slip(
        "m-outside-root",
        lambda X: X.std(axis=0) / len(X) ** 0.5,
        "divides by m outside the square root, which gives the standard error and not the standard deviation",
    ),
    Slip(
        "std-of-table",
        lambda X: X.std(),
        "takes the standard deviation of the whole table, and each column needs its own: an axis is missing",
    ),
)


FLAT = Choice(
    lambda X, spread: OVER(lambda table: np.ptp(table, axis=0) == 0, X),
    Slip(
        "std-equals-zero",
        lambda X, spread: spread == 0,
        "looks for a standard deviation of exactly 0, which rounding hides for a constant such as 0.1: a constant column is one whose maximum equals its minimum",
    ),
)


def _guarded(offset: Value, scale: Value, flat: Value) -> Value:
    return CONSTANT_OFFSET(offset, flat), CONSTANT(flat, scale)


def fit_minmax(X: Value) -> Value:
    X = np.asarray(X)
    width = OVER(RANGE, X)
    return _guarded(OVER(LOW, X), width, width == 0)


def fit_zscore(X: Value) -> Value:
    X = np.asarray(X)
    spread = OVER(SPREAD, X)
    return _guarded(OVER(CENTRE, X), spread, FLAT(X, spread))


SCALED = Choice(
    lambda X, o, s: (X - o) / s,
    Slip(
        "missing-brackets",
        lambda X, o, s: X - o / s,
        "divides only the offset by the scale: the subtraction needs brackets",
    ),
    Slip(
        "scales-first",
        lambda X, o, s: X / s - o,
        "divides before it subtracts, and the offset comes off first",
    ),
    Slip(
        "multiplies-by-scale",
        lambda X, o, s: (X - o) * s,
        "multiplies by the scale instead of dividing by it",
    ),
    Slip("adds-offset", lambda X, o, s: (X + o) / s, "adds the offset instead of subtracting it"),
    Slip("ignores-offset", lambda X, o, s: X / s, "never subtracts the offset"),
    Slip("ignores-scale", lambda X, o, s: X - o, "never divides by the scale"),
    Slip(
        "refits-zscore",
        lambda X, o, s: (X - X.mean(axis=0)) / X.std(axis=0),
        "measures a new mean and spread from this X, ignoring those given: test rows must be scaled with the training rows' values",
    ),
    Slip(
        "refits-minmax",
        lambda X, o, s: (X - X.min(axis=0)) / np.ptp(X, axis=0),
        "measures a new minimum and range from this X, ignoring those given: test rows must be scaled with the training rows' values",
    ),
    Slip(
        "refits-offset",
        lambda X, o, s: (X - X.mean(axis=0)) / s,
        "subtracts this X's own mean, ignoring the offset that it is given",
    ),
    Slip(
        "floor-division",
        lambda X, o, s: (X - o) // s,
        "divides with //, which throws away the fraction",
    ),
    Slip(
        "undoes-scaling",
        lambda X, o, s: X * s + o,
        "applies the inverse, which turns scaled values back into real ones",
    ),
    Slip(
        "scale-as-maximum",
        lambda X, o, s: (X - o) / (s - o),
        "subtracts the offset from the scale, which is already the range",
    ),
    Slip(
        "scale-as-variance",
        lambda X, o, s: (X - o) / np.sqrt(s),
        "takes the root of the scale, which is already a standard deviation or a range",
    ),
    Slip(
        "scales-rows",
        lambda X, o, s: (X - o[:, None]) / s[:, None],
        "lines the offsets and scales up with the rows, and they belong to the columns",
    ),
)


def apply_scale(X: Value, offset: Value, scale: Value) -> Value:
    return SCALED(X, offset, scale)


TEST_ROWS = Choice(
    lambda m, share: round(m * share),
    Slip(
        "test-size-truncated",
        lambda m, share: int(m * share),
        "rounds the number of test rows down, and it is rounded to the nearest",
    ),
    Slip(
        "test-size-rounded-up",
        lambda m, share: int(np.ceil(m * share)),
        "rounds the number of test rows up, as scikit-learn does, and here it is rounded to the nearest",
    ),
    Slip(
        "test-size-rounded-up",
        lambda m, share: m - int(m * (1 - share)),
        "rounds the number of training rows down, and it is the test rows that are rounded, to the nearest",
    ),
    Slip(
        "share-reversed",
        lambda m, share: m - round(m * share),
        "gives `test_share` of the rows to the training part: the two parts are swapped",
    ),
    Slip(
        "share-reversed",
        lambda m, share: m - int(m * share),
        "gives `test_share` of the rows to the training part: the two parts are swapped",
    ),
    Slip(
        "ignores-share",
        lambda m, share: round(m * 0.2),
        "always holds out a fifth, ignoring `test_share`",
    ),
    Slip(
        "ignores-share",
        lambda m, share: int(m * 0.2),
        "always holds out a fifth, ignoring `test_share`",
    ),
    Slip(
        "empty-test-part",
        lambda m, share: round(m * share) or m,
        "gives every row to the test part when it should get none: a slice from −0 is the whole array",
    ),
    Slip(
        "at-least-one-test-row",
        lambda m, share: max(round(m * share), 1),
        "holds out a row even when the share rounds to none",
    ),
    Slip(
        "test-size-off-by-one",
        lambda m, share: min(round(m * share) + 1, m),
        "holds out one row too many",
    ),
    Slip(
        "test-size-off-by-one",
        lambda m, share: max(round(m * share) - 1, 0),
        "holds out one row too few",
    ),
    Slip(
        "share-as-percent",
        lambda m, share: round(m * share / 100),
        "reads `test_share` as a percentage, and it is a share between 0 and 1",
    ),
    Slip(
        "rounds-the-share",
        lambda m, share: m * round(share),
        "rounds the share before multiplying by m",
    ),
)


def split(X: Value, y: Value, test_share: Value, rng: np.random.Generator) -> Value:
    held, kept = np.split(rng.permutation(len(y)), [TEST_ROWS(len(y), test_share)])
    X, y = np.asarray(X), np.asarray(y)
    return X[kept], y[kept], X[held], y[held]
