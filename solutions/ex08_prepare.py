"""# Preparing data

Real tables have gaps, and columns in very different units. Before training you split the rows,
fill the gaps and scale the columns, in that order. The `fit_` functions learn numbers from the
training rows, and the others apply those numbers to any rows.

## Split

A model can only be judged on rows it has not learned from, so set some aside as test rows. Choose
them at random, since files are often sorted by date or price. Shuffle the row numbers once, cut
them in two, and use the same numbers for X and y, so that each row keeps its target.

## Fill

An empty cell is read as NaN, "not a number". Any sum that touches it becomes NaN, and after one
step so does every weight. Replace it with its column's median, the middle value, which a few
extreme values cannot drag about as they do the mean. NaN is not even equal to itself, so `==` will
not find it.

## Scale

Areas run into the hundreds and orientation scores to 10. That makes the loss a long, narrow
valley: a rate that is safe across it crawls along it. Scaling makes the bowl rounder.

    scaled = (x − offset) / scale

    min-max:  offset = minimum,   scale = maximum − minimum
    z-score:  offset = mean,      scale = √( Σ(x − mean)² / m )

In words: min-max puts each training column between 0 and 1. A z-score counts the standard
deviations by which a value lies above its column's mean. On paper: `gradkit handcalc show scaling`.

A constant column has no spread to divide by, so its scale is 1. Recognise it by its maximum being
equal to its minimum. The test `std == 0` misses it, because the mean is computed with rounding and
can land a hair away from the value itself:

    >>> column = np.array([0.1, 0.1, 0.1])
    >>> print(column.std() == 0, column.std() < 1e-15, column.max() == column.min())
    False True True

Dividing by that speck would blow up any new value in the column. A tolerance is no cure: it would
take a real feature in tiny units for a constant.

## From maths to NumPy

| You need | NumPy |
| --- | --- |
| one result for each column | the argument `axis=0` |
| minimum, maximum, mean | `np.min`, `np.max`, `np.mean` |
| standard deviation | `np.std`, which divides by m (pandas divides by m − 1) |
| a median that skips NaN | `np.nanmedian` |
| where the NaNs are | `np.isnan` |
| one value where a test holds, another elsewhere | `np.where(test, one, another)`, a new array |
| a column's number applied all down it | broadcasting: `(m, n)` with `(n,)` just works |
| the numbers 0 to m − 1, shuffled | `rng.permutation` |
| the rows with certain numbers | index with an array of them: `a[numbers]` |

## Split first, then fit

Many tutorials fit the scaler to the whole table and split afterwards. Then the test rows have
helped to shape the training data, which is called a leak. Here the last flat is the test row, and
it changes what the model sees of the other three:

    >>> areas = np.array([[50], [100], [150], [300]])
    >>> seen = areas[:3]
    >>> print(*apply_scale(seen, *fit_minmax(seen))[:, 0])
    0.0 0.5 1.0
    >>> print(*apply_scale(seen, *fit_minmax(areas))[:, 0])
    0.0 0.2 0.4

The same goes for medians. The effect may be small, but a test score is only worth having if the
test rows had no say, just as next year's sales have none.

## Min-max or z-scores?

A popular recipe for house prices is min-max scaling with lr0 = 0.1, k = 0.005 and 1,000 steps. Run
it, then give it ten times the steps, then change only the scaling:

    gradkit train --test-share 0 --rate 0.1 --decay 0.005 --steps 1000 --scale minmax
    gradkit train --test-share 0 --rate 0.1 --decay 0.005 --steps 10000 --scale minmax
    gradkit train --test-share 0 --rate 0.1 --decay 0.005 --steps 1000 --scale zscore

They reach R² 0.806, 0.807 and 0.892, and the last is the best that any weights can do. The recipe's
loss curve is smooth, levels off and looks perfectly healthy, yet it has stopped short for good.
Add `--log` to see the losses. The trainer is not fooled: it reports a stall and saves no model.

Here is why. Along a direction of curvature c, descent leaves about exp(−c·S) of the distance to
the bottom, where S is the sum of the rates: at most about 20 here, as you saw in ex05. Min-max
columns are narrow and not centred on 0, and the flattest direction has c = 0.036, so about half of
that distance stays. With z-scores the flattest has c = 0.91, and nothing to speak of is left.
"""

import numpy as np


