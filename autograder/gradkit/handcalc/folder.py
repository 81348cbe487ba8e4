"""A learner's sheets on disk."""

from dataclasses import dataclass
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.handcalc.catalogue import calculations
from gradkit.handcalc.marking import StepMark, entries_of, mark_sheet
from gradkit.handcalc.sheet import MAX_CHARACTERS, Sheet
from gradkit.kit import Kit
from gradkit.load.work import decode


@dataclass(frozen=True)
class MarkedSheet:
    path: Path
    sheet: Sheet
    marks: list[StepMark]

    @property
    def filled(self) -> int:
        """How many of its lines have an answer."""
        lines = (found for mark in self.marks for found in entries_of(self.sheet, mark.worked))
        return sum(any(entry.text for entry in found) for found in lines)

    @property
    def is_right(self) -> bool:
        return all(mark.earned for mark in self.marks)


def read_sheet(path: Path, kit: Kit) -> MarkedSheet:
    """A sheet, marked on the numbers that it shows."""
    with path.open("rb") as file:
        text = decode(file.read(4 * MAX_CHARACTERS + 4))
    try:
        sheet = Sheet(text, kit)
        return MarkedSheet(path, sheet, mark_sheet(sheet, sheet.given()))
    except UnusableInput as error:
        raise UnusableInput(f"{path} cannot be read as a sheet. {error}") from error


def read_sheets(folder: Path, kit: Kit) -> tuple[list[MarkedSheet], dict[Path, str]]:
    """The sheets of a folder, and what is wrong with each other text file in it."""
    if not calculations(kit):
        return [], {}
    sheets, problems = [], {}
    for path in sorted(filter(Path.is_file, folder.glob("*.[tT][xX][tT]"))):
        try:
            sheets.append(read_sheet(path, kit))
        except UnusableInput as error:
            problems[path] = str(error)
    return sheets, problems


def preferred(sheets: list[MarkedSheet]) -> dict[str, MarkedSheet]:
    """The sheet that counts for each name: a personal one first, then the furthest along."""
    counting = (marked for marked in sheets if not marked.sheet.is_practice)
    ranked = sorted(counting, key=lambda marked: (bool(marked.sheet.student), marked.filled))
    return {marked.sheet.name: marked for marked in ranked}
