"""Run one student's notebooks: in gradkit's shell, or where that cannot be, by nbgrader."""

import glob
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters.base import BaseConverter
from nbgrader.preprocessors import Execute, IgnorePattern, LimitOutput

from gradkit.errors import UnusableInput
from gradkit.run.limits import memory_bytes
from gradkit.teacher.course.assignment import Assignment
from gradkit.teacher.course.configuration import changed, connected
from gradkit.teacher.kernels.guarding import guarded_kernels
from gradkit.teacher.notebooks import folders
from gradkit.teacher.notebooks.diagnosing import Diagnoser
from gradkit.teacher.notebooks.executed import Executed
from gradkit.teacher.notebooks.finding import Handed
from gradkit.teacher.notebooks.master import Master, name_of
from gradkit.teacher.notebooks.mending import mend
from gradkit.teacher.notebooks.rehearsing import Rehearsal
from gradkit.teacher.shell.guard import NETWORK
from gradkit.teacher.shell.running import NotebookRun, Shells, ShellSettings, Use


def shell_settings(converter: Any, shells: Shells, jobs: int) -> ShellSettings:
    """Without any rights yet."""
    execute = Execute(parent=converter)
    seconds = execute.timeout if (execute.timeout or 0) > 0 else None
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    memory = max(memory_bytes(), installed // (2 * jobs))
    return ShellSettings(shells, seconds, memory, execute.skip_cells_with_tag, {})


class InAShell:
    def __init__(
        self, converter: Any, settings: ShellSettings, rehearsal: Rehearsal, diagnoser: Diagnoser
    ) -> None:
        self._settings = replace(settings, rights=rehearsal.rights.listed())
        self._filters = IgnorePattern(parent=converter), LimitOutput(parent=converter)
        self._rehearsal, self._diagnoser = rehearsal, diagnoser

    def run(self, master: Master, handed: Handed, folder: folders.StudentFolder) -> Executed:
        mended = mend(handed.cells, master)
        notebook = master.notebook(mended.cells)
        questions = self._diagnoser.ask(master, notebook.cells, folder.path)
        folder.put(master.file, json.dumps(notebook))  # a test may read it
        run = NotebookRun(self._settings, folder.path, folder.restorer())
        run.execute(notebook.cells, master.as_run)
        for each in self._filters:
            each(notebook, {})
        folder.put(master.file, json.dumps(notebook))
        mismatches = self._diagnoser.mismatches(questions, mended.numbers)
        return Executed(
            master,
            notebook.cells,
            mended.numbers,
            mismatches,
            mended.remarks,
            [use for use in run.uses if not self._is_excused(use, notebook.cells)],
            self._rehearsal.failures[master],
        )

    def _is_excused(self, use: Use, cells: list[Any]) -> bool:
        return use.kind == NETWORK and cells[use.cell].source in self._rehearsal.offline_anyway


class ByNbgrader:
    """One student at a time. Nothing is recovered, and the scores are those that it stores."""

    def __init__(self, assignment: Assignment, diagnoser: Diagnoser, private: set[Path]) -> None:
        self._assignment, self._diagnoser, self._private = assignment, diagnoser, private

    def run(self, master: Master, handed: Handed, folder: folders.StudentFolder) -> Executed:
        assignment, student = self._assignment, folder.student
        submitted = assignment.folder("submitted", student) / master.file
        if master.left_to_the_kit:
            raise UnusableInput("your own tests in a kit's notebook need gradkit's own shell")
        if handed.file.name != master.file or not submitted.is_file():
            raise UnusableInput(f"nbgrader needs {handed.file.name} to be at {submitted}")
        self._convert(master, student)
        cells = nbformat.read(folder.path / master.file, 4).cells
        with connected(assignment.course) as book:
            stored = book.find_submission_notebook(master.name, assignment.name, student)
            scores = {grade.name: grade.auto_score for grade in stored.grades}
        numbers = [*range(1, len(cells) + 1)]
        mismatches = self._diagnoser.mismatches(
            self._diagnoser.ask(master, cells, folder.path), numbers
        )
        gone = sorted(master.named.keys() & scores.keys() - set(map(name_of, cells)))
        remarks = [f"{master.file} lacks cells: {', '.join(gone)}."] if gone else []
        return Executed(master, cells, numbers, mismatches, remarks, scores=scores)

    def _convert(self, master: Master, student: str) -> None:
        converter, course = self._assignment.converter, self._assignment.course
        names = {"assignment_id": self._assignment.name, "student_id": student}
        names = {
            key: glob.escape(name) for key, name in (names | {"notebook_id": master.name}).items()
        }
        with (
            changed(course, **names, ignore=self._assignment.ignored),
            changed(converter, force=True),
            guarded_kernels(self._private),
        ):
            BaseConverter.start(converter)
