"""Find the rows that are not data: blanks, notes, units, repeated headers and broken lines."""

import numpy as np

from gradkit.errors import UnusableInput
from regression.house.tables.cells import numeral
from regression.house.tables.dialect import bare_key, key
from regression.house.tables.summaries import SUMMARY, is_total_label
from regression.house.tables.table import DataTable
from regression.house.wording import on_lines


def strays(table: DataTable, widths: np.ndarray) -> dict[int, str]:
    """Why each such row is left out, or "" where that needs no note."""
    is_data, is_filled = np.zeros((2, len(widths)), bool)
    for column in sorted(table.columns, key=lambda one: len(one.texts)):  # the cheapest first
        if not is_data.all():
            is_data |= ~np.isnan(column.floats)
            is_data[column.rows_with(column.numerals)] = True
            is_filled[column.rows_with(filter(str.strip, column.texts))] = True
    without_numbers = np.flatnonzero(~is_data).tolist()
    found = {row: "no numbers" if is_filled[row] else "" for row in without_numbers}
    skipped = np.isin(table.lines, table.dialect.skip_lines)
    _refuse_second_header(table, np.flatnonzero(is_filled & ~is_data & ~skipped), is_data)
    if len(widths) and is_data[0] and _gives_units(table.over_numbers(0)):
        found[0] = "units"
    found |= dict.fromkeys(np.flatnonzero(skipped).tolist(), "named in --skip-lines")

    width = len(table.columns)
    needed = max((index + 1 for index in table.number_columns if index < width), default=0)
    broken = []
    for row in np.flatnonzero(is_data & ~skipped & (widths != width)).tolist():
        first = table.first_cell(row)
        if widths[row] < width and first.startswith("# "):
            found[row] = "no numbers"
        elif not needed <= widths[row] <= width and row not in found:
            if is_total_label(first):
                found[row] = SUMMARY
            else:
                found[row] = ""
                broken.append(row)
    if broken:
        _doubt_broken_lines(table, broken, widths)
    return found


def _doubt_broken_lines(table: DataTable, rows: list[int], widths: np.ndarray) -> None:
    others = f" Also {on_lines(table.lines[rows[1:]])}." if rows[1:] else ""
    message = (
        f"{table.shown(rows[0])} has {widths[rows[0]]} cells for {len(table.columns)} column "
        f"names, so its values may be in the wrong columns.{others} Correct it, or say how the "
        "table is laid out with --separator or --columns."
    )
    if 2 * len(rows) > len(widths) or len(rows) > 1000:
        raise UnusableInput(message)
    table.doubts[message] = [("--skip-lines", ",".join(map(str, table.lines[rows])))]


def _refuse_second_header(table: DataTable, wordy: np.ndarray, is_data: np.ndarray) -> None:
    """Between rows of data, a header may only repeat what stands above the first."""
    known, data = [[key(name) for name in table.names]], np.flatnonzero(is_data)
    for row in wordy.tolist() if len(data) else ():
        if row < data[-1] and _is_header(table, row):
            names = [key(cell) for cell in table.cells(row)]
            if row < data[0]:
                known.append(names)
            elif not any(all(map(_agree, names, other)) for other in known):
                raise UnusableInput(
                    f"{table.shown(row)} is a second header, unlike the first, so the rows below "
                    "it may be in other columns. Put them in the first table's order and delete "
                    "that line, or save each table as its own file."
                )


def _agree(name: str, other: str) -> bool:
    return not name or name in (other, bare_key(other)) or bare_key(name) == other


def _is_header(table: DataTable, row: int) -> bool:
    """It has several of the header's names, or a different word over each column of numbers."""
    if len({*map(bare_key, table.cells(row))} & {*map(bare_key, table.names)} - {""}) > 1:
        return True
    return len({*table.over_numbers(row)}) == len(table.number_columns) > 1


def _gives_units(cells: list[str]) -> bool:
    """Such as: m2, years, 10k yuan."""
    amounts = [*filter(None, map(numeral, cells))]
    return len(amounts) <= len(cells) / 2 and all(found.unit for found in amounts)
