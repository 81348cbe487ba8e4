"""Bring a class's results for the teacher's own notebooks up to date, on every core."""

import contextlib
import functools
import hashlib
import json
import sysconfig
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from nbgrader.utils import find_all_files

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.run.workers import cores
from gradkit.teacher.course.assignment import Assignment
from gradkit.teacher.course.private import data_folders, private_paths
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.notebooks import folders
from gradkit.teacher.notebooks.diagnosing import Diagnoser
from gradkit.teacher.notebooks.marked import is_up_to_date
from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.one_student import NotebookMarker
from gradkit.teacher.notebooks.rehearsing import rehearse
from gradkit.teacher.notebooks.runners import ByNbgrader, InAShell, shell_settings
from gradkit.teacher.notebooks.which_python import kernel_of
from gradkit.teacher.shell.rights import Rights
from gradkit.teacher.shell.running import Shells

TEACHER = ".gradkit"  # in a student's place, in the paths of the run's own folders
RUN_NOTES = "notes/run.txt"
SETTINGS = ("Gradkit", "Execute", "ExecutePreprocessor", "IgnorePattern", "LimitOutput")


class NotebookBatch:
    def __init__(
        self,
        assignment: Assignment,
        masters: Sequence[Master],
        out: Path,
        private: set[Path],
    ) -> None:
        self._assignment, self._masters, self._out = assignment, masters, out
        self._converter = converter = assignment.converter
        self._stage = assignment.folder("autograded", TEACHER)
        self._kits = assignment.folder("autograded", f"{TEACHER}-kits")
        private = {path.resolve() for path in (*private, self._stage, self._kits)}
        self._private = private | private_paths(converter)
        source, ignored = assignment.folder("source"), [*assignment.ignored, "*.ipynb"]
        students_own = {source / f for f in converter.exclude_overwriting.get(assignment.name, [])}
        every = sorted(map(Path, find_all_files(str(source), ignored)))
        self._with_solutions = folders.Handout(source, every, ignored)
        self._handout = folders.Handout(
            source, [f for f in every if f not in students_own], ignored
        )

    def update(
        self, submissions: Sequence[Submission], jobs: int | None, force: bool
    ) -> Iterator[tuple[str, bool]]:
        """Yields each student, and whether they had to be graded."""
        due = []
        for one in submissions:
            fingerprint = self._fingerprint + folders.digest(one)
            if force or not self._is_up_to_date(one, fingerprint):
                due.append((one, fingerprint))
            else:
                yield one.student, False
        if due:
            with contextlib.ExitStack() as stack:
                yield from self._grade(due, jobs or cores(), stack)

    def notes(self) -> list[str]:
        """About the last run that graded anyone."""
        path = self._out / RUN_NOTES
        return path.read_text("utf-8").splitlines() if path.is_file() else []

    def _is_up_to_date(self, one: Submission, fingerprint: str) -> bool:
        is_there = self._assignment.folder("autograded", one.student).is_dir() or not one.uploads
        return is_there and is_up_to_date(self._out, one.student, fingerprint)

    def _grade(
        self, due: list[tuple[Submission, str]], jobs: int, stack: contextlib.ExitStack
    ) -> Iterator[tuple[str, bool]]:
        for folder in (self._stage, self._kits):
            stack.enter_context(folders.for_a_while(folder))
        self._with_solutions.copy_to(self._stage)
        pool = stack.enter_context(contextlib.ExitStack())  # which ends after the shells do
        runner, jobs = self._runner(min(jobs, len(due)), stack)
        marker = NotebookMarker(self._assignment, self._masters, self._handout, runner, self._out)
        if jobs == 1:
            yield from ((marker.update(*job), True) for job in due)
            return
        threads = ThreadPoolExecutor(jobs)
        pool.callback(threads.shutdown)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        for done in as_completed([threads.submit(marker.update, *job) for job in due]):
            yield done.result(), True

    def _runner(self, jobs: int, stack: contextlib.ExitStack) -> tuple[InAShell | ByNbgrader, int]:
        """And how many students it can take at once."""
        kernel, shells = kernel_of(self._masters, self._converter), None
        if not isinstance(kernel, str):
            shells = Shells(kernel.python, kernel.env, max(cores() // jobs, 1))
            stack.callback(shells.close)
        own = [master for master in self._masters if not master.left_to_the_kit]
        diagnoser = Diagnoser(own, self._stage, self._kits, jobs)
        stack.callback(diagnoser.close)
        libraries = shells.libraries() if shells else None
        if not shells or not libraries:
            why = kernel if isinstance(kernel, str) else "their Python cannot run gradkit's shell"
            note = f"nbgrader itself ran the notebooks, more slowly, because {why}."
            write_atomically(self._out / RUN_NOTES, note)
            return ByNbgrader(self._assignment, diagnoser, self._private), 1
        settings = shell_settings(self._converter, shells, jobs)
        rehearsal = rehearse(self._masters, settings, self._stage, self._rights(libraries))
        write_atomically(self._out / RUN_NOTES, "\n".join(rehearsal.notes))
        runner = InAShell(self._converter, settings, rehearsal, diagnoser)
        return runner, 1 if rehearsal.rights.shared else jobs

    def _rights(self, libraries: list[Path]) -> Rights:
        root, settings = self._assignment.root, self._converter.config.Gradkit
        named, network = settings.get("readable", []), settings.get("network", False)
        if not isinstance(named, list | tuple) or not isinstance(network, bool):
            raise UnusableInput(
                "c.Gradkit.readable must be a list of paths, and c.Gradkit.network True or False."
            )
        readable = {*libraries, *data_folders(root), self._assignment.folder("release")}
        readable |= {root / Path(path).expanduser() for path in named}
        return Rights(self._private, root, readable, network=network)

    @functools.cached_property
    def _fingerprint(self) -> str:
        """Changes with whatever, besides the work itself, is known to change a grade."""
        settings = [sorted(self._converter.config.get(name, {}).items()) for name in SETTINGS]
        settings[0] = [setting for setting in settings[0] if setting[0] != "autograde"]
        cells = [(one.name, one.metadata, [*map(vars, one.cells)]) for one in self._masters]
        installed = Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
        about = [settings, cells, installed, self._handout.files]
        digest = hashlib.sha256(json.dumps(about, default=_named).encode())
        for path in (*self._with_solutions.files, *sorted(paths.PACKAGE.rglob("*.py"))):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


def _named(value: object) -> str:
    return str(getattr(value, "__name__", None) or getattr(value, "name", type(value)))
