from typing import Any

import numpy as np

from gradkit.figures import Dots, Guide, Line, Panel, Scale, Slider, both, figure
from regression.pictures import FIVE_X, FIVE_Y, best, level, loss_of, walk, with_ones

X, A = FIVE_X[:, None], with_ones(FIVE_X)
STEP, LOSS = Scale("step", 0, 40), Scale("loss", 0.1, 10_000, log=True)
LOWEST = level(loss_of(A, FIVE_Y, best(A, FIVE_Y)), STEP, "lowest loss")
RATES = (0.001, 0.003, 0.01, 0.03, 0.08, 0.12, 0.15, 0.16, 0.168, 0.172, 0.18, 0.2)
RUNS = {  # lr0 and k; a negative rate walks uphill
    "healthy": (0.03, 0.0),
    "rate too low": (0.002, 0.0),
    "rate too high": (0.18, 0.0),
    "too high, then decayed": (0.22, 0.04),
    "wrong sign": (-0.002, 0.0),
    "too much decay": (0.02, 0.25),
}


def run(lr0: float, steps: int) -> Any:
    return both.gradient_descent(X, FIVE_Y, np.zeros(1), 0.0, lr0, 0.0, steps)


def side_view() -> Guide:
    """The bowl, cut along the line from the start to the bottom. The steps stay close to it."""
    places = np.linspace(-1, 3, 41)[:, None] * best(A, FIVE_Y)
    return Guide(places[:, 0], loss_of(A, FIVE_Y, places))


def verdict(rate: float) -> str:
    words = {0.01: "crawls", 0.1: "goes down fast", 0.169: "jumps from side to side"}
    return "It " + next((said for limit, said in words.items() if rate < limit), "explodes")


@figure(rate=Slider("rate", RATES, start=0.03))
def rates(rate: float) -> list[Panel]:
    ws, losses = [run(rate, steps)[0][0] for steps in range(9)], run(rate, 41)[2]
    path = Line(ws, losses[:9], "the first 8 steps"), Dots(ws, losses[:9], "the first 8 steps")
    curve = Line(np.arange(41), losses, "loss")
    x, y = Scale("weight w", -2, 6.2), Scale("loss", -3, 90)
    return [
        Panel(side_view(), *path, title=verdict(rate), x=x, y=y),
        Panel(LOWEST, curve, title="The loss curve", x=STEP, y=LOSS),
    ]


@figure(name=Slider("run", RUNS))
def curves(name: str) -> Panel:
    lr0, k = RUNS[name]
    losses = loss_of(A, FIVE_Y, walk(A, FIVE_Y, (0, 0), lr0 * np.exp(-k * np.arange(40))))
    return Panel(LOWEST, Line(range(41), losses, "loss"), title=name.capitalize(), x=STEP, y=LOSS)
