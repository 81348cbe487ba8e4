"""Grade one student's notebooks, and leave them where nbgrader leaves them."""

import json
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from nbgrader.converters.base import NbGraderException

from gradkit.errors import CannotStart, UnusableInput
from gradkit.result import FunctionResult, Result
from gradkit.teacher.course.assignment import Assignment
from gradkit.teacher.intake.submission import Submission, Upload
from gradkit.teacher.intake.unpacking import File, Files
from gradkit.teacher.notebooks import folders
from gradkit.teacher.notebooks.finding import NOTEBOOK, Found, find
from gradkit.teacher.notebooks.marked import Marked
from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.mending import mend
from gradkit.teacher.notebooks.runners import ByNbgrader, InAShell
from gradkit.teacher.notebooks.scoring import mark
from gradkit.teacher.record import Record

MOST_LISTED = 5
Named = TypeVar("Named", File, Upload)


@dataclass(frozen=True)
class NotebookMarker:
    assignment: Assignment
    masters: Sequence[Master]
    handout: folders.Handout
    runner: InAShell | ByNbgrader
    out: Path

    def update(self, submission: Submission, fingerprint: str) -> str:
        """Store the student's result, and return their id."""
        try:
            marked = self._mark(submission, fingerprint)
        except CannotStart:
            raise
        except Exception as error:  # one student must never stop the class
            marked = Marked(Record(submission.student, "", Result({}), "unreadable"))
            for master in self.masters:
                _leave_open(master, marked.record)
            marked.record.problems = [f"The grader failed, and will try again next time: {error!r}"]
        marked.save(self.out)
        return submission.student

    def _mark(self, submission: Submission, fingerprint: str) -> Marked:
        marked = Marked(Record(submission.student, fingerprint, Result({})))
        record, (files, found) = marked.record, self._found(submission)
        record.problems += [
            f"{name} cannot be read: {why}." for name, why in found.unreadable.items()
        ]
        record.problems += found.remarks
        if not submission.uploads:
            self._give_no_grade(submission, record)
            return marked
        folder = self._folder_of(submission, files, found)
        if len(self.masters) == len(self.assignment.masters):
            folders.delete(folder.path)
        record.problems += folder.lay()
        for master in self.masters:
            self._mark_notebook(master, found, folder, marked)
        self.assignment.converter.set_permissions(self.assignment.name, submission.student)
        if not found.notebooks and not self.assignment.source:
            self._give_no_grade(submission, record)
        elif any(self._is_a_test(part) for part in record.unsettled):
            record.state = "incomplete"
        return marked

    def _mark_notebook(
        self, master: Master, found: Found, folder: folders.StudentFolder, marked: Marked
    ) -> None:
        record = marked.record
        if handed := found.notebooks.get(master.name):
            try:
                mark(self.runner.run(master, handed, folder), marked)
                return
            except (UnusableInput, NbGraderException) as error:
                why = error if isinstance(error, UnusableInput) else "nbgrader could not run it"
                record.problems.append(f"{master.file} has no score: {why}.")
                record.fingerprint = ""
        elif master.left_to_the_kit:
            record.problems.append(
                f"Your own tests need the notebook {master.file}, and await you."
            )
        elif not found.unreadable and (found.notebooks or self.assignment.source):
            record.result.functions |= _blank(master)
            record.problems += [f"{master.file} was not handed in."] * bool(master.parts)
            return
        _leave_open(master, record)
        folder.put(
            master.file, json.dumps(master.notebook(mend([], master).cells))
        )  # for formgrader

    def _folder_of(
        self, submission: Submission, files: Files, found: Found
    ) -> folders.StudentFolder:
        """What lies beside a notebook in a folder or a zip is also put beside it here."""
        homes = {posixpath.dirname(one.file.name) + "/" for one in found.notebooks.values()}
        uploads = sorted(submission.uploads, key=lambda upload: upload.attempt)
        beside = []
        for home in sorted(homes - {"/"}):
            uploads += _moved_out(uploads, home)
            beside += _moved_out(files.files, home)
        path = self.assignment.folder("autograded", submission.student)
        return folders.StudentFolder(submission.student, path, self.handout, uploads, beside)

    def _found(self, submission: Submission) -> tuple[Files, Found]:
        """Zips are opened only if a notebook is lacking: they are mostly the course's data."""
        masters = self.assignment.masters
        notebooks = [upload for upload in submission.uploads if NOTEBOOK.search(upload.name)]
        for uploads in (notebooks, submission.uploads):
            files = Files.of(replace(submission, uploads=uploads), self.assignment.kit)
            found = find(files.files, masters)
            found.unreadable |= files.unreadable
            if len(found.notebooks) == len(masters):
                break
        return files, found

    def _is_a_test(self, part: str) -> bool:
        return any(one.parts[part].is_test for one in self.masters if part in one.parts)

    def _give_no_grade(self, submission: Submission, record: Record) -> None:
        for master in self.masters:
            _leave_open(master, record)
        record.state = "unreadable" if submission.uploads else "missing"
        if submission.uploads and not record.problems:
            listed = ", ".join(upload.name for upload in submission.uploads[:MOST_LISTED])
            record.problems.append(
                f"No file is a notebook of this assignment. Handed in: {listed}."
            )


def _moved_out(files: Sequence[Named], home: str) -> list[Named]:
    inside = (file for file in files if file.name.startswith(home))
    return [replace(file, name=file.name.removeprefix(home)) for file in inside]


def _blank(master: Master) -> dict[str, FunctionResult]:
    parts = master.parts.items()
    return {p: FunctionResult("not_started", 0, c.marks["points"], master.file) for p, c in parts}


def _leave_open(master: Master, record: Record) -> None:
    record.result.functions |= _blank(master)
    record.unsettled += [part for part in master.parts if part not in record.unsettled]
