"""One call with what should come of it, and the order in which an outcome is judged."""

import copy
import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from gradkit.judge.answers import Arrays, NotRecorded
from gradkit.judge.difference import Comparer, Difference, Flaw, leaves
from gradkit.judge.draw import Style
from gradkit.judge.standard import Standard
from gradkit.judge.store import digest
from gradkit.run.calls import NO_VALUE, Outcome
from gradkit.values.kinds import Call, Value

HIDDEN_SLACK = 100  # so that rounding which the visible checks allow never fails a hidden one


class Probe:
    """Results that are arrays of floats are compared part by part, and others by a Comparer."""

    def __init__(
        self,
        standard: Standard,
        call: Call,
        style: Style,
        hidden: bool = False,
        may_overflow: bool = False,
        compared: bool = True,
        room: float = 0.0,
    ) -> None:
        self.standard, self.call, self.style = standard, call, style
        self.hidden, self.may_overflow, self._compared = hidden, may_overflow, compared
        self._room = room

    @cached_property
    def key(self) -> str:
        return key_of(self.call)

    @cached_property
    def expected_value(self) -> Value:
        """NO_VALUE where there is no answer to compare with."""
        try:
            once = _once(self.call)
            return self.standard.answers.result(once, self.key) if self._compared else NO_VALUE
        except NotRecorded:
            return NO_VALUE

    @cached_property
    def right(self) -> Arrays:
        """The expected parts, or none if they are not all numbers."""
        value = self.expected_value
        if value is NO_VALUE or (self.call.then and not self.standard.exact):
            return ()
        arrays = Outcome(self.standard.form.parts(value)).arrays or ()
        return arrays if len(arrays) == len(self.standard.form.paths) else ()

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        stacked = (self.call.repeat,) if self.call.repeat else ()
        return [stacked + part.shape for part in self.right]

    @cached_property
    def expected(self) -> dict[str, np.ndarray]:
        return self.viewed(self.right)

    @cached_property
    def is_exact(self) -> bool:
        return self.standard.exact and not self.call.repeat and self.expected_value is not NO_VALUE

    @cached_property
    def size(self) -> float:
        """How much there is to read in the call."""
        given = [self.call.args, self.call.keywords, *(step.args for step in self.call.then)]
        count = sum(np.size(one) for _, one in leaves(given) if isinstance(one, np.ndarray))
        scalars = (path for path, one in leaves(given) if isinstance(one, int | float | str))
        count += sum(len(path) > 2 for path in scalars)  # those inside a list or a dict
        digits = 5 if self.style.kinds == "f" else 1
        return float(count + abs(self.count - 1)) * digits

    @property
    def count(self) -> int:
        """How many times the function repeats its step in this call; 1 for most functions."""
        at = self.standard.settings.counts
        return int(self.call.args[at]) if at is not None and at < len(self.call.args) else 1

    def with_args(self, *args: Value) -> "Probe":
        return Probe(self.standard, replace(self.call, args=args), self.style)

    def with_arg(self, at: int, arg: Value) -> "Probe":
        return self.with_args(*self.call.args[:at], arg, *self.call.args[at + 1 :])

    def with_handling(self, handling: str) -> "Probe":
        """The same values, and so the same right result."""
        other = copy.copy(self)
        other.key, other.call = self.key, replace(self.call, handling=handling)
        return other

    def viewed(self, arrays: Arrays) -> dict[str, np.ndarray]:
        if self.standard.view:
            with np.errstate(all="ignore"):
                return self.standard.view(*arrays)
        return dict(zip(self.standard.parts, arrays, strict=True))

    def flaw(self, outcome: Outcome) -> Flaw | None:
        if outcome.fault:
            return None if self.may_overflow and _overflowed(outcome) else Flaw.FAULT
        return Flaw.CHANGED if outcome.changed else self.flaw_in_result(outcome)

    def flaw_in_result(self, outcome: Outcome) -> Flaw | None:
        if self.is_exact and _is_identical(outcome.value, self.expected_value):  # as is usual
            flaw = None
        elif self.is_general and outcome.value is not NO_VALUE:
            flaw = found.flaw if (found := self.difference(outcome)) else None
        else:
            flaw = self.flaw_in_parts(outcome)
        shared = outcome.overwrote or (outcome.shared and self.standard.settings.returns_copy)
        if shared and not self.may_overflow and flaw in (None, Flaw.VALUE):
            return Flaw.SHARED
        return flaw

    def flaw_in_parts(self, outcome: Outcome) -> Flaw | None:
        arrays, settings = outcome.arrays, self.standard.settings
        if not self.right and self.expected_value is not NO_VALUE:
            return Flaw.VALUE if self.is_exact else None
        if len(outcome.parts) != len(settings.paths):
            return Flaw.COUNT
        if arrays is None:
            return Flaw.TYPE
        if self.right and settings.fixed_shapes and [part.shape for part in arrays] != self.shapes:
            return Flaw.SHAPE
        if self.may_overflow:
            return None
        wrong = not self.is_exact or bool(self.wrong_parts(arrays))
        if wrong and not all(np.isfinite(part).all() for part in arrays) and self._is_finite:
            return Flaw.NOT_FINITE
        return Flaw.VALUE if wrong and self.is_exact else None

    @cached_property
    def is_general(self) -> bool:
        """Whether more matters than the numbers in its parts."""
        if not self.is_exact or self.standard.view or self.may_overflow:
            return False
        return bool(self.standard.settings.labels) or not self.is_plain

    @cached_property
    def is_plain(self) -> bool:
        """Whether the result should be floats or arrays, alone or in a tuple."""
        return bool(self.right) and not self.call.then and _is_plain(self.expected_value)

    def difference(self, outcome: Outcome) -> Difference | None:
        return self.comparer.first(outcome.value, self.expected_value)

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(self.differing, self.standard.settings.labels)

    def is_right_in(self, outcome: Outcome, parts: tuple[str, ...]) -> bool:
        if not self.is_general:
            return not {*parts} & {*self.wrong_parts(outcome.arrays or ())}
        named = zip(self.standard.parts, self.standard.form.paths, strict=True)
        steps = [(step.name, (at,)) for at, step in enumerate(self.call.then)]
        paths = [path for name, path in steps or named if name in parts] or [()]
        wrong = (one.path for one in self.comparer.differences(outcome.value, self.expected_value))
        return not any(a[: len(b)] == b[: len(a)] for a in wrong for b in paths)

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
        return differing(got, expected, self._tolerance, self._floor)

    @cached_property
    def _tolerance(self) -> float:
        tolerance = max(self.standard.settings.tolerance, self._room)
        return max(min(tolerance * HIDDEN_SLACK, 1e-3), 2 * tolerance) if self.hidden else tolerance

    @cached_property
    def _floor(self) -> float:
        """Room for terms that cancel to 0, which tiny inputs never do."""
        return 0.1 if self.style.size >= 1 else 0.0

    @cached_property
    def _is_finite(self) -> bool:
        return all(np.isfinite(part).all() for part in self.right)


