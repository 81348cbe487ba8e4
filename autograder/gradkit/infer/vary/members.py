"""Other members for a dict or an uneven list: those of the examples, dropped, moved and mixed."""

import itertools
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from gradkit.infer.authored import Authored
from gradkit.infer.prose import Prose
from gradkit.infer.vary.pieces import (
    Member,
    Role,
    Splitter,
    as_block,
    as_columns,
    is_flat_mapping,
    parts_of,
    with_arguments,
)
from gradkit.infer.vary.sizes import GROWTH
from gradkit.judge.difference import leaves
from gradkit.values.kinds import Call, Value

SEQUENCES = (list, tuple)


class Members:
    """Tells collections from records, whose keys or positions each have a meaning."""

    def __init__(self, calls: Sequence[Call], authored: Authored, whole: Collection[Role]) -> None:
        self._authored, self._splitter = authored, Splitter(authored.params)
        self.collections: dict[Role, list[Value]] = {}
        given = [[*self._splitter.arguments(one)] for call in calls for one in parts_of(call)]
        by_name = defaultdict(list)
        for name, arg in itertools.chain(*given):
            by_name[name].append(arg)
        for name, args in by_name.items():
            is_flat = all(map(is_flat_mapping, args))
            if (name,) not in whole and (is_flat or not _has_a_partner(name, given)):
                self._survey((name,), args)
        found = (one for args in by_name.values() for arg in args for one in _dicts_in(arg))
        flat = [
            id(one) for some in self.collections.values() for one in some if is_flat_mapping(one)
        ]
        # No new call makes up keys like these, so an argument that is one of them stays one.
        self.keys = {key for one in found if id(one) not in flat for key in one}

    def remixed(self, call: Call, luck: random.Random) -> Call:
        named = dict(self._splitter.arguments(call))
        args = [
            self._remixed(arg, (name,), _scalars(named[n] for n in named if n != name), luck)
            for name, arg in named.items()
        ]
        remixed: Call = with_arguments(call, args)
        return remixed

    def _survey(self, of: Role, values: list[Value]) -> None:
        dicts = [one for one in values if type(one) is dict]
        lists = [one for one in values if type(one) in SEQUENCES]
        is_open = self._are_mappings(dicts) if dicts else _are_uneven(lists)
        if is_open:
            self.collections[of] = dicts or lists
        elif not dicts and all(as_block(one) or as_columns(one) for one in lists):
            return
        inner = defaultdict(list)
        for key, item in (pair for one in dicts or lists for pair in _items(one)):
            inner[Member.of(key, item).kind if is_open else key].append(item)
        for label, items in inner.items():
            self._survey((*of, label), items)

    def _are_mappings(self, dicts: list[dict[Value, Value]]) -> bool:
        keys = {key for one in dicts for key in one}
        if not keys or any(
            _is_named(k, self._authored.strings, self._authored.prose) for k in keys
        ):
            return False
        if any(np.ndim(leaf) > 1 for _, leaf in leaves(dicts) if isinstance(leaf, np.ndarray)):
            return False
        kinds = ({Member.of(0, item).kind for item in one.values()} for one in dicts)
        is_a_record = len(dicts) > 2 and all({*one} == keys for one in dicts)
        return all(len(some) <= 1 for some in kinds) and not is_a_record

    def _remixed(self, value: Value, of: Role, needed: set[Value], luck: random.Random) -> Value:
        if type(value) not in (dict, *SEQUENCES) or is_flat_mapping(value):
            return value
        is_open, items = of in self.collections, [*_items(value)]
        for _ in range(luck.randint(0, 3)) if is_open else ():
            edited = _edited(items, self.collections[of], luck)
            is_like = _is_like(edited, self.collections[of], type(value) is dict)
            keeps = type(value) is not dict or needed & {*value} <= {*dict(edited)}
            items = edited if is_like and keeps else items
        labels = ((*of, Member.of(key, item).kind if is_open else key) for key, item in items)
        items = [
            (key, self._remixed(item, label, needed, luck))
            for (key, item), label in zip(items, labels, strict=True)
        ]
        return dict(items) if type(value) is dict else type(value)(item for _, item in items)


Items = list[tuple[Value, Value]]


def _edited(items: Items, seen: list[Value], luck: random.Random) -> Items:
    spare = [pair for one in seen for pair in _items(one)]
    new, at = (luck.choice(spare)[0], luck.choice(spare)[1]), luck.randint(0, len(items))
    edits = (
        [*items[:at], new, *items[at:]],
        [*items[:at], new, *items[at:]],
        [*items[:at], new, *items[at + 1 :]],
        [*items[:at], *items[at + 1 :]],
        luck.sample(items, len(items)),
    )
    return luck.choice(edits)


def _is_like(items: Items, seen: list[Value], is_a_dict: bool) -> bool:
    """It is about as long, and its kinds of item follow each other as in some example."""
    lengths, values = [*map(len, seen)], [item for _, item in items]
    if not min(*lengths, 2) <= len(items) <= max(lengths) + GROWTH:
        return False
    if is_a_dict:
        return len(dict(items)) == len(items)
    shown = {pair for one in seen for pair in _neighbours(one)}
    return _neighbours(values) <= shown or len({kind for pair in shown for kind in pair}) == 2


def _neighbours(items: Sequence[Value]) -> set[tuple[str, str]]:
    return {*itertools.pairwise(["", *(Member.of(0, item).kind for item in items), ""])}


def _are_uneven(lists: list[Value]) -> bool:
    if all(as_block(one) or as_columns(one) for one in lists):
        return False
    found = [leaf for _, leaf in leaves(lists)]
    if any(isinstance(leaf, np.ndarray) and leaf.ndim > 1 for leaf in found):
        return False
    if all(map(_is_a_triangle, lists)):
        return False
    kinds = {Member.of(0, item).kind for one in lists for item in one}
    are_alike = len(kinds) == 1 or len({Member.of(0, leaf).kind for leaf in found}) == 1
    return are_alike and (list in map(type, lists) or len({*map(len, lists)}) > 1)


def _is_a_triangle(rows: Value) -> bool:
    return [len(row) if type(row) in SEQUENCES else 0 for row in rows] == [*range(1, len(rows) + 1)]


def _has_a_partner(name: str, given: list[list[tuple[str, Value]]]) -> bool:
    """Whether another argument is always as long, as labels are beside documents."""
    sized = (dict, list, tuple, np.ndarray)
    calls = [
        {
            n: len(arg)
            for n, arg in args
            if isinstance(arg, sized) and getattr(arg, "ndim", None) != 0
        }
        for args in given
    ]
    calls = [lengths for lengths in calls if name in lengths]
    others = {other for lengths in calls for other in lengths} - {name}
    return any(all(one.get(other) == one[name] for one in calls) for other in others)


def _is_named(key: Value, strings: set[str], prose: Prose) -> bool:
    return isinstance(key, str) and (key in strings or prose.quotes(key))


def _items(value: Value) -> Iterable[tuple[Value, Value]]:
    return value.items() if type(value) is dict else enumerate(value)


def _dicts_in(value: Value) -> Iterator[dict[Value, Value]]:
    if type(value) in (dict, *SEQUENCES):
        yield from [value] * (type(value) is dict)
        for _, item in _items(value):
            yield from _dicts_in(item)


def _scalars(values: Iterable[Value]) -> set[Value]:
    return {leaf for _, leaf in leaves([*values]) if isinstance(leaf, int | str)}
