"""Reduce whatever a function returned to plain arrays, and notice changes to its arguments."""

import numbers
from typing import Any

import numpy as np

MAX_NUMBERS = 3_000_000
MAX_PARTS = 12

Parts = tuple[np.ndarray | str, ...]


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


def stack(results: list[Any], count: int) -> Parts:
    """The results of a repeated call, each part with one row a call."""
    if count == 1:
        return (_to_numbers(results),)
    try:
        return tuple(_to_numbers(list(part)) for part in zip(*results, strict=True))
    except (TypeError, ValueError):
        return to_parts(results[0], count)


def _to_numbers(value: Any) -> np.ndarray | str:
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


def snapshot(value: Any) -> Any:
    """Something that compares unequal once the value has been changed in place."""
    if type(value) is np.ndarray:
        return value.shape, value.tobytes()
    if type(value).__name__ == "DataFrame":
        cells = value.to_numpy()
        content = repr(cells.tolist()) if cells.dtype == object else cells.tobytes()
        return value.columns.tolist(), value.index.tolist(), content
    return len(value) if isinstance(value, list) else None


def pieces(result: Any) -> list[Any]:
    """The objects in a result that a later call could overwrite."""
    return list(result[:MAX_PARTS]) if isinstance(result, tuple) else [result]


def shares_memory(result: Any, args: tuple[Any, ...]) -> bool:
    arrays = [arg for arg in args if type(arg) is np.ndarray]
    return type(result) is np.ndarray and any(np.may_share_memory(result, a) for a in arrays)
