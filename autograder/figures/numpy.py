import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, figure
from regression.pictures import ends, sticks

X, V = np.arange(7), np.array([3, 8, 1, 9, 5])


@figure(a=Slider("a", (-1, -0.5, 0, 0.5, 1, 1.5, 2), start=2), c=Slider("c", range(-3, 4), start=1))
def arithmetic(a: float, c: int) -> Panel:
    return Panel(
        *sticks(X, X, a * X + c),
        Dots(X, X, "x"),
        Point(X, a * X + c, "result"),
        title=f"{a:g} * x {'-' if c < 0 else '+'} {abs(c)}",
        x=Scale("position", -0.5, 6.5),
        y=Scale("entry", -10, 16),
    )


@figure(limit=Slider("limit", range(10), start=4))
def mask(limit: int) -> Panel:
    x, over = Scale("position", -0.5, 4.5, words=tuple("01234")), limit < V
    return Panel(
        Line(ends(x), limit, "limit"),
        Dots(np.flatnonzero(~over), V[~over], "False"),
        Point(np.flatnonzero(over), V[over], "True"),
        title=f"v[v > {limit}] is {V[over]}",
        x=x,
        y=Scale("entry", -0.5, 10),
    )
