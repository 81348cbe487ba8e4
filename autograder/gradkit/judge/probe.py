"""One call with what should come of it, and the order in which an outcome is judged."""

import math
import warnings
from enum import IntEnum
from functools import cached_property

import numpy as np

from gradkit.formulas.choice import Mistake, Value, slipping
from gradkit.judge.draw import Draw
from gradkit.judge.spec import Spec
from gradkit.run.calls import Call, Outcome

Arrays = tuple[np.ndarray, ...]
HIDDEN_SLACK = 100  # so that rounding which the visible checks allow never fails a hidden one
MAX_REMEMBERED = 5000


class Flaw(IntEnum):
    """What can be wrong with an outcome, gravest first."""

    FAULT = 1
    CHANGED = 2
    COUNT = 3
    TYPE = 4
    SHAPE = 5
    NOT_FINITE = 6
    SHARED = 7
    VALUE = 8


class Probe:
    def __init__(self, spec: Spec, call: Call, draw: Draw, may_overflow: bool = False) -> None:
        self.spec, self.call, self.draw, self.may_overflow = spec, call, draw, may_overflow
        self._remembered: dict[tuple[Mistake, ...], Arrays | None] = {}

    @cached_property
    def right(self) -> Arrays:
        with np.errstate(all="ignore"):
            return self._as_arrays(self.spec.formula(*self.call.arguments()))

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        stacked = (self.call.repeat,) if self.call.repeat else ()
        return [stacked + part.shape for part in self.right]

    @cached_property
    def expected(self) -> dict[str, np.ndarray]:
        return self.viewed(self.right)

    @cached_property
    def size(self) -> float:
        """How much there is to read in the call."""
        count = sum(np.size(arg) for arg in self.call.args if isinstance(arg, np.ndarray))
        steps = dict(zip(self.spec.params, self.call.args, strict=False)).get("steps", 1)
        return float(count + abs(steps - 1)) * (5 if self.draw.style.kinds == "f" else 1)

    def with_args(self, *args: Value) -> "Probe":
        return Probe(self.spec, Call(args), self.draw)

    def with_mistakes(self, mistakes: tuple[Mistake, ...]) -> Arrays | None:
        """What the formula gives when it makes these mistakes, or None if it then raises."""
        if mistakes in self._remembered:
            return self._remembered[mistakes]
        found = None
        with slipping(mistakes), warnings.catch_warnings(action="ignore"):
            try:
                found = self._as_arrays(self.spec.formula(*self.call.arguments()))
            except (ArithmeticError, ValueError, TypeError, LookupError, AttributeError):
                found = None
        if len(self._remembered) < MAX_REMEMBERED:
            self._remembered[mistakes] = found
        return found

    def viewed(self, arrays: Arrays) -> dict[str, np.ndarray]:
        if self.spec.view:
            with np.errstate(all="ignore"):
                return self.spec.view(*arrays)
        return dict(zip(self.spec.parts, arrays, strict=True))

    def flaw(self, outcome: Outcome) -> Flaw | None:
        if outcome.fault:
            return None if self.may_overflow and _overflowed(outcome) else Flaw.FAULT
        return Flaw.CHANGED if outcome.changed else self.flaw_in_result(outcome)

    def flaw_in_result(self, outcome: Outcome) -> Flaw | None:
        arrays = outcome.arrays
        if len(outcome.parts) != len(self.spec.parts):
            return Flaw.COUNT
        if arrays is None:
            return Flaw.TYPE
        if self.spec.fixed_shapes and [part.shape for part in arrays] != self.shapes:
            return Flaw.SHAPE
        if self.may_overflow:
            return None
        wrong = not self.spec.exact or bool(self.wrong_parts(arrays))
        if wrong and not all(np.isfinite(part).all() for part in arrays) and self._is_finite:
            return Flaw.NOT_FINITE
        if outcome.overwrote or (outcome.shared and self.spec.returns_copy):
            return Flaw.SHARED
        return Flaw.VALUE if wrong and self.spec.exact else None

    def wrong_parts(self, arrays: Arrays) -> list[str]:
        got = self.viewed(arrays)
        return [name for name, part in self.expected.items() if not self.agree(got[name], part)]

    def agree(self, got: np.ndarray, expected: np.ndarray) -> bool:
        if got.shape != expected.shape:
            return False
        if got.tobytes() == expected.tobytes():
            return True
        if math.isfinite(largest := abs(expected).max()):  # the usual case, without the masks
            return bool(abs(got - expected).max() <= self._tolerance * (largest + self._floor))
        return not self.differing(got, expected).any()

    def differing(self, got: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Where two arrays of one shape differ by more than rounding explains."""
        finite = np.isfinite(expected)
        largest = np.abs(expected).max(initial=0, where=finite)
        allowed = self._tolerance * (largest + self._floor)
        with np.errstate(all="ignore"):
            near = np.abs(got - expected) <= allowed
        return np.asarray(np.where(finite, ~near, np.isfinite(got)))

    @cached_property
    def _tolerance(self) -> float:
        return self.spec.tolerance * (HIDDEN_SLACK if self.draw.hidden else 1)

    @cached_property
    def _floor(self) -> float:
        """Room for terms that cancel to 0, which tiny inputs never do."""
        return 0.1 if self.draw.style.size >= 1 else 0.0

    @cached_property
    def _is_finite(self) -> bool:
        return all(np.isfinite(part).all() for part in self.right)

    def _as_arrays(self, result: Value) -> Arrays:
        several = len(self.spec.parts) > 1 and isinstance(result, tuple)
        return tuple(np.asarray(part, dtype=float) for part in (result if several else [result]))


def _overflowed(outcome: Outcome) -> bool:
    """Python's own floats raise where NumPy's give inf, which is no fault of the learner's."""
    fault = outcome.fault
    assert fault
    arithmetic = fault.kind == "OverflowError" or "fsum" in fault.text
    return arithmetic and not fault.code.startswith("raise")
