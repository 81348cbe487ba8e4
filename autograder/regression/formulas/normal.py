"""The normal equation."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

ONES = Choice(
    lambda X: np.insert(X, 0, 1, axis=1),
    Slip(
        "ones-last",
        lambda X: np.c_[X, np.ones(len(X))],
        "puts the column of ones last, but here it comes first",
    ),
    Slip(
        "row-of-ones",
        lambda X: np.insert(X, 0, 1, axis=0),
        "adds a row of ones, but the bias needs a column",
    ),
    Slip(
        "zeros-for-ones",
        lambda X: np.insert(X, 0, 0, axis=1),
        "adds a column of zeros, but the bias needs ones",
    ),
    Slip("no-ones", same, "never adds the column of ones"),
    Slip(
        "overwrites-first-column",
        lambda X: np.insert(X[:, 1:], 0, 1, axis=1),
        "overwrites the first feature with ones instead of adding a column",
    ),
    Slip(
        "block-of-ones",
        lambda X: np.c_[np.ones_like(X), X],
        "adds a whole block of ones, but one column is enough",
    ),
    Slip("adds-one", lambda X: X + 1, "adds 1 to every value instead of adding a column of ones"),
    Slip(
        "flattened",
        lambda X: np.insert(X, 0, 1),
        "inserts without an axis, which turns the table into a 1-D array",
    ),
    Slip(
        "ones-second",
        lambda X: np.insert(X, 1, 1, axis=1),
        "puts the ones in the second column: Python counts from 0",
    ),
)


def add_ones(X: Value) -> Value:
    return ONES(np.asarray(X))


PENALISED = Choice(
    lambda size: np.diag(np.arange(size) > 0),
    Slip("penalises-bias", np.eye, "penalises the bias too: D has a 0 in the bias's place"),
    Slip(
        "spares-wrong-entry",
        lambda size: np.diag(np.arange(size) < size - 1),
        "puts the 0 of D at the last weight, but the bias comes first",
    ),
    Slip(
        "penalty-everywhere",
        lambda size: np.ones((size, size)),
        "adds the penalty to every entry of AᵀA, but it belongs on the diagonal",
    ),
    Slip(
        "penalty-in-every-row",
        lambda size: np.arange(size) > 0,
        "adds the penalty as a vector, which broadcasts over every row: it belongs on the diagonal",
    ),
    Slip(
        "penalty-everywhere",
        lambda size: np.arange(size * size).reshape(size, size) > 0,
        "makes D a matrix of ones, but the penalty belongs on the diagonal only",
    ),
)
STRENGTH = Choice(
    lambda lam, m, n: m * lam,
    Slip(
        "lam-without-m",
        same,
        "adds λ without the factor m, as textbook ridge regression does: "
        "here the loss is a mean, so it is mλ",
    ),
    Slip("ignores-lam", lambda lam, m, n: 0, "ignores λ, so there is no penalty"),
    Slip("lam-over-m", lambda lam, m, n: lam / m, "divides λ by m instead of multiplying"),
    Slip(
        "lam-times-n",
        lambda lam, m, n: lam * n,
        "multiplies λ by the number of features instead of the number of rows",
    ),
    Slip(
        "lam-times-columns",
        lambda lam, m, n: lam * (n + 1),
        "multiplies λ by the number of columns instead of the number of rows",
    ),
    Slip(
        "penalty-doubled",
        lambda lam, m, n: 2 * m * lam,
        "doubles the penalty: the ½ in it cancels the 2 of the square",
    ),
    Slip(
        "penalty-halved",
        lambda lam, m, n: m * lam / 2,
        "halves the penalty: its ½ cancels when the square is differentiated",
    ),
)
SOLVE = Choice(
    np.linalg.solve,
    Slip("not-inverted", lambda M, v: M @ v, "multiplies by the matrix instead of solving with it"),
    Slip(
        "elementwise-inverse",
        lambda M, v: (1 / M) @ v,
        "takes the reciprocal of each entry, which is not the inverse of a matrix",
    ),
)
READ_OFF = Choice(
    lambda theta: (theta[1:], theta[0]),
    Slip(
        "bias-read-last",
        lambda theta: (theta[:-1], theta[-1]),
        "reads the bias from the end of θ, but the column of ones puts it first",
    ),
    Slip("bias-left-in-w", lambda theta: (theta, theta[0]), "leaves the bias in w"),
)
INTERCEPT = Choice(
    lambda found, X, y, strength: found,
    Slip(
        "no-intercept",
        lambda found, X, y, strength: (
            np.linalg.solve(X.T @ X + strength * np.eye(X.shape[1]), X.T @ y),
            0,
        ),
        "solves without the column of ones, so the bias is never fitted",
    ),
    Slip(
        "bias-is-mean",
        lambda found, X, y, strength: (found[0], y.mean()),
        "takes the mean of y for the bias, which is right only for centred features",
    ),
)


def normal_equation(X: Value, y: Value, lam: Value = 0.0) -> Value:
    m, n = X.shape
    A = add_ones(X)
    strength = STRENGTH(lam, m, n)
    theta = SOLVE(A.T.dot(A) + strength * PENALISED(n + 1), y.dot(A))
    return INTERCEPT(READ_OFF(theta), X, y, strength)
