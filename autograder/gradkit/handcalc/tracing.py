"""Turn a calculation as its author wrote it into one that holds data and none of their code."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.formulas.choice import Slip, slipping
from gradkit.handcalc.arithmetic import Arithmetic
from gradkit.handcalc.numbers import exactly
from gradkit.handcalc.steps import (
    Calculation,
    InCode,
    Quantities,
    Rule,
    SheetStep,
    always,
    apply,
    inputs,
    moved_on,
    place_of,
    solve,
)
from gradkit.handcalc.symbols import arithmetic_of, symbols
from gradkit.judge.spec import inexact
from gradkit.values import kinds


@dataclass
class Slips:
    """A step's slips, traced when they are first needed. They are most of the work."""

    step: SheetStep
    known: Quantities

    def __iter__(self) -> Iterator[Slip]:
        return iter(self._traced)

    @functools.cached_property
    def _traced(self) -> list[Slip]:
        return [*_slips(self.step, self.known)]


def traced(written: Calculation) -> Calculation:
    """Only the drawing of new numbers stays as code."""
    example = {name: exactly(value) for name, value in written.example.items()}
    known = {name: symbols(name, np.shape(value)) for name, value in example.items()}
    known["given"] = {name: symbols(name, np.shape(example[name]), "given") for name in example}
    parts = []
    fixed: Quantities = {}  # what the parts set, which is the same on every sheet
    for part in written.parts:
        fixed = fixed | part.sets
        known = _renamed(moved_on(known)) | fixed
        steps = []
        for step in part.steps:
            compute = _arithmetic(step, step.compute, known)
            working = _arithmetic(step, step.working, known)
            steps.append(replace(step, compute=compute, working=working, slips=Slips(step, known)))
            known = known | {step.name: symbols(step.name, compute.shape)}
            fixed.pop(step.name, None)
        parts.append(replace(part, steps=tuple(steps)))
    return _on_the_example(replace(written, example=example, parts=tuple(parts)))


def _renamed(known: Quantities) -> Quantities:
    """New symbols, each under the name that its quantity has now."""
    return {n: v if n == "given" else symbols(n, np.shape(v)) for n, v in known.items()}


def _arithmetic(step: SheetStep, rule: Rule, known: Quantities) -> Arithmetic:
    where = f"{place_of(rule)}: the step {step.name}"
    if unknown := [name for name in inputs(rule) if name not in known]:
        raise UnusableInput(f"{where} takes {unknown[0]}, which is not given or worked out yet.")
    try:
        return arithmetic_of(rule, known)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
        raise UnusableInput(f"{where} cannot be recorded for learners: {error}.") from error


def _slips(step: SheetStep, known: Quantities) -> Iterator[Slip]:
    """Those that can be made at this point."""
    for slip in step.slips:
        if isinstance(slip, Slip):
            if known.keys() >= set(inputs(slip.step)):
                yield replace(slip, step=_arithmetic(step, slip.step, known))
        elif found := slip.find():
            with slipping([(slip.choice, found)]):
                slipped = _arithmetic(step, step.compute, known)
            yield replace(found, step=slipped)


def _on_the_example(calculation: Calculation) -> Calculation:
    """The conclusion and the code's arguments are needed for the example's numbers alone."""
    solution = list(solve(calculation, calculation.example))
    steps = {
        worked.step: replace(worked.step, code=_called(worked.step.code, worked.known))
        for worked in solution
    }
    parts = (replace(p, steps=tuple(steps[step] for step in p.steps)) for p in calculation.parts)
    known = solution[-1].known | {solution[-1].step.name: solution[-1].value}
    return replace(
        calculation, parts=tuple(parts), conclusion=always(apply(calculation.conclusion, known))
    )


def _called(code: InCode | None, known: Quantities) -> InCode | None:
    if code is None:
        return None
    given = apply(code.arguments, known)
    as_it_is = str | kinds.Code | kinds.Named | None
    arguments = tuple(one if isinstance(one, as_it_is) else inexact(one) for one in given)
    return replace(code, arguments=always(arguments))
