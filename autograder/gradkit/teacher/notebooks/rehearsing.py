"""Run the teacher's own notebooks first, to learn what a student's will need."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbgrader.utils import has_failed

from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.outputs import error_in
from gradkit.teacher.shell.guard import NETWORK
from gradkit.teacher.shell.rights import Rights
from gradkit.teacher.shell.running import NotebookRun, ShellSettings

IMPORTED = re.compile(r"^\s*(?:from|import) +([\w.]+)", re.M)
QUOTED_PATH = re.compile(r"""["']((?:\.\./|~?/)[^"'\n]{2,200})["']""")


@dataclass
class Rehearsal:
    """It is not confined: this is the teacher's own code."""

    setting: ShellSettings
    folder: Path
    rights: Rights
    notes: list[str] = field(default_factory=list)
    offline_anyway: set[str] = field(default_factory=set)  # cells to which the network is no help

    def run(self, masters: Sequence[Master]) -> None:
        code = "\n".join(c.solved for one in masters for c in one.cells if c.kind == "code")
        self.setting.shells.ask("load", [*dict.fromkeys(IMPORTED.findall(code))])
        for path in self._named_files(code):
            self.rights.allow("read", path)
        modules = [module for master in masters for module in self._run(master)]
        self.setting.shells.ask("load", [*dict.fromkeys(modules)])

    def _run(self, master: Master) -> list[str]:
        """The network is opened only if it mends an error: a video's picture does not need it."""
        cells, run = self._try(master, self.rights.network)
        asking = {cells[use.cell].source for use in run.uses if use.kind == NETWORK}
        if asking and not self.rights.network and _errors(cells):
            online = self._try(master, network=True)
            if _errors(online[0]) < _errors(cells):
                (cells, run), self.rights.network = online, True
        self.offline_anyway |= asking
        for use in (use for use in run.uses if use.kind != NETWORK):
            self.rights.allow(use.kind, Path(use.path))
        self._note_failures(master, cells)
        return run.modules

    def _try(self, master: Master, network: bool) -> tuple[list[Any], NotebookRun]:
        setting = replace(self.setting, rights={"network": network}, is_trusted=True)
        cells, run = master.solved().cells, NotebookRun(setting, self.folder, lambda: None)
        run.execute(cells, master.as_run)
        return cells, run

    def _note_failures(self, master: Master, cells: list[Any]) -> None:
        tests = (at for at, cell in enumerate(master.cells) if cell in master.parts.values())
        if failed := [at for at in tests if master.cells[at].is_test and has_failed(cells[at])]:
            names = ", ".join(master.cells[at].name for at in failed[:5])
            error = error_in(cells, failed[0])
            self.notes.append(
                f"Your own {master.file} does not pass {len(failed)} of its tests here ({names}), "
                "so right answers may fail too." + f" The first gives {error}" * bool(error)
            )

    def _named_files(self, code: str) -> Iterator[Path]:
        """A library that is written in C opens a file unseen."""
        for name in QUOTED_PATH.findall(code):
            try:
                if (path := (self.folder / Path(name).expanduser()).resolve()).is_file():
                    yield path
            except (OSError, ValueError):
                continue


def _errors(cells: list[Any]) -> int:
    return sum(map(has_failed, cells))
