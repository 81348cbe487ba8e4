import itertools
from typing import Any

import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import (
    ANSWER,
    AREA,
    AREAS,
    HOMES,
    PRICE,
    PRICES,
    best,
    limit,
    trend,
    with_ones,
)

FLOORS, COUNTS = np.arange(1, 35), (1, 2, 3, 4, 6, 8, 10, 13, 20, 30, 40)
VALUES = np.array([52, 47, 55, 49, 95, 44, 58, 51, 36, 53, 48, 12, 56, 67, 45, 50, 54])


def floor_effects() -> np.ndarray:
    """What is left of each price when the other features have explained their part."""
    others = with_ones(np.column_stack([HOMES[:, [0, 1, 3]], AREAS**2]))
    return np.asarray(PRICES - others @ best(others, PRICES))


@figure(model=Slider("model", ("one weight", "three bands")))
def bands(model: str) -> Panel:
    floors, effects = HOMES[:, 2], floor_effects()
    if model == "one weight":
        heights = with_ones(FLOORS) @ best(with_ones(floors), effects)
    else:
        heights = both.floor_bands(FLOORS) @ best(both.floor_bands(floors).right, effects)
    marks = Dots(floors[:200], effects[:200], "homes"), Line(FLOORS, heights, "model")
    x, y = Scale("floor", 0, 35), Scale("added to the price", -220, 220)
    return Panel(*marks, title=f"With {model}", x=x, y=y)


@figure(columns=Slider("columns", ("area", "area and area²")))
def bend(columns: str) -> list[Panel]:
    areas, prices = np.sort(AREAS[:150])[:, None], PRICES[np.argsort(AREAS[:150])]
    X: Any = areas if columns == "area" else both.add_square(areas, 0)
    A = with_ones(areas if columns == "area" else X.right)
    fit = best(A, prices)
    marks = Dots(areas, prices, "homes"), Line(areas, X @ fit[:-1] + fit[-1], "model")
    misses = Dots(areas, prices - A @ fit, "homes"), trend(areas[:, 0], prices - A @ fit)
    return [
        Panel(*marks, title=f"With {columns}", x=AREA, y=PRICE),
        Panel(*misses, title="The residuals", x=AREA, y=Scale("residual", -300, 300)),
    ]


def banded(count: int, areas: np.ndarray) -> np.ndarray:
    """Each band holds an equal share of the first 40 homes, and predicts their mean price."""
    groups = np.array_split(np.argsort(AREAS[:40], kind="stable"), count)
    borders = [(AREAS[low[-1]] + AREAS[high[0]]) / 2 for low, high in itertools.pairwise(groups)]
    return np.asarray(np.array([PRICES[at].mean() for at in groups])[np.digitize(areas, borders)])


def score(count: int, rows: slice) -> float:
    return float(1 - np.mean((PRICES[rows] - banded(count, AREAS[rows])) ** 2) / PRICES[rows].var())


@figure(count=Slider("bands", COUNTS, start=4))
def overfitting(count: int) -> list[Panel]:
    areas, parts = np.arange(40, 300.0), {"training": slice(40), "test": slice(40, None)}
    fit = (
        Dots(AREAS[:40], PRICES[:40], "training homes"),
        Line(areas, banded(count, areas), "model"),
    )
    curves = (Line(COUNTS, [score(n, rows) for n in COUNTS], name) for name, rows in parts.items())
    here = [Point(count, score(count, rows), name) for name, rows in parts.items()]
    title = "R²: training {:.2f}, test {:.2f}".format(*(max(point.y, -9) for point in here))
    return [
        Panel(*fit, title="The fit", x=AREA, y=PRICE),
        Panel(*curves, *here, title=title, x=Scale("bands", 0, 42), y=Scale("R²", 0.7, 1.02)),
    ]


@figure(k=Slider("k", (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 6.0), start=0.5))
def limits(k: float) -> list[Panel]:
    kept, rows, x = both.iqr_inliers(VALUES, k), np.arange(1, 18), Scale("row", 0, 18)
    low, high = np.percentile(VALUES, [25, 75])
    reach = k * (high - low)
    fences = limit(low - reach, x, "limits"), limit(high + reach, x, "limits")
    values = Dots(rows[kept.right], VALUES[kept.right], "kept")
    outliers = Point(rows[~kept.right], VALUES[~kept.right], "outliers")
    title = f"{kept.right.sum()} of 17 values are kept"
    return [
        Panel(values, outliers, *fences, title=title, x=x, y=Scale("value", 0, 105)),
        Panel(Dots(rows, kept), title="The result", x=x, y=ANSWER),
    ]
