"""# The L2 penalty

With few samples, or with features that nearly repeat each other, a model can fit the noise in its
data by setting huge weights against one another. It then does well on the rows it trained on and
badly on new ones, which is called overfitting. One remedy is to charge for large weights, and to
minimise loss + penalty in place of the loss. This is L2 regularisation, or ridge regression.

## The formulas

    penalty = (λ / 2) · Σ wⱼ²

In words: add up the squares of the weights, and multiply by half of λ (lambda, spelt `lam` because
Python has taken the word). λ = 0 turns the penalty off. Some books also divide by m. We do not:
our loss is a mean already, so λ strikes the same balance at any m.

Only one term of the sum contains wⱼ, and the 2 from its square cancels the half:

    ∂penalty/∂wⱼ = λ·wⱼ

In words: each weight is pulled towards zero in proportion to its size, and keeps its sign. In ex07
you will add this to the gradient of the loss.

The bias is never penalised. It only sets the general level of the predictions: if every price rose
by 100, the bias should be free to follow. It is not part of `w`, so there is no entry to skip.

## From maths to NumPy

| Maths | NumPy | Shape |
| --- | --- | --- |
| every wⱼ² | `** 2` | `(n,)` |
| Σ | `np.sum` | a number |
| a number times a vector | `*` | `(n,)` |

Check your calculus by measuring, as in ex03:

    >>> from ex03_gradient import numerical_gradient
    >>> measured = numerical_gradient(lambda t: l2_penalty(t, 0.5), np.array([3, -4]))
    >>> print(f"{measured[0]:.3f} {measured[1]:.3f}")
    1.500 -2.000

## What the penalty cannot do

It is often said to improve the fit. On the training rows it cannot. Without it, descent ends at
the lowest loss there is, so any pull away from that point fits those rows worse. Watch the
training R² (a score from ex09, on which 1 is perfect) fall as λ grows:

| Command | Training R² |
| --- | --- |
| `gradkit train --test-share 0 --scale zscore --l2 0` | 0.892 |
| `gradkit train --test-share 0 --scale zscore --l2 0.1` | 0.885 |
| `gradkit train --test-share 0 --scale zscore --l2 1` | 0.666 |

Any gain is on rows that the model has not seen, so that is where to judge λ. With 500 rows and
four features, the house data has little overfitting to cure.

On paper: `gradkit handcalc show l2`.
"""

import numpy as np


def l2_penalty(w: np.ndarray, lam: float) -> float:
    """The penalty (λ / 2) · Σw²: one number, not divided by m or n.

    `w` is (n,) and may hold integers. Every entry counts, since the bias is not among them.
    `lam` is λ, which is 0 or more.

    >>> print(f"{l2_penalty(np.array([3, -4]), 0.1):.2f}")
    1.25
    """
    # YOUR CODE HERE
    raise NotImplementedError


def l2_gradient(w: np.ndarray, lam: float) -> np.ndarray:
    """The slopes of `l2_penalty`, λw, as a new array of shape (n,), even when λ is 0.

    >>> print(*l2_gradient(np.array([3, -4]), 0.5))
    1.5 -2.0
    """
    # YOUR CODE HERE
    raise NotImplementedError
