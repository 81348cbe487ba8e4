import numpy as np

from gradkit.figures import Guide, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import level

STEP, RATE = Scale("step t", 0, 1000), Scale("rate", -0.005, 0.11)
TIMES = [0, 10, 25, 50, 75, *range(100, 1001, 50)]
FINALS = (0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)


@figure(k=Slider("decay k", (0.0, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02), start=0.002))
def schedule(k: float) -> list[Panel]:
    rates = Line(TIMES, [both.decayed_rate(0.1, k, t) for t in TIMES])
    sums = np.append(0, np.cumsum(0.1 * np.exp(-k * np.arange(1000))))
    fuel = Guide([0, 1000], [0, 100], "no decay"), Line(TIMES, sums[TIMES], "with decay")
    title = f"The rates add up to {sums[-1]:.0f}"
    return [
        Panel(rates, title="The rate at each step", x=STEP, y=RATE),
        Panel(*fuel, title=title, x=STEP, y=Scale("sum of the rates", 0, 100)),
    ]


@figure(final=Slider("final rate", FINALS, start=0.001))
def choosing(final: float) -> list[Panel]:
    k = both.decay_constant(0.1, final, 1000)
    rates = Line(TIMES, 0.1 * np.exp(-k.right * np.array(TIMES)), "rate")
    every = Line(FINALS, [1000 * both.decay_constant(0.1, each, 1000) for each in FINALS])
    x, y = Scale("final rate", 0.00007, 0.14, log=True), Scale("k, in thousandths", -8, 8)
    return [
        Panel(level(final, STEP, "final rate"), rates, title="From 0.1 down", x=STEP, y=RATE),
        Panel(every, Point(final, 1000 * k), title=f"k = {k.right:.6f}", x=x, y=y),
    ]
