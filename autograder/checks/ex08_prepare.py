import itertools

import numpy as np

from gradkit.judge.draw import TYPICAL, Draw, Style
from gradkit.judge.spec import Args, Case, Spec
from regression.formulas import filling, scaling
from regression.inputs import HARSH, table_to_scale
from regression.splits import split

__all__ = ["split"]

CONSTANT = (
    "constant-column",
    "is wrong for a constant column, one whose maximum equals its minimum: its scale is 1",
)
NARROW = "constant-by-tolerance", scaling.BY_TOLERANCE


def with_gaps(draw: Draw) -> np.ndarray:
    """A table in which each column has a number, and the columns lack different rows."""
    X = draw.table(draw.m + 1)
    if draw.style.kinds == "i":
        return X
    rows, columns = np.indices(X.shape)
    missing = (rows + columns + draw.integer(0, 3)) % (3 + columns % 2) == 0
    missing[-1, 0], missing[0, 0] = True, False
    return np.where(missing, np.nan, X)


def awkward_gaps(draw: Draw) -> np.ndarray:
    """Gaps that come first, last, side by side and across a whole row, among real zeros."""
    rows = ["-1-0", "-1-1", "----", "1--0", "0-11", "1--0", "11--"]
    kinds = np.array([[*row] for row in rows])
    return np.where(kinds == "-", np.nan, np.abs(draw.array(*kinds.shape)) * (kinds == "1"))


def table_to_fill(draw: Draw) -> Args:
    return with_gaps(draw), draw.array(draw.n)


def varied_table(draw: Draw) -> Args:
    return (draw.table(),)


fit_medians = Spec(filling.fit_medians, lambda draw: (with_gaps(draw),), loops=1)
fill_missing = Spec(filling.fill_missing, table_to_fill, returns_copy=True, loops=1)
fit_minmax = Spec(scaling.fit_minmax, varied_table, ("offset", "scale"), loops=1)
fit_zscore = Spec(scaling.fit_zscore, varied_table, ("offset", "scale"), loops=1)
apply_scale = Spec(scaling.apply_scale, table_to_scale, returns_copy=True)
for spec in (fit_medians, fill_missing, fit_minmax, fit_zscore, apply_scale):
    spec.with_usual_checks(harsh=True)


@fit_medians.check(points=1, on=(Style(4, 2, "s"), Style(1, 2, "d"), Style(9, 3, "s"), HARSH))
def nothing_missing(draw: Draw) -> Args:
    """is right when nothing is missing, or nearly everything"""
    return (awkward_gaps(draw) if draw.style.harsh else draw.table(),)


@fill_missing.check(points=1, on=(*TYPICAL, HARSH))
def always_a_copy(draw: Draw) -> Case:
    """returns a copy even when nothing is missing, and leaves zeros alone"""
    if draw.style.harsh:
        gaps = awkward_gaps(draw)
        return Case([(table, draw.array(4) * [1, 0, 1, 1]) for table in (gaps, gaps[:3])])
    X, medians = table_to_fill(draw)
    square = np.where(np.eye(draw.n)[::-1], np.nan, draw.table(draw.n))
    zeros = np.where(np.isnan(square), square, 0.0)
    return Case([(table, medians) for table in (draw.table(), X[-1:], square, zeros)])


def awkward_constant(draw: Draw) -> float:
    """A value whose constant column has, through rounding, a standard deviation above 0."""
    tenths = (tenth / 10 for tenth in itertools.count(draw.integer(1, 9)))
    return next(value for value in tenths if np.full((draw.m, 2), value).std(axis=0).all())


def constant_columns(draw: Draw) -> Case:
    """gives a constant column the scale 1"""
    varied = np.arange(draw.m) + draw.array(draw.m) / 10
    constants = (draw.integer(2, 9), awkward_constant(draw), 0)
    return Case([(np.column_stack([np.full(draw.m, value), varied]),) for value in constants])


def narrow_columns(draw: Draw) -> Args:
    """keeps the scale of a column that varies only a little"""
    steps = np.arange(draw.m)[:, None] + draw.integers(1, 5, (1, 2))
    return (steps * 1e-9 if draw.style.size < 1 else steps / 1024 + 1024,)


for scaler in (fit_minmax, fit_zscore):
    scaler.check(points=1, on=(Style(3, 2, "s"), Style(7, 2, "s")), cause=CONSTANT)(
        constant_columns
    )
    scaler.check(points=1, on=(Style(3, 2, "s", size=1e-9), Style(2, 2, "s")), cause=NARROW)(
        narrow_columns
    )
