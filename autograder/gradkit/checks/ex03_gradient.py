from dataclasses import dataclass

import numpy as np

from gradkit.checks.common import BY_HAND, is_the_slope_of, problem, worked_steps
from gradkit.formulas import differences
from gradkit.formulas import gradient as formulas
from gradkit.formulas.choice import Value
from gradkit.formulas.loss import loss
from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, Spec, close, expect

gradient = Spec(formulas.gradient, problem, ("dw", "db")).with_usual_checks()
gradient.example(BY_HAND, *(((e.X, e.y, s.w, s.b), (s.dw, s.db)) for e, s in worked_steps()))


@gradient.check(points=2, for_any_input=True)
def is_the_slope_of_the_loss(draw: Draw) -> Case:
    """matches finite differences of the loss"""
    X, y, w, b = args = problem(draw)
    return is_the_slope_of(lambda at: loss(X, y, at[:-1], at[-1]), np.append(w, b), args)


@gradient.check(points=1, for_any_input=True)
def points_uphill(draw: Draw) -> Case:
    """points straight uphill"""
    args = problem(draw)
    uphill = np.hstack(formulas.gradient(*args))

    def verify(got: Value) -> None:
        flat = np.hstack(got)
        expect(close(flat @ uphill, np.linalg.norm(flat) * np.linalg.norm(uphill)), "is not uphill")
        expect(flat.any() or close(uphill, 0), "is zero on a slope")

    return Case([args], verify)


@dataclass(frozen=True)
class Curve:
    """A function on which one-sided and centred differences disagree, and entries interact."""

    wiggle: float = 0.0

    def __call__(self, theta: Value) -> float:
        t = np.asarray(theta)
        if self.wiggle:
            return float(np.sin(self.wiggle * t).sum())
        return float((t**3).sum() + t.sum() ** 2)

    def __repr__(self) -> str:
        body = f"np.sin({self.wiggle:g} * t).sum()" if self.wiggle else "sum(t**3) + sum(t)**2"
        return f"lambda t: {body}"


def curve_and_point(draw: Draw) -> Args:
    return Curve(), draw.array(draw.n), draw.between(0.1, 0.5)


numerical_gradient = Spec(
    differences.numerical_gradient, curve_and_point, tolerance=1e-6, loops=None
)
numerical_gradient.with_usual_checks(extremes=False)


@numerical_gradient.check(points=2, on=(Style(1, 2, "s"), Style(1, 3, "d")))
def small_steps(draw: Draw) -> Case:
    """steps by 1e-6 unless it is told otherwise"""
    return Case([(Curve(), draw.array(draw.n)), (Curve(1e4), draw.array(draw.n) / 10)])
