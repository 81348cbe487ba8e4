"""New calls that keep what the examples have in common. In doubt, less is varied."""

import ast
import itertools
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gradkit.infer.counts import Counts
from gradkit.infer.drawing import Pool
from gradkit.infer.pieces import Apart, Place, role
from gradkit.infer.relations import Relations
from gradkit.kit.solutions import Definition, prose_of
from gradkit.values.kinds import Call, Value

TRIES = 25
GROWTH = 3
TINY, PLAIN_TO_SEE = 1e-4, 0.05
ENOUGH_TO_FIX = 3  # examples that all have one size
NUMBER_WORDS = {"two": 2, "pair": 2, "three": 3, "triple": 3, "rgb": 3, "four": 4, "five": 5}
Axis = tuple[Place, int]


class Varier:
    def __init__(
        self, examples: Sequence[Apart], definition: Definition, orderless: Collection[Place]
    ) -> None:
        constants = [node.value for node in ast.walk(definition) if isinstance(node, ast.Constant)]
        by_role = defaultdict(list)
        for place, array in (item for one in examples for item in one.pieces.items()):
            by_role[role(place)].append(array)
        words = {constant for constant in constants if isinstance(constant, str)}
        self.examples = examples
        self.pools = {
            name: Pool(arrays, words, name in orderless) for name, arrays in by_role.items()
        }
        pieces = [one.pieces for one in examples]
        self._relations, self._counts = Relations(pieces), Counts(pieces, definition)
        self._mentioned = _numbers_mentioned(definition)

    def vary(self, example: Apart, luck: random.Random, resizes: bool) -> Call | None:
        pieces = self.vary_pieces(example, luck, resizes)
        return None if pieces is None else example.together(pieces)

    def vary_pieces(
        self, example: Apart, luck: random.Random, resizes: bool
    ) -> dict[Place, np.ndarray] | None:
        """The later tries change less."""
        for attempt in range(TRIES):
            share = 1 - attempt / TRIES
            sizes = self._new_sizes(example, luck, share) if resizes else {}
            pieces = self._redrawn(example, sizes, luck, share)
            if pieces is not None and self.keeps_relations(pieces):
                return pieces
        return None

    def keeps_relations(self, pieces: dict[Place, np.ndarray]) -> bool:
        return self._relations.hold_in(pieces) and self._counts.hold_in(pieces)

    def free_sizes(self, example: Apart) -> dict[int, list[Axis]]:
        """The sizes that may change, each with the axes that have it, and change together."""
        axes = defaultdict(list)
        for place, array in example.pieces.items():
            for axis, size in enumerate(array.shape):
                axes[size].append((place, axis))
        is_empty = 0 in axes
        return {
            size: group
            for size, group in axes.items()
            if not is_empty and not any(self._is_fixed(example, *axis) for axis in group)
        }

    def sizes_seen(self, place: Place, axis: int) -> list[int]:
        arrays = self.pools[role(place)].arrays
        return [array.shape[axis] for array in arrays if array.ndim > axis and array.size]

    def _is_fixed(self, example: Apart, place: Place, axis: int) -> bool:
        size, *others = seen = self.sizes_seen(place, axis)
        if {*others} - {size}:
            return False
        count = sum(role(place) in map(role, one.pieces) for one in self.examples)
        is_meant = size == 1 or size in self._mentioned or (place, axis) in example.tuples
        return is_meant or min(count, len(seen)) >= ENOUGH_TO_FIX

    def _new_sizes(self, example: Apart, luck: random.Random, share: float) -> dict[int, int]:
        """Each size keeps its rank among the others: a tall array stays tall."""
        old = sorted({size for array in example.pieces.values() for size in array.shape})
        free = self.free_sizes(example)
        seen = {size: [self.sizes_seen(*axis) for axis in group] for size, group in free.items()}
        ranked = [
            (a, b) for a, b in itertools.combinations(old, 2) if not self._may_cross(example, a, b)
        ]
        for _ in range(TRIES):
            sizes = dict(zip(old, old, strict=True))
            for size in (size for size in free if luck.random() < share):
                most = max(size, *map(max, seen[size])) + GROWTH
                sizes[size] = luck.randint(max(map(min, seen[size])), most)
            if all(sizes[small] < sizes[large] for small, large in ranked):
                return sizes
        return {}

    def _may_cross(self, example: Apart, small: int, large: int) -> bool:
        """Whether another example has these two sizes the other way round."""
        axes = [(p, at) for p, array in example.pieces.items() for at in range(array.ndim)]
        (a, i), (b, j) = (
            next(x for x in axes if example.pieces[x[0]].shape[x[1]] == s) for s in (small, large)
        )
        both = (one.pieces for one in self.examples if a in one.pieces and b in one.pieces)
        return any(p[a].ndim > i and p[b].ndim > j and p[a].shape[i] > p[b].shape[j] for p in both)

    def _redrawn(
        self, example: Apart, sizes: dict[int, int], luck: random.Random, share: float
    ) -> dict[Place, np.ndarray] | None:
        rows = {old: _stretched(old, new, luck) for old, new in sizes.items() if old != new}
        pieces: dict[Place, np.ndarray] = {}
        for place, old in sorted(example.pieces.items(), key=lambda item: -item[1].ndim):
            twin = next((p for p in pieces if _are_twins(example.pieces[p], old)), None)
            like = (
                old[np.ix_(*(rows.get(size, range(size)) for size in old.shape))]
                if old.size and old.ndim
                else old
            )
            pool = self.pools[role(place)]
            if twin:
                found: np.ndarray | None = pieces[twin]
            elif self._is_a_size(example, place):
                found = np.array(sizes.get(old.item(), old.item()))
            elif (luck.random() > share and pool.admits(like)) or not old.size:
                found = like
            else:
                found = self._borrowed(place, old, pieces, luck)
                found = pool.draw(like, luck) if found is None else found
            if found is None:
                return None
            pieces[place] = found
        return pieces

    def _is_a_size(self, example: Apart, place: Place) -> bool:
        """Whether a whole number is the size of an array beside it, in every example."""
        if example.pieces[place].ndim or example.pieces[place].dtype.kind != "i":
            return False
        calls = (one.pieces for one in self.examples if place in one.pieces)
        return all(
            not pieces[place].ndim and any(pieces[place] in a.shape for a in pieces.values())
            for pieces in calls
        )

    def _borrowed(
        self, place: Place, old: np.ndarray, pieces: dict[Place, np.ndarray], luck: random.Random
    ) -> np.ndarray | None:
        """A value from a neighbour, where some example has one from there."""
        lenders = [other for other in pieces if self._relations.may_be_in(place, other)]
        if old.ndim or not lenders or luck.random() < 0.5:
            return None
        lender = pieces[luck.choice(lenders)]
        is_text = not lender.ndim and lender.dtype == object
        items: list[Value] = lender.item().split() if is_text else lender.ravel().tolist()
        item, pool = luck.choice(items or [old.item()]), self.pools[role(place)]
        fits = not pool.are_numbers or pool.range[0] <= item <= pool.range[1]
        return np.array(item, old.dtype) if fits and np.array(item, old.dtype) == item else None


