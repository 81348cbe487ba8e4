"""The gradient of the loss."""

from functools import partial

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, on_either
from regression.formulas.loss import RESIDUAL, ROWS, line_errors, predict

on_dw_or_db = partial(on_either, names=("dw", "db"))

WEIGHT_SUM = Choice(
    lambda X, r, w: ROWS(X).T.dot(ROWS(r)),
    Slip(
        "dw-without-x",
        lambda X, r, w: r.sum() + 0 * w,
        "leaves the feature out of dw: by the chain rule each error is multiplied by its row's x",
    ),
    Slip(
        "dw-not-summed",
        lambda X, r, w: X.T * r,
        "multiplies errors and features entry by entry for dw, "
        "and never adds the products over the rows",
    ),
    Slip(
        "missing-transpose",
        lambda X, r, w: X @ r,
        "multiplies the errors by X where dw needs its transpose, so they are paired with rows "
        "instead of columns",
    ),
    Slip(
        "dw-sums-everything",
        lambda X, r, w: (X.T * r).sum(),
        "adds all features' products into one number, but dw needs a sum for each feature",
    ),
    Slip(
        "dw-sums-first",
        lambda X, r, w: X.sum(axis=0) * r.sum(),
        "adds up the errors and the features separately before multiplying: each error must be "
        "multiplied by its own row's x",
    ),
    Slip(
        "dw-product-of-means",
        lambda X, r, w: X.sum(axis=0) * r.mean(),
        "multiplies the mean error by the mean feature: each error must be multiplied by its own "
        "row's x before averaging",
    ),
    Slip(
        "dw-uses-w",
        lambda X, r, w: r.sum() * w,
        "multiplies the errors by w for dw, but the derivative of w·x with respect to w is x",
    ),
    Slip(
        "dw-wrong-axis",
        lambda X, r, w: (X * r[:, None]).sum(axis=1),
        "adds the products for dw along each row, but they must be added down each column",
    ),
    Slip(
        "dw-broadcast",
        lambda X, r, w: (X * r).sum(axis=0),
        "lets broadcasting pair the errors with the columns of X, but they belong with its rows",
    ),
    Slip(
        "dw-last-sample",
        lambda X, r, w: X[-1] * r[-1],
        "keeps only the last row in dw, as happens when a loop overwrites its total instead of "
        "adding to it",
    ),
    Slip(
        "dw-total-not-reset",
        lambda X, r, w: np.cumsum(X.T @ r),
        "carries one feature's sum into the next: the running total must start again from 0 for "
        "every entry of dw",
    ),
    Slip(
        "dw-x-squared",
        lambda X, r, w: (X * X).T @ r,
        "multiplies the errors by x² for dw, but the chain rule gives plain x",
    ),
    Slip(
        "dw-skips-last-feature",
        lambda X, r, w: np.append((X.T @ r)[:-1], 0),
        "never fills in the last entry of dw, as happens when a loop stops one position too early",
    ),
    Slip(
        "dw-skips-first-feature",
        lambda X, r, w: np.append(0, (X.T @ r)[1:]),
        "never fills in the first entry of dw: features count from 0",
    ),
    Slip(
        "dw-centres-x",
        lambda X, r, w: (X - X.mean(axis=0)).T @ r,
        "subtracts each feature's mean for dw, as a covariance does, but the chain rule gives "
        "plain x",
    ),
    Slip(
        "dw-own-feature-only",
        lambda X, r, w: (X * (X * w - (X @ w - r)[:, None])).sum(axis=0),
        "predicts from one feature alone for each entry of dw, but every error comes from the "
        "whole prediction",
    ),
    Slip(
        "dw-reshaped",
        lambda X, r, w: X.reshape(X.shape[::-1]) @ r,
        "reshapes X where dw needs its transpose, "
        "which keeps the order of the cells and mixes the features",
    ),
    Slip(
        "dw-first-feature",
        lambda X, r, w: X[:, 0] @ r + 0 * w,
        "uses the first feature for every entry of dw",
    ),
    Slip(
        "dw-running-error",
        lambda X, r, w: X.T @ np.cumsum(r),
        "multiplies x by the running total of the errors for dw, but each row has its own error",
    ),
    Slip("dw-absolute", lambda X, r, w: abs(X.T) @ r, "drops the features' signs in dw"),
    Slip(
        "dw-mean-of-features",
        lambda X, r, w: np.mean(X.T @ r) * len(r),
        "takes the mean of the features' sums, which leaves one number: "
        "dw divides each feature's own sum by m",
    ),
)
BIAS_SUM = Choice(
    lambda X, r, b: ROWS(r).sum(),
    Slip(
        "db-not-summed",
        lambda X, r, b: r,
        "never adds up the errors for db, so it gives one value for each row instead of one number",
    ),
    Slip(
        "db-uses-x",
        lambda X, r, b: (X.T @ r).sum(),
        "multiplies the errors by x for db too, but the bias is multiplied by no feature",
    ),
    Slip(
        "db-zero",
        lambda X, r, b: 0,
        "gives 0 for db, but the bias has a slope of its own: the mean error",
    ),
    Slip(
        "db-uses-b",
        lambda X, r, b: r.sum() * b,
        "multiplies the errors by b for db, but the derivative of b with respect to itself is 1",
    ),
    Slip(
        "db-last-sample",
        lambda X, r, b: r[-1],
        "keeps only the last row in db, as happens when a loop overwrites its total or a line "
        "is outside the loop by mistake",
    ),
    Slip(
        "db-per-feature",
        lambda X, r, b: r.sum() * X[0].size,
        "adds each error to db once for every feature, as happens when that line is in the inner "
        "loop",
    ),
    Slip(
        "db-absolute",
        lambda X, r, b: abs(r).sum(),
        "adds absolute errors for db, which loses the sign that says which way to move",
    ),
    Slip(
        "db-squared",
        lambda X, r, b: (r * r).sum(),
        "adds squared errors for db, but differentiating removes the square",
    ),
)
SLOPE_FACTOR = Choice(
    lambda dw, db, m, n: (dw, db),
    *on_dw_or_db(
        "not-averaged",
        lambda g, m, n: g * m,
        "sums over the rows for {which} but never divides by m",
    ),
    *on_dw_or_db(
        "factor-2",
        lambda g, m, n: 2 * g,
        "makes {which} two times too large: 2/m belongs to the plain mean squared error, and here "
        "the ½ of the loss cancels the 2",
    ),
    *on_dw_or_db(
        "divides-by-2m",
        lambda g, m, n: g / 2,
        "divides {which} by 2m like the loss, but the 2 cancels when the square is differentiated",
    ),
    *on_dw_or_db(
        "divides-by-m-twice",
        lambda g, m, n: g / m,
        "divides {which} by m twice: a mean has already divided by m",
    ),
    *on_dw_or_db(
        "divides-by-n",
        lambda g, m, n: g * m / n,
        "divides {which} by n, the number of features, but the mean is over the m rows",
    ),
    *on_dw_or_db(
        "divides-by-m-minus-1",
        lambda g, m, n: g * m / (m - 1),
        "divides {which} by m − 1 in place of m",
    ),
    *on_dw_or_db(
        "divides-by-size",
        lambda g, m, n: g / n,
        "divides {which} by the number of cells in X, m·n, in place of the number of rows",
    ),
    *on_dw_or_db(
        "multiplies-by-m",
        lambda g, m, n: g * m * m,
        "multiplies {which} by m instead of dividing by it",
    ),
    *on_dw_or_db(
        "floor-division",
        lambda g, m, n: np.floor(g + 1e-12),
        "divides {which} with //, which throws away the fraction",
    ),
)
SLOPE_SIGN = Choice(
    lambda dw, db: (dw, db),
    *on_dw_or_db(
        "sign-flipped",
        np.negative,
        "has the sign of {which} reversed, as if the error were y − prediction",
    )[1:],  # on both at once, it is residual-flipped
    Slip(
        "normalised",
        lambda dw, db: (dw / np.linalg.norm(dw), db),
        "scales dw to length 1, which loses how steep the loss is",
    ),
)


def slopes(X: Value, r: Value, w: Value, b: Value) -> Value:
    m = len(X)
    dw, db = WEIGHT_SUM(X, r, w) / m, BIAS_SUM(X, r, b) / m
    return SLOPE_SIGN(*SLOPE_FACTOR(dw, db, m, X[0].size))


def line_gradient(x: Value, y: Value, w: Value, b: Value) -> Value:
    return slopes(x, line_errors(x, y, w, b), w, b)


def gradient(X: Value, y: Value, w: Value, b: Value) -> Value:
    return slopes(X, RESIDUAL(predict(X, w, b), y), w, b)
