"""Read and write CSV files as spreadsheets save them, without losing a teacher's edits."""

import codecs
import csv
import hashlib
import io
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.files import write_together, writing

MAX_BYTES = 50_000_000
HEADER_ROWS = 30
BOM = "\ufeff"
NUMBER = re.compile(
    r"\+?(?P<whole>\d+|\d{1,3}(?:[.,\s]\d{3})+(?=[.,]))(?:[.,](?P<part>\d*))?", re.A
)
FORMULA = re.compile(r"\s*(?![-+]?[\d.,]*$)[-=+@]")


@dataclass
class Spreadsheet:
    """Every row of a file. Bytes that are not UTF-8 pass through unchanged."""

    rows: list[list[str]]  # the header first
    separator: str = ","
    start: str = BOM  # with which Excel reads UTF-8
    encoding: str = "utf-8"
    lines: list[int] = field(default_factory=list)  # where each row starts, in the file
    above: list[list[str]] = field(default_factory=list)  # the rows before the header

    @classmethod
    def read(
        cls,
        path: Path,
        is_header: Callable[[set[str]], bool],
        wanted: str,
        encoding: str | None = None,
    ) -> "Spreadsheet":
        if path.stat().st_size > MAX_BYTES:
            raise UnusableInput(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class.")
        text, encoding = _decoded(path, encoding)
        start = BOM if text.startswith(BOM) else ""
        for separator in ",;\t|":
            numbered = _rows(text.lstrip(BOM), separator)
            lines, rows = [*numbered], [*numbered.values()]
            for at, row in enumerate(rows[:HEADER_ROWS]):
                if is_header({key(cell) for cell in row}):
                    return cls(rows[at:], separator, start, encoding, lines[at:], rows[:at])
        raise UnusableInput(
            f"{path} has no header with {wanted}. It must be saved as CSV UTF-8, "
            "or its encoding named with --encoding."
        )

    def column(self, *names: str) -> int | None:
        header = [*map(key, self.rows[0])]
        return next((header.index(name) for name in names if name in header), None)

    def cell(self, row: list[str], *names: str) -> str:
        at = self.column(*names)
        return row[at].strip() if at is not None and at < len(row) else ""

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(self.rows)
        return (self.start + text.getvalue()).encode(self.encoding, "surrogateescape")


def key(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def number(text: str) -> float | None:
    """A grade such as 7.5, 7,5 or 1,000.00. None for anything else, and for the ambiguous 1,000."""
    found = NUMBER.fullmatch(text)
    if found is None or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    return float(f"{re.sub(r'[^0-9]', '', found['whole'])}.{found['part'] or 0}")


def _decoded(path: Path, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding. One flag serves several files, so UTF-8 is always read as such."""
    content = path.read_bytes()
    if not encoding or content.decode(errors="replace").encode() == content:
        return content.decode(errors="surrogateescape"), "utf-8"
    try:
        return content.removeprefix(codecs.BOM_UTF8).decode(encoding, "surrogateescape"), encoding
    except UnicodeError as error:
        raise UnusableInput(f"{path} is not {encoding} text. Save it as CSV UTF-8.") from error


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    """The rows that are not blank, by the line on which they start."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    rows, line = {}, 1
    try:
        for row in reader:
            if "".join(row).strip():
                rows[line] = row
            line = reader.line_num + 1
    except csv.Error:
        return {}
    return rows


def as_text(row: Iterable[str]) -> list[str]:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return [f"'{cell}" if FORMULA.match(cell) else cell for cell in row]


def write_keeping_edits(path: Path, content: bytes) -> Path | None:
    """Write a table. If a person has edited the last one, it is put aside: returns where to."""
    kept = {}
    with writing(path):
        last = path.read_bytes() if path.is_file() and is_edited(path) else None
    if last is not None:
        spare = (path.with_stem(f"{path.stem}.edited-{count}") for count in itertools.count(1))
        kept[next(name for name in spare if not name.exists() or name.read_bytes() == last)] = last
    write_together(kept | {path: content, seal_of(path): _digest(content)})
    return next(iter(kept), None)


def seal(path: Path, content: bytes) -> None:
    """Remember what a file held when it was used."""
    write_together({seal_of(path): _digest(content)})


def is_edited(path: Path) -> bool:
    return not (
        seal_of(path).is_file() and seal_of(path).read_bytes() == _digest(path.read_bytes())
    )


def seal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
