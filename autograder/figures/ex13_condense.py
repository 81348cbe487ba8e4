import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import best, ends, noise, with_ones

ACROSS, UP = Scale("x", -2, 12), Scale("y", 0, 10)  # equal scales keep right angles
LINK = Slider("how closely y follows x", (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9), start=0.6)
FIRST, SECOND = noise(1, 2, 80)
X = (5 + 1.7 * FIRST)[:, None]


def targets(link: float) -> np.ndarray:
    return np.asarray(5 + 1.7 * (link * FIRST + np.sqrt(1 - link**2) * SECOND))


@figure(link=LINK)
def cloud(link: float) -> Panel:
    found = both.mean_and_covariance(X, targets(link))
    mean, C = found[0], found[1]
    return Panel(
        Dots(X, targets(link), "rows"),
        Line(ends(ACROSS), mean[1] + (ends(ACROSS) - mean[0]) * (C[0, 1] / C[0, 0]), "best line"),
        Point(mean[0], mean[1], "centre"),
        title=f"The covariance is {C.right[0, 1]:.2f}",
        x=ACROSS,
        y=UP,
    )


@figure(link=LINK)
def few_rows(link: float) -> list[Panel]:
    small, y = both.condense(X, targets(link)), targets(link)
    w, b = best(with_ones(small.right[0]), small.right[1])
    cloud = np.column_stack([X, y])
    variances, directions = np.linalg.eigh(np.cov(cloud.T, bias=True))
    moves = (directions * np.sqrt(2 * variances)).T
    pairs = [(cloud.mean(axis=0) + np.outer((-1, 1), move)).T for move in moves]
    cross = [mark(xs, ys, "4 rows") for xs, ys in pairs for mark in (Line, Point)]
    few = Line(ends(ACROSS), w * ends(ACROSS) + b, "best line")
    return [
        Panel(
            Dots(X, y, "80 rows"), *cross, title="Two rows on each main direction", x=ACROSS, y=UP
        ),
        Panel(
            Point(small[0], small[1], "4 rows"),
            few,
            title="Another 4 rows that work",
            x=ACROSS,
            y=UP,
        ),
    ]
