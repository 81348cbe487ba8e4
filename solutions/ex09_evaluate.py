"""# Judging a fit"""

import numpy as np


def residuals(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Truth minus prediction, shape (m,): positive where the model guesses too low.

    `y` and `y_pred` are (m,) and may hold integers; m may be 1.

    >>> print(*residuals(np.array([4, 3, 8]), np.array([3.5, 4, 8])))
    0.5 -1.0 0.0
    """
    ### BEGIN SOLUTION
    return np.asarray(y - y_pred)
    ### END SOLUTION


def r_squared(y: np.ndarray, y_pred: np.ndarray) -> float:
    """R² = 1 − Σ(y − y_pred)² / Σ(y − mean y)²: one number.

    `y` and `y_pred` are (m,) and may hold integers. A fit worse than the mean has a negative R²:
    do not clip it. Add no epsilon, since y may be in very small units. R² is undefined for a
    constant `y`, and no check asks for it.

    >>> y = np.array([1, 2, 3])
    >>> print(f"{r_squared(y, np.array([1, 2, 4])):.2f} {r_squared(y, np.array([3, 2, 1])):.2f}")
    0.50 -3.00
    """
    ### BEGIN SOLUTION
    unexplained = np.sum(residuals(y, y_pred) ** 2)
    total = np.sum((y - np.mean(y)) ** 2)
    return float(1 - unexplained / total)
    ### END SOLUTION


def unscale(
    w: np.ndarray, b: float, offset: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, float]:
    """The `(w, b)` that predict from unscaled features what the given ones do from scaled ones.

    The features were scaled as (X − offset) / scale; the target was not scaled. `w`, `offset` and
    `scale` are (n,) and may hold integers, n may be 1, and no scale is 0. The result is a new
    array of shape (n,) and a number.

    >>> w, b = unscale(np.array([10, 6]), 100, np.array([50, 2]), np.array([4, 3]))
    >>> print(f"{w[0]:.1f} {w[1]:.1f} {b:.1f}")
    2.5 2.0 -29.0
    """
    ### BEGIN SOLUTION
    per_unit = w / scale
    return per_unit, float(b - per_unit @ offset)
    ### END SOLUTION
