"""# Preparing data

Real tables have empty cells, and their columns have very different units. So before training, you
do three things, in this order:

1. **Split** the rows into training rows and test rows.
2. **Fill** the empty cells.
3. **Scale** the columns to about the same size.

The functions whose names start with `fit_` learn some numbers from the training rows.
`fill_missing` and `apply_scale` then use those numbers on any rows.

## Split

A fair exam asks questions that the student has not seen. In the same way, we keep some rows away
from training, and judge the model on them. These are the **test rows**.

Choose them at random, because files are often sorted by date or by price.

![Change the share of test rows. They are spread over all kinds of homes. Your function may choose
other rows, but each pink dot must lie on a home.](figure:splitting)

With 10 rows and a test share of 0.28, we want 2.8 test rows, which rounds to 3. Shuffle the row
numbers once, say to 4, 6, 2, 7, 3, 5, 9, 0, 8, 1. Rows 4, 6 and 2 are the test rows, and the other
seven are for training. Use the same numbers for X and y, so that each row keeps its target.

An array of row numbers picks those rows. `rng.permutation` shuffles the numbers for you:

    >>> prices = np.array([300, 410, 520, 630, 740])
    >>> print(prices[np.array([4, 0])])
    [740 300]
    >>> print(np.random.default_rng(0).permutation(5))
    [2 4 3 0 1]

## Fill

An empty cell is read as **NaN**, "not a number". Any sum with a NaN in it is NaN. After one step of
descent, every weight would be NaN too.

So we fill the cell with the **median** of its column: the middle value, after sorting. One extreme
value can move the mean a long way, but not the median.

![The ages of nine homes. Homes 3 and 7 had none, so they get the median. Make the last home older.
The mean follows it, and the median stays.](figure:filling)

The column 1, 2, NaN, 9 has three numbers, and the middle one is 2. So it becomes 1, 2, 2, 9. With
an even count of numbers, the median is halfway between the middle two.

NaN is not equal to anything, not even to itself. So `==` cannot find it, and you need `np.isnan`:

    >>> ages = np.array([1, 2, np.nan, 9])
    >>> print(ages == np.nan)
    [False False False False]
    >>> print(np.isnan(ages))
    [False False  True False]
    >>> print(np.median(ages), np.nanmedian(ages))
    nan 2.0

## Scale

Areas go up to 300, and ages only to 40. So a small change to the weight for area changes the loss a
lot. The bowl becomes a long, narrow valley. A rate that is safe across the valley is very slow
along it. Scaling makes the bowl round.

![The same homes, before and after scaling, each with a safe rate. Take more steps. In the round
bowl, descent is at the bottom almost at once.](figure:valley)

To scale a column, subtract a number called the **offset**. Then divide by a number called the
**scale**. There are two common choices. Here they are for the column 1, 4, 7:

| Method | Offset | Scale | Result |
| --- | --- | --- | --- |
| **min-max** | the minimum, 1 | maximum − minimum, 6 | 0, 0.5, 1 |
| **z-score** | the mean, 4 | the standard deviation, 2.449 | −1.22, 0, 1.22 |

Min-max puts the training values between 0 and 1. A z-score says how many standard deviations a
value is above the mean. Here σ is the standard deviation:

$$
scaled = (x − offset) / scale
σ = √((Σ (x − mean)²) / m)
$$

![The box starts at the offsets, and its sides are as long as the scales. Scaling turns it into a
square from 0 to 1. Switch the method. The pattern of the dots stays the same.](figure:methods)

Scale a row both ways [on paper](../handcalc/scaling.md).

**A constant column** has the same value in every row. Its scale would be 0, and we cannot divide
by 0. So we use the scale 1. To find such a column, test whether its maximum equals its minimum. Do
not test whether σ is 0. Computers round, so σ can come out a tiny bit above 0:

    >>> same = np.array([0.1, 0.1, 0.1])
    >>> print(same.std() == 0, same.std() < 1e-15, same.max() == same.min())
    False True True

If you divided by that tiny σ, a new value such as 0.2 would become huge. A test like "σ is very
small" is wrong too. A real feature can have very small values, and it would look constant.

## Split first, then fit

Many tutorials scale the whole table first, and split it afterwards. Then the test rows have changed
the training data. This is called a **leak**, and it makes the exam unfair. The same is true for
medians.

The effect is often small. But the test rows stand for next year's sales, and you cannot learn from
those. So find the medians, offsets and scales from the training rows only.

## Min-max or z-scores?

A popular recipe is min-max scaling, with lr0 = 0.1, k = 0.005 and 1,000 steps. On the house data,
its loss curve is smooth and becomes level. It looks finished, but it is not.

![The recipe on the house data, with both methods. With k = 0.005, min-max stops far above the
lowest loss. Make k smaller, so that there is more fuel.](figure:recipe)

The recipe ends at a loss of 7,086. Ten times as many steps only reach 7,043. With z-scores, the
same 1,000 steps reach 3,941, the lowest loss there is.

Why? Let S be the sum of the rates, the fuel of [lesson 5](../exercises/ex05_decay.py). Here S is
about 20. In a direction with curvature c, this share of the way to the bottom is left:

$$
left ≈ exp(−c·S)
$$

Min-max columns are narrow, and their centre is not 0. The smallest curvature is then c = 0.036, so
about half of the way is left. With z-scores the smallest is c = 0.91, and almost nothing is left.

## The NumPy that you need

`axis=0` gives one result for each column. It works in `np.min`, `np.max`, `np.mean`, `np.std` and
`np.nanmedian`. (`np.std` divides by m, as we want. In pandas, `std` divides by m − 1.) Broadcasting
then uses each result all the way down its column:

    >>> table = np.array([[50, 2], [90, 8], [70, 5]])
    >>> print(np.max(table), np.max(table, axis=0))
    90 [90  8]
    >>> print(table - np.array([50, 2]))
    [[ 0  0]
     [40  6]
     [20  3]]

`np.where(test, a, b)` makes a new array. It takes `a` where the test is true, and `b` elsewhere:

    >>> v = np.array([4, -1, 7, -3])
    >>> print(np.where(v < 0, 0, v))
    [4 0 7 0]

## Try it

See a leak. The last home is the test row. If it helps to set the scale, it changes the three
training rows. Change its area, and see which line changes.

    >>> areas = np.array([[50], [100], [150], [300]])
    >>> training = areas[:3]
    >>> print("fair:", *apply_scale(training, *fit_minmax(training))[:, 0])
    fair: 0.0 0.5 1.0
    >>> print("leak:", *apply_scale(training, *fit_minmax(areas))[:, 0])
    leak: 0.0 0.2 0.4
"""

