import numpy as np

from gradkit.figures import Arrow, Guide, Line, Panel, Point, Scale, Slider, both, figure
from gradkit.values.kinds import Code
from regression.pictures import ends, rings

X, Y, B = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8]), 0.5
CUBE = Code("lambda t: t[0] ** 3")


@figure(
    first=Slider("weight w₁", np.arange(-0.5, 4.1, 0.5), start=1),
    second=Slider("weight w₂", np.arange(-1, 3.6, 0.5), start=-0.5),
)
def arrows(first: float, second: float) -> Panel:
    dw = both.gradient(X, Y, np.array([first, second]), B)[0]
    return Panel(
        *rings(X, Y - B, (0.4, 1, 1.8, 2.8, 4, 5.4, 7)),
        Point(first, second, "the weights"),
        Arrow([first, first - 0.12 * dw[0]], [second, second - 0.12 * dw[1]], "downhill"),
        title="The slopes are {:.1f} and {:.1f}".format(*dw.right),
        x=Scale("weight w₁", -1.6, 5),
        y=Scale("weight w₂", -1.3, 3.8),
    )


@figure(eps=Slider("distance ε", (0.01, 0.1, 0.25, 0.5, 0.75, 1.0), start=0.75))
def measuring(eps: float) -> Panel:
    slope = both.numerical_gradient(CUBE, np.array([1.0]), eps)[0]
    x, t, sides = Scale("t", -0.2, 2.2), np.linspace(-0.2, 2.2, 40), np.array([1 - eps, 1 + eps])
    measured = Line(ends(x), slope * (ends(x) - sides[0]) + sides[0] ** 3, "measured")
    return Panel(
        Guide(ends(x), 3 * ends(x) - 2, "true slope"),
        Line(t, t**3, "t³"),
        measured,
        Point(sides, sides**3, "measured"),
        title=f"Measured {slope.right:.4f}, true 3",
        x=x,
        y=Scale("height", -2, 9),
    )
