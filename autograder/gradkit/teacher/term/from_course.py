"""Read each assignment's final grades from an nbgrader course, whatever graded it."""

from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from sqlalchemy import make_url

from gradkit.errors import UnusableInput
from gradkit.teacher.course.configuration import configuration, connected, course_in
from gradkit.teacher.course.entries import BookEntries, entries
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.term.marks import Marks, in_order


def marks_in_course(root: Path) -> list[Marks]:
    """Without the assignments that nobody has handed in yet."""
    course = course_in(root, configuration(root))
    url = make_url(course.db_url)
    if url.get_backend_name() == "sqlite" and not Path(course.root, url.database or "").is_file():
        raise UnusableInput(f"{root} has no gradebook yet. Grade an assignment first.")
    with connected(course) as book:
        people = [_person(student) for student in book.students]
        assignments = sorted(book.assignments, key=lambda one: in_order(one.name))
        found = [_marks(book, course, assignment, people) for assignment in assignments]
    return [marks for marks in found if marks.scores]


def _person(student: Any) -> Submission:
    name = ", ".join(filter(None, (student.last_name, student.first_name)))
    logins = tuple(filter(None, (student.id, student.email, student.lms_user_id)))
    return Submission(student.id, name or student.id, logins=logins)


def _marks(book: Any, course: CourseDirectory, assignment: Any, people: list[Submission]) -> Marks:
    marks = Marks(assignment.name, assignment.max_score, people)
    for person in people:
        stored = entries(book.db, assignment.id, person.student)
        folder = Path(course.format_path(course.submitted_directory, person.student, marks.name))
        if stored.grades and not stored.is_unfinished:
            marks.scores[person.student] = _score(stored)
        elif any(folder.glob("*")) or (stored.grades and not folder.is_dir()):
            marks.scores[person.student] = None
    return marks


def _score(stored: BookEntries) -> float:
    earned = sum(
        (one.auto_score if one.manual_score is None else one.manual_score) + (one.extra_credit or 0)
        for one in stored.grades
    )
    return round(float(max(earned - sum(penalty or 0 for (penalty,) in stored.penalties), 0)), 2)
