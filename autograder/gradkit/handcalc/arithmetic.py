"""A rule as data: a list of operations on single numbers, for one sheet's sizes only."""

import functools
import math
import operator
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.handcalc.numbers import show, term

LARGEST_EXACT_POWER = 64
_exact = functools.cache(Fraction)
Operation = list[Any]  # its name, and then what it takes


def _power(base: Value, exponent: Value) -> Value:
    is_small_and_whole = exponent == int(exponent) and abs(exponent) <= LARGEST_EXACT_POWER
    return base ** int(exponent) if is_small_and_whole else math.pow(base, exponent)


# Each takes the results of earlier operations. The names are NumPy's, where it has one.
OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": _power,
    "negative": operator.neg,
    "absolute": abs,
    "minimum": min,
    "maximum": max,
    "median": lambda *numbers: statistics.median(numbers),
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "hypot", "tanh", "sin", "cos")},
    "show": show,
    "term": term,
    "join": lambda *texts: "".join(texts),
}


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """Called like the rule that it was recorded from."""

    inputs: tuple[str, ...]
    operations: list[Operation]
    results: list[int]  # the places of the operations that give its entries
    shape: tuple[int, ...]

    def __call__(self, *quantities: Value) -> Value:
        known = dict(zip(self.inputs, quantities, strict=True))
        found: list[Value] = []
        for name, *taken in self.operations:
            if name in OPERATIONS:
                found.append(OPERATIONS[name](*[found[at] for at in taken]))
            else:
                found.append(_looked_up(known, name, *taken))
        return np.array([found[at] for at in self.results], dtype=object).reshape(self.shape)[()]


def _looked_up(known: dict[str, Value], kind: str, what: Value, at: int = 0) -> Value:
    """An input: an entry of a quantity or of a given number, an exact constant, or a plain one."""
    if kind == "entry":
        return _entry(known[what], at)
    if kind == "given":
        return _entry(known["given"][what], at)
    return _exact(what) if kind == "exact" else what


def _entry(quantity: Value, at: int) -> Value:
    return quantity.flat[at] if isinstance(quantity, np.ndarray) else quantity
