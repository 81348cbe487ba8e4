"""Split a stretch of lines into columns: cell by cell, or quickly where the lines are regular."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.house.tables.cells import MISSING, is_missing
from gradkit.house.tables.dialect import key
from gradkit.house.tables.layout import Layout, Record, records

TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计|總計|合計) ?:?")
AVERAGE = re.compile(r"(average|avg|mean|median|平均|平均值|均值) ?:?")


@dataclass(frozen=True)
class Stretch:
    """Consecutive rows. A column holds floats once it has been read as numbers, or else text."""

    lines: np.ndarray
    columns: list[np.ndarray]
    left_out: dict[int, str] = field(default_factory=dict)  # line: reason


def read_carefully(text: str, first_line: int, layout: Layout) -> Stretch:
    rows = [row for row in records(text, layout.separator, first_line) if row.filled]
    labels = Counter(row.filled[0] for row in rows)
    kept, left_out = [], {}
    for row in rows:
        label = row.filled[0]
        # "average" may also be a grade, so it marks a summary only once and near the end.
        may_be_average = labels[label] == 1 and row.line >= rows[-1].line - 3
        if not row.has_number or (label.startswith("# ") and len(row.cells) < len(layout.names)):
            left_out[row.line] = "no numbers"
        elif TOTAL.fullmatch(key(label)) or (may_be_average and AVERAGE.fullmatch(key(label))):
            left_out[row.line] = "a summary of other rows"
        else:
            kept.append(row)
    cells = np.array([_one_cell_a_column(row, layout) for row in kept], dtype=object)
    columns = list(cells.reshape(len(kept), len(layout.names)).T)
    return Stretch(np.array([row.line for row in kept], dtype=int), columns, left_out)


def _one_cell_a_column(row: Record, layout: Layout) -> list[str]:
    cells, width = row.cells, len(layout.names)
    if len(cells) == width:
        return cells
    if "".join(cells[width:]).strip() or len(cells) <= min(layout.last_number_column, width - 1):
        raise UnusableInput(
            f"line {row.line} ({layout.separator.join(cells)[:60]}) has {len(cells)} cells for "
            f"{width} column names, so its values may be in the wrong columns. Mend that line, or "
            "say how the table is laid out with --separator or --columns."
        )
    return (cells + [""] * width)[:width]


def plain_columns(sample: Stretch, mark: str) -> dict[int, str]:
    """The columns that need no second thought, each with the NumPy kinds that it may turn out."""
    plain = re.compile(rf" *-?(0|[1-9][0-9]*)([{mark}][0-9]+)?([eE][-+]?[0-9]+)?")
    kinds = {}
    for index, column in enumerate(sample.columns):
        cells = [cell for cell in column if not is_missing(cell)]
        if cells and all(map(plain.fullmatch, cells)):
            if any(mark in cell for cell in cells):
                kinds[index] = "if"
            elif len(cells) == len(column):
                kinds[index] = "i"
    return kinds


def read_quickly(
    text: str, first_line: int, layout: Layout, plain: dict[int, str], mark: str
) -> Stretch | None:
    """The same as `read_carefully`, with the plain columns as floats. None if a line is odd."""
    import pandas as pd

    width, count = len(layout.names), text.count("\n")
    spellings = [form(word) for word in MISSING for form in (str.lower, str.upper, str.title)]
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=layout.separator,
            decimal=mark,
            header=None,
            dtype={index: object for index in range(width) if index not in plain},
            na_values=spellings,
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
            engine="c",
        )
    except (ValueError, OverflowError):
        return None
    if frame.shape != (count, width):
        return None
    columns = [frame[index].to_numpy() for index in range(width)]
    still_plain = {
        index: kinds
        for index, kinds in plain.items()
        if columns[index].dtype.kind in kinds and not np.isinf(columns[index]).any()
    }
    if still_plain != plain:
        return read_quickly(text, first_line, layout, still_plain, mark) if still_plain else None
    may_be_short = pd.isna(columns[-1]).any()
    if may_be_short and ('"' in text or text.count(layout.separator) != count * (width - 1)):
        return None
    if frame[list(plain)].isna().all(axis=1).any():
        return None
    for index, column in enumerate(columns):
        is_plain = index in plain
        columns[index] = column.astype(float) if is_plain else np.where(pd.isna(column), "", column)
    if 0 not in plain and any(TOTAL.fullmatch(cell.strip().lower()) for cell in set(columns[0])):
        return None
    return Stretch(np.arange(first_line, first_line + count), columns)
