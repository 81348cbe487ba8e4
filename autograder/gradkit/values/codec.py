"""Values as JSON with the arrays' bytes beside it. Decoding runs no code, whoever sent it."""

import datetime
import math
import random
from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np

from gradkit.values import kinds
from gradkit.values.kinds import Value

Tree = Any  # what json can write; a list starts with a tag
MAX_NUMBERS = 200_000
MAX_YIELDED = 500
MAX_DEPTH = 40
RAW_KINDS = "biufcUSMm"
AS_THEY_ARE = {type(None), bool, float, str}
SEQUENCES = (tuple, list, deque, range)
OPAQUE = random.Random | ModuleType
CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
RECORDS = {
    kind.__name__: kind
    for kind in (
        *(kinds.Rng, kinds.Column, kinds.Code, kinds.Named, kinds.Instance, kinds.ReadOnly),
        *(kinds.Earlier, kinds.Yielded, kinds.Raised, kinds.Other, kinds.Step, kinds.Call),
    )
}
TIMES = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


class Encoder:
    """`unknown` may turn a value that has no plain form into one that has."""

    room = MAX_NUMBERS  # in one value

    def __init__(self, unknown: Callable[[Value], Value] | None = None) -> None:
        self.body = bytearray()
        self._unknown = unknown
        self._room = 0

    def encode(self, value: Value) -> Tree:
        self._room = self.room
        try:
            return self._tree(value, 0)
        except _TooMuch as error:
            return ["Other", error.args[0], ["tuple", *error.args[1:]]]

    def _tree(self, value: Value, depth: int) -> Tree:
        kind = type(value)
        if kind in AS_THEY_ARE:
            return value
        if kind is np.ndarray:
            return self._array(value, depth)
        if kind is np.float64:
            return float(value)
        if kind is int:
            return value if value.bit_length() < 9999 else ["int", hex(value)]
        if depth > MAX_DEPTH:
            raise _TooMuch("deep")
        tag, items = _taken_apart(value) or self._otherwise(value)
        self._room -= len(items)
        if self._room < 0:
            raise _TooMuch("huge", len(items))
        trees = [self._tree(item, depth + 1) for item in items]
        return [tag, *trees] if tag else trees[0]

    def _array(self, array: np.ndarray, depth: int) -> Tree:
        self._room -= max(array.size, array.nbytes // 16)
        if self._room < 0:
            raise _TooMuch("huge", *array.shape)
        if array.dtype.kind not in RAW_KINDS:
            items = [self._tree(item, depth + 1) for item in array.ravel().tolist()]
            return ["objects", array.shape, items]
        return ["array", array.dtype.str, array.shape, self._store(array.tobytes())]

    def _store(self, data: bytes) -> int:
        self.body += data
        return len(self.body) - len(data)

    def _otherwise(self, value: Value) -> tuple[str, list[Value]]:
        if self._unknown and (known := self._unknown(value)) is not None:
            return "", [known]
        if isinstance(value, np.random.Generator | np.random.RandomState | OPAQUE):
            return "", [kinds.Other(type(value).__name__)]
        fields = _fields(value)
        if fields is not None and not (isinstance(value, type) or hasattr(value, "__code__")):
            return "Instance", [type(value).__name__, fields]
        if isinstance(value, Iterator | KeysView | ValuesView | ItemsView):
            return "Yielded", [[*islice(value, MAX_YIELDED)]]
        return "", [kinds.Other("function" if callable(value) else type(value).__name__)]


class _TooMuch(Exception):
    pass


def _taken_apart(value: Value) -> tuple[str, list[Value]] | None:
    if isinstance(value, SEQUENCES):
        return "tuple" if isinstance(value, tuple) else "list", [*islice(value, 10 * MAX_NUMBERS)]
    name = type(value).__name__
    if RECORDS.get(name) is type(value):
        return name, [*vars(value).values()]
    if isinstance(value, kinds.Table):
        return "Table", [dict(value), value.index]
    if isinstance(value, Mapping):
        return "dict", [each for pair in value.items() for each in pair]
    if isinstance(value, set | frozenset):
        return "frozenset" if isinstance(value, frozenset) else "set", sorted(value, key=repr)
    if type(value).__module__.startswith("pandas"):
        return _of_pandas(value)
    if isinstance(value, np.ndarray) or name in ("float32", "float16", "datetime64", "timedelta64"):
        return "", [np.asarray(value)]
    if isinstance(value, np.generic):
        return "", [float(value) if isinstance(value, np.floating) else value.item()]
    return _of_a_scalar(value)


def _of_a_scalar(value: Value) -> tuple[str, list[Value]] | None:
    for base in (int, float, str):
        if isinstance(value, base):
            return "", ["".join(value) if isinstance(value, str) else base(value)]
    if isinstance(value, complex):
        return "complex", [value.real, value.imag]
    if isinstance(value, Fraction):
        return "Fraction", [value.numerator, value.denominator]
    if isinstance(value, Decimal):
        return "Decimal", [str(value)]
    if isinstance(value, bytes | bytearray):
        return "bytes", [value.hex()]
    if isinstance(value, datetime.timedelta):
        return "timedelta", [value.days, value.seconds, value.microseconds]
    times = (tag for tag, kind in TIMES.items() if isinstance(value, kind))
    return next(((tag, [value.isoformat()]) for tag in times), None)


def _of_pandas(value: Value) -> tuple[str, list[Value]] | None:
    name = type(value).__name__
    if name == "DataFrame":
        return "Table", [{n: one.to_numpy() for n, one in value.items()}, value.index.to_numpy()]
    if name == "Series":
        return "Column", [value.to_numpy(), value.index.to_numpy(), value.name]
    if name in ("NAType", "NaTType"):
        return "", [math.nan]
    if name == "Interval":
        return "", [str(value)]
    is_a_list = hasattr(value, "to_numpy") and hasattr(value, "shape")
    return ("", [value.to_numpy()]) if is_a_list else _of_a_scalar(value)


def _fields(value: Value) -> dict[str, Value] | None:
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    if not hasattr(value, "__dict__") and not slots:
        return None
    names = [*getattr(value, "__dict__", ()), *(name for name in slots if hasattr(value, name))]
    return {name: getattr(value, name) for name in names if not name.startswith("_")}


def decode(tree: Tree, body: bytes) -> Value:
    """Data that was not made by an Encoder raises ValueError, TypeError or LookupError."""
    if type(tree) is not list:
        return tree
    tag = tree[0]
    if tag == "array":
        dtype, shape = np.dtype(str(tree[1])), tree[2]
        if dtype.kind not in RAW_KINDS:
            raise TypeError(dtype)
        return np.ndarray(shape, dtype, body or b"\0", tree[3])
    if tag == "objects":
        array = np.empty(len(tree[2]), object)
        for at, item in enumerate(tree[2]):
            array[at] = decode(item, body)
        return array.reshape(tree[1])
    items = [decode(item, body) if type(item) is list else item for item in tree[1:]]
    return CONTAINERS[tag](items) if tag in CONTAINERS else BUILDERS[tag](*items)


BUILDERS: dict[str, Callable[..., Value]] = {
    **RECORDS,
    **{tag: kind.fromisoformat for tag, kind in TIMES.items()},
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    "Table": lambda columns, index: kinds.Table(columns).indexed(index),
    "int": lambda digits: int(digits, 16),
    "complex": complex,
    "Fraction": lambda top, bottom: Fraction(int(top), int(bottom)),
    "Decimal": lambda text: Decimal(text[:1000]),
    "bytes": bytes.fromhex,
    "timedelta": datetime.timedelta,
}


def plain(value: Value, unknown: Callable[[Value], Value] | None = None) -> Value:
    """The value as it would arrive, sharing nothing with the original."""
    encoder = Encoder(unknown)
    tree = encoder.encode(value)
    return decode(tree, bytes(encoder.body))
