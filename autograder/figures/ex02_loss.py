import numpy as np

from gradkit.figures import Dots, Guide, Line, Panel, Scale, Slider, both, figure
from regression.pictures import HOMES, PRICE, PRICES, ends

X, Y, B = HOMES[:20, :2], PRICES[:20], 60.0
FOR_AREA = np.arange(2, 7.1, 0.5)
FOR_AGE = Slider("weight for age", range(-15, 16, 3), start=6)


@figure(area=Slider("weight for area", FOR_AREA, start=3), age=FOR_AGE)
def predictions(area: float, age: int) -> Panel:
    w = np.array([area, age])
    return Panel(
        Guide(ends(PRICE), ends(PRICE), "perfect"),
        Dots(Y, both.predict(X, w, B), "homes"),
        title=f"The loss is {both.loss(X, Y, w, B).right:,.0f}",
        x=Scale("true price", 0, 1800),
        y=Scale("prediction", 0, 1800),
    )


@figure(age=FOR_AGE)
def cut(age: int) -> Panel:
    weights = np.arange(2, 7.1, 0.25)
    losses = [both.loss(X, Y, np.array([area, age]), B) / 1000 for area in weights]
    x, y = Scale("weight for area", 2, 7), Scale("loss, in thousands", 0, 100)
    return Panel(Line(weights, losses), title="A cut through the bowl", x=x, y=y)
