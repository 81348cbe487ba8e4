"""Values, written as a learner would type them."""

import numpy as np

from gradkit.messages import say
from gradkit.values.form import NotNumbers, Path, as_array
from gradkit.values.kinds import (
    Column,
    Earlier,
    Instance,
    Other,
    Raised,
    ReadOnly,
    Table,
    Value,
    Yielded,
)

MOST_SHOWN = 24
LONGEST_TEXT = 200
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}


def value(item: Value, digits: int = 6) -> str:
    if isinstance(item, float):
        return repr(float(f"{item:.{digits}g}"))
    if isinstance(item, complex):
        return _complex(item, digits)
    if isinstance(item, np.ndarray):
        if item.size > MOST_SHOWN:
            return say("shown.array", shape=item.shape)
        return value(
            item.astype(str).tolist() if item.dtype.kind in "Mm" else item.tolist(), digits
        )
    if isinstance(item, Table):
        rows = len(next(iter(item.values()), ()))
        if rows * len(item) > MOST_SHOWN:
            return say("shown.table", rows=rows, columns=", ".join(map(str, item)))
    if isinstance(item, dict):
        return _listed([f"{value(k)}: {value(v, digits)}" for k, v in _first(item.items())], "{}")
    if type(item) in BRACKETS and (item or type(item) in (list, tuple)):
        items = sorted(item, key=repr) if isinstance(item, set | frozenset) else item
        texts = [value(each, digits) for each in _first(items)]
        lone = type(item) is tuple and len(item) == 1
        return f"({texts[0]},)" if lone else _listed(texts, BRACKETS[type(item)])
    return _special(item, digits)


def _complex(number: complex, digits: int) -> str:
    """A part that is lost beside the other, as rounding leaves one, is shown as 0."""
    parts = number.real, number.imag
    least = max(map(abs, parts)) * 10.0 ** -(digits + 3)
    real, imag = (0.0 if abs(x) < least < np.inf else float(f"{x:.{digits}g}") for x in parts)
    return repr(complex(real, imag))


def _special(item: Value, digits: int) -> str:
    match item:
        case NotNumbers(value=inner) | ReadOnly(array=inner):
            return value(inner, digits)
        case Column(values=values, index=index):
            return f"Series({value(values, digits)}, index={value(index)})"
        case Instance(kind=name, fields=fields):
            return name + _listed(
                [f"{k}={value(v, digits)}" for k, v in _first(fields.items())], "()"
            )
        case Yielded(items=items):
            return say("shown.yielded", items=value(items, digits))
        case Raised(kinds=kinds):
            return kinds[0]
        case Other() | Earlier():
            return kind(item)
        case int() if item.bit_length() > 600:
            return say("shown.huge-number")
    text = repr(item)
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def _first(items: Value) -> list[Value]:
    return [*items][: MOST_SHOWN + 1]


def _listed(texts: list[str], brackets: str) -> str:
    shown = texts[:MOST_SHOWN] + ["…"] * (len(texts) > MOST_SHOWN)
    return brackets[0] + ", ".join(shown) + brackets[1]


def shape(dimensions: tuple[int, ...]) -> str:
    return say("shape.array", shape=dimensions) if dimensions else say("shape.number")


def entry(name: str, path: Path) -> str:
    return name + "".join(
        f"[{value(key).strip('()') if type(key) is tuple else value(key)}]" for key in path
    )


def kind(item: Value) -> str:
    """What sort of thing a value is, such as "a list" or "text"."""
    match item:
        case Other(what="function" | "deep" as what):
            return say(f"kind.{what}")
        case Other(what="huge", shape=size):
            return say("kind.huge", shape=size)
        case Other(what=name) | Instance(kind=name):
            return say("kind.object", name=name)
        case Earlier():
            return say("kind.itself")
        case np.ndarray() if item.ndim == 0:
            return kind(item.item())
    sort = KINDS.get(type(item))
    return say(f"kind.{sort}") if sort else say("kind.object", name=type(item).__name__)


def kind_of_part(item: Value) -> str:
    """Why a value that should be numbers is not."""
    array = as_array(item)
    if array is not None and array.dtype.kind == "c":
        return say("kind.complex")
    if not isinstance(item, list | tuple | np.ndarray):
        return kind(item)
    stray = _stray(item)
    if stray is item:
        return say("kind.ragged", kind=kind(item))
    return say("kind.holding", kind=kind(item), stray=kind(stray))


def _stray(item: Value) -> Value:
    """The first thing in it that is no number, or else the item itself."""
    for each in item.ravel().tolist() if isinstance(item, np.ndarray) else item:
        nested = isinstance(each, list | tuple | np.ndarray)
        if nested and (inner := _stray(each)) is not each:
            return inner
        if not nested and as_array(each) is None:
            return each
    return item


KINDS = {type(None): "none", str: "text", bool: "bool", int: "whole", float: "number"}
KINDS |= {complex: "complex", list: "list", tuple: "tuple", set: "set", frozenset: "set"}
KINDS |= {dict: "dict", np.ndarray: "array", Table: "table", Column: "series", Yielded: "generator"}
