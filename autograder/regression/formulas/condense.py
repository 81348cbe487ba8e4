"""The mean and covariance of a table, and the few rows that share them."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

JOINED = Choice(
    lambda X, y: np.c_[X, y],
    Slip("y-first", lambda X, y: np.c_[y, X], "puts y in the first column, but it belongs last"),
    Slip("y-left-out", same, "leaves y out, but it is the last column of the table"),
)
DEVIATIONS = Choice(
    lambda Z: Z - Z.mean(axis=0),
    Slip("not-centred", same, "never subtracts the column means before multiplying"),
    Slip(
        "centred-by-table",
        lambda Z: Z - Z.mean(),
        "subtracts the mean of the whole table, but each column needs its own",
    ),
    Slip(
        "centred-by-row",
        lambda Z: Z - Z.mean(axis=1, keepdims=True),
        "subtracts each row's mean (the wrong axis), but each column needs its own",
    ),
)
COVARIANCE = Choice(
    lambda D: D.T.dot(D) / len(D),
    Slip(
        "sample-covariance",
        lambda D: D.T @ D / (len(D) - 1),
        "divides the covariance by m − 1, as np.cov does by default, but here it is divided by m",
    ),
    Slip("covariance-not-averaged", lambda D: D.T @ D, "never divides the covariance by m"),
    Slip(
        "covariance-of-rows",
        lambda D: np.cov(D, bias=True) if len(D) > 1 else 0,
        "takes the covariance between rows, as np.cov does by default, but it needs the "
        "covariance between columns",
    ),
    Slip(
        "covariance-transposed",
        lambda D: D @ D.T / len(D),
        "has the transpose on the wrong side, "
        "which pairs rows with rows instead of columns with columns",
    ),
    Slip(
        "variances-only",
        lambda D: np.diag(D.var(axis=0)),
        "keeps only each column's variance, and loses how the columns vary together",
    ),
    Slip(
        "correlation",
        lambda D: np.corrcoef(D.T),
        "uses the correlation, which is the covariance divided by the standard deviations",
    ),
    Slip(
        "covariance-over-columns",
        lambda D: D.T @ D / D.shape[1],
        "divides the covariance by the number of columns instead of the m rows",
    ),
    Slip(
        "half-filled",
        lambda D: np.triu(D.T @ D) / len(D),
        "fills only one triangle of the covariance, but it is symmetric",
    ),
    Slip(
        "half-filled",
        lambda D: np.tril(D.T @ D) / len(D),
        "fills only one triangle of the covariance, but it is symmetric",
    ),
)


def mean_and_covariance(X: Value, y: Value) -> Value:
    Z = JOINED(X, y)
    return Z.mean(axis=0), COVARIANCE(DEVIATIONS(Z))


REACH = Choice(
    lambda spread, d, m: np.sqrt(d * spread),
    Slip(
        "spokes-too-short",
        lambda spread, d, m: np.sqrt(spread),
        "leaves out the factor √(n + 1), so the new rows spread too little",
    ),
    Slip(
        "spokes-without-root",
        lambda spread, d, m: np.sqrt(d) * spread,
        "uses the eigenvalues, which are variances, without taking their square root",
    ),
    Slip(
        "spokes-without-root",
        lambda spread, d, m: d * spread,
        "never takes the square root, so it moves by variances instead of distances",
    ),
    Slip(
        "spokes-by-row-count",
        lambda spread, d, m: np.sqrt(2 * d * spread),
        "scales by the root of all 2(n + 1) rows, but each direction already has two of them",
    ),
    Slip(
        "spokes-by-n",
        lambda spread, d, m: np.sqrt((d - 1) * spread),
        "scales by √n, but with y the table has n + 1 columns",
    ),
    Slip(
        "spokes-by-m",
        lambda spread, d, m: np.sqrt(m * spread),
        "scales by √m, but the new table's size depends on n + 1 only",
    ),
    Slip(
        "factor-outside-root",
        lambda spread, d, m: d * np.sqrt(spread),
        "multiplies by n + 1 outside the square root, but it belongs inside",
    ),
)
DIRECTIONS = Choice(
    lambda vectors, reach: (vectors * reach).T,
    Slip(
        "spokes-not-transposed",
        lambda vectors, reach: vectors * reach,
        "uses the rows of the scaled eigenvector matrix, but the directions are its columns",
    ),
    Slip(
        "eigenvectors-as-rows",
        lambda vectors, reach: vectors * reach[:, None],
        "reads the eigenvectors from the rows, but NumPy returns them as columns",
    ),
)
AROUND = Choice(
    lambda mean, spokes: np.r_[mean + spokes, mean - spokes],
    Slip(
        "mean-not-added",
        lambda mean, spokes: np.r_[spokes, -spokes],
        "never adds the mean back, so the new rows are centred on 0",
    ),
    Slip(
        "one-side-twice",
        lambda mean, spokes: np.r_[mean + spokes, mean + spokes],
        "moves to the same side twice, but each direction needs a row on each side of the mean",
    ),
    Slip(
        "one-side-only",
        lambda mean, spokes: mean + spokes,
        "moves to one side only, but each direction needs a row on each side of the mean",
    ),
)
TAKEN_APART = Choice(
    lambda Z: (Z[:, :-1], Z[:, -1]),
    Slip(
        "y-read-first",
        lambda Z: (Z[:, 1:], Z[:, 0]),
        "reads y from the first column, but it is the last",
    ),
    Slip("y-left-in-x", lambda Z: (Z, Z[:, -1]), "leaves y's column in X_small"),
)


def condense(X: Value, y: Value) -> Value:
    centre, scatter = mean_and_covariance(X, y)
    spread, vectors = np.linalg.eigh(scatter)
    reach = REACH(spread.clip(0), len(centre), len(y))
    return TAKEN_APART(AROUND(centre, DIRECTIONS(vectors, reach)))
