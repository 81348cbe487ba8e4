from typing import Any

import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from gradkit.values.kinds import Rng
from regression.pictures import (
    AREA,
    HOMES,
    PRICE,
    PRICES,
    best,
    ends,
    limit,
    loss_of,
    rings,
    walk,
    with_ones,
    zscores,
)

PAIRS, Y = HOMES[:40, :2], PRICES[:40]
COLUMNS = {
    "min-max": with_ones((HOMES - HOMES.min(axis=0)) / np.ptp(HOMES, axis=0)),
    "z-scores": with_ones(zscores(HOMES)),
}


@figure(share=Slider("test share", (0.1, 0.2, 0.3, 0.4, 0.5), start=0.2))
def splitting(share: float) -> Panel:
    parts = both.split(PAIRS, Y, share, Rng(0))
    return Panel(
        Dots(parts[0].right[:, 0], parts[1].right, "training rows"),
        Point(parts[2][:, 0], parts[3], "test rows"),
        title=f"{len(parts[3].right)} of 40 homes are test rows",
        x=AREA,
        y=PRICE,
    )


@figure(last=Slider("age of the last home", (10, 15, 20, 30, 40, 50), start=40))
def filling(last: int) -> Panel:
    ages = np.array([[4], [9], [np.nan], [2], [7], [5], [np.nan], [8], [last]])
    median, x = both.fit_medians(ages), Scale("home", 0.5, 9.5)
    filled = both.fill_missing(ages, median.right)
    return Panel(
        Dots(np.arange(1, 10), ages, "known"),
        Line(ends(x), median[0], "median"),
        Point([3, 7], filled[2::4], "filled"),
        limit(np.nanmean(ages), x, "mean"),
        title=f"Median {median.right[0]:g}, mean {np.nanmean(ages):.1f}",
        x=x,
        y=Scale("age", 0, 52),
    )


def descent(X: np.ndarray, steps: int, title: str, reach: float) -> Panel:
    """On axes of equal scale, so that a round bowl looks round."""
    y = PRICES - PRICES.mean()
    bottom, bends = best(X, y), np.linalg.eigvalsh(X.T @ X / len(X))
    start = bottom + reach * np.array([-0.5, 0.7])
    path = walk(X, y, start, [1.5 / bends.sum()] * steps)
    sizes = np.array([0.1, 0.3, 0.6, 1, 1.5] if bends[1] < 2 else [0.3, 1, 2, 3.5, 5.5])
    return Panel(
        *rings(X, y, sizes * reach * np.sqrt(bends[0])),
        Line(path[:, 0], path[:, 1], "path"),
        Point(path[-1, 0], path[-1, 1], "now"),
        title=title,
        x=Scale("weight for area", bottom[0] - 1.3 * reach, bottom[0] + 1.3 * reach),
        y=Scale("weight for age", bottom[1] - 0.92 * reach, bottom[1] + 0.92 * reach),
    )


@figure(steps=Slider("steps", (0, 1, 2, 3, 5, 10, 20, 50, 100, 200), start=5))
def valley(steps: int) -> list[Panel]:
    centred = HOMES[:, :2] - HOMES[:, :2].mean(axis=0)
    return [
        descent(centred, steps, "Before scaling: a narrow valley", 4),
        descent(zscores(centred), steps, "After scaling: a round bowl", 200),
    ]


def box(corner: Any, sides: Any) -> Line:
    across, up = np.array([0, 1, 1, 0, 0]), np.array([0, 0, 1, 1, 0])
    return Line(corner[0] + across * sides[0], corner[1] + up * sides[1], "box")


@figure(method=Slider("method", ("min-max", "z-score")))
def methods(method: str) -> list[Panel]:
    fitted = both.fit_minmax(PAIRS) if method == "min-max" else both.fit_zscore(PAIRS)
    scaled = both.apply_scale(PAIRS, *fitted.right)
    before = Dots(PAIRS[:, 0], PAIRS[:, 1], "homes"), box(fitted[0], fitted[1])
    after = Dots(scaled[:, 0], scaled[:, 1], "homes"), box((0, 0), (1, 1))
    low, high = (-0.2, 1.2) if method == "min-max" else (-2, 4)
    x, y = Scale("scaled area", low, high), Scale("scaled age", low, high)
    return [
        Panel(*before, title="In real units", x=AREA, y=Scale("age", -2, 42)),
        Panel(*after, title=f"After {method} scaling", x=x, y=y),
    ]


@figure(k=Slider("decay k", (0.0, 0.001, 0.002, 0.005, 0.01), start=0.005))
def recipe(k: float) -> Panel:
    rates, shown = 0.1 * np.exp(-k * np.arange(1000)), np.r_[0:50:2, 50:1001:25]
    losses = {
        name: loss_of(A, PRICES, walk(A, PRICES, np.zeros(5), rates)[shown])
        for name, A in COLUMNS.items()
    }
    return Panel(
        *(Line(shown, curve / 1000, name) for name, curve in losses.items()),
        title=f"Min-max ends at {losses['min-max'][-1]:,.0f}",
        x=Scale("step", 0, 1000),
        y=Scale("loss, in thousands", 0, 30),
    )
