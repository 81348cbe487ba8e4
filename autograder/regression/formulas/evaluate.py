"""Residuals, R² and weights in real units."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value

MISS = Choice(
    lambda y, p: np.subtract(y, p),
    Slip(
        "residual-flipped",
        lambda y, p: p - y,
        "has the sign reversed: the gradient uses prediction − y, but a residual is y − prediction",
    ),
    Slip(
        "absolute-residual",
        lambda y, p: abs(y - p),
        "takes absolute values, which hides whether the model guessed too high or too low",
    ),
    Slip(
        "broadcast-residual",
        lambda y, p: y[:, None] - p,
        "subtracts a 1-D array from a column or the reverse, so broadcasting compares every "
        "target with every prediction in an (m, m) table",
    ),
    Slip(
        "broadcast-residual",
        lambda y, p: y - p[:, None],
        "subtracts a 1-D array from a column or the reverse, so broadcasting compares every "
        "target with every prediction in an (m, m) table",
    ),
    Slip(
        "relative-residual",
        lambda y, p: (y - p) / y,
        "divides the residuals by y, which gives relative errors",
    ),
    Slip(
        "mean-residual",
        lambda y, p: np.mean(y - p),
        "averages the residuals into one number, but each row needs its own",
    ),
    Slip(
        "summed-residual",
        lambda y, p: np.sum(y - p),
        "adds the residuals into one number, but each row needs its own",
    ),
    Slip(
        "centred-residual",
        lambda y, p: y - p - np.mean(y - p),
        "takes the mean out of the residuals (as explained variance does), which ignores an error "
        "that they all share",
    ),
    Slip(
        "standardised-residual",
        lambda y, p: (y - p) / np.std(y - p),
        "divides the residuals by their spread, but they should stay in y's units",
    ),
)


def residuals(y: Value, y_pred: Value) -> Value:
    return MISS(y, y_pred)


UNEXPLAINED = Choice(
    lambda r: np.sum(r * r),
    Slip(
        "mean-over-sum",
        lambda r: np.mean(r * r),
        "divides a mean of squared residuals by a sum: top and bottom must both be sums, "
        "or both means",
    ),
    Slip(
        "squares-the-sum",
        lambda r: np.sum(r) ** 2,
        "adds up the residuals and then squares the sum: each must be squared first",
    ),
    Slip(
        "not-squared", np.sum, "never squares the residuals, so positive and negative ones cancel"
    ),
    Slip(
        "absolute-residuals",
        lambda r: np.sum(abs(r)),
        "adds absolute residuals, but R² squares them",
    ),
    Slip(
        "halved-residuals",
        lambda r: np.sum(r * r) / 2,
        "halves the squared residuals as the loss does, but R² has no ½",
    ),
    Slip(
        "loss-for-residuals",
        lambda r: np.mean(r * r) / 2,
        "uses the loss, with its division by 2m, where R² needs the plain sum of squared residuals",
    ),
)
VARIATION = Choice(
    lambda y, p: np.sum((y - np.mean(y)) ** 2),
    Slip(
        "mean-of-predictions",
        lambda y, p: np.sum((y - p.mean()) ** 2),
        "measures the spread of y about the mean of the predictions, but it should be about y's "
        "own mean",
    ),
    Slip(
        "spread-of-predictions",
        lambda y, p: np.sum((p - p.mean()) ** 2),
        "divides by the spread of the predictions instead of that of y, "
        "as if the two arguments were swapped",
    ),
    Slip(
        "not-centred",
        lambda y, p: np.sum(y * y),
        "never subtracts the mean of y in the denominator (the uncentred R²)",
    ),
    Slip(
        "sum-over-mean",
        lambda y, p: np.var(y),
        "divides a sum of squared residuals by a variance, which is a mean: "
        "top and bottom must both be sums, or both means",
    ),
    Slip(
        "predictions-about-mean",
        lambda y, p: np.sum((p - y.mean()) ** 2),
        "divides by the spread of the predictions about the mean, but the denominator is the "
        "spread of y",
    ),
    Slip(
        "sample-variance",
        lambda y, p: len(y) * np.var(y, ddof=1),
        "divides the spread of y by m − 1 and the residuals by m: both need the same divisor",
    ),
    Slip(
        "about-the-median",
        lambda y, p: np.sum((y - np.median(y)) ** 2),
        "measures the spread of y about its median, but R² uses the mean",
    ),
    Slip(
        "std-for-variance",
        lambda y, p: len(y) * np.std(y),
        "divides by the standard deviation of y where its square belongs",
    ),
    Slip(
        "squares-only-mean",
        lambda y, p: np.sum(y - y.mean() ** 2),
        "squares only the mean: the whole deviation needs brackets",
    ),
    *(
        Slip(
            "adds-epsilon",
            lambda y, p, e=tiny: len(y) * np.var(y) + e,
            "adds a tiny number to the denominator, which makes R² wrong when y is in very small "
            "units",
        )
        for tiny in (1e-8, 1e-9, 1e-10, 1e-12, 1e-6, 1e-7)
    ),
)
SHARE = Choice(
    lambda top, bottom, y, p: 1 - top / bottom,
    Slip(
        "unexplained-share",
        lambda top, bottom, y, p: top / bottom,
        "gives the share that is unexplained, but R² is 1 minus that",
    ),
    Slip(
        "ratio-inverted",
        lambda top, bottom, y, p: 1 - bottom / top,
        "swaps the top and bottom of the fraction: the residuals go on top",
    ),
    Slip(
        "squared-correlation",
        lambda top, bottom, y, p: np.corrcoef(y, p)[0, 1] ** 2,
        "gives the squared correlation, "
        "which equals R² only for a least-squares fit and is never negative",
    ),
    Slip(
        "explained-over-total",
        lambda top, bottom, y, p: np.sum((p - y.mean()) ** 2) / bottom,
        "divides the explained sum of squares by the total, "
        "which equals R² only for a least-squares fit",
    ),
    Slip(
        "clipped-at-zero",
        lambda top, bottom, y, p: max(1 - top / bottom, 0),
        "clips the result at 0, but R² is negative for a fit that is worse than the mean",
    ),
    Slip(
        "missing-brackets",
        lambda top, bottom, y, p: (1 - top) / bottom,
        "subtracts from 1 before dividing: the division comes first",
    ),
    Slip(
        "correlation",
        lambda top, bottom, y, p: np.corrcoef(y, p)[0, 1],
        "gives the correlation r, but R² compares the squared residuals with the spread of y",
    ),
    Slip(
        "adjusted",
        lambda top, bottom, y, p: 1 - top / bottom * (len(y) - 1) / (len(y) - 2),
        "gives the adjusted R², but the plain one has no correction for the number of rows",
    ),
    Slip(
        "ratio-of-norms",
        lambda top, bottom, y, p: 1 - (top / bottom) ** 0.5,
        "compares the roots of the two sums (norms), but R² compares the sums of squares "
        "themselves",
    ),
    Slip(
        "absolute-values",
        lambda top, bottom, y, p: 1 - abs(y - p).sum() / abs(y - y.mean()).sum(),
        "adds absolute deviations, but R² squares them",
    ),
    Slip(
        "floor-division",
        lambda top, bottom, y, p: 1 - top // bottom,
        "divides with //, which throws away the fraction",
    ),
    Slip(
        "percentage",
        lambda top, bottom, y, p: 100 * (1 - top / bottom),
        "gives a percentage, but R² is a share, at most 1",
    ),
)


def r_squared(y: Value, y_pred: Value) -> Value:
    return SHARE(UNEXPLAINED(residuals(y, y_pred)), VARIATION(y, y_pred), y, y_pred)


REAL_WEIGHTS = Choice(
    lambda w, o, s: (w / s, w / s),  # those returned, and those that correct the bias
    Slip(
        "multiplies-by-scale",
        lambda w, o, s: (w * s, w * s),
        "multiplies the weights by the scale, but they must be divided by it",
    ),
    Slip(
        "bias-from-scaled-weights",
        lambda w, o, s: (w / s, w),
        "corrects the bias with the scaled weights, but it needs those in real units: the "
        "division by the scale is missing there",
    ),
    Slip(
        "bias-divided-twice",
        lambda w, o, s: (w / s, w / s / s),
        "divides by the scale twice in the bias, as happens when w has already been overwritten "
        "by its new value",
    ),
    Slip(
        "multiplies-w-by-scale",
        lambda w, o, s: (w * s, w / s),
        "multiplies the weights by the scale, but they must be divided by it",
    ),
    Slip(
        "weights-unchanged",
        lambda w, o, s: (w, w / s),
        "returns the scaled weights, never dividing them by the scale",
    ),
    Slip("ignores-scale", lambda w, o, s: (w, w), "never divides the weights by the scale"),
    Slip(
        "unscales-like-data",
        lambda w, o, s: (w * s + o, w / s),
        "unscales the weights as if they were data, multiplying by the scale and adding the offset",
    ),
    Slip(
        "scales-like-data",
        lambda w, o, s: ((w - o) / s, w / s),
        "subtracts the offset from the weights, but the offset affects only the bias",
    ),
    Slip(
        "floor-division",
        lambda w, o, s: (w // s, w // s),
        "divides with //, which throws away the fraction",
    ),
)
REAL_BIAS = Choice(
    lambda b, w, o, s: b - np.sum(w * o),
    Slip(
        "bias-unchanged",
        lambda b, w, o, s: b,
        "returns b unchanged, but the offsets move the bias too",
    ),
    Slip(
        "bias-correction-added",
        lambda b, w, o, s: b + np.sum(w * o),
        "adds the offsets' correction to the bias, but it must be subtracted",
    ),
    Slip(
        "bias-not-summed",
        lambda b, w, o, s: b - w * o,
        "never adds up the features' corrections to the bias, so b comes back as a vector",
    ),
    Slip(
        "bias-correction-averaged",
        lambda b, w, o, s: b - np.mean(w * o),
        "averages the features' corrections to the bias, but they must be added up",
    ),
    Slip("drops-bias", lambda b, w, o, s: -np.sum(w * o), "leaves the old b out of the new bias"),
    Slip(
        "bias-without-weights",
        lambda b, w, o, s: b - np.sum(o / s),
        "leaves the weights out of the correction to the bias",
    ),
    Slip(
        "bias-without-offset",
        lambda b, w, o, s: b - np.sum(w),
        "leaves the offsets out of the correction to the bias",
    ),
    Slip(
        "bias-last-feature",
        lambda b, w, o, s: b - (w * o)[-1],
        "corrects the bias for the last feature only, as happens when a loop overwrites its total",
    ),
    Slip(
        "bias-first-feature",
        lambda b, w, o, s: b - (w * o)[0],
        "corrects the bias for the first feature only",
    ),
    Slip(
        "bias-inside-sum",
        lambda b, w, o, s: np.sum(b - w * o),
        "has b inside the sum, so it is counted once for every feature",
    ),
    Slip(
        "bias-ratio-of-sums",
        lambda b, w, o, s: b - np.sum(w * s * o) / np.sum(s),
        "divides the summed corrections by the summed scales, but each feature's is divided by "
        "its own",
    ),
    Slip(
        "bias-product-of-sums",
        lambda b, w, o, s: b - np.sum(w) * np.sum(o),
        "multiplies the summed weights by the summed offsets, but each weight must be multiplied "
        "by its own offset",
    ),
)


def unscale(w: Value, b: Value, offset: Value, scale: Value) -> Value:
    returned, real = REAL_WEIGHTS(w, offset, scale)
    return returned, REAL_BIAS(b, real, offset, scale)
