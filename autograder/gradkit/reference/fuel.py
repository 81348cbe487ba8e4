"""Stop a solution, or a changed one, that loops forever: by counting lines, as no clock would."""

import contextlib
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from gradkit.kit import Kit

MAX_LINES = 3_000_000
FileLine = tuple[str, int]


class OutOfFuel(Exception):
    pass


class _Stop(KeyboardInterrupt):
    """No `except Exception` and no doctest catches this. If one did, the counting would end."""


@dataclass
class LinesRun:
    count: int = 0
    last: FileLine = ("", 0)
    moves: Counter[tuple[FileLine, FileLine]] = field(
        default_factory=Counter
    )  # from a line to the next

    @property
    def lines(self) -> set[FileLine]:
        return {line for _, line in self.moves}


@contextlib.contextmanager
def fuelled(kit: Kit, most: int = MAX_LINES) -> Iterator[LinesRun]:
    """Notes the lines of the kit that run."""
    trace, root, before = LinesRun(), str(kit.solutions), sys.gettrace()

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line":
            line = frame.f_code.co_filename, frame.f_lineno
            trace.moves[trace.last, line] += 1
            trace.count, trace.last = trace.count + 1, line
            if trace.count > most:
                raise _Stop
        return on_line

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        return on_line if frame.f_code.co_filename.startswith(root) else None

    sys.settrace(on_call)
    try:
        yield trace
    except _Stop:
        raise OutOfFuel(f"it runs over {most:,} lines") from None
    finally:
        sys.settrace(before)
