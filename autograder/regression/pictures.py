"""The data and the drawing that the lessons' figures share. Learners never get this code."""

from typing import Any

import numpy as np

from gradkit.figures import Guide, Line, Scale
from regression.house.location import HOUSE_DATA

FIVE_X, FIVE_Y = np.array([1, 2, 3, 4, 5]), np.array([3, 5, 6, 10, 11])
ACROSS, UP = Scale("x", 0, 6), Scale("y", -2, 14)
WEIGHT, BIAS = Scale("weight w", -1, 5), Scale("bias b", -6, 8)
ANSWER = Scale("result", -0.5, 1.5, words=("False", "True"))

FEATURES = ("area", "age", "floor", "orientation")
_SALES = np.genfromtxt(HOUSE_DATA, delimiter=",", skip_header=1)
HOMES = np.where(np.isnan(_SALES), np.nanmedian(_SALES, axis=0), _SALES)[:, :4]
AREAS, PRICES = HOMES[:, 0], _SALES[:, 4]
AREA, PRICE = Scale("area in m²", 30, 310), Scale("price", 0, 1800)


def noise(seed: int, *shape: int) -> np.ndarray:
    """Normal draws that no version of NumPy changes."""
    return np.random.RandomState(seed).normal(size=shape)


def with_ones(X: np.ndarray) -> np.ndarray:
    """The ones come last, so a fit's weights come before its bias."""
    return np.column_stack([X, np.ones(len(X))])


def zscores(X: np.ndarray) -> np.ndarray:
    return np.asarray((X - X.mean(axis=0)) / X.std(axis=0))


def _curvature(A: np.ndarray, lam: Any) -> np.ndarray:
    return np.asarray(A.T @ A / len(A) + np.eye(A.shape[1]) * lam)


def best(A: np.ndarray, y: np.ndarray, lam: Any = 0.0) -> np.ndarray:
    """The weights with the least loss. `lam` is one penalty, or one for each column."""
    return np.asarray(np.linalg.solve(_curvature(A, lam), A.T @ y / len(A)))


def loss_of(A: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Any:
    """The loss of one vector of weights, or of each row of them."""
    return np.mean((weights @ A.T - y) ** 2, axis=-1) / 2


def walk(A: np.ndarray, y: np.ndarray, start: Any, rates: Any, lam: Any = 0.0) -> np.ndarray:
    """The weights at the start and after each step, as rows."""
    curvature = _curvature(A, lam)
    pull = A.T @ y / len(A)
    places = [np.array(start, dtype=float)]
    for rate in rates:
        places.append(places[-1] - rate * (curvature @ places[-1] - pull))
    return np.array(places)


def rings(A: np.ndarray, y: np.ndarray, sizes: Any, lam: Any = 0.0) -> list[Guide]:
    """Contours for two weights. A ring lies size²/2 above the bottom."""
    curvature, directions = np.linalg.eigh(_curvature(A, lam))
    turn = np.linspace(0, 2 * np.pi, 61)
    ring = directions @ (np.array([np.cos(turn), np.sin(turn)]) / np.sqrt(curvature)[:, None])
    return [Guide(*(best(A, y, lam)[:, None] + size * ring)) for size in sizes]


def five_rings(lam: float = 0.0) -> list[Guide]:
    return rings(with_ones(FIVE_X), FIVE_Y, (0.4, 1, 2, 3.5, 5.5, 8, 11), [lam, 0])


def ends(scale: Scale) -> np.ndarray:
    return np.array([scale.low, scale.high])


def level(height: float, across: Scale, name: str = "") -> Guide:
    return Guide(ends(across), height, name)


def sticks(xs: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> list[Guide]:
    return [Guide([x, x], [low, high]) for x, low, high in zip(xs, lows, highs, strict=True)]


def limit(height: float, across: Scale, name: str = "limit") -> Line:
    return Line(ends(across), height, name)


def trend(xs: np.ndarray, ys: np.ndarray) -> Line:
    """The parabola nearest to the dots, which shows a U if they have one."""
    along = np.linspace(xs.min(), xs.max(), 30)
    return Line(along, np.polyval(np.polyfit(xs, ys, 2), along), "trend")
