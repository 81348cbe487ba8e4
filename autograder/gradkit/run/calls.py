"""What comes back from a learner's function."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gradkit.values.form import Form, Parts
from gradkit.values.kinds import Call, Rng, Table, Value
from gradkit.values.replay import Replay

__all__ = ["Call", "Rng", "Table"]  # which checks files import from here
NO_VALUE = object()
UNWRITTEN = ("NotImplementedError", "NotWritten")  # kinds of Fault


class Spot(NamedTuple):
    """A piece of one line, in bytes as `ast` counts them. With no end, it runs to the line's."""

    line: int
    start: int = 0
    end: int = 0

    @classmethod
    def of(cls, node: Any) -> "Spot":
        """Of a statement with a block, only the head."""
        if hasattr(node, "orelse") and node.lineno != node.end_lineno:
            node = getattr(node, "test", node)
        end = node.end_col_offset if node.end_lineno == node.lineno else 0
        return cls(node.lineno, node.col_offset, end)


@dataclass(frozen=True)
class StandIns:
    """What takes the place of a function's prerequisites while it is checked."""

    solved: Mapping[str, str] = field(default_factory=dict)  # by the solutions: name to module
    code: Mapping[str, bytes] = field(default_factory=dict)  # just what those need, compiled
    own: tuple[str, ...] = ()  # in a learner's copy, those of theirs that have passed
    recorded: Mapping[str, Replay] = field(default_factory=dict)  # and the others


@dataclass(frozen=True, eq=False)
class Target:
    """A function to call."""

    name: str
    form: Form = field(default_factory=Form)
    stand_ins: StandIns = field(default_factory=StandIns)
    keeps_arguments: bool = False
    lists_uses: bool = False  # note its calls to the stand-ins


@dataclass(frozen=True)
class Fault:
    """Why a call, or a statement outside any function, did not finish.

    `kind` is an exception's name, or "timeout", "died", "input", "refused", "replaces",
    "patches" or "waits".
    """

    kind: str
    text: str = ""
    file: str = ""
    line: int | None = None
    code: str = ""  # the statement on that line
    values: dict[str, str] = field(default_factory=dict)  # what the names in it held
    inside: str = ""  # the prerequisite that raised, if one did
    names: list[str] = field(default_factory=list)  # what a top-level statement would define
    trouble: str = ""  # why the grader or its machine may be at fault
    columns: tuple[int, int] = (0, 0)

    @property
    def spot(self) -> Spot | None:
        return Spot(self.line, *self.columns) if self.line else None


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a call did. One that a diagnosis has made up has `parts` and no `value`."""

    parts: Parts = ()
    value: Value = NO_VALUE
    fault: Fault | None = None
    changed: list[int] = field(default_factory=list)  # positions of the arguments that it changed
    shared: bool = False  # the result is an argument, or a view of one
    overwrote: bool = False  # it changed the result of the call before
    drew: bool = False  # it read a value from a plot, and got a made-up one
    prints: str = ""
    used: list[tuple[str, int, list[float]]] = field(default_factory=list)  # see Switchboard.used
    lines: frozenset[int] = frozenset()  # those that it ran, if it was followed
    caught: Fault | None = None  # and an exception that it caught

    @cached_property
    def arrays(self) -> tuple[np.ndarray, ...] | None:
        """The parts, if the call returned numbers only."""
        arrays = tuple(part for part in self.parts if isinstance(part, np.ndarray))
        return arrays if arrays and len(arrays) == len(self.parts) else None


@dataclass(frozen=True)
class Facts:
    """What a function's source shows.

    `state` is "written", "missing", "stub", "under-raise", "before-raise" or "prints",
    which is a stub with only prints above its `raise`.
    """

    state: str
    file: str = ""
    line: int | None = None  # of the `def`, or of the forgotten `raise`
    params: list[str] = field(default_factory=list)
    loops: int = 0  # how deep its loops nest
    similar: str = ""  # for a missing function, a name that is nearly its own
