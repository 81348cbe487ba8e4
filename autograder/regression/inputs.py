"""Inputs and properties that several exercises share."""

from collections.abc import Callable, Iterator

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, close, expect
from regression.formulas import worked

BY_HAND = "agrees with the iterations worked by hand"
NUDGE = 1e-3
LONG_RUNS = tuple(Style(3, 2, "d", harsh=True, limits=to) for to in ((17, 1030), (1030, 10_030)))
HARSH = Style(3, 2, "d", harsh=True)


def problem(draw: Draw) -> Args:
    """X, y, w and b."""
    return draw.table(), draw.array(draw.m), draw.array(draw.n), draw.number()


def strength(draw: Draw) -> float:
    """A value for λ, now and then 0 or an integer."""
    if draw.style.sign < 0:
        return 0.0
    if draw.style.kinds == "r":
        return 1
    return draw.integer(2, 3) if draw.style.kinds in ("s", "i") else draw.between(0.2, 0.9)


def table_to_scale(draw: Draw) -> Args:
    X, offset, scale = draw.table(), draw.array(draw.n), np.abs(draw.array(draw.n))
    return X, offset, np.where(scale == 0, 2, scale)


def stable_rate(draw: Draw, X: np.ndarray, lam: float = 0.0) -> float:
    curvature = np.sum(X * X) / len(X) + 1 + lam
    return draw.between(0.3 / curvature, 0.9 / curvature)


def in_other_units(*calls: Args) -> list[Args]:
    """Each call with its arrays far smaller, and far larger. A power of 2 changes no digit."""
    return [
        tuple(arg * unit if isinstance(arg, np.ndarray) else arg for arg in args)
        for unit in (2.0**-60, 2.0**45)
        for args in calls
    ]


def past_any_limit(draw: Draw) -> int:
    """In a long run, more steps than any limit in the learner's code. Otherwise 0."""
    return draw.style.limits[1] if draw.style.limits else 0


def worked_steps() -> Iterator[tuple[worked.Example, worked.Iteration]]:
    for example in (worked.PLAIN, worked.WITH_L2_AND_DECAY):
        for step in worked.iterate(example):
            yield example, step


def grows_as_a_square(once: Args, doubled: Args) -> Case:
    def verify(small: Value, large: Value) -> None:
        expect(small >= 0 and close(large, 4 * small), "does not grow as a square")

    return Case([once, doubled], verify)


def is_the_slope_of(draw: Draw, f: Callable[[Value], float], point: Value, args: Args) -> Case:
    """The returned slopes, as one vector, must predict how `f` changes near `point`."""
    along = NUDGE * (1 + draw.integers(1, 9, point.shape) / 7) * np.resize([1, -1], len(point))
    rise = f(point + along) - f(point - along)

    def verify(got: Value) -> None:
        flat = np.hstack(got if isinstance(got, tuple) else [got])
        expect(
            close(flat @ along / NUDGE, rise / 2 / NUDGE, 1e-6), "disagrees with finite differences"
        )

    return Case([args], verify)
