"""# A decaying learning rate

Long steps cover ground, and short steps land precisely. A schedule gives you both: start with a
large learning rate and shrink it as you go.

## The rate at step t

    rate(t) = lr0 · exp(−k·t)

In words: start at lr0, and at every step keep the same share, exp(−k), of the rate before. Steps
count from t = 0, so the first uses all of lr0. With k = 0 the rate never changes, and with
k = ln 2 it halves at each step.

## Choosing k

It is easier to say where the rate should end up than to guess k. Ask for lr_final at t = steps,
rearrange, and take the natural logarithm of both sides:

    lr_final     = lr0 · exp(−k·steps)
    exp(k·steps) = lr0 / lr_final
    k            = ln(lr0 / lr_final) / steps

In words: the logarithm of the factor by which the rate must shrink, shared out over the steps.

## From maths to NumPy

| Maths | NumPy |
| --- | --- |
| exp | `np.exp` |
| ln | `np.log` (`np.log10` is the one with base 10) |

## Decay puts a limit on the journey

Each step moves the weights by rate times slope, so think of the sum of the rates as fuel. A
constant rate never runs out. Decaying rates form a geometric series, whose sum never passes

    lr0 / (1 − exp(−k)),  which is about lr0 / k for a small k

A much-copied recipe is lr0 = 0.1 and k = 0.005 for 1,000 steps. Its rates sum to about 20, and
running ten times as long adds next to nothing:

    >>> for steps in (100, 1000, 10_000):
    ...     print(steps, f"{sum(decayed_rate(0.1, 0.005, t) for t in range(steps)):.2f}")
    100 7.89
    1000 19.91
    10000 20.05

If the bottom of the bowl needs more fuel than that, descent stops short for good. You will see it
happen to the house data in ex08. So decay gently. When every step uses all the data, as here, the
slopes shrink by themselves near the bottom, and even k = 0 arrives. Decay matters most when steps
are taken from random samples of the data, whose noise has to be calmed.

On paper: `gradkit handcalc show decay`.
"""

import numpy as np


def decayed_rate(lr0: float, k: float, t: int) -> float:
    """The learning rate at step t, lr0 · exp(−k·t): one number.

    The first step is t = 0, where the rate is `lr0`. With k = 0 it stays there. There is no
    lowest rate: the result may be as near 0 as the formula takes it.

    >>> print(*(f"{decayed_rate(0.1, np.log(2), t):.3f}" for t in range(3)))
    0.100 0.050 0.025
    """
    # YOUR CODE HERE
    raise NotImplementedError


def decay_constant(lr0: float, lr_final: float, steps: int) -> float:
    """The number k for which `decayed_rate(lr0, k, steps)` is `lr_final`.

    Both rates are positive and `steps` is 1 or more. Equal rates give 0, and a final rate above
    the first gives a negative k.

    >>> print(f"{decay_constant(0.1, 0.001, 1000):.6f}")
    0.004605
    """
    # YOUR CODE HERE
    raise NotImplementedError
