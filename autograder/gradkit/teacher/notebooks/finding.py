"""Find which of a student's files is which notebook, whatever it is called."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from gradkit.errors import UnusableInput
from gradkit.load.notebook import read_cells
from gradkit.load.work import decode
from gradkit.teacher.intake.names import CHECKPOINTS
from gradkit.teacher.intake.unpacking import File
from gradkit.teacher.notebooks.master import Master

NOTEBOOK = re.compile(r"\.ipynb\b[^/]*$", re.I)
LEAST_LIKENESS = 0.25


@dataclass
class HandedCell:
    number: int
    kind: str
    text: str
    name: str  # in nbgrader
    stored: dict[str, Any] = field(default_factory=dict)


@dataclass
class Handed:
    file: File
    cells: list[HandedCell]

    def likeness(self, master: Master) -> float:
        """The share of the master's cells that are here, by their names or their text."""
        here = {key for cell in self.cells for key in (cell.name, cell.text.strip())} - {""}
        found = sum(cell.name in here or cell.given.strip() in here for cell in master.cells)
        return found / max(len(master.cells), 1)

    def has_work(self, master: Master) -> bool:
        given = {"", *(cell.given.strip() for cell in master.cells)}
        return any(cell.text.strip() not in given for cell in self.cells)


@dataclass
class Found:
    notebooks: dict[str, Handed] = field(default_factory=dict)  # by the master's name
    unreadable: dict[str, str] = field(default_factory=dict)  # the cause, by file
    remarks: list[str] = field(default_factory=list)


def find(files: Sequence[File], masters: Sequence[Master]) -> Found:
    found, readable = Found(), []
    for file in files:
        if NOTEBOOK.search(file.name):
            try:
                readable.append(Handed(file, _cells(decode(file.content))))
            except UnusableInput as error:
                found.unreadable[file.name] = str(error)
    owners = [_owner(one, masters) for one in readable]
    for master in masters:
        theirs = [one for one, owner in zip(readable, owners, strict=True) if owner is master]
        if theirs:
            chosen = max(theirs, key=lambda one: _preference(one, master))
            found.notebooks[master.name] = chosen
            found.remarks += _remarks(chosen, theirs, master)
    return found


def _owner(handed: Handed, masters: Sequence[Master]) -> Master | None:
    """The one that it is named after, unless it is far more like another."""

    def claim(master: Master) -> float:
        is_named_so = PurePosixPath(handed.file.name).name == master.file
        return (handed.likeness(master) + 0.01) * (2 if is_named_so else 1)

    best = max(masters, key=claim)
    is_like_it = handed.likeness(best) >= LEAST_LIKENESS
    return best if is_like_it or handed.file.name == best.file else None


def _preference(handed: Handed, master: Master) -> tuple[object, ...]:
    file, given = handed.file, {cell.given for cell in master.cells}
    written = sum(cell.text not in given for cell in handed.cells)
    is_saved = CHECKPOINTS not in file.name
    return is_saved, handed.has_work(master), file.attempt, file.name == master.file, written


def _remarks(chosen: Handed, theirs: list[Handed], master: Master) -> list[str]:
    """A platform may rename every file, so a name alone is worth no remark."""
    name = chosen.file.name
    others = [one.file.name for one in theirs if one is not chosen]
    others = [other for other in others if CHECKPOINTS not in other]
    if name == master.file or not (others or CHECKPOINTS in name):
        return []
    rather = f", and not {', '.join(others[:3])}" if others else ""
    return [f"{name} was graded as {master.file}{rather}."]


def _cells(text: str) -> list[HandedCell]:
    cells = read_cells(text)
    stored = json.loads(text, strict=False).get("cells")
    found = []
    for cell in cells:
        about = stored[cell.number - 1] if isinstance(stored, list) else {}
        kind = "code" if cell.is_code else "raw" if about.get("cell_type") == "raw" else "markdown"
        found.append(HandedCell(cell.number, kind, cell.text, cell.grade_id, about))
    return found
