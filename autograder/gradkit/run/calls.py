"""What goes to a learner's function, and what comes back."""

import copy
import pickle
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Rng:
    """Arrives as a NumPy generator with this seed."""

    seed: int

    def __reduce__(self) -> tuple[Any, ...]:
        return np.random.default_rng, (self.seed,)

    def __repr__(self) -> str:
        return f"np.random.default_rng({self.seed})"


class Table(dict[str, np.ndarray]):
    """Columns by name. Arrives as a pandas table, which spares the grader importing pandas."""

    def __reduce__(self) -> tuple[Any, ...]:
        return data_frame, (dict(self),)


def data_frame(columns: dict[str, np.ndarray]) -> Any:
    import pandas as pd

    return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class Call:
    """Arguments for one call. With `repeat`, the results of that many calls come back stacked."""

    args: tuple[Any, ...]
    repeat: int = 0

    @cached_property
    def packed(self) -> tuple[bytes, int]:
        return pickle.dumps(self.args, protocol=5), self.repeat

    def fresh(self) -> list[Any]:
        """A copy of the arguments that a formula may use up."""
        return [arg if isinstance(arg, Table) else copy.copy(arg) for arg in self.args]


@dataclass(frozen=True)
class Fault:
    """Why a call, or a statement outside any function, did not finish.

    `kind` is an exception's name, or "timeout", "died", "input" or "refused".
    """

    kind: str
    text: str = ""
    file: str = ""
    line: int | None = None
    code: str = ""  # the statement on that line
    values: dict[str, str] = field(default_factory=dict)  # what the names in it held
    inside: str = ""  # the prerequisite that raised, if one did
    names: list[str] = field(default_factory=list)  # what a top-level statement would define


@dataclass(frozen=True)
class Outcome:
    """What a call did. A part that is not numbers is described in words instead."""

    parts: tuple[np.ndarray | str, ...] = ()
    fault: Fault | None = None
    changed: list[int] = field(default_factory=list)  # positions of the arguments that it changed
    shared: bool = False  # the result is an argument, or a view of one
    overwrote: bool = False  # it changed the result of the call before
    prints: str = ""
    used: list[tuple[str, int, list[float]]] = field(default_factory=list)  # see StandIns.used

    @cached_property
    def arrays(self) -> tuple[np.ndarray, ...] | None:
        """The parts, if the call returned numbers only."""
        arrays = tuple(part for part in self.parts if not isinstance(part, str))
        return arrays if arrays and len(arrays) == len(self.parts) else None


@dataclass(frozen=True)
class Facts:
    """What a function's source shows.

    `state` is "written", "missing", "stub", "under-raise" or "before-raise".
    """

    state: str
    file: str = ""
    line: int | None = None  # of the `def`, or of the forgotten `raise`
    params: list[str] = field(default_factory=list)
    loops: int = 0  # how deep its loops nest
    similar: str = ""  # for a missing function, a name that is nearly its own
