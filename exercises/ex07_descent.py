"""# Gradient descent

You have all the parts, and they are imported below. This exercise puts them in a loop.

## One step

For t = 0, 1, …, steps − 1, in this order:

    record   L + penalty, at the present w and b
    slopes   dw = Xᵀr / m + λw,   db = Σr / m
    rate     lr0 · exp(−k·t)
    update   w ← w − rate·dw,   b ← b − rate·db

In words: note how you are doing, find which way is uphill, and move the weights and the bias the
other way together. Both slopes come from the same point, and only the weights feel the penalty.

| Maths | Code |
| --- | --- |
| L, and the penalty | `loss`, `l2_penalty` |
| Xᵀr / m and Σr / m | `gradient` |
| λw | `l2_gradient` |
| the rate | `decayed_rate` |
| ← | `=`; on an array, `-=` would change the caller's weights |
| the record | a list and its `append`, or an array filled as you go |

Do two steps on paper first: `gradkit handcalc show plain`, then `decay` and `l2`.

## Why the full batch?

Every step uses all m rows, the full batch. Stochastic descent uses a few random rows a step, which
pays when the data is too large to pass over often, but its slopes are noisy. Our data is small, so
we can afford the exact slope. Then a run can be repeated and checked by hand, and at a safe rate
the loss never rises. If it does rise, you know that something is wrong.

## How large a rate is safe?

Take a bowl with one weight, L = c·w² / 2. Its second derivative c is its curvature. The slope is
c·w, so a step multiplies w by (1 − rate·c). That shrinks w only while

    rate < 2 / c

Beyond that, each step jumps the bottom and lands higher than it began. With several weights, c is
the curvature in the direction where the bowl bends most, and the data decides it. So the saying
that rates above 0.1 explode is no guide. For the points of ex01 the limit is 0.169. Here is every
tenth loss, at a rate just under it and a rate just over:

    >>> X, y = np.array([[1], [2], [3], [4], [5]]), np.array([3, 5, 6, 10, 11])
    >>> for lr0 in (0.16, 0.18):
    ...     curve = gradient_descent(X, y, np.zeros(1), 0.0, lr0, 0.0, 51)[2]
    ...     print(lr0, "|", *(f"{value:.1f}" for value in curve[::10]))
    0.16 | 29.1 3.2 0.5 0.2 0.2 0.2
    0.18 | 29.1 330.8 3780.9 43236.8 494452.9 5654550.8

For the house data the limit is 0.000089 as it stands, and 1.91 once it is scaled to z-scores
(ex08). The first of these runs arrives, and the second explodes:

    gradkit train --test-share 0 --scale zscore --decay 0 --steps 1000 --rate 1.8
    gradkit train --test-share 0 --scale zscore --decay 0 --steps 1000 --rate 2.0

## Reading a loss curve

Plot `losses` against the step, on a logarithmic axis so that the late steps show (Matplotlib's
`semilogy` does that). `gradkit train --log` prints the loss every 100 steps.

| The curve | What it means | What to do |
| --- | --- | --- |
| falls, then lies flat | it may have arrived (noise keeps it above 0) | confirm it, as below |
| still falls at the end | too few steps, or too low a rate | raise either; scale the features |
| climbs to `inf` or `nan` | the rate is over the limit | lower it; scale the features |
| climbs, then falls | the rate began over the limit and decayed under it | lower lr0 |
| climbs even at a tiny rate | you are walking uphill | check the signs; measure the gradient |

A flat curve says only that the weights have stopped moving, and a rate that has decayed to nothing
stops them too. To confirm arrival, see that the gradient is near 0, or go on from the result with
the first rate again and see that the loss falls no further.

## Do not clip an explosion

When the loss overflows, some tutorials clip the errors. Take the loss (w − 1)² / 2, which has its
bottom at w = 1 and a limit of 2, and descend at a rate of 3:

    >>> plain = clipped = 0
    >>> for _ in range(4):
    ...     plain -= 3 * (plain - 1)
    ...     clipped -= 3 * max(-1, min(1, clipped - 1))
    ...     print(plain, clipped)
    3 3
    -3 0
    9 3
    -15 0

The clipped run never overflows, and never arrives. It has the same fault and has lost the symptom.
The right response is to stop and name the cause, and that is the job of whoever calls your
function, as `gradkit train` does. Yours runs every step and reports the losses as they were.
"""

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
    # YOUR CODE HERE
    raise NotImplementedError
