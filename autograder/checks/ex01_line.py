import numpy as np

from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, Spec, solved
from regression.formulas import gradient, loss, stepping, worked
from regression.inputs import (
    BY_HAND,
    LONG_RUNS,
    grows_as_a_square,
    is_the_slope_of,
    past_any_limit,
    stable_rate,
)


def points(draw: Draw) -> Args:
    x, y, w, b = draw.array(draw.m), draw.array(draw.m), draw.number(), draw.number()
    if draw.style.offset:  # a line that fits: the errors are far smaller than the values
        return x, 2 * y, 2.0, b - draw.style.offset
    return x, y, w, b


def descent_on_a_line(draw: Draw) -> Args:
    x, y = draw.array(draw.m), draw.array(draw.m)
    return x, y, stable_rate(draw, x), 0 if draw.style.zeros else min(draw.m, 4)


line_loss = Spec(loss.line_loss, points).with_usual_checks(harsh=True)
line_gradient = Spec(gradient.line_gradient, points, ("dw", "db")).with_usual_checks(harsh=True)
fit_line = Spec(stepping.fit_line, descent_on_a_line, ("w", "b"), loops=1, counts="steps")
fit_line.with_usual_checks(harsh=True)

X, Y, STEPS = worked.LINE.X[:, 0], worked.LINE.y, worked.iterate(worked.LINE)
line_loss.example(BY_HAND, *((X, Y, s.w[0], s.b) for s in STEPS))
line_gradient.example(BY_HAND, *((X, Y, s.w[0], s.b) for s in STEPS))
fit_line.example(BY_HAND, *((X, Y, 0.01, s.t + 1) for s in STEPS))


@line_loss.check(points=1, for_any_input=True)
def loss_is_quadratic(draw: Draw) -> Case:
    """doubling every miss makes the loss four times as large"""
    x, y, w, b = points(draw)
    return grows_as_a_square((x, y, w, b), (x, 2 * y, 2 * w, 2 * b))


@line_gradient.check(points=1, for_any_input=True)
def is_the_slope_of_the_loss(draw: Draw) -> Case:
    """matches finite differences of the loss"""
    x, y, w, b = args = points(draw)
    return is_the_slope_of(draw, lambda at: solved.line_loss(x, y, *at), np.array([w, b]), args)


@fit_line.check(points=1, on=(Style(3, 1, "d"), *LONG_RUNS))
def takes_every_step(draw: Draw) -> Case:
    """takes every step, whether the descent crawls, explodes or has settled"""
    x, y = draw.array(draw.m), draw.array(draw.m)
    if steps := past_any_limit(draw):
        return Case([(x, y, stable_rate(draw, x) * 3 / steps, steps)])
    return Case(
        [(x, y, 1e-7, 5), (x, y, 3.0, 12), (x, y, stable_rate(draw, x), 30 if draw.hidden else 120)]
    )
