"""How a calculation is described: parts, made of steps, which name the quantities they use."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gradkit.formulas.choice import Choice, Slip, Value
from gradkit.handcalc.arithmetic import Arithmetic
from gradkit.handcalc.dice import Dice
from gradkit.handcalc.numbers import SHOWN_PLACES, exactly, flat, has_places

Quantities = dict[str, Value]
Rule = Callable[..., Any]  # its parameters are named after the quantities that it takes


@dataclass(frozen=True)
class InCode:
    """How the learner's code finds a quantity: a function, its arguments, and which result."""

    function: str
    arguments: Rule
    part: int = 0  # which of its results, if it returns several
    entry: int | None = None  # one entry of that result, if not all


@dataclass(frozen=True)
class FormulaSlip:
    """Names one slip of a formula that a step uses. A Slip itself is for one made only on paper."""

    choice: Choice
    id: str

    def find(self) -> Slip | None:
        return next((slip for slip in self.choice.slips if slip.id == self.id), None)


@dataclass(frozen=True, eq=False)
class SheetStep:
    """One quantity to work out. A step called new_total gives the next part its total.

    Its rules are run once, on symbols, so they may do arithmetic but not test a number.
    """

    name: str
    title: str
    formula: str
    compute: Rule
    working: Rule  # the formula with the numbers put in, one line an entry
    slips: Iterable[FormulaSlip | Slip] = ()
    code: InCode | None = None
    reads_data: bool = False  # it cannot be right without this sheet's own given numbers

    def value(self, known: Quantities) -> Value:
        return exactly(apply(self.compute, known))


@dataclass(frozen=True)
class Part:
    title: str
    steps: tuple[SheetStep, ...]
    sets: Quantities = field(default_factory=dict)  # fixed numbers, such as which iteration it is


def is_short(worked: "WorkedStep", places: int = SHOWN_PLACES) -> bool:
    """Whether a step gives numbers that are quick to write, with no zero to hide a mistake."""
    return all(
        0 < abs(number) < 1000 and has_places(number, places) for number in flat(worked.value)
    )


@dataclass(frozen=True, eq=False)
class Calculation:
    name: str
    title: str
    exercises: tuple[str, ...]  # those that it prepares for, named as their files are
    introduction: str
    example: Quantities  # the given numbers of the worked example
    draw: Callable[[Dice], Quantities]  # those of a personal sheet
    parts: tuple[Part, ...]
    conclusion: Rule  # the last paragraph of the worked example
    is_easy: Callable[["WorkedStep"], bool] = is_short  # must hold of a personal sheet's steps
    labels: Mapping[str, str] = field(default_factory=dict)  # for given numbers, if not their names


@dataclass(frozen=True, eq=False)
class WorkedExamples:
    """What a kit's manifest names under `worked_examples`."""

    calculations: Sequence[Calculation]
    usual: str = ""  # the one that is handed out by default, if not the first
    advice: str = "Work an example by hand before you write the code."


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """A step done right, and what was known at that point."""

    part: Part
    step: SheetStep
    known: Quantities
    value: Value

    @property
    def labels(self) -> list[str]:
        name, count = self.step.name.replace("_", " "), len(flat(self.value))
        return [name] if count == 1 else [f"{name}{at + 1}" for at in range(count)]


def solve(calculation: Calculation, given: Quantities) -> Iterator[WorkedStep]:
    known = given | {"given": given}
    for part in calculation.parts:
        known = moved_on(known) | part.sets
        for step in part.steps:
            worked = WorkedStep(part, step, known, step.value(known))
            known = known | {step.name: worked.value}
            yield worked


def moved_on(known: Quantities) -> Quantities:
    """At the start of a part, new_total becomes total, and total becomes old_total."""
    names = [name.removeprefix("new_") for name in known if name.startswith("new_")]
    old = {f"old_{name}": known[name] for name in names}
    return known | old | {name: known[f"new_{name}"] for name in names}


def inputs(rule: Rule) -> tuple[str, ...]:
    return tuple(rule.inputs) if isinstance(rule, Arithmetic) else _parameters(rule)


@functools.lru_cache(maxsize=1024)
def _parameters(rule: Rule) -> tuple[str, ...]:
    parameters = inspect.signature(rule).parameters.values()
    return tuple(p.name for p in parameters if p.kind is not p.KEYWORD_ONLY)


def apply(rule: Rule, known: Mapping[str, Value]) -> Any:
    return rule(*(known[name] for name in inputs(rule)))


def always(value: Value) -> Rule:
    return lambda: value


def place_of(rule: Rule) -> str:
    code = getattr(getattr(rule, "right", rule), "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else repr(rule)


def formula_slips(choice: Choice, *ids: str) -> list[FormulaSlip]:
    """Those slips of a formula's choice that also happen on paper."""
    return [FormulaSlip(choice, id) for id in ids]