def fit_medians(X: np.ndarray) -> np.ndarray:
    """The median of each column of the (m, n) array X, ignoring NaN: shape (n,).

    The median of an even count is halfway between the middle two. A NaN is left out of its own
    column only; the rest of its row still counts. Every column has at least one number.

    >>> print(*fit_medians(np.array([[1, 10], [2, np.nan], [9, 15]])))
    2.0 12.5
    """
    ### BEGIN SOLUTION
    return np.asarray(np.nanmedian(X, axis=0))
    ### END SOLUTION


def fill_missing(X: np.ndarray, medians: np.ndarray) -> np.ndarray:
    """A copy of the (m, n) array X with each NaN replaced by its column's entry in `medians`.

    `medians` is (n,). Use it as given: it may come from other rows than these. All other cells
    keep their values. The result is a new array even when nothing is missing.

    >>> for row in fill_missing(np.array([[np.nan, 10], [2, np.nan]]), np.array([5, 12.5])):
    ...     print(*row)
    5.0 10.0
    2.0 12.5
    """
    ### BEGIN SOLUTION
    return np.where(np.isnan(X), medians, X)
    ### END SOLUTION


def fit_minmax(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(offset, scale)`, each (n,): every column's minimum, and its maximum minus its minimum.

    `X` is (m, n), has no NaN and may hold integers. A constant column, one whose maximum equals
    its minimum, gets scale 1; with m = 1 every column is constant. Any other column keeps its
    own range, however small: add no epsilon and use no tolerance.

    >>> offset, scale = fit_minmax(np.array([[50.0, 7.0], [300.0, 7.0], [85.0, 7.0]]))
    >>> print(*offset, "|", *scale)
    50.0 7.0 | 250.0 1.0
    """
    ### BEGIN SOLUTION
    low, high = X.min(axis=0), X.max(axis=0)
    return low, np.where(high == low, 1.0, high - low)
    ### END SOLUTION


def fit_zscore(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(offset, scale)`, each (n,): every column's mean and population standard deviation.

    "Population" means dividing by m, not m − 1. `X` is (m, n), has no NaN and may hold integers.
    A constant column, one whose maximum equals its minimum, gets scale 1 and still has its mean
    as offset; with m = 1 every column is constant. Any other column keeps its own standard
    deviation, however small: add no epsilon and use no tolerance.

    >>> offset, scale = fit_zscore(np.array([[1, 0.1], [4, 0.1], [7, 0.1]]))
    >>> print(f"{offset[0]:.3f} {offset[1]:.3f} | {scale[0]:.3f} {scale[1]:.3f}")
    4.000 0.100 | 2.449 1.000
    """
    ### BEGIN SOLUTION
    constant = X.max(axis=0) == X.min(axis=0)
    return X.mean(axis=0), np.where(constant, 1.0, X.std(axis=0))
    ### END SOLUTION


def apply_scale(X: np.ndarray, offset: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A new (m, n) array: each cell of X less its column's offset, over its column's scale.

    `offset` and `scale` are (n,), and no scale is 0. Use them as given: they may come from other
    rows than these, so results outside 0 to 1 are right and are not clipped. Any argument may
    hold integers; the result keeps its fractions.

    >>> X = np.array([[100, 3], [350, 1]])
    >>> for row in apply_scale(X, np.array([50, 2]), np.array([250, 4])):
    ...     print(*row)
    0.2 0.25
    1.2 -0.25
    """
    ### BEGIN SOLUTION
    return np.asarray((X - offset) / scale)
    ### END SOLUTION


def split(
    X: np.ndarray, y: np.ndarray, test_share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`(X_train, y_train, X_test, y_test)`, in that order: a random partition of the rows.

    `X` is (m, n) and `y` is (m,). The test part has `round(m * test_share)` rows and the training
    part has the rest. Each row lands in exactly one part, unchanged and with its own target, and
    every choice of test rows is equally likely. The order within a part is up to you.

    `test_share` is from 0 to 1, so a part may be empty: that is no error. Draw from
    `rng` and nothing else: the same seed gives the same partition. Do not shuffle X or y in place.

    >>> X, y = np.arange(20).reshape(10, 2), np.arange(10)
    >>> X_train, y_train, X_test, y_test = split(X, y, 0.28, np.random.default_rng(0))
    >>> print(np.shape(X_train), np.shape(y_train), np.shape(X_test), np.shape(y_test))
    (7, 2) (7,) (3, 2) (3,)
    >>> all(row[0] == 2 * target for row, target in zip(X_test, y_test))
    True
    """
    ### BEGIN SOLUTION
    order = rng.permutation(len(y))
    test_count = round(len(y) * test_share)
    test, train = order[:test_count], order[test_count:]
    return X[train], y[train], X[test], y[test]
    ### END SOLUTION
