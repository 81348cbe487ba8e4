"""# ex11: Better features

Descent finds the best weights for the columns that you give it. When the residual plot of ex09
still shows a pattern, more steps will not help: the fault is in the columns. "Linear" only means
linear in the weights, so a column may be any function of the data, and nothing that you have
written has to change.

## Bands

One weight on `floor` says that every storey adds the same amount. Buyers think in low, middle
and high instead. Give each band a column that is 1 for a flat in the band and 0 otherwise, which
is called one-hot encoding, and each band gets a price of its own.

| floor | low (1–11) | middle (12–22) | high (23–34) |
| --- | --- | --- | --- |
| 11 | 1 | 0 | 0 |
| 12 | 0 | 1 | 0 |
| 30 | 0 | 0 | 1 |

A comparison such as `floor > 5` gives an array of booleans, `&` combines two of them (put each in
brackets), and `np.column_stack` sets vectors side by side.

The three columns always add up to 1, so raising all three weights and lowering the bias by as
much changes no prediction. Only the differences between the bands mean anything. That is why
`gradkit train --floor-bands` leaves out the low band and prices the other two against it.

## A squared term

Residuals that are positive at both ends and negative in the middle say that the truth curves
and the model does not. One more column lets it bend:

    prediction = w₁·area + w₂·area² + b

In words: the price of one more square metre, w₁ + 2·w₂·area, now depends on the area.

Square first and scale afterwards. Convert to floats before you square, because integers wrap
around without a warning: in 32 bits, 50,000² is negative.

## Outliers

Squared error makes one mistyped price count for more than hundreds of right ones. A mean and a
standard deviation are poor tools for finding it, since it drags both along. Quartiles stay put.
A quarter of the values lie below Q1 and a quarter above Q3, and a value is kept when

    Q1 − k·IQR ≤ value ≤ Q3 + k·IQR        with IQR = Q3 − Q1

In words: keep whatever is within k widths of the middle half. `np.percentile` finds quartiles.

Filter the training rows only: a test set without its hard cases flatters the model. And look at
what goes. A penthouse is unusual, but it is not a mistake.

## See it happen

Compare the hold-out R² and the residual plots in the two reports:

    gradkit train --out plain
    gradkit train --out bent --floor-bands --square area

`--drop-outliers` applies the filter to the training prices.
"""

import numpy as np


def floor_bands(floor: np.ndarray) -> np.ndarray:
    """One-hot columns for the floors 1–11, 12–22 and 23–34, in that order.

    `floor` is `(m,)` and holds whole numbers from 1 to 34, as integers or floats. The result is
    `(m, 3)`, of zeros and ones, even when a band has no flat in it.

    >>> floor_bands(np.array([11, 12, 30])).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def add_square(X: np.ndarray, column: int) -> np.ndarray:
    """A new `(m, n + 1)` array: `X`, and then the square of one of its columns.

    `column` counts from 0.

    >>> add_square(np.array([[2, 5], [3, 7]]), 0).astype(int).tolist()
    [[2, 5, 4], [3, 7, 9]]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def iqr_inliers(values: np.ndarray, k: float = 1.5) -> np.ndarray:
    """`(m,)` booleans: True for each value from Q1 − k·IQR to Q3 + k·IQR, both ends included.

    `values` is `(m,)`, without NaN. The quartiles are found by linear interpolation, which is
    NumPy's default. Below, Q1 = 2 and Q3 = 4, so values from −1 to 7 are kept.

    >>> iqr_inliers(np.array([3, 1, 50, 2, 4])).tolist()
    [True, True, False, True, True]
    """
    # YOUR CODE HERE
    raise NotImplementedError
