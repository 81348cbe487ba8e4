"""The learner's own code beside a worked example, quantity by quantity."""

from dataclasses import dataclass
from typing import Literal

import click
import numpy as np

from gradkit.diagnose import show, source
from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.handcalc.numbers import exactly, flat, listed
from gradkit.handcalc.steps import Calculation, InCode, WorkedStep, solve
from gradkit.kit import Kit, Task
from gradkit.load.work import Work
from gradkit.run.calls import UNWRITTEN, Call, Outcome, Target
from gradkit.run.session import Session
from gradkit.standards import standard_of
from gradkit.values import show as values
from gradkit.views import terminal

MOST_SHOWN = 44
LARGE = 1e9
SIGNS = {"same": ("✓", "green"), "different": ("✗", "red"), "unwritten": ("·", None)}


@dataclass(frozen=True)
class Comparison:
    worked: WorkedStep
    function: str
    status: Literal["same", "different", "unwritten"]
    shown: str


def compare(kit: Kit, calculation: Calculation, work: Work) -> tuple[list[str], bool]:
    """The lines to print, and whether every quantity agrees."""
    coded = [
        (worked, worked.step.code)
        for worked in solve(calculation, calculation.example)
        if worked.step.code and worked.step.code.function in kit.tasks
    ]
    if not coded:
        raise UnusableInput(f"No step of {calculation.name} has a function to compare it with.")
    tasks = kit.select(code.function for _, code in coded)
    with Grader(None, tasks) as grader, grader.session(work) as session:
        rows = [compare_step(kit, session, worked, code) for worked, code in coded]
        first = next((row for row in rows if row.status == "different"), None)
        if first:
            verdict = _diagnosis(grader, session, first, kit.tasks[first.function])
        else:
            verdict = _summary(rows)
    return [*_table(rows, first), "", verdict], all(row.status == "same" for row in rows)


def compare_step(kit: Kit, session: Session, worked: WorkedStep, code: InCode) -> Comparison:
    """Each function gets the example's own numbers, so one difference does not cause the next."""
    name = code.function
    if source.is_not_started(session, name):
        return Comparison(worked, name, "unwritten", "not started")
    target = Target(name, standard_of(kit.tasks[name]).form)
    (outcome,) = session.call(target, [Call(code.arguments())])
    if outcome.fault and outcome.fault.kind in UNWRITTEN:
        return Comparison(worked, name, "unwritten", "reaches unwritten code")
    got = _result(outcome, code)
    if isinstance(got, str):
        return Comparison(worked, name, "different", got)
    if got.shape not in (np.shape(worked.value), ()):
        return Comparison(worked, name, "different", values.shape(got.shape))
    expected = np.array(flat(worked.value), dtype=float)
    if got.size == expected.size and np.allclose(got.ravel(), expected, rtol=1e-6, atol=1e-9):
        return Comparison(worked, name, "same", listed(worked.value))
    return Comparison(worked, name, "different", listed(exactly(got * 1.0)))


def _result(outcome: Outcome, code: InCode) -> np.ndarray | str:
    """The numbers to compare, or else words for what came in their place."""
    if outcome.fault:
        return f"stops: {outcome.fault.kind}"
    if outcome.arrays is None or len(outcome.arrays) <= code.part:
        return f"gives {show.result(outcome.parts)}"
    got = outcome.arrays[code.part]
    if not (np.abs(got) < LARGE).all():
        return values.value(got)
    if code.entry is None:
        return got
    return np.asarray(got[code.entry]) if got.ndim and len(got) > code.entry else values.value(got)


def _table(rows: list[Comparison], first: Comparison | None) -> list[str]:
    cells = [("", "", "by hand", "your code", "from")]
    for row in rows:
        name = row.worked.step.name.replace("_", " ")
        shown = "".join(filter(str.isprintable, row.shown[:MOST_SHOWN]))
        cells.append((row.worked.part.title, name, listed(row.worked.value), shown, row.function))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    heading, *texts = ("  ".join(map(str.ljust, row, widths)) for row in cells)
    lines = [click.style(f"  {heading}".rstrip(), bold=True)]
    for row, text in zip(rows, texts, strict=True):
        sign, colour = SIGNS[row.status]
        text = f"{text}  <- first" if row is first else text.rstrip()
        lines.append(click.style(f"{sign} {text}", fg=colour, bold=row is first))
    return lines


def _diagnosis(grader: Grader, session: Session, first: Comparison, task: Task) -> str:
    part, step, name = first.worked.part, first.worked.step, first.function
    where = f"The first difference is at [{part.title}], in {step.title}: {step.formula}"
    result = grader.check(session, task)
    if result.status == "failed":
        return f"{terminal.wrapped(where)}\n{terminal.failure(name, result)}"
    helpers = f"{name} itself is right, so look at the functions that it calls: gradkit check"
    return "\n".join(map(terminal.wrapped, (where, helpers)))


def _summary(rows: list[Comparison]) -> str:
    if unwritten := dict.fromkeys(row.function for row in rows if row.status == "unwritten"):
        return terminal.wrapped(f"No difference so far. Still to finish: {', '.join(unwritten)}.")
    return "Your code agrees with every quantity."
