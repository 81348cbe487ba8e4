"""Name the likely cause of a wrong step, or none."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from gradkit.formulas.choice import Slip
from gradkit.handcalc.numbers import ROUNDING_RULE, Written, exactly, flat
from gradkit.handcalc.steps import Quantities, SheetStep, apply

Numbers = Sequence[Fraction]
MOST_NAMED = 2  # if more slips than this give the same number, none of them is named


def stands_for(answer: Sequence[Written], value: Numbers) -> bool:
    return len(answer) == len(value) and all(map(Written.stands_for, answer, value))


def slipped(step: SheetStep, known: Quantities) -> Iterator[tuple[Slip, Numbers]]:
    """What each of the step's slips would give, where it applies and makes a difference."""
    right = flat(step.value(known))
    for slip in step.slips:
        if not isinstance(slip, Slip):
            continue
        try:
            value = flat(exactly(apply(slip.step, known)))
        except (ArithmeticError, ValueError):
            continue
        if value != right:
            yield slip, value


def rival(
    step: SheetStep, known: Quantities, answer: Sequence[Written], right: Numbers
) -> Slip | None:
    """A slip that gives this answer, although it could pass for the right one rounded."""
    written = [each.value for each in answer]
    if written == right:
        return None
    drifted = not all(map(Written.rounds, answer, right))
    for slip, value in slipped(step, known):
        if value == written or (drifted and all(map(Written.rounds, answer, value))):
            return slip
    return None


def cause(step: SheetStep, known: Quantities, answer: Sequence[Written]) -> str:
    fitting = [slip.sentence for slip, v in slipped(step, known) if stands_for(answer, v)]
    if 0 < len(fitting) <= MOST_NAMED:
        return f"Likely cause: your calculation {'. Or it '.join(fitting)}."
    return _slip_of_the_pen(answer, flat(step.value(known)))


def _slip_of_the_pen(answer: Sequence[Written], right: Numbers) -> str:
    wrong = [(a, r) for a, r in zip(answer, right, strict=True) if not a.stands_for(r)]
    if all(a.stands_for(-r) for a, r in wrong):
        return "The size is right and the sign is not."
    if any(all(a.stands_for(r * Fraction(10) ** p) for a, r in wrong) for p in (-2, -1, 1, 2)):
        return "The digits are right and the decimal point is not."
    if stands_for(sorted(answer, key=lambda written: written.value), sorted(right)):
        return "These are the right numbers in another order."
    if all(a.value and a.rounds(r) for a, r in wrong):
        return f"It is close, and may be rounded too much. {ROUNDING_RULE}"
    return ""
