"""Run the teacher's own notebooks first, to learn what a student's will need."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbgrader.utils import has_failed

from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.outputs import Failure, error_in
from gradkit.teacher.shell.guard import NETWORK
from gradkit.teacher.shell.rights import Rights
from gradkit.teacher.shell.running import NotebookRun, ShellSettings

IMPORTED = re.compile(r"^\s*(?:from|import) +([\w.]+)", re.M)
QUOTED_PATH = re.compile(r"""["']((?:\.\./|~?/)[^"'\n]{2,200})["']""")


@dataclass(frozen=True)
class Rehearsal:
    rights: Rights  # of a student's notebook
    offline_anyway: set[str]  # the code of the cells to which the network is no help
    failures: dict[Master, dict[str, Failure]]  # by the test that the teacher's own answers fail
    notes: list[str]


def rehearse(
    masters: Sequence[Master], settings: ShellSettings, folder: Path, rights: Rights
) -> Rehearsal:
    """It is not confined, since this is the teacher's own code. Its libraries stay loaded."""
    code = "\n".join(c.solved for one in masters for c in one.cells if c.kind == "code")
    settings.shells.ask("load", [*dict.fromkeys(IMPORTED.findall(code))])
    for path in _named_files(code, folder):
        rights = rights.allowing("read", path)
    offline_anyway, failures, notes, modules = set[str](), {}, list[str](), []
    for master in masters:
        cells, run = _run(master, settings, folder, rights.network)
        asking = {cells[use.cell].source for use in run.uses if use.kind == NETWORK}
        if asking and not rights.network and _errors(cells):
            online = _run(master, settings, folder, network=True)
            if _errors(online[0]) < _errors(cells):  # a video's picture does not need it
                (cells, run), rights = online, replace(rights, network=True)
        for use in run.uses:
            if use.kind != NETWORK:
                rights = rights.allowing(use.kind, Path(use.path))
        failed = _failed_tests(master, cells)
        failures[master] = {name: Failure.of(cells, at) for name, at in failed.items()}
        notes += [_note_on(failed, master, cells)] if failed else []
        offline_anyway |= asking
        modules += run.modules
    settings.shells.ask("load", [*dict.fromkeys(modules)])
    if rights.network:
        notes.append("Students' notebooks could use the network.")
    return Rehearsal(rights, offline_anyway, failures, notes)


def _run(
    master: Master, settings: ShellSettings, folder: Path, network: bool
) -> tuple[list[Any], NotebookRun]:
    trusted = replace(settings, rights={"network": network}, is_trusted=True)
    cells, run = master.solved().cells, NotebookRun(trusted, folder, lambda: None)
    run.execute(cells, master.as_run)
    return cells, run


def _failed_tests(master: Master, cells: list[Any]) -> dict[str, int]:
    """The place of each, by its name."""
    tests = [cell for cell in master.parts.values() if cell.is_test]
    return {
        cell.name: at
        for at, cell in enumerate(master.cells)
        if cell in tests and has_failed(cells[at])
    }


def _note_on(failed: dict[str, int], master: Master, cells: list[Any]) -> str:
    note = (
        f"Your own {master.file} does not pass {len(failed)} of its tests here "
        f"({', '.join([*failed][:5])}), so right answers may fail too."
    )
    first = min(failed.values())
    if (error := error_in(cells, first)) is None:
        return f"{note} The first writes a warning."
    lines = cells[first].source.split("\n")
    stops = [
        lines[line - 1].strip() for line in Failure.of(cells, first).lines if line <= len(lines)
    ]
    return f"{note} The first gives {error}" + (f", at: {stops[0]}" if stops else "")


def _named_files(code: str, folder: Path) -> Iterator[Path]:
    """A library that is written in C opens a file unseen."""
    for name in QUOTED_PATH.findall(code):
        try:
            if (path := (folder / Path(name).expanduser()).resolve()).is_file():
                yield path
        except (OSError, ValueError, RuntimeError):
            continue


def _errors(cells: list[Any]) -> int:
    return sum(map(has_failed, cells))
