"""# The L2 penalty

Real data has **noise**: small, random differences that no feature explains. A model with many
weights and few rows can learn that noise. It then looks very good on the rows that it learned from,
the **training rows**. But it predicts new rows badly. This is **overfitting**.

Such a model often has huge weights that almost cancel each other. Features that nearly repeat each
other cause this too. In this lesson you make large weights cost something.

## Make large weights cost something

We add a **penalty** to the loss. The penalty grows with the size of the weights. Descent now makes
loss + penalty small, so a weight stays large only if it helps enough. The number λ (lambda) sets
how strong the penalty is.

![This model has eight features: x, x², x³ and so on. With a weight for each, it can draw a curve.
With a tiny λ it follows the noise. Make λ larger: the weights shrink, and the curve gets smooth.
With too much λ, it cannot follow the points at all.](figure:shrinking)

Take the weights 3 and −4, and λ = 0.1. The squares add up to 9 + 16 = 25. Multiply by half of λ,
and the penalty is 0.05·25 = 1.25.

$$
penalty = (λ·Σ wⱼ²) / 2
$$

This is the L2 penalty. Other names for the method are L2 regularisation and ridge regression. λ = 0
turns it off.

Some books also divide the penalty by m. We do not. Our loss is already a mean, so λ has the same
strength for any number of rows.

The bias has no penalty. If every price goes up by 100, the bias should be free to follow. The bias
is not inside `w`, so you have no entry to skip.

## The slope of the penalty

Descent needs the slope of the penalty too. The penalty is a bowl with its bottom at zero. So it
pulls each weight toward zero, and it pulls a large weight harder.

![The penalty for one weight, and its slope. The slope has the same sign as the weight, so a step
downhill always goes toward 0. Change λ.](figure:pull)

With the weights 3 and −4 and λ = 0.1, the slopes are 0.3 and −0.4.

Only one term of the sum holds wⱼ. The derivative of wⱼ² is 2·wⱼ, and that 2 cancels the half:

$$
∂penalty / ∂wⱼ = λ·wⱼ
$$

In [lesson 7](../exercises/ex07_descent.py) you will add this to the gradient of the loss. Try it
first [on paper](../handcalc/l2.md).

## What the penalty cannot do

The penalty never improves the fit on the training rows. Without it, descent ends at the lowest loss
there is. Any pull away from that place makes the loss higher.

![The same model as in the first picture. As λ grows, the loss on the training rows only goes up.
The loss on new rows first goes down, and then up. The best λ is at that lowest
point.](figure:judging)

So judge λ on rows that the model has not seen. Our house data has 500 rows and only four features,
so it has little overfitting to fix.

## The NumPy that you need

There is nothing new. The code calls λ `lam`, because `lambda` is already a word in Python. Take
care to square first and add afterwards:

    >>> v = np.array([1, -2, 3])
    >>> print(np.sum(v**2), np.sum(v) ** 2)
    14 4

## Try it

Test your calculus by measuring, as in lesson 3. Change `w` or `lam`: the two numbers should always
agree.

    >>> w, lam, move = np.array([3.0, -4.0]), 0.5, np.array([0.001, 0])
    >>> rise = l2_penalty(w + move, lam) - l2_penalty(w - move, lam)
    >>> print(f"measured {rise / 0.002:.3f}, by calculus {l2_gradient(w, lam)[0]:.3f}")
    measured 1.500, by calculus 1.500
"""

import numpy as np


def l2_penalty(w: np.ndarray, lam: float) -> float:
    """The penalty (λ / 2)·Σw², as one number. Do not divide it by m or n.

    `w` is (n,) and may hold integers. Every entry counts, because the bias
    is not in `w`. `lam` is λ, which is 0 or more.

    >>> print(f"{l2_penalty(np.array([3, -4]), 0.1):.2f}")
    1.25
    """
    ### BEGIN SOLUTION
    return float(lam / 2 * np.sum(w**2))
    ### END SOLUTION


def l2_gradient(w: np.ndarray, lam: float) -> np.ndarray:
    """The slopes of `l2_penalty`, λ·w. Return a new array of shape (n,),
    even when λ is 0.

    >>> print(*l2_gradient(np.array([3, -4]), 0.5))
    1.5 -2.0
    """
    ### BEGIN SOLUTION
    return np.asarray(lam * w, dtype=float)
    ### END SOLUTION
