"""CSV files. One that is read is written back with nothing changed but the cells that we set."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import spelling
from gradkit.teacher.spreadsheets.cells import HEADER_ROWS, MAX_BYTES, Spreadsheet, as_text, key

SEPARATORS = ",;\t|"
BOM = "\ufeff"  # with which Excel reads UTF-8
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass
class CsvFile(Spreadsheet):
    """Bytes that are not of its encoding pass through unchanged."""

    above: list[list[str]]  # the rows before the header
    starts: list[int]  # of each of `rows` in the text
    text: str
    separator: str
    encoding: str
    edits: dict[tuple[int, int], str] = field(default_factory=dict)  # by the span they replace

    @classmethod
    def readings(cls, path: Path, encoding: str | None) -> Iterator["CsvFile"]:
        """For each separator, and each of the first rows that may be the header."""
        text, codec = _decoded(path, encoding)
        csv.field_size_limit(MAX_BYTES)  # Moodle's comments hold whole pictures
        for separator in SEPARATORS:
            by_start = _rows(text, separator)
            starts, rows = [*by_start], [*by_start.values()]
            for at in range(min(len(rows), HEADER_ROWS)):
                yield cls(rows[at:], rows[:at], starts[at:], text, separator, codec)

    @classmethod
    def with_titles(cls, path: Path, titles: Collection[str], encoding: str | None) -> "CsvFile":
        for table in cls.readings(path, encoding):
            if {*map(key, table.rows[0])}.issuperset(titles):
                return table
        raise UnusableInput(
            f"{path} has no header with {' and '.join(titles)}. It must be saved as CSV UTF-8, "
            "or its encoding named with --encoding."
        )

    def line_of(self, row: int) -> int:
        return len(re.findall(r"\r\n?|\n", self.text[: self.starts[row]])) + 1

    def set(self, row: int, column: int, value: str) -> None:
        """A row that ends before the column is made longer."""
        spans = self._spans(row)
        lacking = max(column + 1 - len(spans), 0)
        start, end = (spans[-1][1], spans[-1][1]) if lacking else spans[column]
        (text,) = as_text([value.replace('"', '""')])
        is_quoted = {*text} & {self.separator, *'"\r\n'} or self.text.startswith('"', start, end)
        self.edits[start, end] = self.separator * lacking + (f'"{text}"' if is_quoted else text)
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = value

    def to_bytes(self) -> bytes:
        pieces: list[str] = []
        done = 0
        for (start, end), value in sorted(self.edits.items()):
            pieces += self.text[done:start], value
            done = end
        try:
            return "".join([*pieces, self.text[done:]]).encode(self.encoding, "surrogateescape")
        except UnicodeError as error:
            raise UnusableInput(f"--column has letters that {self.encoding} lacks.") from error

    def _spans(self, row: int) -> list[tuple[int, int]]:
        """Where each cell lies in the text, which the csv module does not say."""
        cell = re.compile(rf'(?:"[^"]*(?:""[^"]*)*"?)?[^{re.escape(self.separator)}\r\n]*')
        spans, at = [], self.starts[row]
        while found := cell.match(self.text, at):
            spans.append(found.span())
            if not self.text.startswith(self.separator, found.end()):
                break
            at = found.end() + 1
        return spans


def new_csv(rows: Iterable[Iterable[str]], start: str = BOM) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, rows))
    return (start + text.getvalue()).encode(errors="surrogateescape")


def is_utf_16(path: Path) -> bool:
    """As Blackboard's export is, whose name ends in .xls."""
    with path.open("rb") as file:
        return file.read(2) in UTF_16


def _decoded(path: Path, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if path.stat().st_size > MAX_BYTES:
        raise UnusableInput(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class.")
    content = path.read_bytes()
    codec = UTF_16.get(content[:2]) or spelling.codec([content], encoding)
    if codec != "utf-8":  # rows may have been added, in another encoding, to a file of ours
        content = content.removeprefix(codecs.BOM_UTF8)
    text = spelling.decoded(content, codec)
    if "\0" in text:
        raise UnusableInput(
            f"{path} is not {codec} text. It must be saved as CSV UTF-8, "
            "or its encoding named with --encoding."
        )
    return text, codec


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    """Those that are not empty, by where they start."""
    file = io.StringIO(text, newline="")
    start = file.seek(len(text) - len(text.lstrip(BOM)))
    rows = {}
    for row in csv.reader(iter(file.readline, ""), delimiter=separator):
        if "".join(row).strip():
            rows[start] = row
        start = file.tell()
    return rows
