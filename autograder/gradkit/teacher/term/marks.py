"""Read each assignment's final grades from folders of results."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.manual import MANUAL_FILE
from gradkit.teacher.people import load_people
from gradkit.teacher.reports.grades import GRADES_FILE
from gradkit.teacher.seals import is_edited, seal_of
from gradkit.teacher.spreadsheets.cells import FORMULA, number
from gradkit.teacher.spreadsheets.csv_file import CsvFile


@dataclass
class Marks:
    """Of one assignment."""

    name: str
    max_score: float
    people: list[Submission]
    scores: dict[str, float | None] = field(default_factory=dict)  # None while not final


def are_results(folder: Path) -> bool:
    return (folder / GRADES_FILE).is_file() and (folder / "results").is_dir()


def results_in(folder: Path) -> list[Path]:
    """The folder itself, or those just inside it, with week2 before week10."""
    if found := [folder] if are_results(folder) else [*filter(are_results, folder.iterdir())]:
        return sorted(found, key=lambda path: in_order(path.name))
    raise UnusableInput(
        f"{folder} holds no results. Name a course, or folders that gradkit grade wrote with --out."
    )


def in_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def marks_in(out: Path) -> Marks:
    path, manual = out / GRADES_FILE, out / MANUAL_FILE
    if is_edited(path):
        raise UnusableInput(
            f"{path} was edited, and edits there do not count. Put them in {MANUAL_FILE}, "
            "and grade that assignment again."
        )
    if manual.is_file() and seal_of(manual).exists() and is_edited(manual):
        raise UnusableInput(
            f"{manual} has changed since the last run. Grade that assignment again."
        )
    table = CsvFile.with_titles(path, ("student", "score", "status"), None)
    rows = {_unmarked(row[0]): row for row in table.rows[1:]}
    most = max((number(table.cell(row, "max score")) or 0 for row in rows.values()), default=0)
    marks = Marks(out.resolve().name, most, load_people(out, [*rows]))
    for student, row in rows.items():
        if (status := table.cell(row, "status")) != "missing":
            marks.scores[student] = number(table.cell(row, "score")) if status == "graded" else None
    return marks


def _unmarked(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
