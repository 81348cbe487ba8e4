"""Sheets as part of a class's score: hand each student their own, and grade what comes back."""

from dataclasses import dataclass

from gradkit.errors import UnusableInput
from gradkit.handcalc import catalogue, report
from gradkit.handcalc.marking import StepMark, mark_sheet
from gradkit.handcalc.numbers import flat
from gradkit.handcalc.sheet import Sheet, blank
from gradkit.handcalc.steps import Quantities
from gradkit.kit import Kit

# A stray is a wrong step that reads the given numbers and has no known cause. A sheet was worked on
# other numbers if it has this many strays, and they hold over this share of such steps' entries.
FEWEST_STRAYS = 3
MOST_ASTRAY = 0.65


@dataclass(frozen=True)
class SheetGrade:
    """`share` is from 0 to 1. `needs_a_look` marks a low share that may not have been earned."""

    share: float
    message: str
    needs_a_look: bool = False


def personal_sheet(kit: Kit, name: str, student: str, seed: str) -> str:
    """The text of a student's own blank sheet, which shows their numbers and not the seed.

    The id's letter case does not matter. Grade it with the same id and seed.
    """
    calculation = catalogue.named(kit, name)
    return blank(calculation, catalogue.numbers_for(calculation, student, seed), student.strip())


def sheet_name(kit: Kit, text: str) -> str | None:
    """Which calculation a text is a sheet for, whatever its file is called. None for no sheet."""
    try:
        return Sheet(text, kit).name
    except UnusableInput:
        return None


def grade_sheet(kit: Kit, name: str, text: str, student: str, seed: str | None) -> SheetGrade:
    """Grade `text` as this student's sheet `name`. No text makes it raise.

    Every step is worth the same, and an error is carried forward. With no seed, the numbers are
    those of the shared blank sheet. A sheet that cannot be read, or that was worked on other
    numbers than the student's, earns nothing and needs a look. The message is plain text.
    """
    calculation = catalogue.named(kit, name)
    own = calculation.example if seed is None else catalogue.numbers_for(calculation, student, seed)
    try:
        sheet = Sheet(text, kit)
    except UnusableInput as error:
        return SheetGrade(0.0, f"The sheet cannot be read. {error}", needs_a_look=True)
    if sheet.calculation is not calculation:
        return SheetGrade(0.0, f"This is the sheet {sheet.name}, not {name}.", needs_a_look=True)
    marks = mark_sheet(sheet, own)
    if _fits_other_numbers(sheet, own, marks):
        return SheetGrade(0.0, _whose(sheet, student), needs_a_look=True)
    if _ignores_the_data(marks):
        message = (
            "Most answers do not fit this sheet's given numbers, so no error is carried forward."
        )
        share = sum(mark.status == "right" for mark in marks) / len(marks)
        return SheetGrade(share, message, needs_a_look=True)
    doubtful = any(mark.doubtful for mark in marks)
    return SheetGrade(_share(marks), "\n".join(report.report(sheet, marks)), doubtful)


def _share(marks: list[StepMark]) -> float:
    return sum(mark.earned for mark in marks) / len(marks)


def _fits_other_numbers(sheet: Sheet, own: Quantities, marks: list[StepMark]) -> bool:
    """A given number that was changed by accident is no reason to lose a right sheet."""
    try:
        shown = sheet.given()
        differs = any(flat(shown[name]) != flat(own[name]) for name in own)
        return differs and _share(mark_sheet(sheet, shown)) > _share(marks)
    except UnusableInput:
        return False


def _whose(sheet: Sheet, student: str) -> str:
    if not sheet.student:
        return f"This sheet does not have the numbers of the personal sheet for {student}."
    return (
        f"This sheet does not have the numbers for {student} in this course. "
        f"It says that it was made for {sheet.student[:80]!r}."
    )


def _ignores_the_data(marks: list[StepMark]) -> bool:
    """Another sheet's answers agree with each other, which carrying forward would reward."""
    tried = [mark for mark in marks if mark.worked.step.reads_data and mark.status != "blank"]
    strays = [mark for mark in tried if mark.status == "wrong" and not mark.cause]
    entries = sum(len(mark.worked.labels) for mark in tried)
    off = sum(len(mark.off) for mark in strays)
    return len(strays) >= FEWEST_STRAYS and off > MOST_ASTRAY * entries
