"""Read what the gradebook holds for one submission, for nbgrader's export and feedback."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import BaseCell, Comment, Grade, Notebook, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import bindparam, select

# Each query names all the columns of an index, so that its time does not grow with the class.
CELL, SOURCE, NOTEBOOK, SUBMISSION = (
    model.__table__.c for model in (BaseCell, Notebook, SubmittedNotebook, SubmittedAssignment)
)
SOURCES = select(SOURCE.id).where(SOURCE.assignment_id == bindparam("assignment"))
THE_SUBMISSION = select(SUBMISSION.id).where(
    SUBMISSION.assignment_id == bindparam("assignment"),
    SUBMISSION.student_id == bindparam("student"),
)
IS_THEIRS = (NOTEBOOK.assignment_id.in_(THE_SUBMISSION), NOTEBOOK.notebook_id.in_(SOURCES))


def _by_cell(model: Any, *columns: str) -> Any:
    row = model.__table__.c
    return (
        select(*(row[name] for name in columns))
        .where(row.notebook_id.in_(select(NOTEBOOK.id).where(*IS_THEIRS)))
        .where(row.cell_id.in_(select(CELL.id).where(CELL.notebook_id.in_(SOURCES))))
        .order_by(row.cell_id)
    )


QUERIES = (
    _by_cell(Grade, "auto_score", "manual_score", "extra_credit", "cell_id"),
    _by_cell(Comment, "auto_comment", "manual_comment"),
    select(NOTEBOOK.late_submission_penalty).where(*IS_THEIRS).order_by(NOTEBOOK.notebook_id),
)


@dataclass(frozen=True)
class BookEntries:
    grades: list[Any]
    comments: list[Any]
    penalties: list[Any]

    @property
    def has_automatic(self) -> bool:
        return any(grade.auto_score is not None for grade in self.grades)

    @property
    def is_unfinished(self) -> bool:
        return any(grade.auto_score is grade.manual_score is None for grade in self.grades)


def entries(db: Any, assignment_id: str, student: str) -> BookEntries:
    whose = {"assignment": assignment_id, "student": student}
    return BookEntries(*(db.execute(query, whose).all() for query in QUERIES))


def stamp(entries: BookEntries, notebook: Path) -> str:
    """The last line of a feedback page, which tells whether the page is still true."""
    digest = hashlib.sha256(repr(entries).encode() + notebook.read_bytes()).hexdigest()
    return f"\n<!-- gradebook {digest} -->"
