"""Run a kit's checks with each of their expressions watched."""

import ast
import contextlib
import functools
import inspect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType

from gradkit.judge.spec import Solved
from gradkit.judge.standard import Standard
from gradkit.reference.calling import quietly
from gradkit.run.calls import Spot
from gradkit.run.performing import Function
from gradkit.run.sites import SEEN, Sites
from gradkit.values.kinds import Value


@dataclass(frozen=True, order=True)
class Expression:
    file: str
    line: int
    code: str


Seen = dict[Expression, list[Value]]
Turn = tuple[Expression, int]  # and how often it has been worked out before


class Watcher:
    """Within `with`, these functions and those of the modules note what they work out."""

    def __init__(self, modules: Sequence[ModuleType], functions: Sequence[Function]) -> None:
        self._watched, self._expressions = _rewritten(tuple(modules))
        named = (*functions, *(one for module in modules for one in vars(module).values()))
        found = filter(inspect.isfunction, named)
        self._codes = {one: one.__code__ for one in found if one.__code__ in self._watched}
        self._seen: Seen = defaultdict(list)
        self._instead: Mapping[Turn, Value] = {}

    def __enter__(self) -> "Watcher":
        for function, code in self._codes.items():
            function.__code__, function.__globals__[SEEN] = self._watched[code], self._note
        return self

    def __exit__(self, *exception: object) -> None:
        for function, code in self._codes.items():
            function.__code__ = code
            function.__globals__.pop(SEEN, None)

    def run(
        self,
        standard: Standard,
        code: Function,
        change: Function,
        instead: Mapping[Turn, Value] | None = None,
    ) -> Seen:
        """With what `solved` gives changed, and with other values for some turns."""
        self._seen, self._instead = defaultdict(list), instead or {}
        with standard.solving(), quietly(), contextlib.suppress(Exception):
            Solved.source.set(_Changed(Solved.source.get(), change))
            code()
        seen, self._seen = dict(self._seen), defaultdict(list)
        return seen

    def _note(self, site: int, value: Value) -> Value:
        if expression := self._expressions.get(site):
            value = self._instead.get((expression, len(self._seen[expression])), value)
            self._seen[expression].append(value)
        return value


@functools.lru_cache(maxsize=1)
def _rewritten(
    modules: tuple[ModuleType, ...],
) -> tuple[dict[CodeType, CodeType], dict[int, Expression]]:
    """The watched code for each function's own, and the expression at each site."""
    sites, codes, expressions = Sites(), dict[CodeType, CodeType](), {}
    for file in (str(module.__file__) for module in modules):
        text, first = Path(file).read_bytes(), len(sites.all)
        tree = ast.parse(text)
        old, new = compile(text, file, "exec"), compile(_reporting(tree, sites), file, "exec")
        codes |= zip(_with_inner(old), _with_inner(new), strict=False)
        nodes = (one for one in ast.walk(tree) if isinstance(one, ast.expr))
        by_spot = {(Spot.of(node), type(node).__name__): node for node in nodes}
        for number, site in enumerate(sites.all[first:], first):
            if node := by_spot.get((site.spot, site.kind)):
                expressions[number] = Expression(file, node.lineno, ast.unparse(node))
    return codes, expressions


def _reporting(tree: ast.Module, sites: Sites) -> ast.Module:
    """The file is rewritten as one function, so that a lambda at its top is watched too."""
    (whole,) = ast.parse("def whole(): pass").body
    assert isinstance(whole, ast.FunctionDef)
    whole.body = [one for one in tree.body if not isinstance(one, ast.ImportFrom)]
    return ast.Module(sites.reporting(whole).body, [])


@dataclass(frozen=True)
class _Changed:
    """Stands behind `solved`."""

    source: Value
    change: Function

    def solved(self, name: str, args: tuple[Value, ...]) -> Value:
        return self.change(self.source.solved(name, args))


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        yield from _with_inner(constant) if isinstance(constant, CodeType) else ()
