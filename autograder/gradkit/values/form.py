"""The form that a function's results share, and a result's parts as arrays of floats."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gradkit.values.kinds import Column, Other, Table, Value, Yielded

MAX_PARTS = 12
Path = tuple[Value, ...]  # the positions and keys that lead to a part


@dataclass(frozen=True, eq=False)
class NotNumbers:
    """A part that is something else."""

    value: Value


Parts = tuple[np.ndarray | NotNumbers, ...]


@dataclass(frozen=True)
class Form:
    """Where the parts of a result are. Most ways of finding a mistake work on those."""

    paths: tuple[Path, ...] = ((),)

    @classmethod
    def of(cls, results: Sequence[Value]) -> "Form":
        paths = _shared_paths(results)
        return cls(tuple(paths)) if 0 < len(paths) <= MAX_PARTS else cls()

    @classmethod
    def of_a_tuple(cls, count: int) -> "Form":
        return cls(tuple((at,) for at in range(count))) if count > 1 else cls()

    @cached_property
    def _is_of_a_tuple(self) -> bool:
        return self == Form.of_a_tuple(len(self.paths))

    def parts(self, result: Value) -> Parts:
        """Where the result has another form, as many parts as it seems to have."""
        if self.paths == ((),):
            whole = to_numbers(result)
            is_several = type(whole) is NotNumbers and type(result) is tuple
            return tuple(map(to_numbers, result)) if is_several and _is_short(result) else (whole,)
        if self._is_of_a_tuple:
            stacked = type(result) is np.ndarray and result.shape[:1] == (len(self.paths),)
            listed = type(result) in (tuple, list) and _is_short(result)
            return tuple(map(to_numbers, result)) if listed or stacked else (to_numbers(result),)
        try:
            return tuple(to_numbers(part_at(result, path)) for path in self.paths)
        except (LookupError, TypeError):
            return (NotNumbers(result),)


def part_at(result: Value, path: Path) -> Value:
    for key in path:
        result = result[key]
    return result


def _is_short(result: Value) -> bool:
    return 0 < len(result) <= MAX_PARTS


def _shared_paths(results: Sequence[Value]) -> list[Path]:
    keys = {_keys(result) for result in results}
    if len(keys) != 1 or not (shared := keys.pop()):
        return [()]
    inner = ((key, _shared_paths([result[key] for result in results])) for key in shared)
    return [(key, *path) for key, paths in inner for path in paths]


def _keys(result: Value) -> Path:
    """A list of numbers is one part, and a list of unlike things is several."""
    if type(result) is dict:
        return tuple(result)
    unlike = type(result) is list and type(to_numbers(result)) is NotNumbers
    return tuple(range(len(result))) if type(result) is tuple or unlike else ()


def to_numbers(value: Value) -> np.ndarray | NotNumbers:
    array = as_array(value)
    if array is None or (array.dtype.kind == "c" and array.imag.any()):
        return NotNumbers(value)
    try:
        return array if array.dtype == np.float64 else array.real.astype(np.float64)
    except (OverflowError, TypeError):
        return NotNumbers(value)


def as_array(value: Value) -> np.ndarray | None:
    """The value as an array of numbers of any type, if it is one."""
    if type(value) is not np.ndarray:
        if isinstance(value, Table) and value:
            value = np.column_stack([*value.values()]) if _fit(value) else None
        value = value.values if type(value) is Column else value
        if type(value) in (dict, Other, Yielded, str) or value is None:
            return None
        try:
            value = np.asarray(value)
        except (ValueError, TypeError):
            return None
    array: np.ndarray = value
    if array.dtype.kind in "biufc":
        return array
    holds_numbers = array.dtype == object and all(isinstance(x, numbers.Number) for x in array.flat)
    return array if holds_numbers else None


def _fit(table: Table) -> bool:
    columns = [np.asarray(column) for column in table.values()]
    return len({c.shape for c in columns}) == 1 and all(c.dtype.kind in "biufO" for c in columns)
