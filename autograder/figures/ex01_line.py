import numpy as np

from gradkit.figures import Arrow, Dots, Guide, Line, Panel, Point, Scale, Slider, both, figure

X, Y = np.array([1, 2, 3, 4, 5]), np.array([3, 5, 6, 10, 11])
W, B = Scale("weight w", -1, 5), Scale("bias b", -6, 8)
WEIGHTS = Slider("weight w", np.arange(0, 4.1, 0.25), start=1)
BIASES = Slider("bias b", np.arange(-4, 6.1, 1), start=0)


def contours() -> list[Guide]:
    """Rings of equal loss around the best line."""
    rows = np.column_stack([X, np.ones(len(X))])
    best = np.linalg.lstsq(rows, Y)[0]
    bends, directions = np.linalg.eigh(rows.T @ rows / len(X))
    turn = np.linspace(0, 2 * np.pi, 80)
    ring = directions @ (np.array([np.cos(turn), np.sin(turn)]) / np.sqrt(bends)[:, None])
    return [Guide(*(best[:, None] + size * ring)) for size in (0.4, 1, 2, 3.5, 5.5, 8, 11)]


@figure(w=WEIGHTS, b=BIASES)
def bowl(w: float, b: float) -> list[Panel]:
    loss, slopes = both.line_loss(X, Y, w, b), both.line_gradient(X, Y, w, b)
    ends = np.array([0, 6])
    downhill = Arrow([w, w - 0.05 * slopes[0]], [b, b - 0.05 * slopes[1]], "downhill")
    return [
        Panel(
            *(Guide([x, x], [y, w * x + b]) for x, y in zip(X, Y, strict=True)),
            Dots(X, Y, "points"),
            Line(ends, w * ends + b, "line"),
            title=f"The loss is {loss.right:.2f}",
            x=Scale("x", 0, 6),
            y=Scale("y", -2, 14),
        ),
        Panel(
            *contours(), Point(w, b, "this line"), downhill, title="Rings of equal loss", x=W, y=B
        ),
    ]