def key_of(call: Call) -> str:
    """The same for each repeat of a call."""
    return digest(_once(call))


def _once(call: Call) -> Call:
    return replace(call, repeat=0) if call.repeat else call


def differing(got: np.ndarray, expected: np.ndarray, tolerance: float, floor: float) -> np.ndarray:
    """Where two arrays of one shape differ by more than rounding explains."""
    finite = np.isfinite(expected)
    allowed = tolerance * (np.abs(expected).max(initial=0, where=finite) + floor)
    with np.errstate(all="ignore"):
        near = np.abs(got - expected) <= allowed
    return np.asarray(np.where(finite, ~near, np.isfinite(got) | (got == -expected)))


def _is_identical(got: Value, expected: Value) -> bool:
    kind = type(got)
    if kind is not type(expected):
        return False
    if kind is np.ndarray:
        is_alike = got.dtype == expected.dtype != object and got.shape == expected.shape
        return bool(is_alike and got.tobytes() == expected.tobytes())
    if kind is tuple:
        return len(got) == len(expected) and all(map(_is_identical, got, expected))
    return kind in (float, bool) and got == expected


def _is_plain(value: Value) -> bool:
    if type(value) is tuple:
        kinds = {*map(type, value)}
        return (
            len(value) > 1
            and kinds != {int}
            and tuple not in kinds
            and all(type(v) is int or _is_plain(v) for v in value)
        )
    return type(value) in (float, bool) or (type(value) is np.ndarray and value.dtype.kind in "bif")


def _overflowed(outcome: Outcome) -> bool:
    """Python's own floats raise where NumPy's give inf, which is no fault of the learner's."""
    fault = outcome.fault
    assert fault
    arithmetic = fault.kind == "OverflowError" or "fsum" in fault.text
    return arithmetic and not fault.code.startswith("raise")
