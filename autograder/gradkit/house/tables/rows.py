"""Split a stretch of lines into columns of text, and leave out the rows that are not data."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.house.tables.cells import is_missing, numeral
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
        elif row.line == layout.header_line + 1 and _gives_units(row, layout):
            left_out[row.line] = "units"
        elif TOTAL.fullmatch(key(label)) or (may_be_average and AVERAGE.fullmatch(key(label))):
            left_out[row.line] = "a summary of other rows"
        else:
            kept.append(row)
    cells = np.array([_one_cell_a_column(row, layout) for row in kept], dtype=object)
    columns = list(cells.reshape(len(kept), len(layout.names)).T)
    return Stretch(np.array([row.line for row in kept], dtype=int), columns, left_out)


def _gives_units(row: Record, layout: Layout) -> bool:
    """Such as: m2, years, 10k yuan."""
    cells = [cell for index, cell in enumerate(row.cells) if index in layout.number_columns]
    numerals = [numeral(cell) for cell in cells if not is_missing(cell)]
    return None in numerals and all(found is None or found.unit for found in numerals)


def _one_cell_a_column(row: Record, layout: Layout) -> list[str]:
    cells, width = row.cells, len(layout.names)
    if len(cells) == width:
        return cells
    lacks_a_number = any(len(cells) <= index < width for index in layout.number_columns)
    if lacks_a_number or "".join(cells[width:]).strip():
        raise UnusableInput(
            f"line {row.line} ({layout.separator.join(cells)[:60]}) has {len(cells)} cells for "
            f"{width} column names, so its values may be in the wrong columns. Mend that line, or "
            "say how the table is laid out with --separator or --columns."
        )
    return (cells + [""] * width)[:width]
