import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from gradkit.values.kinds import Rng
from regression.pictures import limit, noise, rings, walk

X = noise(3, 30, 2) @ np.array([[1, 0.4], [0, 0.8]])
Y = X @ np.array([2, 1.5])
STARTS = {"zeros": (0, 0), "Xavier": (-0.9, 0.8), "He": (1.2, -1.1)}


@figure(n=Slider("features n", (4, 8, 16, 32, 64, 128), start=16))
def draws(n: int) -> list[Panel]:
    x, y = Scale("feature", 0, n + 1), Scale("starting weight", -2, 2)
    rules = {
        "Xavier": (both.xavier_init(n, Rng(1)), np.sqrt(2 / (n + 1))),
        "He": (both.he_init(n, Rng(1)), np.sqrt(2 / n)),
    }
    return [
        Panel(
            Dots(np.arange(n) + 1, weights, "weights"),
            limit(-sigma, x, "−σ and σ"),
            limit(sigma, x, "−σ and σ"),
            title=f"{name}: σ = {sigma:.3f}",
            x=x,
            y=y,
        )
        for name, (weights, sigma) in rules.items()
    ]


@figure(steps=Slider("steps", (0, 1, 2, 3, 5, 10, 20, 50), start=3))
def starts(steps: int) -> Panel:
    paths = {name: walk(X, Y, start, [0.2] * steps) for name, start in STARTS.items()}
    return Panel(
        *rings(X, Y, (0.3, 0.9, 1.6, 2.4, 3.2)),
        *(Line(path[:, 0], path[:, 1], name) for name, path in paths.items()),
        *(Point(path[-1, 0], path[-1, 1], name) for name, path in paths.items()),
        title="Three starts, one bottom",
        x=Scale("weight w₁", -1.5, 4),
        y=Scale("weight w₂", -1.5, 3),
    )
