"""Predictions and the loss, for a line and for a table."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

PRODUCT = Choice(
    lambda X, w: X.dot(w),
    Slip(
        "elementwise-product",
        lambda X, w: X * w,
        "multiplies X by w entry by entry, "
        "and never adds up each row's products as a matrix product does",
    ),
    Slip(
        "sums-wrong-axis",
        lambda X, w: (X * w).sum(axis=0),
        "adds the products down each column, but a prediction adds them along its own row",
    ),
    Slip(
        "transposed-product",
        lambda X, w: w @ X,
        "multiplies in the wrong order or by the transpose, "
        "which pairs the weights with the rows and not with the features",
    ),
    Slip(
        "sums-all-products",
        lambda X, w: (X * w).sum(),
        "adds all rows' products into one number, but each row needs a sum of its own",
    ),
    Slip(
        "averages-features",
        lambda X, w: X @ w / len(w),
        "averages each row's products over the n features, but a prediction is their sum",
    ),
    Slip(
        "last-feature-only",
        lambda X, w: X[:, -1] * w[-1],
        "keeps only the last feature's product, as happens when a loop overwrites its total "
        "instead of adding to it",
    ),
    Slip(
        "first-feature-only",
        lambda X, w: X[:, 0] * w[0],
        "uses only the first feature, but a prediction adds up all n",
    ),
    Slip(
        "skips-last-feature",
        lambda X, w: X[:, :-1] @ w[:-1],
        "leaves out the last feature, as happens when a loop or slice stops one position too early",
    ),
    Slip(
        "skips-first-feature",
        lambda X, w: X[:, 1:] @ w[1:],
        "leaves out the first feature: features count from 0, and X has no column of ones",
    ),
    Slip(
        "total-not-reset",
        lambda X, w: np.cumsum(X @ w),
        "carries each row's sum into the next row: the running total must start again from 0 for "
        "every row",
    ),
    Slip(
        "one-weight-for-all",
        lambda X, w: X.sum(axis=1) * w[0],
        "multiplies every feature by the first weight, but each feature has its own",
    ),
    Slip(
        "sums-before-multiplying",
        lambda X, w: X.sum(axis=1) * w.sum(),
        "adds up the features or the weights before multiplying, but each feature must be "
        "multiplied by its own weight",
    ),
    Slip(
        "weights-reversed",
        lambda X, w: X @ w[::-1],
        "pairs the features with the weights in reverse order",
    ),
    Slip(
        "adds-weights",
        lambda X, w: (X + w).sum(axis=1),
        "adds the weights to the features instead of multiplying them",
    ),
)
LINE = Choice(
    lambda x, w: w * x,
    Slip("ignores-slope", lambda x, w: x, "never multiplies x by the slope w"),
    Slip("adds-slope", lambda x, w: w + x, "adds the slope w to x instead of multiplying them"),
)
BIAS = Choice(
    lambda p, b, w: p + b,
    Slip("drops-bias", same, "leaves the bias b out of the prediction"),
    Slip(
        "subtracts-bias",
        lambda p, b, w: p - b,
        "gives the bias b the wrong sign in the prediction, as happens when a subtracted "
        "prediction has no brackets",
    ),
    Slip("bias-twice", lambda p, b, w: p + 2 * b, "adds the bias b to each prediction twice"),
    Slip(
        "bias-per-feature",
        lambda p, b, w: p + np.size(w) * b,
        "adds the bias once for every feature, but a prediction gets it just once",
    ),
    Slip(
        "bias-times-weights",
        lambda p, b, w: p + b * np.sum(w),
        "adds the bias to the input before multiplying by w, but it belongs after the product",
    ),
    Slip(
        "multiplies-by-bias",
        lambda p, b, w: p * b,
        "multiplies by the bias b, which should be added",
    ),
    Slip(
        "bias-over-m",
        lambda p, b, w: p + b / len(p),
        "divides the bias among the rows, but every prediction gets all of it",
    ),
    Slip(
        "running-prediction",
        lambda p, b, w: np.cumsum(p + b),
        "carries each prediction into the next: the running total must start again from 0 for "
        "every row",
    ),
    Slip(
        "logistic",
        lambda p, b, w: 1 / (1 + np.exp(-p - b)),
        "passes the prediction through a sigmoid, which belongs to logistic regression",
    ),
)
BROADCAST = (
    "subtracts a 1-D array from a column or the reverse, so broadcasting compares every "
    "prediction with every target in an (m, m) table"
)
RESIDUAL = Choice(
    lambda p, y: p - y,
    Slip(
        "residual-flipped",
        lambda p, y: y - p,
        "has the sign reversed, as if the error were y − prediction: "
        "in the gradient it is prediction − y",
    ),
    Slip(
        "ignores-targets",
        same,
        "uses the predictions where the errors belong: y is never subtracted",
    ),
    Slip(
        "adds-targets",
        lambda p, y: p + y,
        "adds y to the prediction, but the error is their difference",
    ),
    Slip(
        "broadcast-residual",
        lambda p, y: p[:, None] - y,
        BROADCAST,
    ),
    Slip(
        "absolute-residual",
        lambda p, y: abs(p - y),
        "takes the absolute value of the errors, which loses the sign that says which way to move",
    ),
    Slip(
        "squared-residual",
        lambda p, y: (p - y) ** 2,
        "squares the errors one time too many: the loss has one square, and its derivative has "
        "none",
    ),
    Slip(
        "sign-of-residual",
        lambda p, y: np.sign(p - y),
        "uses only the sign of each error, "
        "which is the gradient of the absolute error and not of the squared one",
    ),
    Slip(
        "targets-for-residual",
        lambda p, y: y,
        "uses the targets where the errors belong: the prediction is never used",
    ),
    Slip(
        "mean-target",
        lambda p, y: p - np.mean(y),
        "compares each prediction with the mean of y instead of its own target",
    ),
    # The same table, with np.mean in place of a sum over m, which divides by m once more.
    Slip("broadcast-residual", lambda p, y: (p[:, None] - y) / len(y) ** 0.5, BROADCAST),
)
SQUARES = Choice(
    lambda r, y: r * r,
    Slip("not-squared", same, "never squares the errors, so positive and negative ones cancel"),
    Slip(
        "absolute-error",
        lambda r, y: abs(r),
        "takes absolute errors, as the mean absolute error does, but this loss squares them",
    ),
    Slip(
        "squares-the-sum",
        lambda r, y: r * r.sum(),
        "adds up the errors and then squares the sum: each error must be squared first",
    ),
    Slip(
        "doubles-for-square",
        lambda r, y: 2 * r,
        "doubles each error instead of squaring it: a power is written with two stars",
    ),
    Slip(
        "squares-only-y",
        lambda r, y: r + y - y * y,
        "squares only y: Python computes a power before a minus, so the whole error needs brackets",
    ),
    Slip(
        "difference-of-squares",
        lambda r, y: (r + y) ** 2 - y * y,
        "subtracts the squares, but the loss squares the difference",
    ),
    Slip(
        "norm-not-squared",
        lambda r, y: r * r / (np.sum(r * r) ** 0.5 or 1),
        "takes the length (norm) of the errors, "
        "which is the square root of the sum of squares that the loss needs",
    ),
    Slip(
        "squares-only-prediction",
        lambda r, y: (r + y) ** 2 - y,
        "squares only the prediction, but the whole error must be squared",
    ),
    Slip(
        "not-squared-reversed",
        lambda r, y: -r,
        "never squares the errors, so positive and negative ones cancel",
    ),
    Slip(
        "variance-of-errors",
        lambda r, y: (r - r.mean()) ** 2,
        "measures the variance of the errors, which ignores any error that they all share",
    ),
    Slip("cubed", lambda r, y: r**3, "cubes the errors instead of squaring them"),
)
ROWS = Choice(
    same,
    Slip(
        "last-sample-only",
        lambda t: t[-1:],
        "counts only the last row, as happens when a loop overwrites its total instead of "
        "adding to it",
    ),
    Slip(
        "skips-last-sample",
        lambda t: t[:-1],
        "leaves out the last row, as happens when a loop or slice stops one position too early",
    ),
    Slip("skips-first-sample", lambda t: t[1:], "leaves out the first row: Python counts from 0"),
    Slip(
        "first-sample-only",
        lambda t: t[:1],
        "counts only the first row, as happens when a function returns from inside its loop",
    ),
    Slip(
        "divides-inside-loop",
        lambda t: (t.T / float(len(t)) ** np.arange(len(t))[::-1]).T,
        "divides the running total by m inside the loop, so early rows are divided many times",
    ),
)
TOTAL = Choice(
    lambda squares: ROWS(squares).sum(),
    Slip(
        "not-summed",
        same,
        "never adds up the squared errors, so it gives one value for each row instead of one "
        "number",
    ),
    Slip("largest-error", np.max, "takes the largest squared error instead of their sum"),
    Slip(
        "median-error",
        lambda t: np.median(t) * len(t),
        "takes the median of the squared errors instead of their mean",
    ),
    Slip(
        "halves-inside-loop",
        lambda t: t @ (2.0 * len(t)) ** -np.arange(len(t))[::-1],
        "divides the running total by 2m inside the loop, so early rows are divided many times",
    ),
)
AVERAGE = Choice(
    lambda s, m, n: s / (2 * m),
    Slip(
        "divides-by-m",
        lambda s, m, n: s / m,
        "divides the squared errors by m, as the plain mean squared error does, but the formula "
        "divides by 2m: the loss is two times too large",
    ),
    Slip(
        "not-averaged",
        lambda s, m, n: s / 2,
        "halves the sum of squares but never divides by m, "
        "so the loss grows with the number of rows",
    ),
    Slip("not-divided", same, "gives the plain sum of squared errors, never dividing by 2m"),
    Slip(
        "multiplies-by-m",
        lambda s, m, n: s / 2 * m,
        "multiplies by m instead of dividing: without brackets around 2m, "
        "Python divides by 2 and then multiplies by m",
    ),
    Slip(
        "divides-by-m-twice",
        lambda s, m, n: s / (2 * m * m),
        "divides by m twice: a mean has already divided by m",
    ),
    Slip(
        "divides-by-n",
        lambda s, m, n: s / (2 * n),
        "divides by 2n, counting the features, but the loss averages over the m rows",
    ),
    Slip(
        "divides-by-m-minus-1",
        lambda s, m, n: s / (2 * (m - 1)),
        "divides by m − 1 in place of m, as a sample variance does",
    ),
    Slip(
        "divides-by-size",
        lambda s, m, n: s / (2 * m * n),
        "divides by the number of cells in X, m·n, in place of the number of rows",
    ),
    Slip(
        "floor-division",
        lambda s, m, n: s // (2 * m),
        "divides with //, which throws away the fraction",
    ),
    Slip(
        "root-mean-square",
        lambda s, m, n: (s / m) ** 0.5,
        "gives the root mean squared error (RMSE), but this loss is half the mean square with no "
        "root",
    ),
    Slip(
        "takes-root",
        lambda s, m, n: (s / (2 * m)) ** 0.5,
        "takes a square root at the end, as RMSE does, but this loss has none",
    ),
    Slip(
        "halved-twice",
        lambda s, m, n: s / (4 * m),
        "halves twice, so the loss is half of what it should be",
    ),
    Slip(
        "doubles-the-mean",
        lambda s, m, n: 2 * s / m,
        "multiplies the mean square by 2 where the formula divides it by 2",
    ),
    Slip(
        "half-squared",
        lambda s, m, n: s / (4 * m * m),
        "squares the divisor along with the errors: 2m belongs outside the square",
    ),
    Slip(
        "divides-by-m-plus-1",
        lambda s, m, n: s / (2 * (m + 1)),
        "divides by m + 1 in place of m, counting one row too many",
    ),
    Slip(
        "degrees-of-freedom",
        lambda s, m, n: s / (2 * (m - n)),
        "divides by the degrees of freedom, m − n, in place of m",
    ),
    Slip(
        "multiplies-by-2m", lambda s, m, n: s * 2 * m, "multiplies by 2m instead of dividing by it"
    ),
)


def half_mean_square(r: Value, y: Value, n: int) -> Value:
    return AVERAGE(TOTAL(SQUARES(r, y)), len(y), n)


def line_errors(x: Value, y: Value, w: Value, b: Value) -> Value:
    return RESIDUAL(BIAS(LINE(x, w), b, w), y)


def line_loss(x: Value, y: Value, w: Value, b: Value) -> Value:
    return half_mean_square(line_errors(x, y, w, b), y, 1)


def predict(X: Value, w: Value, b: Value) -> Value:
    return BIAS(PRODUCT(X, w), b, w)


def loss(X: Value, y: Value, w: Value, b: Value) -> Value:
    return half_mean_square(RESIDUAL(predict(X, w, b), y), y, len(w))
