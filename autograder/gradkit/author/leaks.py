"""Find a property that computes the answer itself. Learners get the code of every property.

Each one is run with its expressions watched. An expression computes the answer if it gives the
solution's result on every call, and still does when `result` and `solved` are made wrong.
"""

import ast
import contextlib
import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from gradkit.judge.difference import leaves
from gradkit.judge.examination import as_verified
from gradkit.judge.mistakes import most_telling
from gradkit.judge.probe import Probe
from gradkit.judge.spec import Solved
from gradkit.judge.standard import Standard
from gradkit.judge.store import digest
from gradkit.judge.suite import visible_suite
from gradkit.reference.calling import quietly
from gradkit.run.calls import NO_VALUE, Outcome
from gradkit.run.performing import Function
from gradkit.values.codec import plain
from gradkit.values.kinds import Value

MOST_CALLS = 40
NOTE = "_gradkit_note"
Change = Callable[[Value], Value]


@dataclass(frozen=True, order=True)
class Site:
    file: str
    line: int
    code: str


Seen = dict[Site, Value]  # the last value of each expression


def answer_in_a_property(standard: Standard, modules: Sequence[ModuleType]) -> Site | None:
    """`modules` are those of the kit that are handed out with the checks."""
    properties = [check.holds for check in standard.spec.checks if check.holds]
    if not properties:
        return None
    probes = most_telling(visible_suite(standard).gentle.probes)
    probes = [p for p in probes if p.expected_value is not NO_VALUE and not p.call.repeat]
    with _watching(modules, properties) as seen:
        for holds in properties:
            if sites := [*_Experiment(holds, probes[:MOST_CALLS], seen).answers()]:
                return min(sites, key=lambda site: (site.code.isidentifier(), site))
    return None


class _Experiment:
    def __init__(self, holds: Function, probes: list[Probe], seen: Seen) -> None:
        self._holds, self._probes, self._seen = holds, probes, seen
        self._results = [_result(probe) for probe in probes]
        self._runs = [self._run(at, lambda value: value) for at in range(len(probes))]

    def answers(self) -> Iterator[Site]:
        wanted = [*self._wanted()]
        for site in {site for run in self._runs for site in run}:
            reached = [at for at, run in enumerate(self._runs) if site in run]
            if 2 * len(reached) < len(self._runs) or not self._is_computed(site, reached):
                continue
            matches = (all(_same(self._runs[at][site], w[at]) for at in reached) for w in wanted)
            if any(matches) and self._stands_alone(site, reached):
                yield site

    def _wanted(self) -> Iterator[list[Value]]:
        """The result on each call, and each part of it that holds floats."""
        yield self._results
        if all(type(result) is tuple for result in self._results):
            for part in zip(*(p.expected_value for p in self._probes), strict=False):
                if all(np.asarray(leaf).dtype.kind in "fc" for _, leaf in leaves(part)):
                    yield [*part]

    def _is_computed(self, site: Site, reached: list[int]) -> bool:
        """It is no constant, and no mere argument."""
        values = [self._runs[at][site] for at in reached]
        calls = [self._probes[at].call for at in reached]
        return len({*map(digest, values)}) > 1 and not all(
            any(_same(value, arg) for arg in (*call.args, *call.keywords.values()))
            for value, call in zip(values, calls, strict=True)
        )

    def _stands_alone(self, site: Site, reached: list[int]) -> bool:
        """A change too small to see gets past the property's own tests of the result."""
        stays = []
        for at in reached:
            other = self._results[at - 1]
            for change in (_nudged, _moved, lambda _, other=other: other):
                if digest(plain(change(self._results[at]))) != digest(plain(self._results[at])):
                    run = self._run(at, change)
                    stays += (
                        [digest(run[site]) == digest(self._runs[at][site])] if site in run else []
                    )
            if not all(stays):
                return False
        return bool(stays)

    def _run(self, at: int, change: Change) -> Seen:
        probe = self._probes[at]
        result, args, keywords = copy.deepcopy(
            (change(self._results[at]), probe.call.args, dict(probe.call.keywords))
        )
        self._seen.clear()
        with probe.standard.solving(), quietly(), contextlib.suppress(Exception):
            Solved.source.set(_Changed(Solved.source.get(), change))
            self._holds(result, *args, **keywords)
        return {site: plain(value) for site, value in self._seen.items()}


@dataclass(frozen=True)
class _Changed:
    """Stands behind `solved`."""

    source: Value
    change: Change

    def solved(self, name: str, args: tuple[Value, ...]) -> Value:
        return self.change(self.source.solved(name, args))


def _result(probe: Probe) -> Value:
    value = probe.expected_value
    return as_verified(probe, Outcome(probe.standard.form.parts(value), value))


def _nudged(value: Value) -> Value:
    return _each(value, lambda a: a * (1 + 1e-12) if np.asarray(a).dtype.kind in "fc" else a)


def _moved(value: Value) -> Value:
    return _each(value, lambda a: a * 2 + 1 if np.asarray(a).dtype.kind in "iufc" else a)


def _each(value: Value, change: Change) -> Value:
    if type(value) in (list, tuple):
        return type(value)(_each(one, change) for one in value)
    if type(value) is dict:
        return {key: _each(one, change) for key, one in value.items()}
    return change(value)


def _same(one: Value, other: Value) -> bool:
    with contextlib.suppress(ValueError, TypeError):
        a, b = np.asarray(one), np.asarray(other)
        if {a.dtype.kind, b.dtype.kind} <= {*"biufc"}:
            return a.shape == b.shape and np.allclose(a, b, 1e-6, 1e-12, equal_nan=True)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    return digest(one) == digest(plain(other))


@contextlib.contextmanager
def _watching(modules: Sequence[ModuleType], properties: list[Function]) -> Iterator[Seen]:
    """For a while, these functions and those of the modules note what each expression gives."""
    seen: Seen = {}

    def note(site: tuple[str, int, str], value: Value) -> Value:
        seen[Site(*site)] = value
        return value

    watched = {old: new for module in modules for old, new in _watched_code(module)}
    named = (*properties, *(one for module in modules for one in vars(module).values()))
    codes: dict[FunctionType, CodeType] = {
        one: one.__code__ for one in named if inspect.isfunction(one) and one.__code__ in watched
    }
    for function, code in codes.items():
        function.__code__, function.__globals__[NOTE] = watched[code], note
    try:
        yield seen
    finally:
        for function, code in codes.items():
            function.__code__ = code
            function.__globals__.pop(NOTE, None)


def _watched_code(module: ModuleType) -> Iterator[tuple[CodeType, CodeType]]:
    file = str(module.__file__)
    text = Path(file).read_bytes()
    tree = ast.parse(text)
    ast.fix_missing_locations(_Noting(file).visit(tree))
    old, new = compile(text, file, "exec"), compile(tree, file, "exec")
    return zip(_with_inner(old), _with_inner(new), strict=False)


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        yield from _with_inner(constant) if isinstance(constant, CodeType) else ()


class _Noting(ast.NodeTransformer):
    UNWATCHED = (ast.Constant, ast.Starred, ast.Slice, ast.Tuple)

    def __init__(self, file: str) -> None:
        self._file = file

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.pattern | ast.JoinedStr):
            return node
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or isinstance(node, self.UNWATCHED) or not is_read:
            return self.generic_visit(node)
        site: Value = self._file, node.lineno, ast.unparse(node)
        self.generic_visit(node)
        noted = ast.Call(ast.Name(NOTE, ast.Load()), [ast.Constant(site), node], [])
        return ast.copy_location(noted, node)
