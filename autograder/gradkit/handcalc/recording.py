"""Record a kit's calculations as data, for a learner's copy."""

from collections.abc import Sequence

from gradkit.handcalc import catalogue, stored
from gradkit.handcalc.steps import Calculation, Quantities
from gradkit.kit import Task

PRACTICE_SHEETS = 50


def recorded_files(tasks: Sequence[Task]) -> dict[str, bytes]:
    """All that a learner's copy has of these tasks' calculations, by path in autograder/."""
    examples = catalogue.for_tasks(tasks)
    if not examples.calculations:
        return {}
    practice = {each.name: _practice(each) for each in examples.calculations}
    return {f"recorded/{stored.FILE}": stored.as_json(examples, practice).encode()}


def _practice(calculation: Calculation) -> list[Quantities]:
    return [catalogue.numbers_for(calculation, "", f"practice {n}") for n in range(PRACTICE_SHEETS)]
