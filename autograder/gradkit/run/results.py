"""Reduce whatever a function returned to plain arrays, and notice changes to its arguments."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gradkit.run.calls import Parts

MAX_NUMBERS = 200_000
MAX_PARTS = 12


class Observer:
    """Makes the calls of one batch, on a function that should return `count` things."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._returned: Sequence[Any] = ()
        self._as_returned: list[Any] = []

    def observe(
        self, function: Callable[..., Any], args: tuple[Any, ...], repeat: int
    ) -> tuple[dict[str, Any], Parts]:
        before = [*map(_snapshot, args)]
        if repeat:
            result: Any = [function(*args) for _ in range(repeat)]
            parts = _stack(result, self._count)
        else:
            result = function(*args)
            parts = to_parts(result, self._count)
        about: dict[str, Any] = {}
        if (after := [*map(_snapshot, args)]) != before:
            about["changed"] = [at for at, was in enumerate(before) if after[at] != was]
        if type(result) is np.ndarray and _is_or_views(result, args):
            about["shared"] = True
        if [*map(_snapshot, self._returned)] != self._as_returned:
            about["overwrote"] = True
        self._returned = result[:MAX_PARTS] if isinstance(result, tuple) else [result]
        self._as_returned = [*map(_snapshot, self._returned)]
        return about, parts


def _is_or_views(result: np.ndarray, args: tuple[Any, ...]) -> bool:
    if result.base is None:
        return any(result is arg for arg in args)
    return any(type(arg) is np.ndarray and np.may_share_memory(result, arg) for arg in args)


def to_parts(result: Any, count: int) -> Parts:
    """The result of a function that should return `count` things."""
    listed = isinstance(result, tuple | list) and 0 < len(result) <= MAX_PARTS
    stacked = isinstance(result, np.ndarray) and result.shape[:1] == (count,)
    if count > 1 and (listed or stacked):
        return tuple(map(_to_numbers, result))
    whole = _to_numbers(result)
    if isinstance(whole, str) and isinstance(result, tuple) and listed:
        return tuple(map(_to_numbers, result))
    return (whole,)


def _stack(results: list[Any], count: int) -> Parts:
    """The results of a repeated call, each part with one row a call."""
    if count == 1:
        return (_to_numbers(results),)
    try:
        return tuple(_to_numbers(list(part)) for part in zip(*results, strict=True))
    except (TypeError, ValueError):
        return to_parts(results[0], count)


def _to_numbers(value: Any) -> np.ndarray | str:
    if isinstance(value, float):
        return np.array(value)
    if isinstance(value, list) and any(item is value for item in value):
        return "a list that holds itself"
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return f"a {type(value).__name__} of things with different shapes"
    if array.size > MAX_NUMBERS:
        return f"a huge array of shape {array.shape}"
    if array.dtype.kind == "c":
        return "complex numbers" if array.imag.any() else array.real.astype(np.float64)
    if array.dtype.kind in "biuf" or all(map(_is_number, array.flat)):
        return array.astype(np.float64)
    if value is None:
        return "None"
    if isinstance(value, list | tuple | np.ndarray):
        stray = next(item for item in array.flat if not _is_number(item))
        return f"a {type(value).__name__} that holds {_kind(stray)}"
    return _kind(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Number | np.bool_) and not isinstance(value, complex)


def _kind(value: Any) -> str:
    if value is None or isinstance(value, str):
        return "None" if value is None else "text"
    return "a function" if callable(value) else f"a {type(value).__name__}"


def _snapshot(value: Any) -> Any:
    """Something that compares unequal once the value has been changed in place."""
    if type(value) is np.ndarray:
        return value.shape, value.tobytes()
    if type(value).__name__ == "DataFrame":
        cells = value.to_numpy()
        content = repr(cells.tolist()) if cells.dtype == object else cells.tobytes()
        return value.columns.tolist(), value.index.tolist(), content
    return len(value) if isinstance(value, list) else None
