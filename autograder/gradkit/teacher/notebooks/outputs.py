"""Read a notebook's outputs: what went wrong, and what was drawn."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from nbconvert.filters import strip_ansi

from gradkit.messages import readable

FRAME = re.compile(r"Cell In\[(\d+)\](?:, line |:)(\d+)")
LONGEST = 300
MOST_PICTURES, LARGEST_PICTURE = 4, 1_000_000  # of one answer; in characters of base64


@dataclass(frozen=True)
class Error:
    kind: str
    text: str
    frames: list[tuple[int, int]]  # each a cell's place in the notebook, and a line

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}" if self.text else self.kind


def error_in(cells: list[Any], at: int) -> Error | None:
    """The last, since a cell that is stopped for its time first shows the interruption."""
    errors = [one for one in cells[at].get("outputs", ()) if one.output_type == "error"]
    if not errors:
        return None
    places = {str(cell.get("execution_count")): place for place, cell in enumerate(cells)}
    found = FRAME.findall(strip_ansi("\n".join(errors[0].traceback)))
    frames = [(places[count], int(line)) for count, line in found if count in places]
    text = re.sub(r" \([^()]*, line \d+\)$", "", " ".join(errors[-1].evalue.split()))
    return Error(readable(errors[-1].ename[:LONGEST]), readable(text[:LONGEST]), frames)


@dataclass(frozen=True)
class Failure:
    """How a test cell fails, to compare two notebooks."""

    kind: str  # of the error, and empty for a warning
    lines: tuple[int, ...]  # in the test

    @classmethod
    def of(cls, cells: list[Any], at: int) -> "Failure":
        if error := error_in(cells, at):
            return cls(error.kind, tuple(line for place, line in error.frames if place == at))
        return cls("", ())


def has_warned(cell: Any) -> bool:
    return any(one.get("name") == "stderr" for one in cell.get("outputs", ()))


def printed_by(cell: Any) -> str:
    """Warnings come first."""
    streams = [one for one in cell.get("outputs", ()) if one.output_type == "stream"]
    streams.sort(key=lambda one: one.name != "stderr")
    return str(strip_ansi("".join(one.text for one in streams))).strip("\n")


def pictures_in(cells: Iterable[Any]) -> list[str]:
    """Each is a PNG in base64."""
    outputs = (one for cell in cells for one in cell.get("outputs", ()))
    found = ("".join(str(one.get("data", {}).get("image/png", "")).split()) for one in outputs)
    return [one for one in found if 0 < len(one) <= LARGEST_PICTURE][:MOST_PICTURES]


def complaints(cell: Any) -> str:
    """What it printed, and what it raised."""
    outputs = cell.get("outputs", ())
    return "\n".join(
        one.get("text") or f"{one.get('ename')}: {one.get('evalue')}" for one in outputs
    )
