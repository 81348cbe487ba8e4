"""A sheet of an Excel workbook as lines of text, so that it is read like any other table."""

import warnings
import zipfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd

from gradkit.errors import UnusableInput
from regression.house.tables.dialect import Dialect, matches

MAX_UNPACKED_BYTES = 2**30


def sheet_text(path: Path, dialect: Dialect, expected: Collection[str]) -> tuple[str, list[str]]:
    """The sheet with tabs between its cells and a line for each row, and notes on the choice."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UnusableInput("unpacked, it is over the limit of 1 GiB. Save it as CSV.")
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and the like
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            sheet = _chosen(book.worksheets, dialect.sheet, expected)
            cells = pd.DataFrame([*sheet.values], dtype=object)
    except (UnusableInput, OSError, MemoryError):
        raise
    except Exception as error:  # a damaged file can make openpyxl raise anything
        raise UnusableInput(
            f"it is not an .xlsx workbook, or is damaged or has a password ({error})."
        ) from error
    written = cells.map(_written, mark=dialect.decimal or ".")
    text = written.to_csv(sep="\t", lineterminator="\n", header=False, index=False)
    note = f"Read the sheet {sheet.title!r}, one of {len(book.worksheets)}. --sheet names another."
    return text, [note] if len(book.worksheets) > 1 and not dialect.sheet else []


def _chosen(sheets: list[Any], wanted: str | None, expected: Collection[str]) -> Any:
    """The named sheet, or else the first that is shown and has the expected names."""

    def merit(sheet: Any) -> tuple[bool, int, bool]:
        top = [str(c) for row in sheet.iter_rows(max_row=30, values_only=True) for c in row if c]
        found = sum(bool(matches(name, top)) for name in expected)
        return sheet.sheet_state == "visible", found, bool(top)

    by_title = {sheet.title: sheet for sheet in sheets}
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state a wrong size
    if wanted is None:
        return max(sheets, key=merit)
    if found := matches(wanted, by_title):
        return by_title[found[0]]
    raise UnusableInput(f"it has no sheet {wanted!r}. It has {', '.join(by_title)}.")


def _written(cell: object, mark: str) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else " ".join(str(cell).splitlines())
    text = repr(cell).removesuffix(".0")
    if len(text.partition(".")[2]) == 3:
        text += "0"  # so that it cannot be taken for thousands
    return text.replace(".", mark)
