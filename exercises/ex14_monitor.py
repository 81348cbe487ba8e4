"""# ex14: Monitoring a model

A model describes the market on which it was trained. When the market moves on, nothing crashes:
the predictions just get worse. Three alarms catch three ways in which that happens.

## The houses have changed

New houses may be unlike the training ones, say after a district of large flats is built. This
is called drift, and you can see it before any price is known. For each feature:

    |new mean − training mean| > limit · |training mean|

In words: the mean has moved, up or down, by more than a share of what it was. The bars on the
right matter, since a mean can be negative. Multiply as shown: dividing fails for a mean of 0.

## The fit has faded

Once the prices are in, take R² over the latest 100 sales. One poor window can be bad luck, so
the alarm waits for three in a row. They must not overlap, or one strange sale would spoil all
three. Count them back from the newest sale. With 350 sales, oldest first:

| Sales | Used as |
| --- | --- |
| 0 to 49 | nothing |
| 50 to 149 | the oldest window |
| 150 to 249 | the middle window |
| 250 to 349 | the newest window |

Take care with negative slices: `y[-100:0]` is empty.

## The errors have jumped

A sudden break, such as prices that arrive in another unit, should not wait for 300 sales:

    median of |new residuals| > factor · 95th percentile of |past residuals|

In words: a typical error today is far beyond what used to be a rare one. A median ignores a few
odd sales. Take the absolute values first, or errors of opposite signs cancel. `np.abs`,
`np.median` and `np.percentile` are all that you need.

## False alarms

An alarm that rings for nothing gets switched off. The mean of m values wanders by about σ/√m by
chance alone, so for a widely spread feature such as age, a clean batch of 100 is now and then
15% off. And a model whose R² was 0.6 on its first day is always under 0.85. So `gradkit monitor`
calls your three functions, but also asks that a drift be beyond chance, and takes the limit for
R² from the model's own.
"""

import numpy as np

from ex09_evaluate import r_squared


def drift_alarm(train_means: np.ndarray, X: np.ndarray, limit: float = 0.15) -> np.ndarray:
    """`(n,)` booleans: True where a column's mean is more than limit·|training mean| away.

    `train_means` is `(n,)` and may hold zeros and negative numbers. `X` is `(m, n)`, without NaN.
    A move of exactly the limit raises no alarm.

    >>> drift_alarm(np.array([100, 10]), np.array([[100, 7], [120, 9]])).tolist()
    [False, True]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def r_squared_alarm(
    y: np.ndarray, y_pred: np.ndarray, window: int = 100, limit: float = 0.85
) -> bool:
    """True when R² is under `limit` in each of the last three windows of `window` sales.

    `y` and `y_pred` are `(m,)`, oldest first. The windows do not overlap and are counted back
    from the newest sale. With fewer than 3·window sales the answer is False. An R² of exactly
    the limit is not under it.

    >>> y = np.array([1, 2, 3, 4, 5, 6])
    >>> bool(r_squared_alarm(y, y + 1, 2)), bool(r_squared_alarm(y, y + 1, 3))
    (True, False)
    """
    # YOUR CODE HERE
    raise NotImplementedError


def residual_alarm(
    past_residuals: np.ndarray, new_residuals: np.ndarray, factor: float = 2.0
) -> bool:
    """True when the median of |new| is more than `factor` times the 95th percentile of |past|.

    The two vectors may differ in length. The percentile is found by linear interpolation, which
    is NumPy's default. A median exactly at the limit raises no alarm.

    >>> bool(residual_alarm(np.array([1, -2, 2, 0]), np.array([-5, 6, 1])))
    True
    """
    # YOUR CODE HERE
    raise NotImplementedError
