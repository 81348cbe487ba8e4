"""# The gradient

To improve the weights you need the slope of the loss along each of them. You will get the slopes
in two independent ways, by calculus and by measuring, so that each can check the other.

## By the chain rule

A weight wⱼ reaches the loss through a chain: it moves each prediction, the prediction moves its
error, and the error moves the loss. Differentiate each link:

    pᵢ = Xᵢ₁·w₁ + … + Xᵢₙ·wₙ + b      ∂pᵢ/∂wⱼ = Xᵢⱼ      ∂pᵢ/∂b = 1
    rᵢ = pᵢ − yᵢ                      ∂rᵢ/∂pᵢ = 1
    L  = Σ rᵢ² / 2m                   ∂L/∂rᵢ  = rᵢ / m

Multiply along the chain, and add over the samples, since the weight acts on all of them:

    ∂L/∂wⱼ = Σ (rᵢ / m) · 1 · Xᵢⱼ
    ∂L/∂b  = Σ (rᵢ / m) · 1 · 1

In words: a weight's slope is the mean of error times that weight's feature, and the bias's slope
is the mean error. If the guesses are too high where a feature is large, its slope is positive,
and descent will lower its weight.

The first sum runs down column j of X. The transpose Xᵀ has those columns as its rows, so one
matrix product does all n sums:

    dw = Xᵀr / m
    db = Σr / m

## From maths to NumPy

| Maths | NumPy | Shape |
| --- | --- | --- |
| p | your `predict`, imported below | `(m,)` |
| r, prediction minus truth | `-` | `(m,)` |
| Xᵀ | the attribute `.T` | `(n, m)` |
| multiply by r and add over the samples | `@` | `(n,)` |
| Σr | `np.sum` | a number |
| m, the count of samples | `len` | a number |

## By measuring

A slope is rise over run. Take any function f of a vector θ (theta). Move entry j a small distance
ε (eps) up and down, and leave the other entries alone:

    slopeⱼ ≈ ( f(θ + ε·eⱼ) − f(θ − ε·eⱼ) ) / 2ε

Here eⱼ is 1 at position j and 0 elsewhere. In words: the difference between the two heights, over
the distance between the two points. This is a centred difference. Looking to both sides cancels
the error that the bend of the curve causes. For t² at t = 3 the true slope is 6, and even a crude
ε of 0.5 finds it, where looking to one side does not:

    >>> (3.5**2 - 2.5**2) / 1.0, (3.5**2 - 3**2) / 0.5
    (6.0, 6.5)

`np.zeros` gives you a float vector to build eⱼ in, and another to collect the slopes. Beware of
nudging a plain copy of θ. If θ holds integers, so does the copy, and the nudge vanishes:

    >>> nudged = np.array([3, 1]).copy()
    >>> nudged[0] = 3.000001
    >>> print(*nudged)
    3 1

## Check one against the other

Pack w and b into one vector, and measure the loss. These are the slopes that the example under
`gradient` gets by calculus:

    >>> from ex02_loss import loss
    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> measured = numerical_gradient(lambda t: loss(X, y, t[:2], t[2]), np.array([1, -0.5, 0.5]))
    >>> print(*(f"{slope:.2f}" for slope in measured))
    -6.50 -4.00 -3.00

Measuring costs two passes over the data for every weight, and is only approximate. So train with
the formula, and use measurement to test it.

On paper: `gradkit handcalc show plain` for the formula, and `gradkit handcalc show slope` for the
measurement.
"""

from collections.abc import Callable

import numpy as np

from ex02_loss import predict


def gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """The exact slopes `(dw, db)` of `loss`: Xᵀr / m and Σr / m, where r = prediction − y.

    `X` is (m, n), `y` is (m,) and `w` is (n,); they may hold integers, and m or n may be 1.
    `dw` has shape (n,), even when n is 1, and `db` is a number. Nothing is clipped.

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
    """The slopes of `f` at `theta` by centred differences, in an array of theta's shape.

    `f` is any function that takes one vector and gives a number. Entry j of the result compares
    f with theta's entry j raised by `eps` and lowered by `eps`, all other entries as given, and
    divides the difference by 2·eps. Use the `eps` that is passed, large or small, as it is.

    `theta` is a vector of one or more entries. It may hold integers, the slopes are floats all
    the same, and it must be exactly as it was when you return.

    >>> slopes = numerical_gradient(lambda t: t[0] ** 2 + t[1] / 2, np.array([3, 1]))
    >>> print(f"{slopes[0]:.4f} {slopes[1]:.4f}")
    6.0000 0.5000
    """
    # YOUR CODE HERE
    raise NotImplementedError
