"""A function that may be in a file which was not read gets no score, and not a 0."""

import re
from collections.abc import Iterable, Sequence

from gradkit.kit import Task
from gradkit.teacher.intake.vocabulary import vocabulary
from gradkit.teacher.last_run import some
from gradkit.teacher.record import Record

DOCUMENT = re.compile(
    r"\.(pdf|docx?|odt|rtf|pages|wps|html?|png|jpe?g|heic|pyw|pyc|url|webloc)$|(^|/)[^./]+$", re.I
)
OF_ANY_PROJECT = re.compile(r"(^|/)(licen[cs]e|readme|makefile)$", re.I)


def withhold(
    tasks: Sequence[Task], record: Record, damaged: Iterable[str], others: Iterable[str]
) -> None:
    """A damaged file may answer any function better. A document may hold those that are absent."""
    words = vocabulary(tasks[0].kit)
    settled = {*record.result.named("passed"), *record.unsettled}
    waiting = [task for task in tasks if task.name not in settled]
    lost = {words.exercise_named(name) for name in damaged}
    record.unsettled += [task.name for task in waiting if lost & {None, task.exercise}]
    unstarted = [task for task in waiting if not record.is_written(task.name)]
    for name in others:
        if DOCUMENT.search(name) and not OF_ANY_PROJECT.search(name):
            exercise = words.exercise_named(name)
            held = [
                task.name
                for task in unstarted
                if task.name not in record.unsettled
                if exercise == task.exercise or not (exercise or task.name in record.code)
            ]
            if held:
                record.unsettled += held
                record.problems.append(f"{name} is not code, and may hold {some(held)}.")
