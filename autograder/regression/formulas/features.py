"""Floor bands, a squared term and the outlier filter."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

TOPS = Choice(
    lambda: (11, 22),
    Slip(
        "bands-end-early",
        lambda: (10, 21),
        "ends the bands one floor early: 11 and 22 belong to the band below",
    ),
    Slip(
        "bands-end-late",
        lambda: (12, 23),
        "ends the bands one floor late: 12 and 23 start the next band",
    ),
    Slip(
        "first-band-ends-early",
        lambda: (10, 22),
        "puts floor 11 in the middle band, but it is the top of the first",
    ),
    Slip(
        "first-band-ends-late",
        lambda: (12, 22),
        "puts floor 12 in the first band, but it starts the second",
    ),
    Slip(
        "second-band-ends-early",
        lambda: (11, 21),
        "puts floor 22 in the top band, but it is the top of the second",
    ),
    Slip(
        "second-band-ends-late",
        lambda: (11, 23),
        "puts floor 23 in the middle band, but it starts the third",
    ),
    Slip(
        "bands-of-ten",
        lambda: (10, 20),
        "ends the bands at floors 10 and 20, but they end at 11 and 22",
    ),
)
ONE_HOT = Choice(
    lambda band, floor: band[:, None] == np.arange(3),
    Slip(
        "band-number",
        same,
        "gives each home's band number, but one-hot needs a column of 0 and 1 for each band",
    ),
    Slip(
        "drops-first-band",
        lambda band, floor: band[:, None] == np.arange(1, 3),
        "drops the first band's column, as dummy coding does, but all three are asked for",
    ),
    Slip(
        "drops-last-band",
        lambda band, floor: band[:, None] == np.arange(2),
        "drops the last band's column, as dummy coding does, but all three are asked for",
    ),
    Slip(
        "only-bands-present",
        lambda band, floor: band[:, None] == np.unique(band),
        "makes columns only for the bands that occur, but all three are needed even when one is "
        "empty",
    ),
    Slip(
        "bands-overlap",
        lambda band, floor: band[:, None] <= np.arange(3),
        "tests only each band's upper limit, so a home is put in several bands",
    ),
    Slip(
        "bands-overlap",
        lambda band, floor: band[:, None] >= np.arange(3),
        "tests only each band's lower limit, so a home is put in several bands",
    ),
    Slip(
        "middle-band-open-below",
        lambda band, floor: np.c_[band == 0, band <= 1, band == 2],
        "gives the middle band no lower limit, so low floors are put in two bands",
    ),
    Slip(
        "middle-band-open-above",
        lambda band, floor: np.c_[band == 0, band >= 1, band == 2],
        "gives the middle band no upper limit, so high floors are put in two bands",
    ),
    Slip(
        "middle-band-always",
        lambda band, floor: np.c_[band == 0, band >= 0, band == 2],
        "puts every floor in the middle band: a floor must pass both of its limits, not just one",
    ),
    Slip(
        "bands-reversed",
        lambda band, floor: band[:, None] == np.arange(3)[::-1],
        "has the columns in reverse order: the lowest band comes first",
    ),
)
EDGES = Choice(
    same,
    *(
        Slip(
            "floor-in-no-band",
            lambda hot, floor, lost=lost: hot * ~np.isin(floor, lost)[:, None],
            f"leaves some floors in no band ({', '.join(map(str, lost))}): "
            "both ends belong to a band",
        )
        for lost in (
            [11],
            [12],
            [22],
            [23],
            [34],
            [1],
            [11, 22],
            [12, 23],
            [12, 22],
            [11, 22, 34],
            [1, 12, 23],
        )
    ),
)


def floor_bands(floor: Value) -> Value:
    return EDGES(ONE_HOT(np.searchsorted(TOPS(), floor), floor), floor)


PICKED = Choice(
    lambda X, j: X[:, j],
    Slip(
        "column-counts-from-one",
        lambda X, j: X[:, j - 1],
        "takes the column before the one asked for: `column` counts from 0",
    ),
    Slip(
        "always-first-column",
        lambda X, j: X[:, 0],
        "always takes the first column, ignoring `column`",
    ),
    Slip(
        "always-last-column",
        lambda X, j: X[:, -1],
        "always takes the last column, ignoring `column`",
    ),
    Slip("squares-a-row", lambda X, j: X[j], "picks a row of X where a column is asked for"),
    Slip("squares-every-column", same, "appends the square of every column, ignoring `column`"),
)
SQUARED = Choice(
    lambda values: values * values,
    Slip(
        "doubles-for-square",
        lambda values: 2 * values,
        "doubles the column instead of squaring it: a power is written with two stars",
    ),
    Slip("not-squared", same, "appends the column without squaring it"),
    Slip("root-for-square", np.sqrt, "takes the square root of the column instead of its square"),
    Slip(
        "centres-first",
        lambda values: (values - values.mean()) ** 2,
        "subtracts the column's mean before squaring it",
    ),
)
PLACED = Choice(
    lambda X, new, j: np.c_[X, new],
    Slip(
        "square-first",
        lambda X, new, j: np.c_[new, X],
        "puts the new column first, but it belongs last",
    ),
    Slip(
        "replaces-column",
        lambda X, new, j: np.c_[X[:, :j], new, X[:, j + 1 :]],
        "replaces the column by its square, but both must be kept",
    ),
    Slip(
        "square-beside",
        lambda X, new, j: np.c_[X[:, : j + 1], new, X[:, j + 1 :]],
        "puts the square beside its column, but it belongs last",
    ),
    Slip(
        "flattened",
        lambda X, new, j: np.append(X, new),
        "appends without an axis, which turns the table into a 1-D array",
    ),
    Slip("only-the-square", lambda X, new, j: new, "returns the squared column alone, without X"),
    Slip(
        "squares-both",
        lambda X, new, j: np.c_[X[:, :j], new, X[:, j + 1 :], new],
        "squares the original column too, as happens when a view of it is changed in place",
    ),
)


def add_square(X: Value, column: int) -> Value:
    return PLACED(X, SQUARED(PICKED(X, column)), column)


QUARTILES = Choice(
    lambda v: np.quantile(v, [0.25, 0.75]),
    Slip(
        "percentiles-as-shares",
        lambda v: np.percentile(v, [0.25, 0.75]),
        "asks for the 0.25th and 0.75th percentiles: percentiles run from 0 to 100",
    ),
    Slip(
        "quartiles-swapped",
        lambda v: np.percentile(v, [75, 25]),
        "swaps Q1 and Q3",
    ),
    Slip(
        "quartiles-by-index",
        lambda v: np.sort(v)[[len(v) // 4, 3 * len(v) // 4]],
        "picks the quartiles by position without interpolating between neighbours",
    ),
    Slip(
        "quartiles-by-halves",
        lambda v: [
            np.median(h) for h in (np.sort(v)[: len(v) // 2], np.sort(v)[(len(v) + 1) // 2 :])
        ],
        "takes the medians of the two halves for the quartiles, as many school books do, but here "
        "they are interpolated",
    ),
)
FENCES = Choice(  # a and b are the quartiles, and v holds the values
    lambda a, b, k, v: (a - k * (b - a), b + k * (b - a)),
    Slip(
        "ignores-k",
        lambda a, b, k, v: (a - 1.5 * (b - a), b + 1.5 * (b - a)),
        "always uses 1.5, ignoring the k that it is given",
    ),
    Slip(
        "fences-from-median",
        lambda a, b, k, v: np.median(v) + k * (b - a) * np.array([-1, 1]),
        "measures the fences from the median, but they start at the quartiles",
    ),
    Slip(
        "upper-fence-only",
        lambda a, b, k, v: (-np.inf, b + k * (b - a)),
        "tests only the upper fence, so low outliers are kept",
    ),
    Slip(
        "lower-fence-only",
        lambda a, b, k, v: (a - k * (b - a), np.inf),
        "tests only the lower fence, so high outliers are kept",
    ),
    Slip(
        "fences-at-quartiles",
        lambda a, b, k, v: (a, b),
        "keeps only the values between the quartiles, but the fences lie k·IQR beyond them",
    ),
    Slip(
        "fences-without-k",
        lambda a, b, k, v: (2 * a - b, 2 * b - a),
        "never multiplies the IQR by k",
    ),
    Slip(
        "fences-by-std",
        lambda a, b, k, v: v.mean() + k * v.std() * np.array([-1, 1]),
        "uses the mean and standard deviation (a z-score rule), but this filter uses quartiles",
    ),
    Slip(
        "fences-crossed",
        lambda a, b, k, v: (b - k * (b - a), a + k * (b - a)),
        "measures each fence from the wrong quartile",
    ),
    Slip(
        "upper-fence-from-q1",
        lambda a, b, k, v: (a - k * (b - a), a + k * (b - a)),
        "measures the upper fence from Q1, but it starts at Q3",
    ),
)
INSIDE = Choice(
    lambda v, low, high: (v >= low) & (v <= high),
    Slip(
        "fences-excluded",
        lambda v, low, high: (v > low) & (v < high),
        "rejects a value that lies exactly on a fence, but both ends are included",
    ),
    Slip(
        "marks-outliers",
        lambda v, low, high: (v < low) | (v > high),
        "marks the outliers, but True should mark the values to keep",
    ),
    Slip(
        "either-fence",
        lambda v, low, high: (v >= low) | (v <= high),
        "keeps a value that passes just one fence, but it must pass both",
    ),
    Slip(
        "returns-values",
        lambda v, low, high: v[(v >= low) & (v <= high)],
        "returns the kept values, not a True or False for each",
    ),
    Slip(
        "returns-positions",
        lambda v, low, high: np.flatnonzero((v >= low) & (v <= high)),
        "returns the positions of the kept values, not a True or False for each",
    ),
    Slip(
        "upper-fence-excluded",
        lambda v, low, high: (v >= low) & (v < high),
        "rejects a value that lies exactly on the upper fence, but both ends are included",
    ),
    Slip(
        "lower-fence-excluded",
        lambda v, low, high: (v > low) & (v <= high),
        "rejects a value that lies exactly on the lower fence, but both ends are included",
    ),
)


def iqr_inliers(values: Value, k: Value = 1.5) -> Value:
    return INSIDE(values, *FENCES(*QUARTILES(values), k, values))
