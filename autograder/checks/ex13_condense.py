import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.draw import LONG, Draw, Style
from gradkit.judge.spec import Args, Case, Spec
from regression.formulas import condense as formulas

LONGER = Style(34_000, 1, harsh=True, limits=(2053, 10**6))
LONG_TABLES = (
    "wrong-for-long-tables",
    "is right for short tables, but wrong for a long one: check how its blocks are combined",
)
LOSES_DIGITS = (
    "loses-digits",
    "subtracts two huge numbers when a column's mean is large, and the difference is lost in "
    "rounding: subtract the mean before multiplying",
)
SINGULAR = (
    "singular-covariance",
    "goes wrong when the covariance is singular, as it is with a constant or repeated column",
)


def rows(draw: Draw) -> Args:
    return draw.table(), draw.array(draw.m)


def in_any_units(draw: Draw) -> Args:
    """is right in very small and very large units"""
    return rows(draw)


def moments(X: np.ndarray, y: np.ndarray) -> dict[str, Value]:
    """Rows with these means have the same covariance too."""
    Z = np.column_stack([X, y])
    products = Z[:, :, None] * Z[:, None, :]
    return {"the rows' mean": Z.mean(axis=0), "the mean product of columns ": products.mean(axis=0)}


mean_and_covariance = Spec(formulas.mean_and_covariance, rows, ("mean", "covariance"), loops=None)
mean_and_covariance.with_usual_checks(harsh=True)

condense = Spec(
    formulas.condense, rows, ("X_small", "y_small"), view=moments, tolerance=1e-7, loops=None
)
condense.with_usual_checks(extremes=False, harsh=True)
ANY_UNITS = tuple(Style(9, 2, size=size, harsh=True) for size in (1e-12, 1e12))
condense.check(points=1, on=ANY_UNITS)(in_any_units)


@mean_and_covariance.check(points=1, on=(Style(40, 1), *LONG, LONGER), cause=LONG_TABLES)
def many_rows(draw: Draw) -> Args:
    """counts every row of a long table"""
    return rows(draw)


@mean_and_covariance.check(points=1, on=(Style(3, 1, "s"), Style(7, 2, "s")), cause=LOSES_DIGITS)
def far_from_zero(draw: Draw) -> Args:
    """keeps its digits for a column whose mean is far larger than its spread"""
    return draw.table() + np.arange(draw.m)[:, None] / 7 + 3e5, draw.array(draw.m)


@condense.check(points=2, on=(Style(6, 2, "d"), Style(20, 3)), cause=SINGULAR)
def singular(draw: Draw) -> Case:
    """copes with a constant column, a repeated one and a perfect fit"""
    X, y = rows(draw)
    constant, repeated = np.c_[X, np.full(draw.m, 2.0)], np.c_[X, 2 * X[:, 0]]
    return Case([(constant, y), (repeated, y), (X, X.sum(axis=1))])
