from typing import Any

import numpy as np

from gradkit.figures import Line, Panel, Point, Scale, Slider, both, figure

SCORES = np.arange(-8, 8.1, 0.5)
SCORE = Scale("score z", -8.5, 8.5)


@figure(z=Slider("score z", range(-8, 9), start=2), label=Slider("true label y", (0, 1), start=1))
def confidence(z: int, label: int) -> list[Panel]:
    def cost(score: float) -> Any:
        return both.cross_entropy(np.array([float(score)]), np.array([label]))

    p = both.sigmoid(np.array([float(z)]))[0]
    chances = Line(SCORES, both.sigmoid(SCORES)), Point(z, p)
    costs = Line(SCORES, [*map(cost, SCORES)]), Point(z, cost(z))
    return [
        Panel(*chances, title=f"p = {p.right:.3f}", x=SCORE, y=Scale("probability p", -0.1, 1.1)),
        Panel(*costs, title=f"The loss is {cost(z).right:.3f}", x=SCORE, y=Scale("loss", -1, 9)),
    ]