def with_other_defaults(call: Call, definition: Definition, luck: random.Random) -> Call | None:
    """The call, with another value for one float that it leaves to its default."""
    if not isinstance(definition, ast.FunctionDef):
        return None
    options = [
        (name, PLAIN_TO_SEE if value < TINY else float(f"{value * luck.uniform(0.5, 0.9):.2g}"))
        for at, name, value in float_defaults(definition)
        if at >= len(call.args) and name not in call.keywords and value > 0
        if value >= TINY or _has_a_stated_place(name, prose_of(definition))
        if value >= 1e-2 or name not in limits_in(definition)
    ]
    chosen = dict([luck.choice(options)]) if options else None
    return replace(call, keywords={**call.keywords, **chosen}) if chosen else None


def _has_a_stated_place(name: str, prose: str) -> bool:
    """Right answers put a tiny guard in different places, unless they are told where."""
    return bool(re.search(rf"\+ ?`?{name}\b|\b{name}\b[^.]*\b(inside|outside|added)\b", prose))


def limits_in(definition: Definition) -> set[str]:
    """The names that it compares with. Right answers test such a limit in different ways."""
    tests = (node for node in ast.walk(definition) if isinstance(node, ast.Compare))
    return {ast.unparse(side) for test in tests for side in (test.left, *test.comparators)}


def float_defaults(function: ast.FunctionDef) -> Iterator[tuple[int, str, float]]:
    named = [*enumerate(function.args.args, len(function.args.posonlyargs))][::-1]
    for (at, arg), default in zip(named, function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.Constant) and isinstance(default.value, float):
            yield at, arg.arg, default.value


def _numbers_mentioned(definition: Definition) -> set[Value]:
    """In the name, the docstring's prose or the comparisons: a size that is named is meant."""
    text = f"{definition.name} {prose_of(definition)}".lower()
    sizes = re.findall(
        r"(\d+) ?-?[x×d](?![a-z])|[x×] ?(\d+)|[(,] ?(\d+)(?=,|\))|(?<![\w.])(\d+) [a-z]{3}", text
    )
    named: set[Value] = {int(number) for found in sizes for number in found if number}
    tests = (node for node in ast.walk(definition) if isinstance(node, ast.Compare))
    named |= {n.value for test in tests for n in test.comparators if isinstance(n, ast.Constant)}
    return named | {
        size for word, size in NUMBER_WORDS.items() if re.search(rf"\b{word}s?\b", text)
    }


def _stretched(old: int, new: int, luck: random.Random) -> list[int]:
    """Which of the old rows make up the new ones. The first and the last stay where they are."""
    if new < old:
        return (
            sorted(luck.sample(range(old), new))
            if new < 2
            else [0, *sorted(luck.sample(range(1, old - 1), new - 2)), old - 1]
        )
    return [*range(old - 1), *luck.choices(range(old), k=new - old), old - 1]


def _are_twins(one: np.ndarray, other: np.ndarray) -> bool:
    return one.size > 1 and one.dtype == other.dtype and np.array_equal(one, other)
