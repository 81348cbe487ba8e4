"""A platform's CSV file, which is written back with nothing changed but the cells that we set."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import spelling
from gradkit.teacher.spreadsheets.cells import BOM, HEADER_ROWS, MAX_BYTES, Spreadsheet, as_text

SEPARATORS = ",;\t|"


@dataclass
class CsvFile(Spreadsheet):
    """`rows` starts at the header, and has no empty row."""

    text: str = ""
    starts: list[int] = field(default_factory=list)  # of each of `rows` in the text
    edits: dict[tuple[int, int], str] = field(default_factory=dict)  # by the span they replace

    @classmethod
    def readings(cls, path: Path, encoding: str | None) -> Iterator["CsvFile"]:
        """For each separator, and each of the first rows that may be the header."""
        if path.stat().st_size > MAX_BYTES:
            raise UnusableInput(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class.")
        content = path.read_bytes()
        codec = spelling.codec([content], encoding)
        text = spelling.decoded(content, codec)
        if "\0" in text:
            raise UnusableInput(
                f"{path} is not {codec} text. It must be saved as CSV UTF-8 or .xlsx, "
                "or its encoding named with --encoding."
            )
        csv.field_size_limit(MAX_BYTES)  # Moodle's comments hold whole pictures
        for separator in SEPARATORS:
            by_start = _rows(text, separator)
            starts, rows = [*by_start], [*by_start.values()]
            for at in range(min(len(rows), HEADER_ROWS)):
                yield cls(rows[at:], separator, encoding=codec, text=text, starts=starts[at:])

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
