"""A sheet as a form. Each number that is typed goes into its line of the sheet's file."""

import itertools
from pathlib import Path
from typing import Any

from markupsafe import Markup

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.handcalc import catalogue, report
from gradkit.handcalc.folder import MarkedSheet, preferred, read_sheet, read_sheets
from gradkit.handcalc.marking import StepMark, entries_of, mark_sheet
from gradkit.handcalc.sheet import Sheet, SheetEntry, blank, given_lines
from gradkit.kit import Kit
from gradkit.views import html

LONGEST_ANSWER = 200
SAID = {"right": "Right.", "carried": "Right, given your earlier numbers.", "blank": ""}


def blank_form(kit: Kit, name: str) -> Markup:
    return form(_blank(kit, name, Path()))


def sheet_in(folder: Path, kit: Kit, name: str) -> MarkedSheet:
    """The one that counts: a personal one, if there is one."""
    sheets, problems = read_sheets(folder, kit)
    path = folder / f"{catalogue.named(kit, name).name}.txt"
    if found := preferred(sheets).get(name):
        return found
    if path.exists():
        raise UnusableInput(problems.get(path, f"{path} holds another sheet. Rename that file."))
    return _blank(kit, name, path)


def form(marked: MarkedSheet) -> Markup:
    sheet = marked.sheet
    steps = [(at, mark, entries_of(sheet, mark.worked)) for at, mark in enumerate(marked.marks)]
    parts = itertools.groupby(steps, lambda step: step[1].worked.part.title)
    given = given_lines(sheet.calculation, sheet.given())
    return html.render("form.html", sheet=sheet, given=given, parts=parts)


def verdicts(marked: MarkedSheet) -> dict[str, Any]:
    steps = [{"status": m.status, "off": m.off, "said": _said(m)} for m in marked.marks]
    return {"tally": report.tally(marked.marks), "marks": steps}


def enter(
    marked: MarkedSheet, step: int, entry: int, answer: str, was: str
) -> tuple[MarkedSheet, str]:
    """The sheet afterwards, and what the line holds. One that no longer holds `was` stays."""
    kit, worked = marked.sheet.kit, marked.marks[step].worked
    if not (found := entries_of(marked.sheet, worked)[entry]):
        raise UnusableInput(f"{marked.path.name} has lost its line for {worked.labels[entry]}.")
    if found[0].text != was:
        return marked, found[0].text
    path, on_one_line = marked.path, " ".join(answer.split())[:LONGEST_ANSWER]
    content = path.read_bytes() if path.exists() else _text(kit, marked.sheet.name).encode()
    write_atomically(path, _with_line(content, found[0], on_one_line))
    marked = read_sheet(path, kit)
    return marked, entries_of(marked.sheet, marked.marks[step].worked)[entry][0].text


def _with_line(content: bytes, entry: SheetEntry, answer: str) -> bytes:
    """The line keeps its note, and the file every other byte."""
    lines = content.splitlines(keepends=True)
    old = lines[entry.line - 1]
    ending = old.removeprefix(old.partition(b"#")[0].rstrip())
    lines[entry.line - 1] = f"{entry.label} = {answer}".strip().encode(errors="replace") + ending
    return b"".join(lines)


def _said(mark: StepMark) -> str:
    return SAID[mark.status] if mark.status in SAID else "\n".join(report.explanation(mark))


def _text(kit: Kit, name: str) -> str:
    calculation = catalogue.named(kit, name)
    return blank(calculation, calculation.example)


def _blank(kit: Kit, name: str, path: Path) -> MarkedSheet:
    sheet = Sheet(_text(kit, name), kit)
    return MarkedSheet(path, sheet, mark_sheet(sheet, sheet.given()))
