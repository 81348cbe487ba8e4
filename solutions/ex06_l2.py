"""# The L2 penalty"""

import numpy as np


def l2_penalty(w: np.ndarray, lam: float) -> float:
    """The penalty (λ / 2) · Σw²: one number, not divided by m or n.

    `w` is (n,) and may hold integers. Every entry counts, since the bias is not among them.
    `lam` is λ, which is 0 or more.

    >>> print(f"{l2_penalty(np.array([3, -4]), 0.1):.2f}")
    1.25
    """
    ### BEGIN SOLUTION
    return float(lam / 2 * np.sum(w**2))
    ### END SOLUTION


def l2_gradient(w: np.ndarray, lam: float) -> np.ndarray:
    """The slopes of `l2_penalty`, λw, as a new array of shape (n,), even when λ is 0.

    >>> print(*l2_gradient(np.array([3, -4]), 0.5))
    1.5 -2.0
    """
    ### BEGIN SOLUTION
    return lam * w
    ### END SOLUTION
