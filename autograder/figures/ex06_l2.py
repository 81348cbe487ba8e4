import numpy as np

from gradkit.figures import Dots, Guide, Line, Panel, Scale, Slider, both, figure
from regression.pictures import best, level, loss_of, noise, with_ones

STRENGTHS = (1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0)
LAMBDA = Scale("λ", 7e-7, 14, log=True)
SLIDER = Slider("penalty λ", [f"{lam:f}".rstrip("0").rstrip(".") for lam in STRENGTHS])
X, NEW_X = np.linspace(-1, 1, 10), np.linspace(-1, 1, 81)
Y = np.sin(2.5 * X) + 0.3 * noise(6, 10)
NEW_Y = np.sin(2.5 * NEW_X) + 0.3 * noise(1, 81)


def powers(x: np.ndarray) -> np.ndarray:
    return with_ones(x[:, None] ** np.arange(1, 9))


FITS = np.array([best(powers(X), Y, [lam] * 8 + [0]) for lam in STRENGTHS])


@figure(strength=SLIDER)
def shrinking(strength: str) -> list[Panel]:
    fit = FITS[STRENGTHS.index(lam := float(strength))]
    curve = Dots(X, Y, "training rows"), Line(NEW_X, powers(NEW_X) @ fit, "model")
    paths = (Guide(STRENGTHS, weights) for weights in FITS.T[:-1])
    title, reach = f"The largest weight is {abs(fit[:-1]).max():.2f}", 1.1 * abs(FITS).max()
    return [
        Panel(*curve, title="The fit", x=Scale("x", -1.05, 1.05), y=Scale("y", -2.5, 2.5)),
        Panel(*paths, Dots(lam, fit[:-1]), title=title, x=LAMBDA, y=Scale("weight", -reach, reach)),
    ]


@figure(lam=Slider("penalty λ", (0.0, 0.1, 0.25, 0.5, 0.75, 1.0), start=0.5))
def pull(lam: float) -> list[Panel]:
    weights, x = np.arange(-4, 4.1, 0.5), Scale("weight", -4, 4)
    cost = Line(weights, [both.l2_penalty(np.array([w]), lam) for w in weights])
    slopes = Line(weights, both.l2_gradient(weights, lam))
    return [
        Panel(cost, title="The penalty", x=x, y=Scale("penalty", -1, 8)),
        Panel(level(0, x), slopes, title="Its slope", x=x, y=Scale("slope", -4, 4)),
    ]


@figure()
def judging() -> Panel:
    return Panel(
        Line(STRENGTHS, loss_of(powers(X), Y, FITS), "training rows"),
        Line(STRENGTHS, loss_of(powers(NEW_X), NEW_Y, FITS), "new rows"),
        title="Judge λ on new rows",
        x=LAMBDA,
        y=Scale("loss", 0, 0.35),
    )
