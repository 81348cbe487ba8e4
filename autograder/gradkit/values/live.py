"""Turn plain values back into what a function is really given."""

import functools
import importlib
import random
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

import numpy as np

from gradkit.values.handling import read_only
from gradkit.values.kinds import (
    SEED,
    Code,
    Column,
    Earlier,
    Instance,
    Named,
    ReadOnly,
    Rng,
    Table,
    Value,
    Yielded,
)

GENERATORS: dict[str, Callable[[int], Any]] = {
    "np.random.default_rng": np.random.default_rng,
    "np.random.RandomState": np.random.RandomState,
    "random.Random": random.Random,
    SEED: int,
}
MADE = "<made>"  # among the names, the objects that a sequence of calls has made
Names = Mapping[str, Any]  # those of the exercise's file


def live(value: Value, names: Names) -> Value:
    """A fresh value, which shares nothing with any other call's."""
    kind = type(value)
    if kind is np.ndarray:
        return value.copy()
    if kind in (list, tuple, set):
        return kind([live(item, names) for item in value])
    if kind is dict:
        return {key: live(item, names) for key, item in value.items()}
    return MAKERS[kind](value, names) if kind in MAKERS else value


def data_frame(table: Table, names: Names) -> Any:
    import pandas as pd

    rows = len(next(iter(table.values()), ()))
    index = np.arange(rows, 0, -1) if table.index is None else _index(table.index)
    return pd.DataFrame({name: column.copy() for name, column in table.items()}, index=index)


def _series(column: Column, names: Names) -> Any:
    import pandas as pd

    return pd.Series(column.values.copy(), _index(column.index), name=column.name)


def _index(labels: np.ndarray) -> Any:
    import pandas as pd

    if labels.dtype.kind == "i" and np.array_equal(labels, np.arange(len(labels))):
        return pd.RangeIndex(len(labels))
    return pd.Index(labels.tolist() if labels.dtype == object else labels)


def _function(code: Code, names: Names) -> Any:
    namespace = {"np": np, **live(dict(code.names), names)}
    is_a_def = code.source.startswith("def ")
    made = eval(_compiled(code.source, "exec" if is_a_def else "eval"), namespace)
    return namespace[repr(code)] if is_a_def else made


@functools.lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, "<example>", mode)
    return code


def _looked_up(named: Named, names: Names) -> Any:
    if not named.module:
        return _own(named.name, names)
    module = importlib.import_module(named.module)
    return functools.reduce(getattr, filter(None, named.name.split(".")), module)


def _own(name: str, names: Names) -> Any:
    if name not in names:
        raise NameError(f"name {name!r} is not defined")
    return names[name]


def _instance(instance: Instance, names: Names) -> Any:
    kind, fields = _own(instance.kind, names), live(dict(instance.fields), names)
    if issubclass(kind, tuple):
        return kind(**fields)
    made = kind.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


MAKERS: dict[type, Callable[[Any, Names], Any]] = {
    Rng: lambda rng, names: GENERATORS[rng.kind](rng.seed),
    ReadOnly: lambda locked, names: read_only(locked.array.copy()),
    Table: data_frame,
    Column: _series,
    Code: _function,
    Named: _looked_up,
    Instance: _instance,
    Earlier: lambda earlier, names: names[MADE][earlier.step],
    Yielded: lambda yielded, names: iter(live(yielded.items, names)),
}
