"""Find the worked steps that no longer agree with the solutions, or with their own working."""

import ast
import math
import os
from collections.abc import Iterator
from fractions import Fraction

from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.formulas.choice import Slip, Value
from gradkit.handcalc import catalogue, compare
from gradkit.handcalc.arithmetic import OPERATIONS
from gradkit.handcalc.numbers import flat, listed, show
from gradkit.handcalc.steps import Calculation, SheetStep, WorkedStep, apply, place_of, solve
from gradkit.kit import Kit
from gradkit.load.work import read_folder
from gradkit.run.session import Session

ROUNDING = 2e-3  # how far the rounded numbers in a working may move its result
AS_PYTHON = str.maketrans(
    {"−": "-", "·": "*", "×": "*", "^": "**", "²": "**2", "³": "**3", "√": "sqrt"}
)
SIGNS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.USub: "negative",
}
WORDS = {"min": "minimum", "max": "maximum", "ln": "log", "abs": "absolute"}


def disagreements(kit: Kit) -> list[str]:
    """Each worked step that the solutions, or its own printed working, no longer agree with."""
    try:
        found = [*_disagreements(kit)] if catalogue.calculations(kit) else []
    except UnusableInput as error:
        found = [str(error)]
    return [*dict.fromkeys(text.replace(f"{kit.root}{os.sep}", "") for text in found)]


def _disagreements(kit: Kit) -> Iterator[str]:
    written = catalogue.calculations(kit)
    steps = (step for each in written.values() for part in each.parts for step in part.steps)
    tasks = kit.select({step.code.function for step in steps if step.code} & kit.tasks.keys())
    with Grader(None, tasks) as grader, grader.session(read_folder(kit.solutions, kit)) as session:
        for name, each in written.items():
            yield from _of_a_calculation(kit, session, each, catalogue.named(kit, name))


def _of_a_calculation(
    kit: Kit, session: Session, written: Calculation, calculation: Calculation
) -> Iterator[str]:
    page = f"handcalc/{calculation.name}.md"
    for name in calculation.exercises:
        if name not in kit.exercises:
            yield f"{page} prepares for {name}, and there is no such exercise."
    steps = (step for part in written.parts for step in part.steps)
    for step, worked in zip(steps, solve(calculation, calculation.example), strict=True):
        where = f"{page}, [{worked.part.title}] {step.title}"
        for problem in _against_the_solution(kit, session, worked):
            yield f"{where}: {problem} The step is at {place_of(step.compute)}."
        for problem in _against_the_working(worked):
            yield f"{where}: {problem} Its formula and working are at {place_of(step.working)}."
        yield from _lost_mistakes(step)
        list(worked.step.slips)  # tracing them refuses any that cannot be recorded


def _against_the_solution(kit: Kit, session: Session, worked: WorkedStep) -> Iterator[str]:
    if (code := worked.step.code) is None:
        return
    if code.function not in kit.tasks:
        yield f"it names {code.function}, which no exercise asks for."
    elif (row := compare.compare_step(kit, session, worked, code)).status != "same":
        solution = f"{code.function} in solutions/{kit.tasks[code.function].file}"
        yield f"by hand it is {listed(worked.value)}, but from {solution} it is: {row.shown}."


def _against_the_working(worked: WorkedStep) -> Iterator[str]:
    for working, value in zip(
        apply(worked.step.working, worked.known), flat(worked.value), strict=True
    ):
        found = comes_to(working)
        if found is not None and not math.isclose(found, value, rel_tol=ROUNDING, abs_tol=ROUNDING):
            yield f"the working {working} comes to {show(found)}, but the step gives {show(value)}."
            return


def _lost_mistakes(step: SheetStep) -> Iterator[str]:
    for slip in step.slips:
        if not isinstance(slip, Slip) and not slip.find():
            yield (
                f"{place_of(step.working)}: the step {step.name} names the mistake {slip.id}, "
                "which its formula does not have."
            )


def comes_to(working: str) -> float | None:
    """The value of a printed working, or None if it is not plain arithmetic."""
    try:
        return float(_value(ast.parse(working.translate(AS_PYTHON).strip(), mode="eval").body))
    except (SyntaxError, LookupError, ArithmeticError, ValueError, TypeError):
        return None


def _value(node: ast.expr) -> Value:
    match node:
        case ast.Constant(int() | float() as number):
            return Fraction(str(number))
        case ast.BinOp(left, sign, right):
            return OPERATIONS[SIGNS[type(sign)]](_value(left), _value(right))
        case ast.UnaryOp(prefix, operand):
            return OPERATIONS[SIGNS[type(prefix)]](_value(operand))
        case ast.Call(ast.Name(word), arguments):
            return OPERATIONS[WORDS.get(word, word)](*map(_value, arguments))
    raise ValueError
