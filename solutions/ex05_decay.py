"""# A decaying learning rate

Long steps take you far. Short steps let you stop at the right place. You can have both: start with
a large learning rate, and make it smaller as you go. This is called **decay**.

## The rate at step t

At every step, we keep the same share of the rate before. The number k sets how fast the rate falls.

![The first picture shows the rate at each step. The second adds up all the rates so far. Make k
larger: the rate falls sooner, and the sum stops growing.](figure:schedule)

Start with the rate 0.1, and keep half at each step. We count steps from 0, so the first step uses
the whole starting rate.

| Step t | 0 | 1 | 2 | 3 |
| --- | --- | --- | --- | --- |
| Rate | 0.1 | 0.05 | 0.025 | 0.0125 |

In the formula, lr0 is the starting rate. exp(x) is e to the power x, where e is about 2.718.

$$
rate = lr0·exp(−k·t)
$$

Each step keeps the share exp(−k). With k = 0 that share is 1, so the rate never changes. With k =
ln 2, about 0.693, it is one half, as in the table. (ln is the natural logarithm. It undoes exp.)

Take two steps with decay [on paper](../handcalc/decay.md).

## Choosing k

It is hard to guess a good k. It is easier to choose the final rate, and work out k from that.

![Choose the rate that you want at step 1,000. The second picture shows the k that gets there. A
lower final rate needs a larger k.](figure:choosing)

Say that the rate should fall from 0.1 to 0.001 in 1,000 steps. So it must become 100 times smaller.
ln 100 is 4.605. Share that among the steps: k = 4.605 / 1000 = 0.004605.

For the formula, put t = steps into the rate. Move the exp to the left side, and take ln of both
sides:

$$
final = lr0·exp(−k·steps)
exp(k·steps) = lr0 / final
k·steps = ln(lr0 / final)
$$

Divide by the number of steps, and you have k. The code calls the final rate `lr_final`.

## Too much decay stops you early

Each step moves the weights by the rate times the slope. So think of the sum of all the rates as the
fuel for the trip. A constant rate never runs out of fuel. A decaying rate does. In the table, 0.1 +
0.05 + 0.025 + … never passes 0.2.

This kind of sum is a geometric series. However many steps you take:

$$
sum ≤ lr0 / (1 − exp(−k))
$$

For a small k, that is about lr0 / k. If the bottom of the bowl needs more fuel than this, descent
never gets there. You will see it happen in [lesson 8](../exercises/ex08_prepare.py).

So use only a little decay. In this course every step uses all the rows. Then the slopes get small
near the bottom by themselves, and even k = 0 works. Decay matters most when each step uses a few
random rows. Those steps jump around, and a falling rate calms them.

## The NumPy that you need

exp is `np.exp`, and ln is `np.log`. Be careful: `np.log10` is a different logarithm.

    >>> print(f"{np.exp(1):.3f} {np.log(np.exp(5)):.3f}")
    2.718 5.000
    >>> print(f"{np.log(100):.3f} {np.log10(100):.3f}")
    4.605 2.000

## Try it

Many tutorials use lr0 = 0.1 and k = 0.005 for 1,000 steps. Those rates add up to about 20. Ten
times as many steps add almost nothing:

    >>> for steps in (100, 1000, 10_000):
    ...     fuel = sum(decayed_rate(0.1, 0.005, t) for t in range(steps))
    ...     print(f"{steps} steps: {fuel:.2f}")
    100 steps: 7.89
    1000 steps: 19.91
    10000 steps: 20.05

Change k from 0.005 to 0.001, and then to 0. How much fuel is there now?
"""

import numpy as np


def decayed_rate(lr0: float, k: float, t: int) -> float:
    """The learning rate at step t, as one number: lr0·exp(−k·t).

    The first step is t = 0, and its rate is `lr0`. With k = 0 the rate
    never changes. There is no lowest rate: the result may come very close
    to 0.

    >>> print(*(f"{decayed_rate(0.1, np.log(2), t):.3f}" for t in range(3)))
    0.100 0.050 0.025
    """
    ### BEGIN SOLUTION
    return float(lr0 * np.exp(-k * t))
    ### END SOLUTION


def decay_constant(lr0: float, lr_final: float, steps: int) -> float:
    """The number k that makes `decayed_rate(lr0, k, steps)` equal to
    `lr_final`.

    Both rates are positive, and `steps` is 1 or more. Equal rates give k =
    0. If the final rate is larger than the first, k is negative.

    >>> print(f"{decay_constant(0.1, 0.001, 1000):.6f}")
    0.004605
    """
    ### BEGIN SOLUTION
    return float(np.log(lr0 / lr_final) / steps)
    ### END SOLUTION
