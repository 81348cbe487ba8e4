"""# The normal equation

At the bottom of the bowl, every slope is 0. Descent walks there step by step. For a linear model,
algebra can find that place at once. This gives you an exact answer to compare descent with.

![Descent needs many steps to reach the point that the equation gives at once. Add a penalty with λ.
The bottom moves, and both methods find it.](figure:solved)

## The bias is a weight too

Think of a feature that is 1 in every row. Its weight adds the same amount to every prediction, just
as the bias does.

So put a column of ones in front of X, and call the result A. Put the bias in front of the weights,
and call the result θ (theta). With b = 1 and w = 2, the row (3) becomes (1, 3), and its prediction
is 1·1 + 3·2 = 7.

$$
X·w + b = A·θ
$$

## Set the slopes to zero

Take the points (1, 3) and (2, 7) of lesson 1. Their errors are b + w − 3 and b + 2·w − 7. The slope
db is 0 when the errors add up to 0. The slope dw is 0 when the errors, each times its x, add up
to 0. That gives two equations:

$$
2·b + 3·w = 10
3·b + 5·w = 17
$$

The solution is b = −1 and w = 4. That line goes through both points.

Now do the same for any table. Add the gradients of lessons 3 and 6, and set the sum to zero:

$$
(Aᵀ·(A·θ − y)) / m + λ·D·θ = 0
$$

D is a square matrix that leaves the bias out of the penalty. Start from the **identity matrix**,
which has ones on its diagonal and zeros elsewhere. Then set its top left entry to 0.

Multiply by m, and move the part with y to the right. This is the **normal equation**:

$$
(Aᵀ·A + m·λ·D)·θ = Aᵀ·y
$$

It is n + 1 equations for n + 1 unknown numbers. Do not forget the m. Without it, your λ would not
be the same as the λ of `gradient_descent`.

## Columns that repeat each other

Say that one column is the area in m², and another is the same area in square feet, rounded. Such
columns are nearly **collinear**. You can move weight from one to the other, and the loss hardly
changes. So the bowl is a long, almost level valley.

![Make the two columns more alike. The solved weights move far along the valley, and almost cancel
each other. Descent stays near its start. Then add a small penalty.](figure:collinear)

| | The normal equation | Descent |
| --- | --- | --- |
| nearly collinear | huge weights that cancel | reaches the valley, then crawls along it |
| exactly collinear | an error, or meaningless weights | a good fit that depends on the start |
| with λ > 0 | one answer, with the weight shared | the same answer |

## So why learn descent?

Solving takes about m·n² + n³ operations, and one step of descent takes about m·n. With very many
features, descent is faster. Also, this algebra works only for a linear model. Descent can train
anything that has a gradient, such as a neural network.

## The NumPy that you need

`np.ones` makes a vector of ones, and `np.eye` makes an identity matrix. You know `np.column_stack`
from lesson 11.

    >>> print(np.ones(3))
    [1. 1. 1.]
    >>> print(np.eye(2))
    [[1. 0.]
     [0. 1.]]

`np.linalg.solve(M, v)` finds the θ for which M·θ = v. You may use it in this lesson. It is faster
and more exact than multiplying by an inverse matrix. For our two equations, M has the rows (2, 3)
and (3, 5), and v is (10, 17).

## Try it

The true weight is 3, and the second column is almost a copy of the first. See what the equation
does without a penalty, and with a small one. Then change `0.0001` to `1`.

    >>> a, b, c = np.random.default_rng(0).normal(size=(3, 200))
    >>> X, y = np.column_stack([a, a + 0.0001 * b]), 3 * a + c
    >>> for lam in (0.0, 0.01):
    ...     w, bias = normal_equation(X, y, lam)
    ...     print(f"lam {lam}: weights {w[0]:.1f} and {w[1]:.1f}")
    lam 0.0: weights -592.1 and 595.2
    lam 0.01: weights 1.5 and 1.5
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
    """The `(w, b)` with the smallest loss + penalty. `w` is `(n,)` and `b`
    is a number.

    `X` is `(m, n)`, with no column of ones. When `lam` is 0, you may assume
    that there is only one answer.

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
