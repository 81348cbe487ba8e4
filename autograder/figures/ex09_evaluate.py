import numpy as np

from gradkit.figures import Dots, Line, Panel, Point, Scale, Slider, both, figure
from regression.pictures import level, noise, sticks

X = np.linspace(0, 10, 25)
Y = 2 * X + 2 * noise(2, 25)
SLOPES = np.arange(-1, 4.1, 0.25)
TURN = Slider("weight w", SLOPES, start=1)
ALONG = Scale("x", -0.5, 10.5)


def predicted(w: float) -> np.ndarray:
    """The line turns around the centre of the points."""
    return np.asarray(Y.mean() + w * (X - X.mean()))


def fit(w: float) -> Panel:
    marks = *sticks(X, Y, predicted(w)), Dots(X, Y, "rows"), Line(X, predicted(w), "model")
    return Panel(*marks, title="The fit", x=ALONG, y=Scale("y", -5, 25))


@figure(w=TURN)
def residual_plot(w: float) -> list[Panel]:
    dots, y = Dots(X, both.residuals(Y, predicted(w))), Scale("residual", -15, 15)
    return [fit(w), Panel(level(0, ALONG), dots, title="Its residuals", x=ALONG, y=y)]


@figure()
def gallery() -> list[Panel]:
    at, scatter = np.linspace(0, 10, 70), noise(5, 70)
    patterns = {
        "An even cloud": scatter,
        "A U": 0.3 * (at - 5) ** 2 - 2.5 + 0.6 * scatter,
        "Groups": np.where(abs(at - 5) < 1.7, 3, -1.5) + 0.6 * scatter,
        "A widening cloud": (0.1 + 0.3 * at) * scatter,
        "A few far dots": 0.5 * scatter + np.isin(np.arange(70), (12, 51)) * 5.5,
        "A sloping cloud": 0.8 * (at - 5) + 0.7 * scatter,
    }
    x, y = Scale("prediction", -0.5, 10.5), Scale("residual", -7, 7)
    return [Panel(level(0, x), Dots(at, up), title=name, x=x, y=y) for name, up in patterns.items()]


@figure(w=Slider("weight w", SLOPES, start=0))
def score(w: float) -> list[Panel]:
    every = Line(SLOPES, [both.r_squared(Y, predicted(each)) for each in SLOPES], "all lines")
    here, x = both.r_squared(Y, predicted(w)), Scale("weight w", -1.2, 4.2)
    marks = level(0, x), every, Point(w, here, "this line")
    return [fit(w), Panel(*marks, title=f"R² = {here.right:.2f}", x=x, y=Scale("R²", -1.2, 1.1))]


@figure(w=Slider("scaled weight", range(0, 281, 40), start=200))
def real_units(w: int) -> list[Panel]:
    real = both.unscale(np.array([w]), 520, np.array([100]), np.array([40]))
    areas, y = np.array([20, 60, 100, 140, 180]), Scale("price", -100, 1100)
    scaled, prices = (areas - 100) / 40, w * (areas - 100) / 40 + 520
    before = Line(scaled, prices), Dots(scaled, prices)
    after = Line(areas, real[0][0] * areas + real[1]), Dots(areas, prices)
    title = f"Real: w = {real.right[0][0]:g}, b = {real.right[1]:g}"
    return [
        Panel(*before, title=f"Scaled: w = {w}, b = 520", x=Scale("scaled area", -2.5, 2.5), y=y),
        Panel(*after, title=title, x=Scale("area in m²", 0, 200), y=y),
    ]
