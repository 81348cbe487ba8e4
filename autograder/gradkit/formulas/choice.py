"""A step of a formula, and the ways in which people get it wrong."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

Value = Any  # a number or an array, of floats or of exact fractions
Step = Callable[..., Value]

_chosen: ContextVar[dict["Choice", Step] | None] = ContextVar("chosen", default=None)
_counter = itertools.count()


@dataclass(eq=False)
class Slip:
    """One wrong way to take a step. The sentence completes "your function …"."""

    id: str
    step: Step
    sentence: str


class Choice:
    """Call it to take the step. List the commonest slips first: they win a tie."""

    def __init__(self, right: Step, *slips: Slip) -> None:
        self.right = right
        self.slips = slips
        self.home: str = sys._getframe(1).f_globals["__name__"]
        self.order = next(_counter)

    def __call__(self, *args: Value) -> Value:
        chosen = _chosen.get()
        return (self.right if chosen is None else chosen.setdefault(self, self.right))(*args)


Mistake = tuple[Choice, Slip]


@contextmanager
def slipping(mistakes: Iterable[Mistake] = ()) -> Iterator[dict[Choice, Step]]:
    """Make the formulas commit these mistakes. Yields the choices that they come to."""
    chosen = {choice: slip.step for choice, slip in mistakes}
    token = _chosen.set(chosen)
    try:
        yield chosen
    finally:
        _chosen.reset(token)


def same(value: Value, *others: Value) -> Value:
    """The step that leaves its first argument alone."""
    return value


def on_either(
    id: str, change: Step, sentence: str, names: tuple[str, str] = ("dw", "db")
) -> list[Slip]:
    """The same slip made on both halves of a pair, or on one. The sentence says `{which}`."""
    first, second = names
    variants: list[tuple[str, str, Step, Step]] = [
        (id, f"{first} and {second}", change, change),
        (f"{id}-in-{first}", first, change, same),
        (f"{id}-in-{second}", second, same, change),
    ]
    return [Slip(name, _on_pair(f, g), sentence.format(which=to)) for name, to, f, g in variants]


def _on_pair(first: Step, second: Step) -> Step:
    return lambda a, b, *rest: (first(a, *rest), second(b, *rest))
