"""Min-max scaling and z-scores."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same
from regression.formulas.filling import OVER

TINY = (1e-8, 1e-9, 1e-6, 1e-7)
TOO_TINY = "gives a constant column a tiny scale, but it must be exactly 1"
BY_TOLERANCE = (
    "treats a column with a very small spread as constant: only one whose maximum equals its "
    "minimum is"
)
CONSTANT = Choice(
    lambda flat, scale: np.where(flat, 1, scale),
    Slip(
        "constant-column",
        lambda flat, scale: scale,
        "gives a constant column a scale of 0 or nearly 0, but its scale must be 1",
    ),
    Slip(
        "scale-at-least-one",
        lambda flat, scale: np.maximum(scale, 1),
        "raises every scale below 1 to 1, but only a constant column gets 1",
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
        "reverses the test for a constant column",
    ),
    Slip(
        "one-constant-resets-all",
        lambda flat, scale: np.where(flat.any(), 1, scale),
        "sets every scale to 1 when any one column is constant",
    ),
    Slip(
        "needs-all-constant",
        lambda flat, scale: np.where(flat.all(), 1, scale),
        "gives the scale 1 only when every column is constant, but each column is judged alone",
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
        "uses the mean as the offset (mean normalisation), but min-max scaling uses the minimum",
    ),
    Slip(
        "offset-is-maximum",
        lambda X: X.max(axis=0),
        "uses the maximum as the offset, but it should be the minimum",
    ),
    Slip(
        "offset-is-zero",
        lambda X: 0 * X[0],
        "uses 0 as the offset, but it should be each column's minimum",
    ),
    Slip(
        "offset-is-centre",
        lambda X: (X.min(axis=0) + X.max(axis=0)) / 2,
        "uses the middle of the range as the offset, but it should be the minimum",
    ),
    Slip(
        "minimum-of-table",
        lambda X: X.min(),
        "takes the minimum of the whole table, but each column needs its own: an axis is missing",
    ),
)
RANGE = Choice(
    lambda X: X.max(axis=0) - X.min(axis=0),
    Slip(
        "scale-is-maximum",
        lambda X: X.max(axis=0),
        "uses the maximum as the scale, but the range is the maximum minus the minimum",
    ),
    Slip(
        "range-reversed",
        lambda X: X.min(axis=0) - X.max(axis=0),
        "subtracts the maximum from the minimum, so the range is negative",
    ),
    Slip(
        "scale-is-std",
        lambda X: X.std(axis=0),
        "uses the standard deviation as the scale, which belongs to z-scores: "
        "min-max uses the range",
    ),
    Slip(
        "range-adds",
        lambda X: X.max(axis=0) + X.min(axis=0),
        "adds the minimum to the maximum, but the range is their difference",
    ),
    Slip(
        "range-plus-one",
        lambda X: np.ptp(X, axis=0) + 1,
        "adds 1 to every range, but only a constant column's scale is changed",
    ),
    Slip(
        "half-range",
        lambda X: np.ptp(X, axis=0) / 2,
        "halves the range, as scaling to between −1 and 1 does",
    ),
    Slip(
        "range-of-table",
        lambda X: X.max() - X.min(axis=0),
        "takes the maximum of the whole table, but each column needs its own: an axis is missing",
    ),
    Slip(
        "largest-size",
        lambda X: abs(X).max(axis=0),
        "uses the largest absolute value as the scale (max-abs scaling), but min-max uses the "
        "range",
    ),
    Slip(
        "maximum-starts-at-zero",
        lambda X: X.max(axis=0).clip(0) - X.min(axis=0),
        "starts its search for the maximum at 0, which is wrong for a column of negative values",
    ),
    Slip(
        "scale-is-maximum",
        lambda X: X.max(axis=0) * (np.ptp(X, axis=0) > 0),
        "uses the maximum as the scale, but the range is the maximum minus the minimum",
    ),
)
CENTRE = Choice(
    lambda X: X.sum(axis=0) / len(X),
    Slip(
        "offset-is-median",
        lambda X: np.median(X, axis=0),
        "uses the median as the offset, but a z-score uses the mean",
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
        "takes the mean of the whole table, but each column needs its own: an axis is missing",
    ),
)
SPREAD = Choice(
    lambda X: X.std(axis=0),
    Slip(
        "sample-std",
        lambda X: X.std(axis=0, ddof=1),
        "divides by m − 1 (the sample standard deviation, pandas' default), but the population "
        "one divides by m",
    ),
    Slip(
        "variance-for-std",
        lambda X: X.var(axis=0),
        "uses the variance as the scale: the square root is missing",
    ),
    Slip(
        "scale-is-range",
        lambda X: np.ptp(X, axis=0),
        "uses the range as the scale, which belongs to min-max scaling: "
        "a z-score uses the standard deviation",
    ),
    Slip(
        "mean-deviation",
        lambda X: abs(X - X.mean(axis=0)).mean(axis=0),
        "uses the mean absolute deviation, but the standard deviation squares before it averages",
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
        "divides by m outside the square root, "
        "which gives the standard error and not the standard deviation",
    ),
    Slip(
        "std-of-table",
        lambda X: X.std(),
        "takes the standard deviation of the whole table, but each column needs its own: an axis "
        "is missing",
    ),
)


FLAT = Choice(
    lambda X, spread: OVER(lambda table: np.ptp(table, axis=0) == 0, X),
    Slip(
        "std-equals-zero",
        lambda X, spread: spread == 0,
        "looks for a standard deviation of exactly 0, which rounding hides for a constant such "
        "as 0.1: a constant column is one whose maximum equals its minimum",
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
        "divides before it subtracts, but the offset must be subtracted first",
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
        "measures a new mean and spread from this X, ignoring those given: "
        "test rows must be scaled with the training rows' values",
    ),
    Slip(
        "refits-minmax",
        lambda X, o, s: (X - X.min(axis=0)) / np.ptp(X, axis=0),
        "measures a new minimum and range from this X, ignoring those given: "
        "test rows must be scaled with the training rows' values",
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
        "pairs the offsets and scales with the rows, but they belong to the columns",
    ),
)


def apply_scale(X: Value, offset: Value, scale: Value) -> Value:
    return SCALED(X, offset, scale)
