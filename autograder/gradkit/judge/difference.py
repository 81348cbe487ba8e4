"""The first place where a result of any kind differs from the expected one."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gradkit.values.form import Path, as_array
from gradkit.values.kinds import Column, Instance, Raised, Table, Value, Yielded

EACH = "*"  # in a path, any position of a list
MISSING = object()
Differing = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Flaw(IntEnum):
    """What can be wrong with an outcome, gravest first."""

    FAULT = 1
    CHANGED = 2
    COUNT = 3
    TYPE = 4
    SHAPE = 5
    NOT_FINITE = 6
    SHARED = 7
    VALUE = 8


@dataclass(frozen=True)
class Difference:
    """`how` is "kind", "floats", "length", "shape", "missing", "extra", "labels" or "value"."""

    how: str
    path: Path
    got: Value
    expected: Value

    @property
    def flaw(self) -> Flaw:
        return Flaw.TYPE if self.how in ("kind", "floats") else Flaw.VALUE


@dataclass(frozen=True)
class Comparer:
    """A list may stand for an array, and 2.0 for 2, unless the result is one of labels."""

    differing: Differing
    labels: Collection[Path] = ()  # where the result must hold integers

    def first(self, got: Value, expected: Value) -> Difference | None:
        return next(self.differences(got, expected), None)

    def differences(
        self, got: Value, expected: Value, path: Path = (), pattern: Path = ()
    ) -> Iterator[Difference]:
        """`pattern` is the path with EACH for each position in a list."""
        if isinstance(expected, Table | Column):
            return self._of_pandas(got, expected, path, pattern)
        if isinstance(expected, dict):
            return self._of_dicts(got, expected, path, pattern)
        if isinstance(expected, Instance):
            if type(got) is not Instance or got.kind != expected.kind:
                return iter([Difference("kind", path, got, expected)])
            known = {name: one for name, one in got.fields.items() if name in expected.fields}
            return self._of_dicts(known, dict(expected.fields), path, pattern)
        if isinstance(expected, list | tuple | set | frozenset | Yielded) or (
            isinstance(expected, np.ndarray) and expected.ndim and as_array(expected) is None
        ):
            return self._of_sequences(got, expected, path, pattern)
        numbers = as_array(expected)
        if numbers is not None:
            return self._of_numbers(got, numbers, path, pattern)
        return _of_others(got, expected, path)

    def _of_numbers(
        self, got: Value, expected: np.ndarray, path: Path, pattern: Path
    ) -> Iterator[Difference]:
        array = as_array(got)
        if array is None:
            yield Difference("kind", path, got, expected)
        elif array.shape != expected.shape:
            if array.size or expected.size:  # all empty arrays are alike
                yield Difference("shape", path, array, expected)
        elif (wrong := self._unequal(array, expected)).any():
            at = tuple(map(int, np.argwhere(wrong)[0]))
            where = (*path, at if len(at) > 1 else at[0]) if at else path
            yield Difference("value", where, array.item(*at), expected.item(*at))
        elif array.size and array.dtype.kind == "f" and pattern in self.labels:
            yield Difference("floats", path, got, expected)

    def _unequal(self, got: np.ndarray, expected: np.ndarray) -> np.ndarray:
        if _is_exact(got) and _is_exact(expected):
            return np.asarray(got != expected)
        try:
            got, expected = got.astype(complex), expected.astype(complex)
        except (OverflowError, TypeError, ValueError):
            return np.ones(got.shape, bool)
        both = (np.stack([one.real, one.imag]) for one in (got, expected))
        return np.asarray(self.differing(*both).any(axis=0))

    def _of_sequences(
        self, got: Value, expected: Value, path: Path, pattern: Path
    ) -> Iterator[Difference]:
        if not _may_stand_for(got, expected):
            yield Difference("kind", path, got, expected)
            return
        theirs, ours = _items(got), _items(expected)
        if len(theirs) != len(ours):
            yield Difference("length", path, got, expected)
        elif all(type(item) is float for item in ours) and isinstance(expected, list):
            flat = as_array(theirs)
            is_flat = flat is not None and flat.ndim == 1
            pairs = [(theirs, np.array(ours), path)] if is_flat else _paired(theirs, ours, path)
            yield from (one for a, b, at in pairs for one in self.differences(a, b, at, pattern))
        elif isinstance(expected, set | frozenset):
            if any(self.first(*pair) for pair in zip(theirs, ours, strict=True)):
                yield Difference("value", path, got, expected)
        else:
            for at, pair in enumerate(zip(theirs, ours, strict=True)):
                key = at if isinstance(expected, tuple) else EACH
                yield from self.differences(*pair, (*path, at), (*pattern, key))

    def _of_dicts(
        self, got: Value, expected: Value, path: Path, pattern: Path
    ) -> Iterator[Difference]:
        if type(got) is not dict:
            yield Difference("kind", path, got, expected)
            return
        for key in expected:
            if key in got:
                yield from self.differences(got[key], expected[key], (*path, key), (*pattern, key))
            else:
                yield Difference("missing", (*path, key), MISSING, expected[key])
        for key in (key for key in got if key not in expected):
            yield Difference("extra", (*path, key), got[key], MISSING)

    def _of_pandas(
        self, got: Value, expected: Value, path: Path, pattern: Path
    ) -> Iterator[Difference]:
        if not isinstance(got, type(expected)):
            yield Difference("kind", path, got, expected)
            return
        if isinstance(expected, Table):
            yield from self._of_dicts(dict(got), dict(expected), path, pattern)
            if [*got] != [*expected]:
                yield Difference("labels", path, [*got], [*expected])
        else:
            yield from self.differences(got.values, expected.values, path, pattern)
        if self.first(got.index, expected.index):
            yield Difference("labels", path, got.index, expected.index)


def _of_others(got: Value, expected: Value, path: Path) -> Iterator[Difference]:
    if isinstance(expected, Raised):
        if type(got) is not Raised or expected.kinds[0] not in got.kinds:
            yield Difference("kind", path, got, expected)
        return
    got, expected = (
        x.item() if isinstance(x, np.ndarray) and not x.ndim else x for x in (got, expected)
    )
    if type(got) is not type(expected):
        yield Difference("kind", path, got, expected)
    elif got != expected:
        yield Difference("value", path, got, expected)


def _paired(got: list[Value], expected: list[Value], path: Path) -> list[tuple[Value, Value, Path]]:
    return [(a, b, (*path, at)) for at, (a, b) in enumerate(zip(got, expected, strict=True))]


def _is_exact(array: np.ndarray) -> bool:
    return array.dtype.kind in "biu" or (
        array.dtype == object and all(isinstance(item, int) for item in array.flat)
    )


def _may_stand_for(got: Value, expected: Value) -> bool:
    """Lists and tuples are told apart, as Python's == does, except in work with floats."""
    if isinstance(expected, set | frozenset):
        return isinstance(got, set | frozenset)
    if isinstance(got, np.ndarray | Column):
        return isinstance(got, Column) or got.ndim > 0
    if isinstance(expected, Yielded | np.ndarray):
        return isinstance(got, Yielded | list | tuple)
    if type(got) is type(expected):
        return True
    return isinstance(got, list | tuple) and any(
        isinstance(leaf, float | np.ndarray) for _, leaf in leaves(expected)
    )


def _items(value: Value) -> list[Value]:
    if isinstance(value, set | frozenset):
        return sorted(
            value, key=lambda item: (0, item) if isinstance(item, int | float) else (1, repr(item))
        )
    inner = (
        value.items if type(value) is Yielded else value.values if type(value) is Column else value
    )
    return [item.item() if isinstance(item, np.generic) else item for item in inner]


def leaves(value: Value, pattern: Path = ()) -> Iterator[tuple[Path, Value]]:
    """What is left of a value without its containers, with where each piece is."""
    children: Iterable[tuple[Value, Value]]
    if isinstance(value, Instance | dict):
        children = (value if isinstance(value, dict) else value.fields).items()
    elif isinstance(value, list | set | frozenset | Yielded):
        children = ((EACH, item) for item in _items(value))
    elif isinstance(value, tuple):
        children = enumerate(value)
    else:
        yield pattern, value.values if type(value) is Column else value
        return
    for key, child in children:
        yield from leaves(child, (*pattern, key))
