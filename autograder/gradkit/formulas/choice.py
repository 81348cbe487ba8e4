"""A step of a formula, and the ways in which people get it wrong."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

Value = Any  # a number or an array, of floats or of exact fractions
Function = Callable[..., Value]
Step = Function  # the name that kits written for gradkit 0.1 import

# Formulas call their choices directly, so these are how a caller reaches into one run of a formula.
_wrong_ways: ContextVar[Mapping["Choice", Function]] = ContextVar(
    "wrong_ways", default=MappingProxyType({})
)
_reached: ContextVar[set["Choice"] | None] = ContextVar("reached", default=None)
_numbers = itertools.count()


@dataclass(eq=False)
class Slip:
    """One wrong way to take a step. The sentence completes "your function …"."""

    id: str
    step: Function
    sentence: str
    kind: str = ""  # shared by the variants of one slip


class Choice:
    """Call it to take the step. List the commonest slips first: they win a tie."""

    def __init__(self, right: Function, *slips: Slip) -> None:
        self.right, self.slips = right, slips
        self.home: str = sys._getframe(1).f_globals["__name__"]  # the module that defines it
        self.number = next(_numbers)  # in the order of definition
        self.__wrapped__ = right  # so that inspect.signature finds its parameters

    def __call__(self, *args: Value) -> Value:
        reached = _reached.get()
        if reached is not None:
            reached.add(self)
        return _wrong_ways.get().get(self, self.right)(*args)


ChosenSlip = tuple[Choice, Slip]


@contextmanager
def slipping(slips: Iterable[ChosenSlip]) -> Iterator[None]:
    """Inside this block, and in this thread alone, formulas make these slips."""
    token = _wrong_ways.set({**_wrong_ways.get(), **{choice: slip.step for choice, slip in slips}})
    try:
        yield
    finally:
        _wrong_ways.reset(token)


def choices_made(run: Callable[[], object]) -> list[Choice]:
    """The choices that some code comes to, in the order in which they were defined."""
    reached: set[Choice] = set()
    token = _reached.set(reached)
    try:
        run()
    finally:
        _reached.reset(token)
    return sorted(reached, key=lambda choice: choice.number)


def same(value: Value, *others: Value) -> Value:
    """The step that leaves its first argument alone."""
    return value


def on_either(id: str, change: Function, sentence: str, names: tuple[str, str]) -> list[Slip]:
    """The same slip made on both halves of a pair, or on one. The sentence says `{which}`."""
    first, second = names
    both = f"{first} and {second}"
    return [
        Slip(id, _on_pair(change, change), sentence.format(which=both), kind=id),
        Slip(f"{id}-in-{first}", _on_pair(change, same), sentence.format(which=first), kind=id),
        Slip(f"{id}-in-{second}", _on_pair(same, change), sentence.format(which=second), kind=id),
    ]


def _on_pair(first: Function, second: Function) -> Function:
    return lambda a, b, *rest: (first(a, *rest), second(b, *rest))
