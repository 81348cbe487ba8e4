"""Have pandas split a table's lines into columns, a piece of the file at a time."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TextIO

import numpy as np
import pandas as pd

from regression.house.tables.header import Layout, records

PIECE_CHARACTERS = 2**22


class Piece(NamedTuple):
    lines: np.ndarray
    widths: np.ndarray  # how many cells each row had
    columns: list[np.ndarray]  # of floats, or of text


class Plain(NamedTuple):
    """The columns that pandas may turn into floats, which is much quicker than keeping the text."""

    columns: Mapping[int, bool]  # is 640.000 sure to be 640 there?
    mark: str = "."
    missing: tuple[str, ...] = ()


def whole_lines(file: TextIO, characters: int) -> str:
    """About that many characters, up to a line end that is not inside quotation marks."""
    parts = [file.read(characters), file.readline()]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    while quotes % 2 and parts[-1] and len(parts) < 1000:
        parts.append(file.readline())
        quotes += parts[-1].count('"')
    text = "".join(parts)
    if "\0" in text:
        raise UnicodeError
    return text if not text or text.endswith("\n") else text + "\n"


def read_pieces(file: TextIO, line: int, layout: Layout, plain: Plain) -> Iterator[Piece]:
    threads = min(os.cpu_count() or 1, 8)
    jobs = []
    with ThreadPoolExecutor(threads) as pool:
        while text := whole_lines(file, PIECE_CHARACTERS):
            jobs.append(pool.submit(read_piece, text, line, layout, plain))
            line += text.count("\n")
            if len(jobs) > threads:  # so that little of the file is in memory at once
                yield jobs.pop(0).result()
        yield from (job.result() for job in jobs)


def read_piece(text: str, first_line: int, layout: Layout, plain: Plain) -> Piece:
    separator, width = layout.separator, len(layout.names)
    if not separator.isascii():
        text, separator = text.replace(separator, "\x1f"), "\x1f"
    data = f"{separator.join(map(str, range(width)))}\n{text}".encode()
    lines, widths = _shape(text, data, first_line, separator, width)

    def split(as_floats: set[int]) -> list[np.ndarray]:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            decimal=plain.mark,
            usecols=range(width),
            index_col=False,
            dtype={column: object for column in range(width) if column not in as_floats} or None,
            na_values=dict.fromkeys(as_floats, plain.missing),  # type: ignore[arg-type]
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
        return [column.to_numpy() for _, column in frame.items()]

    columns = split({*plain.columns})
    may_hide_thousands = not all(plain.columns.values()) and bool(
        re.search(rf"\{plain.mark}[0-9][0-9]0(?![0-9])", text)
    )
    trusted = {
        index
        for index, is_sure in plain.columns.items()
        if columns[index].dtype.kind in "if" and not np.isinf(columns[index]).any()
        if is_sure or not (may_hide_thousands or _has_three_decimals(columns[index]))
    }
    return Piece(lines, widths, columns if trusted == {*plain.columns} else split(trusted))


def _has_three_decimals(values: np.ndarray) -> bool:
    return bool((np.abs(values - values.round(2)) > 5e-4).any())


def _shape(
    text: str, data: bytes, first_line: int, separator: str, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's line and number of cells. pandas tells neither: it silently pads and cuts."""
    # The quick way: keep only separators and line ends outside quotes, and see if all lines agree.
    others = bytes({*range(256)} - {*f'{separator}"\n'.encode()})
    outline = re.sub(rb'"[^"\n]*"', b"", data.translate(None, others).replace(b'""', b""))
    count = outline.count(b"\n")
    if separator != " " and outline == f"{separator * (width - 1)}\n".encode() * count:
        return first_line + np.arange(count - 1), np.full(count - 1, width)
    shapes = [
        (line, len(cells) if "".join(cells[width:]).strip() else min(len(cells), width))
        for line, cells in records(text, separator, first_line)
    ]
    lines, widths = np.array(shapes, int).reshape(-1, 2).T
    return lines, widths
