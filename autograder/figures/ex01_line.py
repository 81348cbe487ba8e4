from typing import Any

import numpy as np

from gradkit.figures import Arrow, Dots, Guide, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import ACROSS, BIAS, FIVE_X, FIVE_Y, UP, WEIGHT, ends, five_rings, sticks

WEIGHTS = np.arange(0, 4.1, 0.25)
STEPS = (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500)


def line_and_points(w: Any, b: Any, title: str, *under: Guide) -> Panel:
    line = Line(ends(ACROSS), w * ends(ACROSS) + b, "line")
    return Panel(*under, Dots(FIVE_X, FIVE_Y, "points"), line, title=title, x=ACROSS, y=UP)


def with_errors(w: float, b: float) -> Panel:
    title = f"The loss is {both.line_loss(FIVE_X, FIVE_Y, w, b).right:.2f}"
    return line_and_points(w, b, title, *sticks(FIVE_X, FIVE_Y, w * FIVE_X + b))


@figure(w=Slider("weight w", WEIGHTS, start=1))
def errors(w: float) -> list[Panel]:
    losses = [both.line_loss(FIVE_X, FIVE_Y, each, 0.0) for each in WEIGHTS.tolist()]
    here = Point(w, both.line_loss(FIVE_X, FIVE_Y, w, 0.0), "this line")
    x, y = Scale("weight w", -0.2, 4.2), Scale("loss", -2, 32)
    curve = Line(WEIGHTS, losses, "all lines")
    return [with_errors(w, 0.0), Panel(curve, here, title="The loss for each w", x=x, y=y)]


@figure(w=Slider("weight w", WEIGHTS, start=1), b=Slider("bias b", np.arange(-4, 6.1), start=0))
def bowl(w: float, b: float) -> list[Panel]:
    slopes = both.line_gradient(FIVE_X, FIVE_Y, w, b)
    downhill = Arrow([w, w - 0.07 * slopes[0]], [b, b - 0.07 * slopes[1]], "downhill")
    marks = *five_rings(), Point(w, b, "this line"), downhill
    return [with_errors(w, b), Panel(*marks, title="The bowl from above", x=WEIGHT, y=BIAS)]


@figure(steps=Slider("steps", STEPS, start=2))
def walk(steps: int) -> list[Panel]:
    places = [both.fit_line(FIVE_X, FIVE_Y, 0.03, count) for count in STEPS if count <= steps]
    w, b = places[-1][0], places[-1][1]
    path = Line([at[0] for at in places], [at[1] for at in places], "path")
    x, y = Scale("weight w", -1, 3.5), Scale("bias b", -2, 3)
    return [
        line_and_points(w, b, f"w = {w.right:.2f} and b = {b.right:.2f}"),
        Panel(*five_rings(), path, Point(w, b, "now"), title="Down the bowl", x=x, y=y),
    ]
