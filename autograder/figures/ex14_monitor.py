from collections.abc import Sequence
from typing import Any

import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import ANSWER, ends, limit, noise

MEANS, ARRIVED, SIZES = range(70, 131, 4), range(300, 701, 50), (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
SCATTER = noise(0, 30) - noise(0, 30).mean()
PREDICTED = 600 + 200 * noise(1, 700)
SOLD = PREDICTED + 55 * noise(2, 700) + np.where(np.arange(700) < 300, 0, 90)
PAST, NEW = noise(3, 60), np.append(noise(4, 14), 4)


def alarm(places: Sequence[float], rings: list[Any], now: float, x: Scale) -> Panel:
    here = rings[places.index(now)]
    marks = Dots(places, rings, "other cases"), Point(now, here, "now")
    title = "The alarm rings" if here.right else "The alarm is quiet"
    return Panel(*marks, title=title, x=x, y=ANSWER)


@figure(mean=Slider("mean area of the new homes", MEANS, start=110))
def drift(mean: int) -> list[Panel]:
    rings = [both.drift_alarm(np.array([100]), (at + 12 * SCATTER)[:, None])[0] for at in MEANS]
    x = Scale("new home", 0, 31)
    limits = limit(85, x, "limits"), limit(115, x, "limits")
    homes = Dots(range(1, 31), mean + 12 * SCATTER, "homes"), Line(ends(x), mean, "their mean")
    return [
        Panel(*homes, *limits, title="The new homes", x=x, y=Scale("area", 35, 165)),
        alarm(MEANS, rings, mean, Scale("mean area", 66, 134)),
    ]


@figure(count=Slider("sales so far", ARRIVED, start=450))
def windows(count: int) -> list[Panel]:
    rings = [both.r_squared_alarm(SOLD[:at], PREDICTED[:at]) for at in ARRIVED]
    x, marks = Scale("sale", 0, 700), []
    for start in range(count - 300, count, 100):
        score = both.r_squared(SOLD[start : start + 100], PREDICTED[start : start + 100]).right
        marks.append(Line([start + 4, start + 96], score, "window"))
    marks.append(limit(0.85, x))
    return [
        Panel(*marks, title="The last three windows", x=x, y=Scale("R²", 0.6, 1)),
        alarm(ARRIVED, rings, count, Scale("sales so far", 270, 730)),
    ]


@figure(size=Slider("growth of the residuals", SIZES, start=3))
def jump(size: int) -> list[Panel]:
    rings = [both.residual_alarm(PAST, at * NEW) for at in SIZES]
    x, sizes = Scale("sale", 0, 77), abs(size * NEW)
    highest = limit(2 * np.percentile(abs(PAST), 95), x)
    dots = Dots(range(1, 61), abs(PAST), "past"), Dots(range(61, 76), sizes, "new")
    median = Line([60, 76], np.median(sizes), "median")
    return [
        Panel(*dots, median, highest, title="Residual sizes", x=x, y=Scale("size", 0, 20)),
        alarm(SIZES, rings, size, Scale("growth of the residuals", 0, 11)),
    ]
