"""# The gradient

In [lesson 1](../exercises/ex01_line.py) you tried a line, found two slopes, and stepped downhill.
Now there are many weights, and you need one slope for each.

You will find the slopes in two ways: by calculus, and by measuring. Then each way can test the
other.

## By calculus

Suppose that the predictions are too high for large homes. Then the weight for area is too large. So
to judge a weight, look at the errors in the rows where its feature is large.

![A map of the loss for two weights. The gradient points uphill, so each arrow shows minus the
gradient. Move the point. The arrow always crosses the rings toward a lower loss, and it is short
near the bottom.](figure:arrows)

Take the three rows of lesson 2 again. Multiply each error by each feature of its row.

| Row of X | Error | Error · feature 1 | Error · feature 2 |
| --- | --- | --- | --- |
| 1, 2 | −3.5 | −3.5 | −7 |
| 2, 0 | −0.5 | −1 | 0 |
| 3, 1 | −5 | −15 | −5 |
| **Mean** | −3 | −6.5 | −4 |

The slopes for the two weights are −6.5 and −4. The slope for the bias is the mean error, −3. This
is the rule of lesson 1, used once for each column:

$$
dwⱼ = (Σ rᵢ·Xᵢⱼ) / m
db = (Σ rᵢ) / m
$$

**Where does it come from?** The weight wⱼ changes the loss through a chain with three links:

| Link | Because | Derivative |
| --- | --- | --- |
| wⱼ changes the prediction pᵢ | pᵢ holds the term Xᵢⱼ·wⱼ | Xᵢⱼ |
| pᵢ changes the error rᵢ | rᵢ = pᵢ − yᵢ | 1 |
| rᵢ changes the loss | L holds the term rᵢ² / (2·m) | rᵢ / m |

The chain rule multiplies the three derivatives. Then we add over the rows, because the weight acts
on all of them. For the bias, the first derivative is 1.

The sum for dwⱼ goes down a column of X, but a matrix product goes along rows. So we turn the
columns into rows. The turned table is the **transpose**, Xᵀ. Now one product gives the slopes of
all n weights:

$$
dw = (Xᵀ·r) / m
$$

Find these slopes [on paper](../handcalc/plain.md).

## By measuring

You can also find a slope with no calculus. Go a small distance ε (epsilon) to the right, and the
same distance to the left. See how much the height changes between the two places.

![The measured line goes through two points on the curve. Make ε smaller. The measured slope comes
close to the true slope very quickly.](figure:measuring)

Take the curve t² at t = 3, where the true slope is 6. With ε = 0.5, the two heights are 3.5² =
12.25 and 2.5² = 6.25. The two places are 1 apart. So the measured slope is (12.25 − 6.25) / 1 = 6.

Now take a function f of a whole vector θ (theta). Move only entry j, and leave the others as they
are. Here eⱼ is a vector with 1 at position j, and 0 everywhere else.

$$
slopeⱼ ≈ (f(θ + ε·eⱼ) − f(θ − ε·eⱼ)) / (2·ε)
$$

This is a **centred difference**. Looking to both sides cancels most of the effect of the curve's
bend. Looking to one side does not. Try a smaller `eps` here:

    >>> t, eps = 3, 0.5
    >>> print(f"both sides: {((t + eps) ** 2 - (t - eps) ** 2) / (2 * eps):.4f}")
    both sides: 6.0000
    >>> print(f"one side:   {((t + eps) ** 2 - t**2) / eps:.4f}")
    one side:   6.5000

Measuring is slow: it goes through all the data twice for every weight. It is also not exact. So we
train with the formula, and we measure only to test the formula.

Measure three slopes [on paper](../handcalc/slope.md).

## The NumPy that you need

Your `predict` from lesson 2 is ready to use. `.T` gives the transpose:

    >>> table = np.array([[1, 2], [3, 4], [5, 6]])
    >>> print(table.T)
    [[1 3 5]
     [2 4 6]]
    >>> print(table.shape, table.T.shape)
    (3, 2) (2, 3)

For measuring, there is a trap. An array of integers cannot hold a fraction, so a small change is
lost. A copy of that array has the same problem. `np.zeros` makes an array of **floats**, which can
hold fractions:

    >>> integers, floats = np.array([3, 1]), np.zeros(2)
    >>> integers[0] = 3.001
    >>> floats[0] = 3.001
    >>> print(integers, floats)
    [3 1] [3.001 0.   ]

So use `np.zeros` to build eⱼ, and again to collect the slopes.

## Try it

Test one way against the other. The vector `t` holds both weights, and then the bias. Change the
numbers in `start`: the two lines should always agree.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> start = np.array([1, -0.5, 0.5])
    >>> def height(t):
    ...     return loss(X, y, t[:2], t[2])
    >>> dw, db = gradient(X, y, start[:2], start[2])
    >>> print("by calculus: ", *np.round([*dw, db], 3))
    by calculus:  -6.5 -4.0 -3.0
    >>> print("by measuring:", *np.round(numerical_gradient(height, start), 3))
    by measuring: -6.5 -4.0 -3.0
"""

from collections.abc import Callable

import numpy as np

from ex02_loss import loss, predict


def gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """The exact slopes `(dw, db)` of `loss`.

    With the errors r = prediction − y, they are dw = (Xᵀ·r) / m and
    db = (Σ r) / m. Put no limit on their size.

    `X` is (m, n), `y` is (m,) and `w` is (n,). They may hold integers, and
    m or n may be 1. `dw` has shape (n,), even when n is 1. `db` is a
    number.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> dw, db = gradient(X, y, np.array([1, -0.5]), 0.5)
    >>> print(f"{dw[0]:.2f} {dw[1]:.2f} {db:.2f}")
    -6.50 -4.00 -3.00
    """
    # YOUR CODE HERE
    raise NotImplementedError


def numerical_gradient(
    f: Callable[[np.ndarray], float], theta: np.ndarray, eps: float = 1e-6
) -> np.ndarray:
    """The slopes of `f` at `theta`, by centred differences. The result has
    theta's shape.

    `f` is any function that takes one vector and returns a number. For
    slope j, call f with entry j raised by `eps`, and with entry j lowered
    by `eps`. All other entries stay as given. Divide the difference by
    2·eps. Use `eps` as it is given, whether it is large or small.

    `theta` is a vector with one or more entries. It may hold integers, but
    the slopes are floats. When you return, `theta` must be exactly as it
    was.

    >>> slopes = numerical_gradient(lambda t: t[0] ** 2 + t[1] / 2, np.array([3, 1]))
    >>> print(f"{slopes[0]:.4f} {slopes[1]:.4f}")
    6.0000 0.5000
    """
    # YOUR CODE HERE
    raise NotImplementedError
