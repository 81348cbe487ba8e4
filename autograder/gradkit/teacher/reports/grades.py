"""The class's grades as a table."""

from collections.abc import Sequence

from gradkit.teacher.spreadsheets.cells import figure
from gradkit.teacher.spreadsheets.csv_file import BOM, new_csv
from gradkit.teacher.standing import Standing

GRADES_FILE = "grades.csv"
COLUMNS = ["student", "score", "max_score", "status", "late", "late_penalty", "submitted", "look"]


def grades_table(standings: Sequence[Standing]) -> bytes:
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
    is_ascii = all(cell.isascii() for row in rows for cell in row)
    return new_csv([COLUMNS + parts, *rows], start="" if is_ascii else BOM)
