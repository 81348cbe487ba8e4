"""`nbgrader generate_feedback`, which by itself skips a page even when its grades have changed."""

import re
from pathlib import Path
from typing import Any

from nbformat.v4 import new_output
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, NbGraderPreprocessor
from nbgrader.utils import is_locked, is_task

from gradkit.teacher.course.entries import BookEntries, entries, stamp

TOTAL = re.compile(r"\(Score: [^()<]*\)(?=</h4>)")


class WithoutHiddenTests(NbGraderPreprocessor):  # type: ignore[misc]
    """What such a test has printed goes too, as it may show the inputs."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        whole = cell.source
        if is_locked(cell) or is_task(cell):
            ClearHiddenTests(parent=self)._remove_hidden_test_region(cell)
            ClearMarkScheme(parent=self)._remove_mark_scheme_region(cell)
        if cell.source != whole and cell.cell_type == "code":
            errors = [one.ename for one in cell.outputs if one.output_type == "error"]
            said = [f"{error}, in a cell that has hidden tests" for error in errors[-1:]]
            cell.outputs = [new_output("stream", text=text) for text in said]
        return cell, resources


class CurrentFeedback(GenerateFeedback):  # type: ignore[misc]
    """It writes again each page that the gradebook has left behind, and shows no hidden test."""

    book: Gradebook
    _entries: BookEntries | None = None  # of the submission in hand, read before its pages are made

    def convert_notebooks(self) -> None:
        self.exporter.register_preprocessor(WithoutHiddenTests, enabled=True)
        super().convert_notebooks()

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        self._entries = None
        if student_id in self.coursedir.student_id_exclude.split(","):
            return False
        self._entries = self._read(assignment_id, student_id)
        if (
            self._entries
            and self._entries.is_unfinished
            and self._is_empty(assignment_id, student_id)
        ):
            return False  # release_feedback would stop at a page that has no timestamp
        folder = Path(self._format_dest(assignment_id, student_id))
        if self._entries and not self.force:
            for notebook in map(Path, self.notebooks):
                page, last = folder / f"{notebook.stem}.html", stamp(self._entries, notebook)
                if not page.is_file() or last.strip().encode() not in page.read_bytes():
                    page.unlink(missing_ok=True)
                    return True
        return bool(super().init_destination(assignment_id, student_id))

    def write_single_notebook(self, output: str, resources: Any) -> None:
        if self._entries:
            about = resources["nbgrader"]
            folder = self._format_source(about["assignment"], about["student"])
            if self._entries.is_unfinished:
                output = TOTAL.sub("(Not fully graded yet)", output, count=1)
            output += stamp(self._entries, Path(folder, f"{about['notebook']}.ipynb"))
        super().write_single_notebook(output, resources)

    def _is_empty(self, assignment: str, student: str) -> bool:
        course = self.coursedir
        folder = Path(course.format_path(course.submitted_directory, student, assignment))
        return folder.is_dir() and not any(folder.iterdir())

    def _read(self, assignment: str, student: str) -> BookEntries | None:
        try:
            return entries(self.book.db, self.book.find_assignment(assignment).id, student)
        except MissingEntry:
            return None
