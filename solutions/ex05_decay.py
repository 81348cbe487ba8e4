"""# A decaying learning rate"""

import numpy as np


def decayed_rate(lr0: float, k: float, t: int) -> float:
    """The learning rate at step t, lr0 · exp(−k·t): one number.

    The first step is t = 0, where the rate is `lr0`. With k = 0 it stays there. There is no
    lowest rate: the result may be as near 0 as the formula takes it.

    >>> print(*(f"{decayed_rate(0.1, np.log(2), t):.3f}" for t in range(3)))
    0.100 0.050 0.025
    """
    ### BEGIN SOLUTION
    return float(lr0 * np.exp(-k * t))
    ### END SOLUTION


def decay_constant(lr0: float, lr_final: float, steps: int) -> float:
    """The number k for which `decayed_rate(lr0, k, steps)` is `lr_final`.

    Both rates are positive and `steps` is 1 or more. Equal rates give 0, and a final rate above
    the first gives a negative k.

    >>> print(f"{decay_constant(0.1, 0.001, 1000):.6f}")
    0.004605
    """
    ### BEGIN SOLUTION
    return float(np.log(lr0 / lr_final) / steps)
    ### END SOLUTION
