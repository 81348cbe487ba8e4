"""Put gradkit behind nbgrader's autograde, generate_feedback and export, and formgrader's buttons.

A preprocessor would not do: nbgrader drops a renamed or damaged file before one is reached.
Every nbgrader command loads this module, so the slow imports wait until they are needed.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.apps import api
from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.converters.base import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import CsvExportPlugin
from nbgrader.utils import capture_log
from traitlets.config import Config

from gradkit.errors import CannotStart, UnusableInput

_stock_start, _stock_export = BaseConverter.start, CsvExportPlugin.export


def use_gradkit(config: Config) -> None:
    """Call this in nbgrader_config.py."""
    config.Gradkit.autograde = True
    Autograde.start, GenerateFeedback.start = _autograde, _generate_feedback
    CsvExportPlugin.export = _export
    api.capture_log = _answer_a_button


def _autograde(converter: Any) -> None:
    if not _is_asked_for(converter):
        _stock_start(converter)
        return
    from gradkit.teacher.course.autograde_command import autograde_all

    with _working(converter):
        autograde_all(converter, _is_a_button(converter))


def _generate_feedback(converter: Any) -> None:
    if not _is_asked_for(converter):
        _stock_start(converter)
        return
    from gradkit.teacher.course.configuration import connected
    from gradkit.teacher.course.feedback import CurrentFeedback

    course = converter.coursedir
    current = CurrentFeedback(course, parent=converter.parent, config=converter.config)
    current.log, current.force = converter.log, converter.force
    with _working(converter), connected(course) as current.book:
        _stock_start(current)


def _export(plugin: Any, book: Any) -> None:
    if not _is_asked_for(plugin):
        _stock_export(plugin, book)
        return
    from gradkit.teacher.course.export import export

    course = getattr(plugin.parent, "coursedir", None) or CourseDirectory(parent=plugin)
    try:
        export(plugin, book, course)
    except OSError as error:
        raise SystemExit(f"{error.filename}: {error.strerror}") from error


def _is_asked_for(asker: Any) -> bool:
    """One Jupyter server may hold several courses."""
    return "autograde" in asker.config.get("Gradkit", {})


@contextlib.contextmanager
def _working(converter: Any) -> Iterator[None]:
    """Hold the course, and end with one plain message if the work cannot be done."""
    from gradkit.teacher.batch import INTERRUPTED, INTERRUPTIONS
    from gradkit.teacher.locks import locked

    try:
        # A button that waited would hold up the whole Jupyter server.
        with locked(Path(converter.coursedir.root), wait=not _is_a_button(converter)):
            yield
    except (UnusableInput, CannotStart, NbGraderException, OSError, *INTERRUPTIONS) as error:
        message = INTERRUPTED if isinstance(error, INTERRUPTIONS) else str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        if not isinstance(error, NbGraderException):  # which nbgrader has logged
            converter.log.error("%s", message)
        converter.is_explained = True
        raise NbGraderException(message) from error


def _is_a_button(converter: Any) -> bool:
    return isinstance(converter.parent, api.NbGraderAPI)


def _answer_a_button(converter: Any, *options: Any) -> dict[str, Any]:
    """Formgrader shows the log, and under it any `error` as a traceback."""
    answer: dict[str, Any] = capture_log(converter, *options)
    return answer | {"error": ""} if hasattr(converter, "is_explained") else answer
