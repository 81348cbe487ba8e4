import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, figure
from regression.pictures import AREAS, PRICES, ends

WEIGHTS, OFFSET = np.array([4.415, -2.484, 1.613, 9.163]), -7.115


def price(area: float) -> float:
    return float(WEIGHTS @ (area, 3, 24, 9) + OFFSET)


@figure(area=Slider("area in m²", range(40, 481, 20), start=120))
def one_home(area: int) -> Panel:
    x = Scale("area in m²", 0, 500)
    return Panel(
        Dots(AREAS[:150], PRICES[:150], "sales"),
        Line(ends(x), [*map(price, ends(x))], "model"),
        Point(area, price(area), "this home"),
        title=f"The price is {price(area):,.0f}",
        x=x,
        y=Scale("price", 0, 2400),
    )
