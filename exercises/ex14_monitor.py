"""# Monitoring a model

A model describes the market at the time when it was trained. Markets change. When that happens, the
program does not crash. Its predictions only get worse, and nobody notices.

To **monitor** a model is to keep testing it while it is in use. In this lesson you write three
alarms. Each one catches a different kind of change.

## The homes have changed

Say that many large homes are built. The new homes are then unlike the training homes. This is
called **drift**. You can see it in the features, before you know any price.

![The mean area in training was 100. Move the new homes. The alarm rings when their mean leaves the
space between the limits, on either side.](figure:drift)

The training mean is 100, and the limit is 0.15. So the mean may move by 15. A new mean of 110 is
fine. A new mean of 80 has moved by 20, so the alarm rings.

With `old` for the training mean and `new` for the new mean, a feature's alarm rings when:

$$
|new − old| > limit·|old|
$$

The bars mean the **absolute value**: the size of a number, without its sign. You need them on the
right too, because a mean can be negative. Multiply as shown. If you divide by the old mean, a mean
of 0 breaks your function.

## The fit is slowly getting worse

When the true prices arrive, you can find R² for the latest sales. A group of sales that follow each
other is a **window**. One bad window may be bad luck. So the alarm rings only when the last three
windows are all under the limit.

![The market changed at sale 300. Let more sales arrive. The alarm waits until all three windows are
under the limit.](figure:windows)

The windows must not share any sales, or one strange sale could make all three bad. Count back from
the newest sale. With 350 sales, oldest first, and windows of 100:

| Sales | Used as |
| --- | --- |
| 0 to 49 | not used |
| 50 to 149 | the oldest window |
| 150 to 249 | the middle window |
| 250 to 349 | the newest window |

## The errors have jumped

Some changes are sudden. For example, prices start to arrive in another unit. You should not wait
for 300 sales to learn that. This alarm rings when a usual residual today is much larger than a rare
one in the past.

![Make the new residuals larger. The alarm rings when their median passes the limit. One large
residual is not enough.](figure:jump)

Say that 95% of the past residuals had a size under 2. With a factor of 2, the limit is 4. The new
residuals are −5, 6 and 1. Their sizes are 5, 6 and 1, and the median is 5. That is over 4, so the
alarm rings.

With `rare` for the 95th percentile of the sizes of the past residuals, the alarm rings when:

$$
median(|new|) > factor·rare
$$

Take the absolute values first. If you do not, positive and negative residuals cancel.

## False alarms

If an alarm often rings for no reason, people turn it off. The mean of m values moves by about
σ / √m by chance alone. Age has a large σ, so 100 normal sales are sometimes 15% away from the
training mean. And a model whose R² was 0.6 on its first day is always under 0.85.

So a real monitor also asks whether a drift is larger than chance. And it sets the limit for R² from
the model's own R². The monitor in [pricing a home](../reading/pricing.md) does both, and it calls
your three functions.

## The NumPy that you need

`np.abs` gives absolute values. You know `np.median`, `np.percentile` and `axis=0` from lessons 8
and 11. Your `r_squared` is ready to use.

A negative position counts from the end. But be careful: a slice that ends at 0 is empty.

    >>> sales = np.arange(10)
    >>> print(sales[-6:-3], sales[-3:], sales[-3:0])
    [4 5 6] [7 8 9] []

## Try it

Count the false alarms. Nothing has changed here: each group is drawn from the same 500 homes. The
four counts are for area, age, floor and orientation. Change `size` from 100 to 25, and then to 400.

    >>> data = np.genfromtxt("data/house_data.csv", delimiter=",", skip_header=1)
    >>> X = data[~np.isnan(data[:, 1]), :4]
    >>> rng, size = np.random.default_rng(0), 100
    >>> groups = [X[(rng.random(size) * len(X)).astype(int)] for _ in range(200)]
    >>> alarms = [drift_alarm(np.mean(X, axis=0), group) for group in groups]
    >>> print("false alarms in 200 groups:", *np.sum(alarms, axis=0))
    false alarms in 200 groups: 0 13 3 2
"""

import numpy as np

from ex09_evaluate import r_squared


def drift_alarm(train_means: np.ndarray, X: np.ndarray, limit: float = 0.15) -> np.ndarray:
    """`(n,)` booleans: True where a column's mean has moved by more than
    limit·|training mean|.

    `train_means` is `(n,)`, and may hold zeros and negative numbers. `X` is
    `(m, n)`, and has no NaN. A move of exactly the limit gives False.

    >>> drift_alarm(np.array([100, 10]), np.array([[100, 7], [120, 9]])).tolist()
    [False, True]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def r_squared_alarm(
    y: np.ndarray, y_pred: np.ndarray, window: int = 100, limit: float = 0.85
) -> bool:
    """True when R² is under `limit` in each of the last three windows of
    `window` sales.

    `y` and `y_pred` are `(m,)`, with the oldest sale first. Count the
    windows back from the newest sale. They share no sales. With fewer than
    3·window sales, the answer is False. An R² that equals the limit is not
    under it.

    >>> y = np.array([1, 2, 3, 4, 5, 6])
    >>> bool(r_squared_alarm(y, y + 1, 2)), bool(r_squared_alarm(y, y + 1, 3))
    (True, False)
    """
    # YOUR CODE HERE
    raise NotImplementedError


def residual_alarm(
    past_residuals: np.ndarray, new_residuals: np.ndarray, factor: float = 2.0
) -> bool:
    """True when the median of |new| is more than `factor` times the 95th
    percentile of |past|.

    The two vectors may have different lengths. Find the percentile as NumPy
    does by default, which is called linear interpolation. A median that
    equals the limit gives False.

    >>> bool(residual_alarm(np.array([1, -2, 2, 0]), np.array([-5, 6, 1])))
    True
    """
    # YOUR CODE HERE
    raise NotImplementedError
