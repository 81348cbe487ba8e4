"""Other edges for a graph that is given as a dict from each node to its neighbours."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gradkit.values.kinds import Call, Value

TRIES = 20
MOST_MOVES = 3
MOST_NODES = 40
Graph = dict[Value, Value]  # the neighbours are a list, a set, or a dict with their weights


def _reach(edges: np.ndarray) -> np.ndarray:
    """Whether a walk of one step or more leads from each node to each other."""
    for via in range(len(edges)):
        edges = edges | np.outer(edges[:, via], edges[via])
    return edges


def _is_a_forest(edges: np.ndarray) -> bool:
    either = edges | edges.T
    groups = np.unique(_reach(either | np.eye(len(edges), dtype=bool)), axis=0)
    return bool(either.sum() == 2 * (len(edges) - len(groups)))


# A new graph has each of these that all the examples have.
TRAITS: tuple[Callable[[np.ndarray], Value], ...] = (
    lambda edges: not _reach(edges).diagonal().any(),
    lambda edges: _reach(edges | edges.T).all(),
    lambda edges: _reach(edges)[0, 1:].all(),
    lambda edges: _reach(edges).all(),
    lambda edges: edges.any(axis=0).all(),
    lambda edges: edges.any(axis=1).all(),
    lambda edges: edges.sum(axis=0).max() <= 1,
    lambda edges: edges.sum(axis=1).max() <= 1,
    lambda edges: edges.sum(axis=1).max() <= 2,
    _is_a_forest,
)


class Rewirer:
    """A result that lists nodes could list them in several right ways, so its graphs stay."""

    def __init__(self, calls: Sequence[Call], results: Sequence[Value]) -> None:
        graphs = [call.args[0] for call in calls if call.args and _is_a_graph(call.args[0])]
        self._applies = 0 < len(graphs) == len(calls) and all(map(_is_a_measure, results))
        self._applies &= not any(call.then or call.effects for call in calls)
        tables = [*map(_edges, graphs)] if self._applies else []
        self._is_two_way = all((edges == edges.T).all() for edges in tables)
        self._traits = [trait for trait in TRAITS if all(map(trait, tables))]
        self._examples = graphs

    def rewired(self, call: Call, luck: random.Random) -> Call:
        for _ in range(TRIES if self._applies else 0):
            graph = luck.choice(self._examples)
            if [*graph] != [*call.args[0]]:
                continue
            for _ in range(luck.randint(1, MOST_MOVES)):
                graph = self._toggled(graph, luck)
            if all(trait(_edges(graph)) for trait in self._traits):
                return replace(call, args=(graph, *call.args[1:]))
        return call

    def _toggled(self, graph: Graph, luck: random.Random) -> Graph:
        """With one edge added or taken away."""
        one, other = luck.sample([*graph], 2)
        weights = [w for g in self._examples for to in g.values() for w in _weights(to).values()]
        weight, new = luck.choice(weights), dict(graph)
        for start, end in [(one, other), (other, one)][: 1 + self._is_two_way]:
            links = _weights(graph[start])
            links = (
                {k: w for k, w in links.items() if k != end}
                if end in links
                else links | {end: weight}
            )
            new[start] = type(graph[start])(links)
        return new


def _weights(neighbours: Value) -> dict[Value, Value]:
    return neighbours if type(neighbours) is dict else dict.fromkeys(neighbours)


def _is_a_graph(value: Value) -> bool:
    if type(value) is not dict or not 2 < len(value) <= MOST_NODES:
        return False
    lists = [*value.values()]
    if not all(type(one) in (list, tuple, set, dict) for one in lists):
        return False
    ends = [end for one in lists for end in one]
    return bool(ends) and all(type(end) in (int, str) and end in value for end in ends)


def _edges(graph: Graph) -> np.ndarray:
    return np.array([[end in neighbours for end in graph] for neighbours in graph.values()])


def _is_a_measure(result: Value) -> bool:
    """A number or a truth value, or one for each node."""
    items = result.values() if type(result) is dict else [result]
    return all(isinstance(one, int | float | np.number | np.bool_) for one in items)
