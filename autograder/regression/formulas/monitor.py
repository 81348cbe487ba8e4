"""The three alarms."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

NOW = Choice(
    lambda X: X.mean(axis=0),
    Slip(
        "median-for-mean",
        lambda X: np.median(X, axis=0),
        "compares each column's median, but the alarm is about its mean",
    ),
    Slip(
        "whole-table",
        np.mean,
        "takes the mean of the whole table, but each column needs its own: an axis is missing",
    ),
    Slip("sum-for-mean", lambda X: X.sum(axis=0), "compares each column's sum instead of its mean"),
    Slip(
        "wrong-axis",
        lambda X: X.mean(axis=1),
        "averages along the rows (the wrong axis), but each column needs its own mean",
    ),
    Slip("latest-row", lambda X: X[-1], "compares the last row instead of each column's mean"),
)
MOVED = Choice(
    lambda now, then: abs(now - then),
    Slip(
        "rises-only",
        lambda now, then: now - then,
        "notices only a mean that rises: a fall counts too, so the move needs an absolute value",
    ),
    Slip(
        "falls-only",
        lambda now, then: then - now,
        "notices only a mean that falls: a rise counts too, so the move needs an absolute value",
    ),
    Slip(
        "signed-ratio",
        lambda now, then: (now - then) * np.where(then < 0, -1, 1),
        "notices only a mean that grows: a move up or down counts, so it needs an absolute value",
    ),
    Slip(
        "compares-sizes",
        lambda now, then: abs(abs(now) - abs(then)),
        "compares the sizes of the two means, which does not notice a change of sign",
    ),
)
AVERAGED = Choice(
    lambda X, then: MOVED(NOW(X), then),
    Slip(
        "mean-of-distances",
        lambda X, then: abs(X - then).mean(axis=0),
        "averages each row's distance from the training mean, but the alarm is about the distance "
        "of the mean",
    ),
)
ALLOWED = Choice(
    lambda limit, now, then: limit * abs(then),
    Slip(
        "absolute-limit",
        same,
        "compares the move with the limit itself, but the limit is a share of the training mean",
    ),
    Slip(
        "signed-mean",
        lambda limit, now, then: limit * then,
        "takes the share of the training mean with its sign, "
        "so a negative mean always raises the alarm",
    ),
    Slip(
        "divides-by-signed-mean",
        lambda limit, now, then: np.where(then < 0, np.inf, limit * then),
        "divides by the training mean with its sign, so a negative mean never raises the alarm",
    ),
    Slip(
        "share-of-new-mean",
        lambda limit, now, then: limit * abs(now),
        "takes the share of the new mean, but it should be of the training mean",
    ),
    Slip(
        "ignores-limit",
        lambda limit, now, then: 0.15 * abs(then),
        "always uses 0.15, ignoring the limit that it is given",
    ),
    Slip(
        "limit-as-percent",
        lambda limit, now, then: limit * abs(then) / 100,
        "compares a percentage with the limit, which is a share",
    ),
)
BEYOND = Choice(
    np.greater,
    Slip(
        "fires-at-the-limit",
        np.greater_equal,
        "raises the alarm exactly at the limit, but only a value beyond it counts",
    ),
)
EACH = Choice(
    same,
    Slip("one-alarm-for-all", np.any, "merges the alarms into one, but each feature needs its own"),
    Slip(
        "returns-positions",
        np.flatnonzero,
        "returns the positions of the features that moved, not a True or False for each",
    ),
)


def drift_alarm(train_means: Value, X: Value, limit: Value = 0.15) -> Value:
    now = NOW(X)
    return EACH(BEYOND(AVERAGED(X, train_means), ALLOWED(limit, now, train_means)))


WINDOWS = Choice(  # each window's first row and size
    lambda m, size: [(m - size * back, size) for back in (3, 2, 1)],
    Slip(
        "oldest-windows",
        lambda m, size: [(size * at, size) for at in range(3)],
        "looks at the oldest three windows, but they are counted back from the newest sale",
    ),
    Slip(
        "latest-window-only",
        lambda m, size: [(m - size, size)],
        "looks at the latest window only, but the alarm needs three in a row",
    ),
    Slip(
        "windows-overlap",
        lambda m, size: [(m - size - back, size) for back in range(3)],
        "slides the window by one sale, but the three windows must not overlap",
    ),
    Slip(
        "windows-pooled",
        lambda m, size: [(m - 3 * size, 3 * size)],
        "takes one R² over all three windows, but each needs its own",
    ),
    Slip(
        "windows-from-the-start",
        lambda m, size: [(m // size * size - size * back, size) for back in (3, 2, 1)],
        "counts the windows from the oldest sale, but they are counted back from the newest",
    ),
    Slip(
        "two-windows",
        lambda m, size: [(m - size * back, size) for back in (2, 1)],
        "looks at two windows, but the alarm needs three",
    ),
    Slip(
        "skips-latest-window",
        lambda m, size: [(m - size * back, size) for back in (3, 2)],
        "never judges the latest window",
    ),
    Slip(
        "every-window",
        lambda m, size: [(at, size) for at in range(m % size, m, size)],
        "looks at every window, but only the last three count",
    ),
    Slip(
        "windows-run-to-the-end",
        lambda m, size: [(m - size * back, size * back) for back in (3, 2, 1)],
        "lets every window continue to the newest sale, but they must not overlap",
    ),
    Slip(
        "all-sales",
        lambda m, size: [(0, m)],
        "takes one R² over all the sales, but each of the last three windows needs its own",
    ),
    Slip(
        "windows-one-short",
        lambda m, size: [(m - size * back, size - 1) for back in (3, 2, 1)],
        "leaves out each window's last sale: the end of a slice is not included",
    ),
    Slip(
        "newest-window-empty",
        lambda m, size: [(m, 0)],
        "never raises the alarm, as happens when a window is empty: a slice that ends at −0 holds "
        "nothing",
    ),
)
FIT = Choice(
    lambda y, p, everything: 1 - np.mean((y - p) ** 2) / np.var(y),
    Slip(
        "arguments-swapped",
        lambda y, p, everything: 1 - np.mean((y - p) ** 2) / np.var(p),
        "passes the predictions and the targets to R² in the wrong order",
    ),
    Slip(
        "mean-of-all-sales",
        lambda y, p, everything: 1 - np.sum((y - p) ** 2) / np.sum((y - everything.mean()) ** 2),
        "measures each window against the mean of all sales, but R² uses the window's own",
    ),
)
RUNNING = Choice(
    lambda scores, limit: BEYOND(limit, scores).all(),
    Slip(
        "any-window",
        lambda scores, limit: BEYOND(limit, scores).any(),
        "raises the alarm when any window is poor, but all three must be",
    ),
    Slip(
        "average-of-windows",
        lambda scores, limit: np.mean(scores) < limit,
        "averages the windows' R², but each must be under the limit by itself",
    ),
    Slip(
        "ignores-limit",
        lambda scores, limit: (scores < 0.85).all(),
        "always uses 0.85, ignoring the limit that it is given",
    ),
    Slip(
        "most-windows",
        lambda scores, limit: (scores < limit).sum() >= 2,
        "raises the alarm for two poor windows, but all three must be",
    ),
)
TOO_FEW = Choice(  # the answer if there are too few sales, and otherwise None
    lambda m, size: False if m < 3 * size else None,
    Slip(
        "needs-one-more-sale",
        lambda m, size: False if m <= 3 * size else None,
        "gives no alarm with exactly three windows of sales, which is enough",
    ),
    Slip(
        "too-few-sales",
        lambda m, size: None,
        "judges windows that are not full: "
        "with fewer than three windows of sales there is no alarm",
    ),
    Slip(
        "too-few-sales",
        lambda m, size: False if m < size else None,
        "judges windows that are not full: "
        "with fewer than three windows of sales there is no alarm",
    ),
    Slip(
        "fires-on-too-few",
        lambda m, size: True if m < 3 * size else None,
        "raises the alarm when there are too few sales, but there must be no alarm then",
    ),
)


def r_squared_alarm(y: Value, y_pred: Value, window: int = 100, limit: Value = 0.85) -> Value:
    if (early := TOO_FEW(len(y), window)) is not None:
        return early
    spans = [slice(max(at, 0), max(at + size, 0)) for at, size in WINDOWS(len(y), window)]
    return RUNNING(np.array([FIT(y[span], y_pred[span], y) for span in spans]), limit)


TYPICAL = Choice(
    lambda new: np.median(abs(new)),
    Slip(
        "mean-for-median",
        lambda new: np.mean(abs(new)),
        "takes the mean of the new residuals' sizes, but the alarm uses their median",
    ),
    Slip(
        "signed-new",
        np.median,
        "takes the median of the new residuals with their signs, but it needs their absolute "
        "values",
    ),
    Slip(
        "absolute-after-median",
        lambda new: abs(np.median(new)),
        "takes the absolute value after the median, but it must come first",
    ),
    Slip(
        "largest-new",
        lambda new: np.max(abs(new)),
        "looks at the largest new residual, but the alarm uses their median",
    ),
    Slip(
        "percentile-of-new",
        lambda new: np.percentile(abs(new), 95),
        "takes the 95th percentile of the new residuals, but the alarm uses their median",
    ),
)
RARE = Choice(
    lambda past: np.quantile(abs(past), 0.95),
    Slip(
        "signed-past",
        lambda past: np.percentile(past, 95),
        "takes the percentile of the past residuals with their signs, but it needs their absolute "
        "values",
    ),
    Slip(
        "percentile-as-share",
        lambda past: np.percentile(abs(past), 0.95),
        "asks for the 0.95th percentile: percentiles run from 0 to 100",
    ),
    Slip(
        "absolute-after-percentile",
        lambda past: abs(np.percentile(past, 95)),
        "takes the absolute value after the percentile, but it must come first",
    ),
    Slip(
        "median-of-past",
        lambda past: np.median(abs(past)),
        "compares with the past median, but the alarm uses the 95th percentile",
    ),
    Slip(
        "largest-past",
        lambda past: np.max(abs(past)),
        "compares with the largest past residual, but the alarm uses the 95th percentile",
    ),
    Slip(
        "fifth-percentile",
        lambda past: np.percentile(abs(past), 5),
        "compares with the 5th percentile, but the alarm uses the 95th",
    ),
    Slip(
        "nearest-rank",
        lambda past: np.percentile(abs(past), 95, method="inverted_cdf"),
        "picks the percentile by position, but here it is interpolated between neighbours",
    ),
)
MARGIN = Choice(
    lambda rare, factor: rare * factor,
    Slip("no-factor", same, "never multiplies the past percentile by the factor"),
    Slip(
        "ignores-factor",
        lambda rare, factor: 2 * rare,
        "always doubles, ignoring the factor that it is given",
    ),
    Slip(
        "divides-by-factor",
        lambda rare, factor: rare / factor,
        "has the factor on the wrong side of the comparison",
    ),
    Slip(
        "adds-factor",
        lambda rare, factor: rare + factor,
        "adds the factor instead of multiplying by it",
    ),
)


def residual_alarm(past_residuals: Value, new_residuals: Value, factor: Value = 2.0) -> Value:
    return BEYOND(TYPICAL(new_residuals), MARGIN(RARE(past_residuals), factor))
