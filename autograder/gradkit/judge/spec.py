"""How the checks of one function are written."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gradkit.formulas.choice import Step, Value
from gradkit.judge.draw import (
    DECIMALS,
    EDGES,
    EXTREMES,
    INTEGERS,
    ONES,
    SMALL,
    TYPICAL,
    Draw,
    Style,
)
from gradkit.run.calls import Call

Args = tuple[Any, ...]


class Wrong(Exception):
    """Raised by a case's `verify`. The sentence completes "your function …".

    Give `mistake` only when the sentence is the cause, and not just a symptom. `look_for` names
    a kind of line that holds the mistake, from those in `Editor.suspects`.
    """

    def __init__(self, sentence: str, mistake: str = "", look_for: str = "") -> None:
        super().__init__(sentence)
        self.sentence, self.mistake, self.look_for = sentence, mistake, look_for
        self.call = 0  # which of the case's calls to show


@contextmanager
def in_call(position: int) -> Iterator[None]:
    """Tie a Wrong that is raised here to one of the case's calls."""
    try:
        yield
    except Wrong as wrong:
        wrong.call = position
        raise


@dataclass(frozen=True)
class Case:
    """Calls to judge together.

    Without `verify`, each result must equal the formula's, in the named `parts` or in all.
    With it, `verify` gets one result a call, and raises Wrong or returns a Case that follows up.
    """

    calls: Sequence[Args | Call]
    verify: Callable[..., "Case | None"] | None = None
    parts: tuple[str, ...] = ()
    may_overflow: bool = False


Build = Callable[[Draw], Args | Case]


@dataclass(frozen=True, eq=False)
class Check:
    """Builds one case for each style. A check of no points is a gate: it must pass for any."""

    title: str
    points: float
    styles: tuple[Style, ...]
    build: Build
    for_any_input: bool = False  # Hypothesis may choose the inputs
    cause: tuple[str, str] | None = None  # a mistake's id and sentence, if only this check fails


@dataclass(eq=False)
class Spec:
    """A function's formula, inputs and checks. It takes its name from the formula."""

    formula: Step
    inputs: Callable[[Draw], Args] | None = None
    parts: tuple[str, ...] = ("the result",)  # the names of what it returns
    exact: bool = True  # the formula's result is the only right one
    fixed_shapes: bool = True  # the formula's shapes are
    view: Callable[..., dict[str, Value]] | None = None  # what to compare instead of the parts
    tolerance: float = 1e-9
    returns_copy: bool = False
    loops: int | None = 0  # how deep the loops of a vectorised answer nest; None for no tip
    varied: Callable[[Draw], Args] | None = None  # for a yes-or-no function, see `more_evidence`
    spy: bool = False  # record its calls to prerequisites, for the diagnosis
    checks: list[Check] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.formula.__name__

    @cached_property
    def params(self) -> list[str]:
        return list(inspect.signature(self.formula).parameters)

    def check(
        self,
        points: float,
        on: tuple[Style, ...] = TYPICAL,
        for_any_input: bool = False,
        cause: tuple[str, str] | None = None,
    ) -> Callable[[Build], Build]:
        """Add a check. Its docstring is its title, and it returns arguments or a Case."""

        def add(build: Build) -> Build:
            self.checks.append(Check(str(build.__doc__), points, on, build, for_any_input, cause))
            return build

        return add

    def with_usual_checks(self, extremes: bool = True) -> "Spec":
        """Compare with the formula on every usual kind of input."""
        inputs = self.inputs
        assert inputs
        edges = EDGES + ONES + (EXTREMES if extremes else ())
        self.checks += [
            Check("matches the formula on small numbers", 1, SMALL, inputs, for_any_input=True),
            Check("matches it on decimals, in tables of many shapes", 2, DECIMALS, inputs),
            Check("matches it on arrays of integers", 1, INTEGERS, inputs),
            Check(
                "matches it at the edges: one row, one column, zeros, ones, any size",
                1,
                edges,
                inputs,
            ),
        ]
        for part in self.parts if len(self.parts) > 1 and not self.view else ():
            self.checks.append(Check(f"gets {part} right", 1, TYPICAL, _one_part(inputs, part)))
        return self

    def example(self, title: str, *known: tuple[Args, Value], points: float = 1) -> None:
        """Add calls whose results were worked out. The hidden checks draw new ones instead."""
        calls = [tuple(map(inexact, args)) for args, _ in known]

        def verify(*results: Value) -> None:
            for got, (_, expected) in zip(results, known, strict=True):
                pairs = (
                    zip(got, expected, strict=True) if len(self.parts) > 1 else [(got, expected)]
                )
                expect(
                    all(close(a, inexact(b)) for a, b in pairs), "differs from the worked example"
                )

        def build(draw: Draw) -> Args | Case:
            return self.inputs(draw) if draw.hidden and self.inputs else Case(calls, verify)

        self.checks.append(Check(title, points, TYPICAL[-1:], build))


def _one_part(inputs: Callable[[Draw], Args], part: str) -> Build:
    return lambda draw: Case([inputs(draw)], parts=(part,))


def inexact(value: Value) -> Value:
    """Fractions as floats; anything else as it is."""
    if isinstance(value, np.ndarray | list):
        return (
            np.array(value, dtype=float) if np.asarray(value).dtype == object else np.array(value)
        )
    return value if isinstance(value, int) else float(value)


def close(got: Value, expected: Value, tolerance: float = 1e-7) -> bool:
    allowed = tolerance * (np.abs(expected).max(initial=0) + 1)
    return bool((np.abs(np.subtract(got, expected)) <= allowed).all())


def expect(holds: Value, sentence: str, mistake: str = "", look_for: str = "") -> None:
    if not holds:
        raise Wrong(sentence, mistake, look_for)
