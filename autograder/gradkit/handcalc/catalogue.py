"""A kit's calculations, by name, and each student's own numbers for them."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence

from gradkit.errors import UnusableInput
from gradkit.handcalc import stored
from gradkit.handcalc.dice import Dice
from gradkit.handcalc.numbers import exactly
from gradkit.handcalc.steps import Calculation, Quantities, WorkedExamples, WorkedStep, solve
from gradkit.kit import Exercise, Kit, Task
from gradkit.kit.code import kit_object, running

MOST_DRAWS = 500


@functools.lru_cache(maxsize=16)
def worked_examples(kit: Kit) -> WorkedExamples:
    if kit.is_learners_copy:
        path = kit.recorded / stored.FILE
        return stored.read(path) if path.exists() else WorkedExamples(())
    name = kit.settings.get("worked_examples")
    found = kit_object(kit, name) if name else WorkedExamples(())
    if not isinstance(found, WorkedExamples):
        raise UnusableInput(f"The manifest's worked_examples, {name}, must be a WorkedExamples.")
    for each in found.calculations:
        if not re.fullmatch(r"[\w-]+", each.name) or each.name != each.name.lower():
            raise UnusableInput(f"{name}: {each.name!r} must be one word in small letters.")
    return found


def calculations(kit: Kit) -> dict[str, Calculation]:
    """As their author wrote them, for listing. To work or mark one, use `named`."""
    return {each.name: each for each in worked_examples(kit).calculations}


def names(kit: Kit) -> list[str]:
    """Refuses a kit that has no calculations."""
    if found := [*calculations(kit)]:
        return found
    raise UnusableInput(f"{kit.title} has no calculations to work on paper.")


def usual(kit: Kit) -> str:
    return worked_examples(kit).usual or names(kit)[0]


def named(kit: Kit, name: str) -> Calculation:
    """Traced, so that a teacher's copy marks with the same arithmetic as a learner's."""
    if calculation := calculations(kit).get(name.strip().lower()):
        return calculation if kit.is_learners_copy else _traced(kit, calculation)
    choices = ", ".join(names(kit))
    raise UnusableInput(f"There is no example called {name[:40]!r}. Choose from {choices}.")


@functools.lru_cache(maxsize=256)
def _traced(kit: Kit, calculation: Calculation) -> Calculation:
    from gradkit.handcalc.tracing import traced

    with running(kit):
        return traced(calculation)


def for_tasks(tasks: Sequence[Task]) -> WorkedExamples:
    """Those that prepare for one of these tasks' exercises."""
    if not tasks:
        return WorkedExamples(())
    kit = tasks[0].kit
    exercises = {task.exercise for task in tasks}
    chosen = [name for name, each in calculations(kit).items() if exercises & {*each.exercises}]
    if not chosen:
        return WorkedExamples(())
    first = usual(kit) if usual(kit) in chosen else chosen[0]
    return WorkedExamples([named(kit, name) for name in chosen], first, worked_examples(kit).advice)


def prepares_for(calculation: Calculation) -> str:
    return ", ".join(Exercise(name, "", ()).short_name for name in calculation.exercises)


def numbers_for(calculation: Calculation, student: str, seed: str) -> Quantities:
    """The first draw that stays easy, or else the one that stays easy for longest.

    Changing a draw changes sheets that are already out.
    """
    who = unicodedata.normalize("NFC", student).strip().casefold()
    dice = Dice(seed, f"sheet {calculation.name} {who}")
    count = sum(len(part.steps) for part in calculation.parts)
    tried = []
    for _ in range(MOST_DRAWS):
        given = {name: exactly(value) for name, value in calculation.draw(dice).items()}
        easy_steps = _steps_while(calculation.is_easy, calculation, given)
        if easy_steps == count:
            return given
        tried.append((easy_steps, given))
    for _, given in sorted(tried, key=lambda pair: -pair[0]):
        if _steps_while(lambda worked: True, calculation, given) == count:
            return given
    raise UnusableInput(f"None of the numbers that are drawn for {calculation.name} can be worked.")


def _steps_while(
    holds: Callable[[WorkedStep], bool], calculation: Calculation, given: Quantities
) -> int:
    try:
        return len([*itertools.takewhile(holds, solve(calculation, given))])
    except (ArithmeticError, ValueError):
        return 0
