"""Find the course that `gradkit grade` is about, before nbgrader is imported."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher.course.creating import course_around, is_a_course
from gradkit.teacher.course.kits import KITS_FILE


def course_for(
    source: Path, assignment: str | None, out: Path | None, kit: Path | None
) -> Path | None:
    """Inside a course without a kit, another folder may still be graded with one, into --out."""
    if root := course_around(source) or course_around(Path.cwd()):
        return root
    source, here = source.resolve(), Path.cwd()
    places = []
    if assignment or not kit:
        places += [source, source.parent] if source.name == "submitted" else [source]
    if assignment or not (out or kit):
        places += [*source.parents, here, *here.parents]
    return next(filter(is_a_course, places), None)


def students_with_a_kit(root: Path | None) -> int:
    """A guess at the size of the class, if a kit grades it."""
    return len([*root.glob("submitted/*")]) if root and (root / KITS_FILE).exists() else 0


def assignments_in(root: Path) -> list[str]:
    """Those that are graded where none is named."""
    with needing_nbgrader(root):
        from gradkit.teacher.course.assignment import is_submitted, to_grade
        from gradkit.teacher.course.configuration import configuration, course_in

    course = course_in(root, configuration(root))
    return [name for name in to_grade(course) if is_submitted(course, name)]


@contextlib.contextmanager
def needing_nbgrader(root: Path) -> Iterator[None]:
    # nbgrader brings in this optional checker of web addresses, which takes a second to load.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        yield
    except ModuleNotFoundError as error:
        raise UnusableInput(
            f"{root} is an nbgrader course, and {error.name} is not installed. "
            "Install gradkit with its teacher extra: pip install '.[teacher]'"
        ) from error
