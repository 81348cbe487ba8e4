"""# ex12: The normal equation

Descent stops where the gradient is zero. For linear regression that place can be found with
algebra, which gives you an answer to hold descent against.

## The bias as a weight

Put a column of ones in front of X and call the result A. Put the bias in front of the weights
and call the result θ. Then Xw + b is Aθ, and the bias needs no formula of its own.

## Setting the gradient to zero

The gradient of ex03 plus that of the penalty in ex06 is

    Aᵀ(Aθ − y) / m + λDθ

D is the identity matrix with a 0 in its top left corner, because the bias is never penalised.
Set this to zero, multiply by m, and move y to the other side:

    (AᵀA + mλD) θ = Aᵀy

In words: n + 1 linear equations in n + 1 unknowns. Mind the m. The loss is a mean and the penalty
is not, so without it your λ would not be the λ of `gradient_descent`.

| Maths | NumPy |
| --- | --- |
| a vector of m ones | `np.ones` |
| the identity matrix | `np.eye` |
| the θ for which Mθ = v | `np.linalg.solve(M, v)`, which is allowed in this exercise |

Solving is both faster and more accurate than multiplying by an inverse.

## Nearly collinear columns

Let one column be the area in m² and another the same area in square feet, rounded. Weight can
move from one to the other at almost no cost, so the loss is a long, nearly level valley.

| | The normal equation | Descent |
| --- | --- | --- |
| nearly collinear | huge weights that cancel | reaches the valley, then crawls along it |
| exactly collinear | an error, or arbitrary weights | a good fit, whose weights follow the start |
| with λ > 0 | one answer, which shares the weight out | the same answer |

Run this file to see the first and the last row happen.

So why learn descent? Solving costs about m·n² + n³ operations, against m·n for a step. And the
algebra works for this one model, whereas descent trains anything that has a gradient.
"""

import numpy as np


def add_ones(X: np.ndarray) -> np.ndarray:
    """A new `(m, n + 1)` array: a column of ones, and then `X`.

    >>> add_ones(np.array([[2, 5], [3, 7]])).astype(int).tolist()
    [[1, 2, 5], [1, 3, 7]]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def normal_equation(X: np.ndarray, y: np.ndarray, lam: float = 0.0) -> tuple[np.ndarray, float]:
    """The `(w, b)` that minimise loss + penalty: `w` is `(n,)` and `b` is a number.

    `X` is `(m, n)`, with no column of ones. When `lam` is 0, you may assume a single answer.

    >>> w, b = normal_equation(np.array([[1], [2], [3], [4], [5]]), np.array([3, 5, 6, 10, 11]))
    >>> print(f"{w[0]:.3f} {b:.3f}")
    2.100 0.700
    """
    # YOUR CODE HERE
    raise NotImplementedError


if __name__ == "__main__":
    from ex07_descent import gradient_descent

    first, second, noise = np.random.default_rng(0).normal(size=(3, 200))
    for title, other, strength in [
        ("unrelated columns", second, 0.0),
        ("nearly collinear", first + second / 10_000, 0.0),
        ("nearly collinear, lam = 0.01", first + second / 10_000, 0.01),
    ]:
        pair, target = np.column_stack([first, other]), 3 * first + noise
        solved = normal_equation(pair, target, strength)[0]
        descended = gradient_descent(pair, target, np.zeros(2), 0.0, 0.4, 0.0, 5000, strength)[0]
        print(f"{title}: solved {np.round(solved, 3)}, descended {np.round(descended, 3)}")
