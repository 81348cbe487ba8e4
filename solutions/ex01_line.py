"""# Fit a line"""

import numpy as np


def line_loss(x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    """The loss of the line w·x + b: Σ(w·x + b − y)² / 2m, one number.

    `x` and `y` have shape (m,) and may hold integers; m may be 1. `w` and `b` are numbers.

    >>> x, y = np.array([1, 2]), np.array([3, 7])
    >>> print(f"{line_loss(x, y, 2, 0):.2f}")  # the errors are -1 and -3: (1 + 9) / 4
    2.50
    """
    ### BEGIN SOLUTION
    errors = w * x + b - y
    return float(np.mean(errors**2) / 2)
    ### END SOLUTION


def line_gradient(x: np.ndarray, y: np.ndarray, w: float, b: float) -> tuple[float, float]:
    """The slopes `(dw, db)` of `line_loss` at w and b: two numbers, dw first.

    With r = w·x + b − y, they are Σ r·x / m and Σ r / m. The arguments are those of `line_loss`.

    >>> dw, db = line_gradient(np.array([1, 2]), np.array([3, 7]), 2, 0)
    >>> print(f"{dw:.2f} {db:.2f}")
    -3.50 -2.00
    """
    ### BEGIN SOLUTION
    errors = w * x + b - y
    return float(np.mean(errors * x)), float(np.mean(errors))
    ### END SOLUTION


def fit_line(x: np.ndarray, y: np.ndarray, lr: float, steps: int) -> tuple[float, float]:
    """The numbers `(w, b)` after exactly `steps` steps of gradient descent from w = b = 0.

    Each step takes both slopes at the same point, then moves w and b against them at the rate
    `lr`. Never stop early. `steps` may be 0, which gives (0, 0).

    >>> x, y = np.array([1, 2, 3, 4, 5]), np.array([3, 5, 6, 10, 11])
    >>> w, b = fit_line(x, y, 0.01, 1)
    >>> print(f"{w:.4f} {b:.4f}")
    0.2520 0.0700
    >>> w, b = fit_line(x, y, 0.01, 1000)
    >>> print(f"{w:.4f} {b:.4f}")
    2.1056 0.6798
    """
    ### BEGIN SOLUTION
    w, b = 0.0, 0.0
    for _ in range(steps):
        dw, db = line_gradient(x, y, w, b)
        w = w - lr * dw
        b = b - lr * db
    return w, b
    ### END SOLUTION
