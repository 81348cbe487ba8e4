"""Of many new calls, keep the few that show something new about the solution."""

import ast
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gradkit.infer.trying import Tried
from gradkit.infer.vary.drawer import NewCall
from gradkit.infer.vary.pieces import parts_of
from gradkit.infer.vetting import Vetter
from gradkit.judge.difference import leaves
from gradkit.kit import Task
from gradkit.reference.mutants import STAGES, Mutator
from gradkit.run.edits import expressions
from gradkit.run.edits.tree import Change, at, places
from gradkit.run.performing import Function
from gradkit.values.form import as_array
from gradkit.values.kinds import Value

# Almost any call shows the other kinds of change.
SUBTLE = {"comparison", "condition", "constant", "index", "range", "dimension", "clips", "axis"}
SUBTLE |= {"extra-statement", "extra-condition", "extra-call", "leaves-loop", "special-case"}
SUBTLE |= {"drops-sign", "keyword"}
MOST_MUTANTS, MOST_ALIVE = 120, 20
LINES = 60_000  # that the mutants may run on the examples
PATIENCE = 50  # calls in a row that show nothing new, while a mutant is alive
TIMES = 3  # that each mutant is told apart: a diagnosis needs several failing calls
FEW_MORE = 2  # than are wanted, if they show something new


class Candidate(NamedTuple):
    new: NewCall
    tried: Tried


class Chooser:
    """A call is new if it has a new mark, or tells from the solution a mutant that is alive."""

    def __init__(self, task: Task, vetter: Vetter, is_fair: Callable[[Candidate], bool]) -> None:
        self._vetter, self._is_fair = vetter, is_fair
        self._marks = {mark for tried in vetter.examples for mark in _marks(tried)}
        mutants = _mutants(task, LINES // (1 + sum(one.trace.count for one in vetter.examples)))
        alive = (m for m in mutants if not any(vetter.tells_apart(m, t) for t in vetter.examples))
        self._alive = Counter(dict.fromkeys([*vetter.ruled_out, *alive], TIMES))

    def chosen(
        self, candidates: Iterable[Candidate], first: int, wanted: int, searches: bool
    ) -> list[NewCall]:
        """The `first` fair ones, then those that are new, then others until there are enough."""
        kept: list[Candidate] = []
        spare: list[Candidate] = []
        idle, most = 0, wanted + max(first, FEW_MORE) * searches
        for one in candidates if most else ():
            marks = {*_marks(one.tried)} - self._marks
            told = [] if one.tried.call.raises else self._told_apart(one.tried)
            if not (marks or told or len(kept) < first):
                spare.append(one)
                idle += 1
            elif self._is_fair(one):
                kept.append(one)
                self._marks |= marks
                self._alive -= Counter(told)
                idle = 0
            has_enough = len(kept) + len(spare) >= wanted + first // 2
            patience = (PATIENCE if self._alive else PATIENCE // 5) * searches
            if len(kept) >= most or (has_enough and idle >= patience):
                break
        kept += itertools.islice(filter(self._is_fair, spare), max(wanted - len(kept), 0))
        return [one.new for one in kept]

    def _told_apart(self, tried: Tried) -> list[Function]:
        return [one for one in [*self._alive][:MOST_ALIVE] if self._vetter.tells_apart(one, tried)]


def _mutants(task: Task, affordable: int) -> Iterator[Function]:
    """From all over the solution."""
    mutator, most = Mutator(task), min(affordable, MOST_MUTANTS)
    changes = mutator.changes(SUBTLE, (_by_truth, *STAGES, expressions.special_cases))
    return (mutator.mutant(one.places) for one in changes[:: len(changes) // (most + 1) + 1][:most])


def _by_truth(function: ast.FunctionDef) -> Iterator[Change]:
    """`not x` in place of `x is None`, which takes a zero for no value."""
    for place in places(function):
        match place.node:
            case ast.Compare(left=left, ops=[ast.Is()]):
                yield from at(place, [(ast.UnaryOp(ast.Not(), left), "condition", "")])
            case ast.Compare(left=left, ops=[ast.IsNot()]):
                yield from at(place, [(left, "condition", "")])


def _marks(tried: Tried) -> Iterator[Value]:
    """Its moves from line to line, and the signs and types in its arguments and its result."""
    call = tried.call
    yield from ((move, min(count, 3)) for move, count in tried.trace.moves.items())
    for given in parts_of(call):
        for key, arg in (*enumerate(given.args), *given.keywords.items()):
            whole = as_array(arg)
            found = leaves(arg) if whole is None else [((), whole)]
            name = getattr(given, "name", "")
            yield from ((name, key, path[:2], sort) for path, one in found for sort in _sorts(one))
    yield tuple(array.dtype.kind for array in map(as_array, call.args) if array is not None)
    sorts = {sort for _, leaf in leaves(tried.result) for sort in _sorts(leaf) if not call.then}
    yield from ((tried.trace.last, sort) for sort in sorts or ["empty"])


def _sorts(value: Value) -> Iterator[Value]:
    array = as_array(value)
    if array is None or array.dtype.kind not in "bif" or not array.size:
        yield type(value), type(value) is str and not value
        return
    low, high = array.min().item(), array.max().item()
    yield array.dtype.kind, (low > 0) - (low < 0), (high > 0) - (high < 0), low == high == 1
    if array.size > 2:
        yield "zeros", not array.flat[0], not array.flat[1:-1].all(), not array.flat[-1]
