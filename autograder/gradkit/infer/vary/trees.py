"""New lists in lists, or dicts in dicts, for a solution that goes down to any depth."""

import random
from collections.abc import Iterator, Sequence

from gradkit.infer.authored import Authored
from gradkit.infer.vary.pieces import Role, Splitter, with_arguments
from gradkit.values.kinds import Call, Value

DEEPEST, WIDEST = 4, 4


class Trees:
    """`whole` are the roles of the arguments that are such trees."""

    def __init__(self, calls: Sequence[Call], authored: Authored) -> None:
        self._authored, self._splitter = authored, Splitter(authored.params)
        given = [dict(self._splitter.arguments(call)) for call in calls]
        looks_at_types = given and authored.calls("isinstance", "type")
        found = {
            name: [one.get(name) for one in given] for name in (given[0] if looks_at_types else ())
        }
        self._seen = {name: trees for name, trees in found.items() if self._are_trees(trees)}
        self.whole: list[Role] = [(name,) for name in self._seen]

    def regrown(self, call: Call, luck: random.Random) -> Call:
        args = [
            self._grown(self._seen[name], luck, 1) if name in self._seen else arg
            for name, arg in self._splitter.arguments(call)
        ]
        regrown: Call = with_arguments(call, args)
        return regrown

    def _are_trees(self, trees: list[Value]) -> bool:
        """Nodes that are all as long, or that have keys which the solution knows, are records."""
        if {*map(type, trees)} not in ({list}, {dict}):
            return False
        nodes = [node for tree in trees for node in _nodes(tree)]
        leaves = [*_leaves(nodes)]
        texts = (one for node in nodes for one in (*node, *leaves) if isinstance(one, str))
        is_mixed = any(
            len({type(item) is type(node) for item in _items(node)}) > 1 for node in nodes
        )
        is_even = len({*map(len, nodes)}) == 1 or None in leaves
        is_said = self._authored.prose.has(r"any depth|nested|arbitrar\w+ deep")
        return (
            is_mixed
            and (is_said or not is_even)
            and all(type(leaf) in (int, float, str, bool) for leaf in leaves)
            and self._authored.strings.isdisjoint(texts)
        )

    def _grown(self, trees: list[Value], luck: random.Random, depth: int) -> Value:
        nodes = [node for tree in trees for node in _nodes(tree)]
        least = 0 if not all(nodes) or self._authored.prose.allowing(r"\bempty") else 1
        items = [
            self._grown(trees, luck, depth + 1)
            if depth < DEEPEST and luck.random() < 0.4
            else _like([*_leaves(nodes)], luck)
            for _ in range(luck.randint(max(least, depth == 1), WIDEST - depth // 2))
        ]
        if type(trees[0]) is list:
            return items
        keys = [*dict.fromkeys(key for node in nodes for key in node)]
        return dict(zip(luck.sample(keys, len(keys)), items, strict=False))


def _like(leaves: list[Value], luck: random.Random) -> Value:
    leaf = luck.choice(leaves)
    alike = [one for one in leaves if type(one) is type(leaf)]
    if type(leaf) is int:
        return luck.randint(min(alike), max(alike) + 2)
    return leaf + luck.choice(["", *alike]) if type(leaf) is str else leaf


def _items(node: Value) -> list[Value]:
    return [*node.values()] if type(node) is dict else node


def _nodes(tree: Value) -> Iterator[Value]:
    yield tree
    for item in _items(tree):
        yield from _nodes(item) if type(item) is type(tree) else ()


def _leaves(nodes: list[Value]) -> Iterator[Value]:
    return (item for node in nodes for item in _items(node) if type(item) is not type(node))
