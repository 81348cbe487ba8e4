"""Try edits on one of the learner's functions, and put it back after each."""

import ast
import contextlib
import itertools
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

import numpy as np

from gradkit.run.calls import Spot
from gradkit.run.edits import ChangeIn, changes
from gradkit.run.edits.tree import NUMPY, Change
from gradkit.run.facts import functions_in, with_helpers
from gradkit.run.modules import Module
from gradkit.run.sites import Sites

MOST_NODES = 5000


class Editor:
    """The edits are numbered. Those at the `likely` spots come first."""

    def __init__(self, module: Module, name: str, likely: Sequence[Spot]) -> None:
        self._module, self.seconds = module, 0.0
        self._owners = {f: one for one in with_helpers(module, name) for f in functions_in(one)}
        self._functions = [*self._owners]
        self._source = changes(self._functions, likely)
        self._changes: list[ChangeIn] = []
        self._compiled: tuple[list[int], dict[str, CodeType]] = [], {}  # the latest, by its places
        module.namespace[NUMPY] = np
        nodes = (node for function in self._functions for node in ast.walk(function))
        self.may_loop = any(isinstance(node, ast.While | ast.For) for node in nodes)

    @property
    def count(self) -> int:
        return len(self._changes)

    def edits(self, start: int, stop: int) -> list[tuple[int, Change]]:
        self._make(stop + 1)
        return [(at, self._changes[at][1]) for at in range(start, min(stop, self.count))]

    @contextlib.contextmanager
    def applied(self, numbers: Sequence[int], sites: Sites | None = None) -> Iterator[None]:
        """With `sites`, the function and all its helpers report their values too."""
        self._make(max(numbers, default=0) + 1)
        chosen = [self._changes[number] for number in numbers]
        places = [id(change.places) for _, change in chosen]
        if sites or not places or places != self._compiled[0]:
            self._compiled = [] if sites else places, self._compile(chosen, sites)
        namespace, codes = self._module.namespace, self._compiled[1]
        originals = {name: namespace[name] for name in codes}
        namespace.update(hook for _, change in chosen for hook in change.hooks)
        try:
            for code in codes.values():
                exec(code, namespace)
            yield
        finally:
            namespace.update(originals)

    def _make(self, count: int) -> None:
        if count > self.count:
            self._changes += itertools.islice(self._source, count - self.count)

    def _compile(self, chosen: list[ChangeIn], sites: Sites | None) -> dict[str, CodeType]:
        changed = self._functions[::-1] if sites else [function for function, _ in chosen]
        owners = dict.fromkeys(self._owners[function] for function in changed)
        places = [(one.made(), change.line) for _, change in chosen for one in change.places]
        undo = [place.put() for place, _ in places]
        try:
            if len(places) > 1 and any(_contains_itself(place.node) for place, _ in places):
                raise ValueError("these edits cannot be made together")
            for (place, line), old in zip(places, undo, strict=True):
                _stand_in(place.node, old.node, line)
            return {
                o.name: self._module.compile(sites.reporting(o) if sites else o) for o in owners
            }
        finally:
            for place in reversed(undo):
                place.put()


def _contains_itself(node: Any) -> bool:
    """Two edits may each move a node into the other's. Compiling that would crash a browser."""
    nodes = (one for top in (node if isinstance(node, list) else [node]) for one in ast.walk(top))
    return any(itertools.islice(nodes, MOST_NODES, None))


def _stand_in(new: Any, old: Any, line: int) -> None:
    """A new expression is known by the position of the one that it replaces."""
    is_new = isinstance(new, ast.expr) and not hasattr(new, "col_offset")
    for node in new if isinstance(new, list) else [new]:
        _locate(node, line)
    if is_new:
        ast.copy_location(new, old)


def _locate(node: ast.AST, line: int) -> None:
    """Give the nodes that an edit made the position that the compiler insists on."""
    if not hasattr(node, "col_offset"):
        if "lineno" in node._attributes:
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        for child in ast.iter_child_nodes(node):
            _locate(child, line)
