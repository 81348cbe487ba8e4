"""Have `nbgrader autograde`, and formgrader's button, grade gradkit's notebooks with its engine.

A preprocessor would not do: nbgrader drops a renamed or damaged file before one is reached.
"""

import fnmatch
from typing import Any

from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.utils import temp_attrs
from traitlets.config import Config

from gradkit.errors import UnusableInput

_stock_start = Autograde.start


def use_gradkit(config: Config) -> None:
    """Call this in nbgrader_config.py. Other courses and notebooks are graded as before."""
    config.Gradkit.autograde = True
    Autograde.start = _start


def _start(converter: Any) -> None:
    from gradkit.teacher.course.assignment import assignments  # slow, and only autograde needs it

    course = converter.coursedir
    is_wanted = "autograde" in converter.config.get("Gradkit", {})
    ours = fnmatch.filter(assignments(course), course.assignment_id) if is_wanted else []
    if not ours:
        _stock_start(converter)
    for name in ours:
        try:
            _autograde(converter, name)
        except UnusableInput as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from error


def _autograde(converter: Any, name: str) -> None:
    from gradkit.teacher.course.assignment import Assignment, source_notebooks
    from gradkit.teacher.course.grading import autograde

    course = converter.coursedir
    assignment = Assignment(course, name)
    notebooks = [path.stem for path in source_notebooks(course, name)]
    notebooks = fnmatch.filter(notebooks, course.notebook_id)
    try:
        for other in sorted(set(notebooks) - {assignment.notebook}):
            with temp_attrs(course, assignment_id=name, notebook_id=other):
                _stock_start(converter)
    finally:
        if assignment.notebook in notebooks:
            autograde(assignment, converter.log, converter.force, converter.create_student)
