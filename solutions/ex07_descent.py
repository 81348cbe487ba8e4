"""# Gradient descent

You have written all the parts: the loss, its gradient, the decaying rate and the penalty. In this
lesson you put them in one loop. That loop trains every model in the rest of the course.

## One step

Each step does four things, in this order:

1. **Record** the loss plus the penalty, so that you can look at it later.
2. **Find the slopes** at the present w and b. Add the penalty's slopes to those of the weights.
3. **Find the rate** for this step.
4. **Move** w and b downhill together.

Take the three rows of lessons 2 and 3, with no penalty and the rate 0.1. You record the loss, 6.25.
Then you move:

| | Before | Slope | After |
| --- | --- | --- | --- |
| w₁ | 1 | −6.5 | 1.65 |
| w₂ | −0.5 | −4 | −0.1 |
| b | 0.5 | −3 | 0.8 |

The next step records a loss of 1.63. Here is step t as formulas, for t = 0, 1, 2 and so on:

$$
dw = (Xᵀ·r) / m + λ·w
db = (Σ r) / m
rate = lr0·exp(−k·t)
w ← w − rate·dw
b ← b − rate·db
$$

Take [two steps on paper](../handcalc/plain.md). Then try them [with decay](../handcalc/decay.md)
and [with a penalty](../handcalc/l2.md).

Every step uses all m rows. This is called **full-batch** descent. Another kind, stochastic descent,
uses a few random rows for each step. That helps with huge data, but its slopes are noisy. Our data
is small, so we use the exact slopes. Then you can repeat a run, and test it by hand. And at a safe
rate the loss never rises, so a rise tells you that something is wrong.

## How large can the rate be?

With a very small rate, descent crawls. With a larger rate, it is faster. With too large a rate,
each step jumps over the bottom and lands higher than it began. The loss then grows without end: it
**explodes**.

![The first picture shows the bowl from the side. Move the rate from the smallest to the largest.
Find where the path starts to jump from side to side, and where the loss explodes. In the second
picture, the loss grows ten times from one grey line to the next.](figure:rates)

Take the simple bowl L = w² / 2, whose slope is w. Start at w = 1.

| Rate | w, step by step | What happens |
| --- | --- | --- |
| 0.1 | 1, 0.9, 0.81, 0.729 | it crawls |
| 1.5 | 1, −0.5, 0.25, −0.125 | it jumps over the bottom, but gets closer |
| 3 | 1, −2, 4, −8 | it explodes |

The **curvature** c says how sharply a bowl bends. It is the second derivative. The bowl L =
c·w² / 2 has the slope c·w, so each step multiplies w by (1 − rate·c). That brings w closer to 0
only if:

$$
rate < 2 / c
$$

With many weights, use the c of the direction in which the bowl bends most. That depends on the
data, so no rate is safe for all data. For the five points of lesson 1, the limit is 0.169. For the
house data it is 0.000089. After the z-score scaling of [lesson 8](../exercises/ex08_prepare.py), it
is 1.91.

## Reading a loss curve

A **loss curve** shows the recorded loss at each step. It is the first thing to look at when
training goes wrong. Draw it with a logarithmic axis, as here, so that the small late changes show
too.

![Six runs on the same points. Choose each one, and find it in the table. The grey line is the
lowest loss there is.](figure:curves)

| The curve | Why | What to do |
| --- | --- | --- |
| falls, then is level | it may be at the bottom | make sure: see the next paragraph |
| still falls at the end | too few steps, or too low a rate | raise either; scale the features |
| climbs to `inf` or `nan` | the rate is over the limit | lower it; scale the features |
| climbs, then falls | the rate began over the limit, then decayed | lower lr0 |
| climbs even at a tiny rate | you are walking uphill | look at the signs; measure the slopes |

Noise in the data keeps the lowest loss above 0. So a level curve says only that the weights have
stopped moving. They also stop when the rate has decayed to almost nothing. To be sure, see that the
gradient is near 0. Or go on from the result with the first rate again, and see that the loss falls
no further.

## Do not hide an explosion

When the loss explodes, some tutorials **clip** the errors: they cut each one down to a fixed
largest size. Here is the bowl w² / 2 again, at the rate 3:

    >>> plain = clipped = 1.0
    >>> for _ in range(4):
    ...     plain = plain - 3 * plain
    ...     clipped = clipped - 3 * np.clip(clipped, -1, 1)
    ...     print(plain, clipped)
    -2.0 -2.0
    4.0 1.0
    -8.0 -2.0
    16.0 1.0

The clipped run does not explode, but it never reaches 0 either. The rate is still too large, and
now that is harder to see. Change both rates from 3 to 0.5 for the real fix.

So your function runs every step, and reports the losses as they were. The code that calls it can
then stop and say what went wrong.

## The NumPy that you need

Your `loss`, `gradient`, `decayed_rate`, `l2_penalty` and `l2_gradient` are ready to use. To record
the losses, start with an empty list and `append` to it.

There is one trap. On an array, `-=` changes the array itself, so the caller's weights change too. A
plain `-` makes a new array:

    >>> theirs = np.array([5.0, 5.0])
    >>> mine = theirs
    >>> mine = mine - 1
    >>> print(theirs)
    [5. 5.]
    >>> mine = theirs
    >>> mine -= 1
    >>> print(theirs)
    [4. 4.]

## Try it

Here is every tenth loss, at a rate just under the limit and at a rate just over it. How close to
the limit can you go?

    >>> X, y = np.array([[1], [2], [3], [4], [5]]), np.array([3, 5, 6, 10, 11])
    >>> for lr0 in (0.16, 0.18):
    ...     w, b, curve = gradient_descent(X, y, np.zeros(1), 0.0, lr0, 0.0, 51)
    ...     print(lr0, "|", *(f"{value:.1f}" for value in curve[::10]))
    0.16 | 29.1 3.2 0.5 0.2 0.2 0.2
    0.18 | 29.1 330.8 3780.9 43236.8 494452.9 5654550.8

Now watch the penalty work. There are 12 training rows and 10 features, and only the first feature
matters. Which λ is best for the new rows? Try some others.

    >>> rng = np.random.default_rng(1)
    >>> X = rng.normal(size=(200, 10))
    >>> y = X[:, 0] + rng.normal(size=200)
    >>> for lam in (0.0, 0.1, 1.0):
    ...     w, b, _ = gradient_descent(X[:12], y[:12], np.zeros(10), 0.0, 0.2, 0.0, 300, lam)
    ...     seen, new = loss(X[:12], y[:12], w, b), loss(X[12:], y[12:], w, b)
    ...     print(f"lam {lam}: training loss {seen:.2f}, loss on new rows {new:.2f}")
    lam 0.0: training loss 0.16, loss on new rows 5.67
    lam 0.1: training loss 0.29, loss on new rows 1.17
    lam 1.0: training loss 0.45, loss on new rows 0.83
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
    """`(w, b, losses)` after exactly `steps` full-batch steps from the
    given w and b.

    Steps count from t = 0. Step t records loss + penalty, and finds the
    gradient of that sum. Then it moves w and b together, at the rate
    `decayed_rate(lr0, k, t)`. The bias has no penalty.

    `X` is (m, n), `y` is (m,) and `w` is (n,). They and `b` may hold
    integers. m or n may be 1. Do not change the caller's `w`.

    In the result, w is (n,) and b is a number. `losses` is a list or an
    array of `steps` numbers. The first of them is recorded before anything
    has moved.

    `steps` may be 0, which gives the starting values and no losses. Run
    every step, even if the loss has stopped falling or is exploding. Do not
    stop early, clip, or raise an error.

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
