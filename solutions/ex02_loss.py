"""# Predictions and the loss"""

import numpy as np


def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The prediction Xw + b for every row of X, with shape (m,), not (m, 1).

    `X` is (m, n), `w` is (n,) and `b` is a number. Any of them may hold integers, and m or n
    may be 1.

    >>> X = np.array([[1, 2], [2, 0], [3, 1]])
    >>> print(*predict(X, np.array([1, -0.5]), 0.5))
    0.5 2.5 3.0
    """
    ### BEGIN SOLUTION
    return np.asarray(X @ w + b, dtype=float)
    ### END SOLUTION


def loss(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Half the mean squared error, Σ(prediction − y)² / 2m: one number.

    `y` is (m,), and the other arguments are those of `predict`. There is no penalty in it, and
    nothing is clipped, however large the errors are.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> print(f"{loss(X, y, np.array([1, -0.5]), 0.5):.2f}")
    6.25
    """
    ### BEGIN SOLUTION
    errors = predict(X, w, b) - y
    return float(np.sum(errors**2) / (2 * len(y)))
    ### END SOLUTION
