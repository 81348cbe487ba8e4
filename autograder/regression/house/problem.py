"""Turn clean arrays into the small, well-scaled problem on which descent runs."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regression.house.condensing import LARGE, condensed, condensed_after
from regression.house.exercise_code import ExerciseCode
from regression.house.leaving_out import best_l2
from regression.house.optimum import Geometry, Optimum
from regression.house.settings import TrainingSettings

AIM = 1e-12  # the distance from the optimum at which descent stops
RATE_SHARE = 0.8  # of the fastest rate, which lies close to the limit when the valley is narrow


@dataclass(frozen=True)
class ScaledProblem:
    X: np.ndarray
    y: np.ndarray
    lam: float  # for descent: 0 if the penalty is among the rows
    flattest: float  # curvature
    steepest: float
    optimum: Optimum
    offset: np.ndarray
    scale: np.ndarray
    l2: float
    is_decorrelated: bool = False

    @property
    def good_rate(self) -> float:
        return RATE_SHARE * 2 / (self.steepest + self.flattest)

    @property
    def rate_limit(self) -> float:
        return 2 / self.steepest

    def steps_needed(self, rate: float, shrink: float = AIM) -> float:
        return -math.log(shrink) / rate / self.flattest

    def in_real_units(
        self, w: np.ndarray, b: float, code: ExerciseCode
    ) -> tuple[np.ndarray, float]:
        optimum, offset = self.optimum, self.offset
        if self.is_decorrelated:
            w, b, offset = optimum.whitening @ w * self.scale, b + optimum.y_mean, optimum.mean
        real_w, real_b = code.many("unscale", [w.shape, ()], w, b, offset, self.scale)
        return optimum.settle(real_w, float(real_b))


def pose(
    X: np.ndarray, y: np.ndarray, settings: TrainingSettings, code: ExerciseCode, levels: int = 0
) -> ScaledProblem:
    """`X` has no NaN and ends in `levels` one-hot columns. No column is constant, nor is `y`."""
    n = X.shape[1]
    rows = condensed(X, y, code)
    X_small, y_small = rows[:, :-1], rows[:, -1]
    if settings.scale == "minmax":  # condensed rows keep the mean and the spread, but not the ends
        offset, scale = code.many("fit_minmax", [(n,), (n,)], X)
    else:
        offset, scale = code.many("fit_zscore", [(n,), (n,)], X_small)
    if levels and settings.l2 != 0:  # z-scores would free the rarest levels from the penalty
        scale = np.append(scale[:-levels], np.ones(levels))

    can_trust_rows = code.is_reference and X.size >= LARGE
    geometry = Geometry.of(X_small, y_small) if can_trust_rows else Geometry.of(X, y)
    l2 = best_l2(X, y, geometry, scale) if settings.l2 is None else settings.l2
    optimum = Optimum(geometry, math.sqrt(l2) * scale)
    if can_trust_rows and optimum.is_delicate:
        optimum = Optimum(Geometry.of(X, y), optimum.penalty)

    scaled = code.one("apply_scale", X_small.shape, X_small, offset, scale)
    curvatures = optimum.curvatures(offset, scale)
    plain = ScaledProblem(scaled, y_small.copy(), l2, *curvatures, optimum, offset, scale, l2)
    patience = _most_plain_steps(settings, X.size)
    is_quick = plain.steps_needed(plain.good_rate) <= patience and not optimum.is_delicate
    if is_quick or settings.has_own_schedule:
        return plain
    if can_trust_rows and not optimum.is_delicate:
        X, y = X_small, y_small
    return _decorrelated(X, y, plain, code)


def _most_plain_steps(settings: TrainingSettings, cells: int) -> int:
    """If descent would need more steps than this, the features are decorrelated first."""
    if settings.scale:
        return 100_000
    return 5_000 if cells < LARGE else 100


def _decorrelated(
    X: np.ndarray, y: np.ndarray, plain: ScaledProblem, code: ExerciseCode
) -> ScaledProblem:
    """The same loss along axes on which it is a round bowl. The penalty becomes extra rows."""
    optimum = plain.optimum

    def whiten(rows: np.ndarray) -> np.ndarray:
        centred = rows - optimum.geometry.mean
        return np.column_stack([centred[:, :-1] @ optimum.whitening, centred[:, -1]])

    penalty_rows = (optimum.penalty[:, None] * optimum.whitening)[optimum.penalty > 0]
    rows = condensed_after(whiten, X, y, np.pad(penalty_rows, [(0, 0), (0, 1)]), code)
    return replace(
        plain, X=rows[:, :-1], y=rows[:, -1], lam=0, flattest=1, steepest=1, is_decorrelated=True
    )
