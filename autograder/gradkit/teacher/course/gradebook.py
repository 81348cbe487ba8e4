"""Write automatic scores into nbgrader's gradebook, and read back what a teacher has added.

nbgrader's own methods commit after each cell, so this goes to its tables in one transaction.
It never writes a manual score, extra credit, a manual comment or an extension.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Row, bindparam, select

from gradkit.teacher.course.assignment import Assignment
from gradkit.teacher.course.configuration import connected, importing_from
from gradkit.teacher.course.entries import BookEntries, entries
from gradkit.teacher.course.last_entered import LastEntered
from gradkit.teacher.course.lateness import LateRule
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.matching import Person
from gradkit.teacher.standing import Standing

STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)
SET_SCORE = GRADES.update().where(GRADES.c.id == bindparam("grade"))
SET_COMMENT = COMMENTS.update().where(COMMENTS.c.id == bindparam("comment"))
NO_RESPONSE = "No response."


class Gradebook:
    def __init__(self, book: api.Gradebook, assignment: Assignment, force: bool) -> None:
        self._db = book.db
        self._assignment = book.find_assignment(assignment.name)
        notebooks = self._assignment.notebooks
        self._graded = {c.id: c for one in notebooks for c in (*one.grade_cells, *one.task_cells)}
        self._commented = {
            c.id: c for one in notebooks for c in (*one.solution_cells, *one.task_cells)
        }
        cells = (self._graded | self._commented).items()
        self._parts = {id: assignment.part(c.notebook.name, c.name) for id, c in cells}
        self._shown_at = {id: assignment.shown_at(c.notebook.name, c.name) for id, c in cells}
        self._in_rubric = set(assignment.rubric().points)
        self._late_rule, self._force = LateRule(assignment.converter, force), force
        self._last = LastEntered(assignment.out)

    @classmethod
    @contextlib.contextmanager
    def open(cls, assignment: Assignment, force: bool = False) -> Iterator["Gradebook"]:
        """Commits when the block ends without an error."""
        with importing_from(assignment.root), connected(assignment.course) as book:
            yield (gradebook := cls(book, assignment, force))
            book.db.commit()
        gradebook._last.save()

    def entries(self, student: str) -> BookEntries:
        return entries(self._db, self._assignment.id, student)

    def is_whole(self, parts: Iterable[str]) -> bool:
        return self._in_rubric.issubset(parts)

    def people(self) -> list[Person]:
        return [
            Person(
                row.id,
                ", ".join(filter(None, (row.last_name, row.first_name))),
                row.lms_user_id or "",
                (row.id, row.email or ""),
            )
            for row in self._db.execute(select(STUDENTS))
        ]

    def enter(
        self,
        submission: Submission,
        standing: Standing,
        is_blank: Mapping[str, bool],
        written: Mapping[str, str],
    ) -> None:
        """Store the automatic scores, and bring the teacher's own entries into the standing."""
        row, is_resubmitted = self._submission(submission)
        notebooks = self._rows(NOTEBOOKS, assignment_id=row.id, notebook_id=self._notebook_ids)
        ids = [notebook.id for notebook in notebooks]
        grades = self._rows(GRADES, notebook_id=ids, cell_id=[*self._graded])
        finals = self._store_scores(grades, standing)
        self._flag_rewritten(grades, written, standing, is_resubmitted)
        graded_now = {
            one.notebook_id for one in grades if self._parts[one.cell_id] in standing.scores
        }
        whole = self.is_whole(standing.scores)
        for grade in grades:
            part = self._parts[grade.cell_id]
            if part in standing.scores or whole:
                self._adjust(standing, part, grade, finals[grade.id])
        comments = self._rows(COMMENTS, notebook_id=ids, cell_id=[*self._commented])
        self._exchange_comments(comments, standing, is_blank)
        seconds_late = self._seconds_late(row, standing)
        for notebook in notebooks:
            earned = sum(finals[one.id] or 0 for one in grades if one.notebook_id == notebook.id)
            penalty = notebook.late_submission_penalty or 0
            if notebook.id in graded_now:
                penalty = self._store_penalty(notebook, seconds_late, earned, standing)
            if whole:
                standing.penalty += penalty
            elif penalty and earned and notebook.id in graded_now:
                standing.penalty += round(penalty * (standing.score or 0) / earned, 2)

    def _exchange_comments(
        self, comments: Sequence[Row[Any]], standing: Standing, is_blank: Mapping[str, bool]
    ) -> None:
        changes = []
        for comment in comments:
            if comment.manual_comment:
                at = self._shown_at[comment.cell_id]
                both = filter(None, (standing.comments.get(at), comment.manual_comment))
                standing.comments[at] = "\n\n".join(both)
            if (blank := is_blank.get(self._parts[comment.cell_id])) is not None:
                changes.append(
                    {"comment": comment.id, "auto_comment": NO_RESPONSE if blank else None}
                )
        if changes:
            self._db.execute(SET_COMMENT, changes)

    @property
    def _notebook_ids(self) -> list[str]:
        return [notebook.id for notebook in self._assignment.notebooks]

    def _rows(self, table: Any, **wanted: str | list[str]) -> Sequence[Row[Any]]:
        """Each caller names all the columns of an index, so no query grows with the class."""
        tests = [
            table.c[name].in_(value) if isinstance(value, list) else table.c[name] == value
            for name, value in wanted.items()
        ]
        rows: Sequence[Row[Any]] = self._db.execute(select(table).where(*tests)).all()
        return rows

    def _insert(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(table.insert(), rows)

    def _submission(self, submission: Submission) -> tuple[Row[Any], bool]:
        """And whether it has a new time."""
        key = {"assignment_id": self._assignment.id, "student_id": submission.student}
        found = self._rows(SUBMISSIONS, **key)
        if not found:
            self._add(submission, key)
        elif submission.time and submission.time != found[0].timestamp:
            self._set(SUBMISSIONS, found[0].id, timestamp=submission.time)
        else:
            return found[0], False
        return self._rows(SUBMISSIONS, **key)[0], True

    def _add(self, submission: Submission, key: dict[str, Any]) -> None:
        if not self._rows(STUDENTS, id=submission.student):
            self._insert(STUDENTS, [{"id": submission.student}])
        added = api.new_uuid()
        self._insert(SUBMISSIONS, [key | {"id": added, "timestamp": submission.time}])
        ids = {notebook: api.new_uuid() for notebook in self._notebook_ids}
        rows = [{"id": ids[one], "notebook_id": one, "assignment_id": added} for one in ids]
        self._insert(NOTEBOOKS, rows)
        for table, cells in ((GRADES, self._graded), (COMMENTS, self._commented)):
            rows = [{"cell_id": id, "notebook_id": ids[c.notebook_id]} for id, c in cells.items()]
            self._insert(table, rows)

    def _set(self, table: Any, id: str, **values: object) -> None:
        self._db.execute(table.update().where(table.c.id == id).values(**values))

    def _store_scores(
        self, grades: Sequence[Row[Any]], standing: Standing
    ) -> dict[str, float | None]:
        """Returns the score that counts for each grade, by id."""
        changes, finals = [], {}
        for grade in grades:
            part = self._parts[grade.cell_id]
            auto = standing.scores.get(part, grade.auto_score)
            is_manual, needs_a_look = grade.manual_score is not None, grade.needs_manual_grade
            if auto != grade.auto_score:
                needs_a_look = auto is None or is_manual
                changes.append(
                    {"grade": grade.id, "auto_score": auto, "needs_manual_grade": needs_a_look}
                )
            if is_manual and needs_a_look and auto not in (None, grade.manual_score):
                standing.problems.append(
                    f"{part} keeps its manual {grade.manual_score:g}; it now earns {auto:g}."
                )
            score = grade.manual_score if is_manual else auto
            finals[grade.id] = None if score is None else score + (grade.extra_credit or 0)
        if changes:
            self._db.execute(SET_SCORE, changes)
        return finals

    def _flag_rewritten(
        self,
        grades: Sequence[Row[Any]],
        written: Mapping[str, str],
        standing: Standing,
        is_resubmitted: bool,
    ) -> None:
        for grade in grades:
            if (part := self._parts[grade.cell_id]) in written:
                is_new, is_stale = self._last.note_answer(grade, written[part], is_resubmitted)
                if is_new:
                    self._set(GRADES, grade.id, needs_manual_grade=True)
                if is_stale:
                    standing.problems.append(
                        f"{part} keeps its manual {grade.manual_score:g}, but the answer is new."
                    )

    def _adjust(self, standing: Standing, part: str, grade: Row[Any], final: float | None) -> None:
        if part not in standing.scores:
            standing.max_score += self._graded[grade.cell_id].max_score
            if final is None:
                standing.problems.append(f"Your own question {part} awaits a manual grade.")
        standing.scores[part] = final
        if grade.manual_score is not None or grade.extra_credit:
            standing.by_hand.add(part)

    def _seconds_late(self, submission: Row[Any], standing: Standing) -> float:
        due: datetime | None = self._assignment.duedate
        if due and standing.late and not submission.timestamp:
            standing.problems.append("It is marked late but has no time, so no late rule applies.")
        standing.is_untimed = bool(due) and not submission.timestamp and standing.state != "missing"
        if not due or not submission.timestamp:
            return 0.0
        due = due + submission.extension if submission.extension else due
        standing.time, standing.late = submission.timestamp, submission.timestamp > due
        return max(float((submission.timestamp - due).total_seconds()), 0.0)

    def _store_penalty(
        self, notebook: Row[Any], seconds_late: float, earned: float, standing: Standing
    ) -> float:
        stored = notebook.late_submission_penalty
        penalty = self._late_rule.penalty(standing, earned, seconds_late, stored)
        is_edited = self._last.is_penalty_edited(notebook.id, stored, seconds_late)
        if penalty and penalty != stored and is_edited and not self._force:
            standing.problems.append(
                f"Its late penalty was edited, and stays {stored or 0:g}. "
                f"--force makes it the rule's {penalty:g}."
            )
            self._last.note_penalty(notebook.id, penalty, seconds_late)
            return float(stored or 0)
        self._last.note_penalty(notebook.id, penalty, seconds_late)
        if stored is not None and penalty and penalty != stored:
            standing.problems.append(f"Its late penalty changes from {stored:g} to {penalty:g}.")
        if penalty != stored:
            self._set(NOTEBOOKS, notebook.id, late_submission_penalty=penalty)
        return float(penalty or 0)
