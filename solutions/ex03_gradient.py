"""# The gradient"""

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
    ### BEGIN SOLUTION
    errors = predict(X, w, b) - y
    m = len(y)
    return X.T @ errors / m, float(np.sum(errors) / m)
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    slopes = np.zeros(len(theta))
    for j in range(len(theta)):
        nudge = np.zeros(len(theta))
        nudge[j] = eps
        slopes[j] = (f(theta + nudge) - f(theta - nudge)) / (2 * eps)
    return slopes
    ### END SOLUTION
