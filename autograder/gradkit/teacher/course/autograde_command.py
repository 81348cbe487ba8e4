"""One run of `nbgrader autograde`."""

import fnmatch
from typing import Any

from gradkit.errors import UnusableInput
from gradkit.teacher.course.assignment import Assignment, all_assignments, is_submitted
from gradkit.teacher.course.books import autograde
from gradkit.teacher.spreadsheets.cells import figure
from gradkit.teacher.standing import Standing


def autograde_all(converter: Any, is_a_button: bool) -> None:
    """What fails does not stop the rest, and is raised at the end."""
    course = converter.coursedir
    names = fnmatch.filter(all_assignments(course), course.assignment_id)
    if not names:
        raise UnusableInput(f"The course has no assignment called {course.assignment_id}.")
    failures: list[str] = []
    for name in [name for name in names if is_submitted(course, name)] or names:
        try:
            _report(autograde(Assignment(converter, name)), converter, is_a_button)
        except UnusableInput as error:
            failures.append(str(error))
    if failures:
        raise UnusableInput("\n".join(failures))


def _report(standings: list[Standing], converter: Any, is_a_button: bool) -> None:
    """An empty folder does not fail a class, but a button must not call it a success."""
    for one in standings:
        converter.log.info("%s: %s", one.student, _outcome(one))
        for problem in one.problems:
            converter.log.warning("%s: %s", one.student, problem)
        if one.is_untimed:
            converter.log.warning("%s: The time is unknown, so it may be late.", one.student)
    ungraded = [one for one in standings if one.score is None and one.state != "graded"]
    if ungraded := [one for one in ungraded if is_a_button or one.could_not_be_graded]:
        raise UnusableInput("\n".join(f"{one.student}: {_outcome(one)}" for one in ungraded))


def _outcome(standing: Standing) -> str:
    if standing.status == "missing":
        return "No grade: the submission is empty, so nothing was handed in."
    if standing.score is None and standing.state == "graded":
        return "It awaits your manual grades."
    if standing.score is None:
        return "No grade, for the cause above. It needs another try or a manual grade."
    points = f"{figure(standing.score)} of {figure(standing.max_score)} points"
    late = f", after a late penalty of {figure(standing.penalty)}" if standing.penalty else ""
    return points + late + ("." if standing.is_final else ". Some parts are not graded yet.")
