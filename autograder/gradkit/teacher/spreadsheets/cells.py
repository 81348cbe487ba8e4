"""A spreadsheet as rows of text, and what its cells mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MAX_BYTES = 50_000_000
HEADER_ROWS = 30
NUMBER = re.compile(
    r"\+?(?P<whole>\d+|\d{1,3}(?:[.,\s]\d{3})+(?=[.,]))(?:[.,](?P<part>\d*))?", re.A
)
FORMULA = re.compile(r"\s*(?![-+]?[\d.,]*$)[-=+@]")


@dataclass
class Spreadsheet:
    rows: list[list[str]]  # from the header on, without the empty ones

    def column(self, *names: str) -> int | None:
        header = [*map(key, self.rows[0])]
        return next((header.index(name) for name in names if name in header), None)

    def cell(self, row: list[str], *names: str) -> str:
        return cell(row, self.column(*names))


def cell(row: list[str], at: int | None) -> str:
    return row[at].strip() if at is not None and at < len(row) else ""


def key(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def number(text: str) -> float | None:
    """A grade such as 7.5, 7,5 or 1,000.00. None for anything else, and for the ambiguous 1,000."""
    found = NUMBER.fullmatch(text)
    if found is None or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    return float(f"{re.sub(r'[^0-9]', '', found['whole'])}.{found['part'] or 0}")


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").removesuffix(".")


def is_empty(grade: str) -> bool:
    """Blackboard writes words where a grade is awaited."""
    return key(grade).partition("(")[0].strip() in ("", "-", "needs grading", "in progress")


def as_text(row: Iterable[str]) -> list[str]:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return [f"'{text}" if FORMULA.match(text) else text for text in row]
