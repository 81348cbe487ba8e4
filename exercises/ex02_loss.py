"""# Predictions and the loss

The price of a home depends on more than its area. Its age matters too, and so does the floor that
it is on. Each such fact is a **feature**. The number that we want to predict, the price, is the
**target**.

In this lesson you make predictions from many features, and measure their loss.

## One weight for each feature

Each feature gets its own weight. The weight says how much one more unit of that feature adds to the
prediction. The weights and the bias together are the **model**.

![Each dot is a home. A perfect prediction lies on the grey line. Move the two weights to bring the
dots close to it. Should the weight for age be positive or negative?](figure:predictions)

We keep the features in a table called X. It has one row for each home, and one column for each
feature. Here are three rows with two features. The weights are 1 and −0.5, and the bias is 0.5.

| Row of X | Multiply by the weights, and add the bias | Prediction |
| --- | --- | --- |
| 1, 2 | 1·1 + 2·(−0.5) + 0.5 | 0.5 |
| 2, 0 | 2·1 + 0·(−0.5) + 0.5 | 2.5 |
| 3, 1 | 3·1 + 1·(−0.5) + 0.5 | 3 |

Xᵢⱼ is the number in row i and column j. With n features, the prediction for row i is:

$$
pᵢ = Xᵢ₁·w₁ + Xᵢ₂·w₂ + … + Xᵢₙ·wₙ + b
$$

In maths, a table of numbers is a **matrix**, and a list of numbers is a **vector**. The **matrix
product** X·w does this "multiply and add" for every row. So one short formula gives all the
predictions:

$$
p = X·w + b
$$

## The same loss as before

The loss is still half the mean of the squared errors. Only the predictions are made in a new way.

![The loss is still a bowl. This is a cut through it, along the weight for area. Change the weight
for age, and see the bottom move.](figure:cut)

Say that the targets of our three rows are 4, 3 and 8. Then the errors are −3.5, −0.5 and −5. Their
squares add up to 37.5, so the loss is 37.5 / (2·3) = 6.25.

$$
L = (Σ (p − y)²) / (2·m)
$$

Dividing by m keeps the loss about the same size for ten rows or a million. So the same learning
rate works for both.

Work out the predictions and the loss [on paper](../handcalc/plain.md). You can leave the rest of
that sheet for the next lesson.

## The NumPy that you need

The **shape** of an array is its size in each direction. These names and shapes hold for the whole
course:

| Name | Shape | What it holds |
| --- | --- | --- |
| `X` | `(m, n)` | m rows and n features, with no extra column of ones |
| `y` | `(m,)` | the target of each row |
| `w` | `(n,)` | the weight of each feature |
| `b` | a number | the bias, which all rows share |

m or n may be 1, and the shapes still stay as written. A shape with one number, such as `(m,)`,
belongs to a **1-D array**. That is how NumPy holds a vector.

The matrix product is `@`. The sign `*` multiplies too, but it adds nothing up:

    >>> table, v = np.array([[1, 2], [3, 4], [5, 6]]), np.array([10, 1])
    >>> print(table.shape, v.shape, len(table))
    (3, 2) (2,) 3
    >>> print(table @ v)
    [12 34 56]
    >>> print(table * v)
    [[10  2]
     [30  4]
     [50  6]]

## Keep y a 1-D array

Some books keep y as a column, with shape `(m, 1)`. Do not do that here.

When two shapes differ, NumPy repeats the arrays until the shapes match. This is called
**broadcasting**. It is useful: it adds one bias to all m predictions. But a 1-D array minus a
column becomes a whole table, of every prediction minus every target. NumPy gives no warning. Here,
three perfect predictions seem to have errors:

    >>> p, y = np.array([1, 2, 3]), np.array([1, 2, 3])
    >>> print(p - y)
    [0 0 0]
    >>> print(p - y.reshape(3, 1))
    [[ 0  1  2]
     [-1  0  1]
     [-2 -1  0]]

When a number looks wrong, print the shapes first.

## Try it

Write `predict` first, and let `loss` call it. Then be the learning machine yourself: change `w` and
`b`, and run this again. Can you get the loss under 1?

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> w, b = np.array([1.0, -0.5]), 0.5
    >>> print("predictions:", *np.round(predict(X, w, b), 2))
    predictions: 0.5 2.5 3.0
    >>> print(f"loss: {loss(X, y, w, b):.2f}")
    loss: 6.25
"""

import numpy as np


def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The prediction X·w + b for every row of X. The result has shape (m,),
    not (m, 1).

    `X` is (m, n), `w` is (n,) and `b` is a number. Any of them may hold
    integers. m or n may be 1.

    >>> X = np.array([[1, 2], [2, 0], [3, 1]])
    >>> print(*predict(X, np.array([1, -0.5]), 0.5))
    0.5 2.5 3.0
    """
    # YOUR CODE HERE
    raise NotImplementedError


def loss(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Half the mean of the squared errors, as one number:
    Σ(prediction − y)² / (2·m).

    `y` is (m,). The other arguments are the same as for `predict`. Add no
    penalty, and put no limit on the errors, even when they are very large.

    >>> X, y = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
    >>> print(f"{loss(X, y, np.array([1, -0.5]), 0.5):.2f}")
    6.25
    """
    # YOUR CODE HERE
    raise NotImplementedError
