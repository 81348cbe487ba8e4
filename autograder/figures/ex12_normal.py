import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import (
    ACROSS,
    BIAS,
    FIVE_X,
    FIVE_Y,
    UP,
    WEIGHT,
    ends,
    five_rings,
    noise,
    rings,
    walk,
    with_ones,
)

FIRST, SECOND, NOISE = noise(4, 3, 40)
Y = 3 * FIRST + NOISE + 0.2 * SECOND


@figure(lam=Slider("penalty λ", (0.0, 0.1, 0.3, 1.0, 3.0, 10.0)))
def solved(lam: float) -> list[Panel]:
    fit = both.normal_equation(FIVE_X[:, None], FIVE_Y, lam)
    w, b = fit[0][0], fit[1]
    heights = both.add_ones(ends(ACROSS)[:, None]) @ np.array([b.right, w.right])
    line = Dots(FIVE_X, FIVE_Y, "points"), Line(ends(ACROSS), heights, "line")
    path = walk(with_ones(FIVE_X), FIVE_Y, (0, -4), [0.04] * 600, [lam, 0])[np.r_[:20, 20:601:20]]
    marks = *five_rings(lam), Line(path[:, 0], path[:, 1], "descent"), Point(w, b, "equation")
    return [
        Panel(*line, title=f"w = {w.right:.2f} and b = {b.right:.2f}", x=ACROSS, y=UP),
        Panel(*marks, title="Two ways to the bottom", x=WEIGHT, y=BIAS),
    ]


@figure(
    gap=Slider("difference between the columns", (0.02, 0.03, 0.05, 0.1, 0.3, 1.0), start=1.0),
    lam=Slider("penalty λ", (0.0, 0.01)),
)
def collinear(gap: float, lam: float) -> Panel:
    X = np.column_stack([FIRST, FIRST + gap * SECOND])
    w, centred = both.normal_equation(X, Y, lam)[0], X - X.mean(axis=0)
    path = walk(centred, Y, (-4, -4), [0.2] * 200, lam)[np.r_[:10, 10:201:10]]
    return Panel(
        *rings(centred, Y, (0.5, 2, 5, 9), lam),
        Line(path[:, 0], path[:, 1], "descent"),
        Dots(path[-1, 0], path[-1, 1], "descent"),
        Point(w[0], w[1], "equation"),
        title="Solved: {:.1f} and {:.1f}".format(*w.right),
        x=Scale("weight w₁", -22, 22),
        y=Scale("weight w₂", -20, 20),
    )
