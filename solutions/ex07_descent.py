"""# Gradient descent"""

import numpy as np

from ex02_loss import loss
from ex03_gradient import gradient
from ex05_decay import decayed_rate
from ex06_l2 import l2_gradient, l2_penalty


def gradient_descent(
    X: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    b: float,
    lr0: float,
    k: float,
    steps: int,
    lam: float = 0.0,
) -> tuple[np.ndarray, float, np.ndarray]:
    """`(w, b, losses)` after exactly `steps` full-batch steps from the given w and b.

    Step t, counted from 0, records loss + penalty, takes the gradient of that sum, and moves w
    and b together at the rate `decayed_rate(lr0, k, t)`. The bias is not penalised.

    `X` is (m, n), `y` is (m,) and `w` is (n,). They and `b` may hold integers, and m or n may
    be 1. The caller's `w` stays as it was. In the result w is (n,), b is a number, and `losses`
    is a list or array of `steps` numbers, the first of them measured before any update.

    `steps` may be 0, which gives the starting values and no losses. Run every step, whether the
    loss has settled or is exploding: do not stop early, clip, or raise an error.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> w, b, losses = gradient_descent(X, y, np.array([1, -0.5]), 0.5, 0.1, 0.0, 2)
    >>> print(f"{w[0]:.3f} {w[1]:.3f} {b:.3f}")
    1.870 0.095 0.900
    >>> print(*(f"{value:.4f}" for value in losses))
    6.2500 1.6325
    """
    ### BEGIN SOLUTION
    w = np.array(w, dtype=float)
    losses = np.zeros(steps)
    for t in range(steps):
        losses[t] = loss(X, y, w, b) + l2_penalty(w, lam)
        dw, db = gradient(X, y, w, b)
        rate = decayed_rate(lr0, k, t)
        w = w - rate * (dw + l2_gradient(w, lam))
        b = b - rate * db
    return w, b, losses
    ### END SOLUTION
