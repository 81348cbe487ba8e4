"""Keep only the new calls on which any right answer must agree with the solution."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gradkit.infer.pieces import Apart, Pieces, Place, role, take_apart
from gradkit.judge.difference import Comparer, leaves
from gradkit.judge.probe import differing
from gradkit.kit import Task
from gradkit.reference.calling import quietly, reference_of
from gradkit.reference.fuel import MAX_LINES, fuelled
from gradkit.run.observer import Observer
from gradkit.values.codec import plain
from gradkit.values.form import as_array
from gradkit.values.kinds import Call, Raised, Value

NUDGE = 1e-12
TOLERANCES = (1e-9, 1e-7, 1e-5)  # for the result of a nudged call; the checks allow 30 times more
MOST_NUDGED = 12
TINY = 1e-3


@dataclass(frozen=True)
class Tried:
    result: Value
    lines: set[tuple[str, int]]
    count: int
    warned: bool


def try_call(task: Task, call: Call, fuel: int = MAX_LINES) -> Tried | None:
    """None if the solution raises, or runs on."""
    reference = reference_of(task.kit)
    observer = Observer(reference.names(task.exercise), watches_arguments=False)
    try:
        with (
            fuelled(task.kit, fuel) as trace,
            quietly(keeps_generators=call.seed is not None),
            warnings.catch_warnings(record=True, action="always") as seen,
            np.errstate(divide="warn", over="warn", invalid="warn"),
        ):
            result = plain(observer.observe(reference.function(task), call)[1])
    except Exception:
        return None
    warned = any(issubclass(one.category, RuntimeWarning) for one in seen)
    return Tried(result, trace.lines, trace.count, warned)


class Vetter:
    """A new call must take no path that no example takes, and be as steady as the examples are.

    A call is not steady if a tiny nudge, or another order of its rows, changes the result: then a
    tie or a rounding decides it. That is allowed only where an example shows the same.
    """

    def __init__(self, task: Task, examples: Sequence[Apart], params: list[str]) -> None:
        self._task, self._params = task, params
        tried = [(one, found) for one in examples if (found := try_call(task, one.call))]
        self.results = [found.result for _, found in tried]
        self.lines = {line for _, found in tried for line in found.lines}
        self.cost = max((found.count for _, found in tried), default=1)
        self._may_warn = any(found.warned for _, found in tried)
        self._may_be_infinite = not all(_is_finite(found.result) for _, found in tried)
        self._fuel = 10 * self.cost + 2000
        roles = [*dict.fromkeys(role(place) for one in examples for place in one.pieces)]
        self.floor = 0.0  # room for terms that cancel, unless all results are tiny and steady
        is_tiny = 0 < max((_largest(found.result) for _, found in tried), default=0) < TINY
        if not (is_tiny and self._needed(tried, partial(_nudged, {*roles}))):
            self.floor = 0.1
        needed = {
            name: self._needed(tried, partial(_nudged, {name})) for name in roles[:MOST_NUDGED]
        }
        self._smooth = {name for name, tolerance in needed.items() if tolerance}
        floats = {role(p) for one in examples for p, a in one.pieces.items() if a.dtype.kind == "f"}
        self.on_an_edge = [name for name in needed if name in floats - self._smooth]
        self.tolerance = max(filter(None, needed.values()), default=TOLERANCES[0])
        self.orderless = [
            n for n in roles[:MOST_NUDGED] if self._needed(tried, partial(_reversed, n))
        ]

    def accepts(self, call: Call, any_path: bool = False, any_edge: bool = False) -> bool:
        found = try_call(self._task, call, self._fuel)
        if (
            found is None
            or not (any_path or found.lines <= self.lines)
            or isinstance(found.result, Raised)
        ):
            return False
        if (found.warned and not self._may_warn) or not (
            self._may_be_infinite or _is_finite(found.result)
        ):
            return False
        if any_edge:
            return True
        apart = take_apart(call, self._params)
        changes = [
            partial(_nudged, self._smooth),
            *(partial(_reversed, n) for n in self.orderless),
        ]
        others = (other for change in changes for other in self._results(apart, change))
        return all(self._agree(other, found.result, self.tolerance) for other in others)

    def is_steady_at_zero(self, example: Apart, pieces: Pieces, place: Place) -> bool:
        """Whether the solution does the same when the zeros there are a little above or below."""
        array = pieces[place]
        moved = (np.asarray(array + (array == 0) * by) for by in (0, NUDGE, -NUDGE))
        calls = (example.together({**pieces, place: one}) for one in moved)
        first, *others = (try_call(self._task, call, self._fuel) for call in calls)
        return all(
            first
            and one
            and one.lines == first.lines
            and self._agree(one.result, first.result, self.tolerance)
            for one in others
        )

    def _needed(self, tried: list[tuple[Apart, Tried]], change: "Change") -> float | None:
        """The tolerance within which this change leaves the examples' results, if there is one."""
        pairs = [
            (other, found.result) for one, found in tried for other in self._results(one, change)
        ]
        return next(
            (t for t in TOLERANCES if pairs and all(self._agree(*p, t) for p in pairs)), None
        )

    def _agree(self, one: Value, other: Value, tolerance: float) -> bool:
        comparer = Comparer(partial(differing, tolerance=tolerance, floor=self.floor))
        return comparer.first(one, other) is None

    def _results(self, apart: Apart, change: "Change") -> Iterator[Value]:
        for pieces in change(apart.pieces):
            found = try_call(self._task, apart.together(pieces), self._fuel)
            yield found.result if found else Raised(("Exception",))


Change = Callable[[Pieces], Iterator[Pieces]]


def _nudged(roles: set[Place], pieces: Pieces) -> Iterator[Pieces]:
    """Each number a little up or down, and then the other way."""
    moved = {
        p: a for p, a in pieces.items() if role(p) in roles and a.dtype.kind in "if" and a.size
    }
    for sign in (1, -1) if moved else ():
        yield {**pieces} | {
            place: np.asarray(
                a * (1 + sign * NUDGE * np.cos(at + 2.4 * np.arange(a.size)).reshape(a.shape))
            )
            for at, (place, a) in enumerate(moved.items())
        }


def _reversed(name: Place, pieces: Pieces) -> Iterator[Pieces]:
    """The rows of one piece in reverse order, with those of the pieces that are as long."""
    sizes = {len(a) for place, a in pieces.items() if role(place) == name and a.ndim and len(a) > 1}
    if sizes:
        yield {place: a[::-1] if a.ndim and len(a) in sizes else a for place, a in pieces.items()}


def _largest(result: Value) -> float:
    arrays = (as_array(leaf) for _, leaf in leaves(result))
    return max(
        (np.abs(a).max() for a in arrays if a is not None and a.size and a.dtype.kind in "fc"),
        default=0.0,
    )


def _is_finite(result: Value) -> bool:
    arrays = (as_array(leaf) for _, leaf in leaves(result))
    return all(a is None or a.dtype.kind not in "fc" or np.isfinite(a).all() for a in arrays)