import numpy as np


def fit_medians(X: np.ndarray) -> np.ndarray:
    """The median of each column of the (m, n) array X, without its NaNs.
    The shape is (n,).

    With an even count of numbers, the median is halfway between the middle
    two. Skip only the NaN itself: the rest of its row still counts. Every
    column has at least one number.

    >>> print(*fit_medians(np.array([[1, 10], [2, np.nan], [9, 15]])))
    2.0 12.5
    """
    # YOUR CODE HERE
    raise NotImplementedError


def fill_missing(X: np.ndarray, medians: np.ndarray) -> np.ndarray:
    """A copy of the (m, n) array X, with each NaN replaced by its column's
    entry in `medians`.

    `medians` is (n,). Use it as it is given, because it may come from other
    rows. All other cells keep their values. Return a new array, even when
    nothing is missing.

    >>> for row in fill_missing(np.array([[np.nan, 10], [2, np.nan]]), np.array([5, 12.5])):
    ...     print(*row)
    5.0 10.0
    2.0 12.5
    """
    # YOUR CODE HERE
    raise NotImplementedError


def fit_minmax(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(offset, scale)`, each (n,): every column's minimum, and its maximum
    minus its minimum.

    `X` is (m, n). It has no NaN, and may hold integers.

    A column is constant if its maximum equals its minimum. Such a column
    gets the scale 1. With m = 1, every column is constant. Any other column
    keeps its own scale, even a very small one. Add no tiny number to it,
    and do not treat "almost equal" as equal.

    >>> offset, scale = fit_minmax(np.array([[50.0, 7.0], [300.0, 7.0], [85.0, 7.0]]))
    >>> print(*offset, "|", *scale)
    50.0 7.0 | 250.0 1.0
    """
    # YOUR CODE HERE
    raise NotImplementedError


def fit_zscore(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(offset, scale)`, each (n,): every column's mean, and its standard
    deviation.

    The standard deviation divides by m, not by m − 1. `X` is (m, n). It has
    no NaN, and may hold integers.

    A column is constant if its maximum equals its minimum. Such a column
    gets the scale 1, and its offset is still its mean. With m = 1, every
    column is constant. Any other column keeps its own standard deviation,
    even a very small one. Add no tiny number to it, and do not treat
    "almost equal" as equal.

    >>> offset, scale = fit_zscore(np.array([[1, 0.1], [4, 0.1], [7, 0.1]]))
    >>> print(f"{offset[0]:.3f} {offset[1]:.3f} | {scale[0]:.3f} {scale[1]:.3f}")
    4.000 0.100 | 2.449 1.000
    """
    # YOUR CODE HERE
    raise NotImplementedError


def apply_scale(X: np.ndarray, offset: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A new (m, n) array: from each cell subtract its column's offset, then
    divide by its scale.

    `offset` and `scale` are (n,), and no scale is 0. Use them as they are
    given, because they may come from other rows. So a result outside 0 to 1
    is correct: do not clip it. Any argument may hold integers, and the
    result keeps its fractions.

    >>> X = np.array([[100, 3], [350, 1]])
    >>> for row in apply_scale(X, np.array([50, 2]), np.array([250, 4])):
    ...     print(*row)
    0.2 0.25
    1.2 -0.25
    """
    # YOUR CODE HERE
    raise NotImplementedError


def split(
    X: np.ndarray, y: np.ndarray, test_share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`(X_train, y_train, X_test, y_test)`, in that order: the rows, split
    at random.

    `X` is (m, n) and `y` is (m,). The test part has `round(m * test_share)`
    rows, and the training part has the rest. Each row goes into exactly one
    part, unchanged and with its own target. Every choice of test rows is
    equally likely. Inside a part, any order is fine.

    `test_share` is from 0 to 1, so a part may be empty. That is not an
    error. Draw only from `rng`, so that the same seed gives the same split.
    Do not shuffle X or y themselves.

    >>> X, y = np.arange(20).reshape(10, 2), np.arange(10)
    >>> X_train, y_train, X_test, y_test = split(X, y, 0.28, np.random.default_rng(0))
    >>> print(np.shape(X_train), np.shape(y_train), np.shape(X_test), np.shape(y_test))
    (7, 2) (7,) (3, 2) (3,)
    >>> all(row[0] == 2 * target for row, target in zip(X_test, y_test))
    True
    """
    # YOUR CODE HERE
    raise NotImplementedError
