"""# Predictions and the loss

A flat's price depends on more than its area. So each sample now has n features (area, age, floor
and so on), and each feature gets a weight of its own. The names below hold for the whole course.

| Name | Shape | Holds |
| --- | --- | --- |
| `X` | `(m, n)` | a row for each sample and a column for each feature; no column of ones |
| `y` | `(m,)` | each sample's true value, its target |
| `w` | `(n,)` | each feature's weight |
| `b` | a number | the bias, which all samples share |

Either m or n may be 1, and the shapes stay as written.

## The formulas

The prediction for sample i is

    pᵢ = Xᵢ₁·w₁ + Xᵢ₂·w₂ + … + Xᵢₙ·wₙ + b

In words: multiply each feature by its weight, add them up, and add the bias once. The row (1, 2)
with weights (1, −0.5) and bias 0.5 gives 1 − 1 + 0.5 = 0.5. Doing that for every row is what the
product of a matrix and a vector means, so all m predictions and their loss are

    p = Xw + b
    L = Σ (p − y)² / 2m

In words: the loss is half the mean of the squared errors, just as for the line. Dividing by m
keeps it the same size whether you have ten samples or a million, so one learning rate serves both.

## From maths to NumPy

| Maths | NumPy | Shapes |
| --- | --- | --- |
| matrix times vector | `@` (`*` multiplies but adds nothing up) | `(m, n)`, `(n,)` → `(m,)` |
| add a number to every entry | `+` | `(m,)` → `(m,)` |
| Σ | `np.sum` | `(m,)` → a number |
| m, the count of rows | `len`, or the first entry of `.shape` | |

Write `predict` first, and let `loss` call it.

## Keep y flat

You may be told to keep y as a column, of shape `(m, 1)`. Don't. When shapes differ, NumPy repeats
each array until they match, which is called broadcasting. It is how one bias reaches m
predictions. But it also turns a flat array minus a column into a table of every prediction minus
every target, with no error message. Here three perfect predictions get a loss:

    >>> p, y = np.array([1, 2, 3]), np.array([1, 2, 3])
    >>> column = y.reshape(3, 1)
    >>> print((p - y).shape, (p - column).shape)
    (3,) (3, 3)
    >>> print(np.sum((p - y) ** 2) / 6, np.sum((p - column) ** 2) / 6)
    0.0 2.0

When a number looks wrong, print the shapes before anything else.

On paper: `gradkit handcalc show plain` starts with the predictions and the loss of the examples
below.
"""

import numpy as np


def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The prediction Xw + b for every row of X, with shape (m,), not (m, 1).

    `X` is (m, n), `w` is (n,) and `b` is a number. Any of them may hold integers, and m or n
    may be 1.

    >>> X = np.array([[1, 2], [2, 0], [3, 1]])
    >>> print(*predict(X, np.array([1, -0.5]), 0.5))
    0.5 2.5 3.0
    """
    # YOUR CODE HERE
    raise NotImplementedError


def loss(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Half the mean squared error, Σ(prediction − y)² / 2m: one number.

    `y` is (m,), and the other arguments are those of `predict`. There is no penalty in it, and
    nothing is clipped, however large the errors are.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> print(f"{loss(X, y, np.array([1, -0.5]), 0.5):.2f}")
    6.25
    """
    # YOUR CODE HERE
    raise NotImplementedError
