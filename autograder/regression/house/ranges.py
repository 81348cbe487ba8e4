"""How far from a prediction the true value may lie, learned from errors on held-out rows."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

COVERAGE = 0.9
FEWEST_ERRORS = 19  # so that the largest and the smallest each leave out 1 in 20
GROUP_ROWS = 150
MAX_GROUPS = 8
SIGMAS = NormalDist().inv_cdf((1 + COVERAGE) / 2)


@dataclass(frozen=True)
class Ranges:
    """Errors grow with the price, so each group of similar predictions has limits of its own."""

    at: tuple[float, ...]
    below: tuple[float, ...]
    above: tuple[float, ...]
    is_never_negative: bool

    @classmethod
    def of(cls, y: np.ndarray, errors: np.ndarray) -> "Ranges | None":
        if len(errors) < FEWEST_ERRORS:
            return None
        every = slice(None, None, len(y) // 100_000 + 1)
        guesses, errors = (y - errors)[every], errors[every]
        count = min(max(len(errors) // GROUP_ROWS, 1), MAX_GROUPS)
        limits = []
        for group in np.array_split(guesses.argsort(), count):
            ordered = np.sort(errors[group])
            outside = math.floor((len(group) + 1) * (1 - COVERAGE) / 2 + 1e-9)
            low, high = ordered[outside - 1], ordered[-outside]
            limits.append((np.median(guesses[group]), max(-low, 0), max(high, 0)))
        at, below, above = map(tuple, np.array(limits).T.tolist())
        return cls(at, below, above, bool(y.min() >= 0))

    @cached_property
    def _limits(self) -> list[np.ndarray]:
        return [*np.array([self.at, self.below, self.above])]

    def around(self, y_pred: Any, unknown: Any) -> tuple[Any, Any]:
        """For a number or an array. `unknown` is the spread of effects that had to be averaged."""
        at, *sides = self._limits
        below, above = (np.hypot(np.interp(y_pred, at, side), SIGMAS * unknown) for side in sides)
        if self.is_never_negative:
            below = np.minimum(below, np.maximum(y_pred, 0))
        return y_pred - below, y_pred + above
