"""`nbgrader export`, with nbgrader's columns and figures, but no 0 for work that awaits a grade."""

import csv
import io
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory

from gradkit.files import write_atomically
from gradkit.teacher.course.assignment import kit_assignments
from gradkit.teacher.course.entries import entries
from gradkit.teacher.spreadsheets.cells import as_text

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)
NO_SCORE = {"raw_score": None, "late_submission_penalty": None, "score": None}


def export(plugin: Any, book: Gradebook, course: CourseDirectory) -> None:
    path, text = Path(plugin.to or "grades.csv"), io.StringIO()
    plugin.log.info("Exporting grades to %s", path)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    names, ids = {*map(str, plugin.assignment)}, {*map(str, plugin.student)}
    students = [student for student in book.students if not ids or student.id in ids]
    from_kits = kit_assignments(course)
    for assignment in (one for one in book.assignments if not names or one.name in names):
        for student in students:
            row = _row(book, assignment, student)
            awaits = _awaits_a_grade if assignment.name in from_kits else _has_an_unscored_test
            if awaits(book, course, assignment, student.id):
                plugin.log.warning("%s has no final grade in %s", student.id, assignment.name)
                row |= NO_SCORE
            writer.writerow(as_text("" if row[key] is None else str(row[key]) for key in COLUMNS))
    write_atomically(path, text.getvalue())


def _row(book: Gradebook, assignment: Any, student: Any) -> dict[str, object]:
    try:
        found = book.find_submission(assignment.name, student.id)
        time, score, penalty = found.timestamp, found.score, found.late_submission_penalty
    except MissingEntry:
        time, score, penalty = None, 0.0, 0.0
    person = (student.id, student.last_name, student.first_name, student.email)
    scores = (score, penalty, max(0.0, score - penalty), assignment.max_score)
    cells = (assignment.name, assignment.duedate, time, *person, *scores)
    return dict(zip(COLUMNS, cells, strict=True))


def _awaits_a_grade(
    book: Gradebook, course: CourseDirectory, assignment: Any, student: str
) -> bool:
    found = entries(book.db, assignment.id, student)
    folder = Path(course.format_path(course.submitted_directory, student, assignment.name))
    return found.is_unfinished if found.grades else folder.is_dir()


def _has_an_unscored_test(
    book: Gradebook, course: CourseDirectory, assignment: Any, student: str
) -> bool:
    """In a teacher's own assignment, an open question counts as 0, as it always has."""
    grades = entries(book.db, assignment.id, student).grades
    unscored = {one.cell_id for one in grades if one.auto_score is one.manual_score is None}
    for notebook in assignment.notebooks if unscored else ():
        answers = {cell.name for cell in notebook.solution_cells}
        if any(cell.id in unscored and cell.name not in answers for cell in notebook.grade_cells):
            return True
    return False
