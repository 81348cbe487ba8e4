"""The class's grades as a table."""

from collections.abc import Sequence

from gradkit.teacher.spreadsheets.cells import Spreadsheet, as_text
from gradkit.teacher.standing import Standing

GRADES_FILE = "grades.csv"
COLUMNS = ["student", "score", "max_score", "status", "late", "late_penalty", "submitted", "look"]


def grades_table(standings: Sequence[Standing]) -> Spreadsheet:
    parts = [*dict.fromkeys(part for standing in standings for part in standing.scores)]
    rows = [
        [
            *(one.student, figure(one.score), figure(one.max_score), one.status),
            *("yes" if one.late else "", figure(one.penalty or None), str(one.time or "")),
            " ".join(one.problems),
            *(figure(one.scores.get(part)) for part in parts),
        ]
        for one in standings
    ]
    return Spreadsheet(
        [*map(as_text, [COLUMNS + parts, *rows])], start="" if _is_ascii(rows) else "\ufeff"
    )


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").removesuffix(".")


def _is_ascii(rows: list[list[str]]) -> bool:
    return all(cell.isascii() for row in rows for cell in row)
