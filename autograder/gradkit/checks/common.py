"""Inputs and properties that several exercises share."""

from collections.abc import Iterator

import numpy as np

from gradkit.formulas import worked
from gradkit.formulas.choice import Step, Value
from gradkit.formulas.differences import numerical_gradient
from gradkit.judge.draw import Draw
from gradkit.judge.spec import Args, Case, close, expect

BY_HAND = "agrees with the iterations worked by hand"


def problem(draw: Draw) -> Args:
    return draw.table(), draw.array(draw.m), draw.array(draw.n), draw.number()


def strength(draw: Draw) -> float:
    """A value for λ, now and then 0 or an integer."""
    if draw.style.sign < 0:
        return 0.0
    return draw.integer(2, 3) if draw.style.kinds in ("s", "i") else draw.between(0.2, 0.9)


def stable_rate(draw: Draw, X: np.ndarray, lam: float = 0.0) -> float:
    curvature = np.sum(X * X) / len(X) + 1 + lam
    return draw.between(0.3 / curvature, 0.9 / curvature)


def worked_steps() -> Iterator[tuple[worked.Example, worked.Iteration]]:
    for example in (worked.PLAIN, worked.WITH_L2_AND_DECAY):
        for step in worked.iterate(example):
            yield example, step


def grows_as_a_square(once: Args, doubled: Args) -> Case:
    def verify(small: Value, large: Value) -> None:
        expect(small >= 0 and close(large, 4 * small), "does not grow as a square")

    return Case([once, doubled], verify)


def is_the_slope_of(f: Step, point: np.ndarray, args: Args) -> Case:
    """The result, laid end to end, equals the centred differences of `f` at `point`."""
    measured = numerical_gradient(f, point, 1e-3)

    def verify(got: Value) -> None:
        flat = np.hstack(got if isinstance(got, tuple) else [got])
        expect(close(flat, measured, 1e-6), "disagrees with finite differences")

    return Case([args], verify)
