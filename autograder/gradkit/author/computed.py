"""Find a property or a check that computes the answer itself. Learners get the code of both."""

import contextlib
import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import ModuleType

import numpy as np

from gradkit.author.watching import Expression, Watcher
from gradkit.formulas.choice import same
from gradkit.judge.cases import Drawn, built_case, stored_cases
from gradkit.judge.difference import leaves
from gradkit.judge.draw import Redraw
from gradkit.judge.examination import as_verified
from gradkit.judge.mistakes import most_telling
from gradkit.judge.probe import Probe
from gradkit.judge.spec import Check
from gradkit.judge.standard import Standard
from gradkit.judge.store import digest
from gradkit.judge.suite import visible_suite
from gradkit.reference.calling import reference_of
from gradkit.run.calls import NO_VALUE, Outcome
from gradkit.run.performing import Function
from gradkit.values.codec import plain
from gradkit.values.kinds import Call, Value

MOST_CALLS, MOST_OTHERS = 40, 6  # for a property; the others give it their results instead
MOST_CASES, MOST_CALLS_OF_A_CASE = 2, 2  # for a check


def answer_in_the_checks(standard: Standard, modules: Sequence[ModuleType]) -> Expression | None:
    """`modules` are those of the kit that are handed out with the checks."""
    checks = standard.spec.checks
    properties = [check.holds for check in checks if check.holds]
    cases = [one for one in stored_cases(standard.answers.store) if one.judged_by == "build"]
    if not (properties or cases):
        return None
    with Watcher(modules, [*properties, *(one.build for one in checks if one.build)]) as watcher:
        found = [e for holds in properties for e in _Property(standard, holds, watcher).answers()]
        for at in dict.fromkeys(case.check for case in cases):
            own = [case for case in cases if case.check == at and not case.style.harsh]
            found += _answers_in_a_check(standard, checks[at], own, watcher)
    return min(found, key=lambda one: (one.code.isidentifier(), one), default=None)


def _answers_in_a_check(
    standard: Standard, check: Check, cases: list[Drawn], watcher: Watcher
) -> set[Expression]:
    """Those that give the solution's result even when the check is handed other arguments.

    So one that is right only for the inputs that the check has chosen does not count.
    """
    able = [case for case in cases if any(_is_floats(a) for c in case.calls for a in c.args)]
    found = []
    for case in able[-MOST_CASES:]:
        calls = case.calls[:MOST_CALLS_OF_A_CASE]
        found.append({e for one in calls for e in _following(standard, check, case, one, watcher)})
    return set.intersection(*found) if found else set()


def _following(
    standard: Standard, check: Check, case: Drawn, call: Call, watcher: Watcher
) -> Iterator[Expression]:
    probes = [Probe(standard, one, case.style) for one in case.calls]
    if any(probe.expected_value is NO_VALUE or probe.call.repeat for probe in probes):
        return

    def verify() -> None:
        built = built_case(check, Redraw(case.style, case.numbers, hidden=False))
        assert built.verify
        built.verify(*copy.deepcopy([*map(_result, probes)]))

    other = replace(call, args=tuple(map(_another, call.args)))
    (outcome,) = reference_of(standard.task.kit).outcomes(standard.task, standard.form, [other])
    before = watcher.run(standard, verify, same)
    instead = {
        (expression, turn): new
        for expression, values in before.items()
        for turn, value in enumerate(values)
        for old, new in zip(call.args, other.args, strict=True)
        if new is not old and _is_floats(value) and np.array_equal(value, old)
    }
    after = {} if outcome.fault else watcher.run(standard, verify, _moved, instead)
    for wanted in _with_parts(outcome.value):
        if not any(_same(wanted, arg) for arg in other.args):
            yield from (
                expression
                for expression, values in after.items()
                if any(_same(value, wanted) for value in values)
                and not any(_same(value, wanted) for value in before.get(expression, ()))
            )


class _Property:
    """An expression computes the answer if it gives the solution's result on every call.

    It must still do so when `result` and `solved` are made wrong.
    """

    def __init__(self, standard: Standard, holds: Function, watcher: Watcher) -> None:
        self._holds, self._watcher = holds, watcher
        probes = most_telling(visible_suite(standard).gentle.probes)
        usable = [p for p in probes if p.expected_value is not NO_VALUE and not p.call.repeat]
        self._probes = usable[:MOST_CALLS]
        self._results = [*map(_result, self._probes)]
        self._runs = [self._run(at, same) for at in range(len(self._probes))]

    def answers(self) -> Iterator[Expression]:
        wanted = [*zip(*(_with_parts(p.expected_value) for p in self._probes), strict=False)]
        for one in {one for run in self._runs for one in run}:
            reached = [at for at, run in enumerate(self._runs) if one in run]
            if 2 * len(reached) < len(self._runs) or not self._is_computed(one, reached):
                continue
            matches = (all(_same(self._runs[at][one], w[at]) for at in reached) for w in wanted)
            if any(matches) and self._stands_alone(one, reached):
                yield one

    def _is_computed(self, expression: Expression, reached: list[int]) -> bool:
        """It is no constant, and no mere argument."""
        values = [self._runs[at][expression] for at in reached]
        calls = [self._probes[at].call for at in reached]
        return len({*map(digest, values)}) > 1 and not all(
            any(_same(value, arg) for arg in (*call.args, *call.keywords.values()))
            for value, call in zip(values, calls, strict=True)
        )

    def _stands_alone(self, expression: Expression, reached: list[int]) -> bool:
        """A change too small to see gets past the property's own tests of the result."""
        stays = []
        for at in reached:
            result, others = self._results[at], (self._results * 2)[at + 1 : at + 1 + MOST_OTHERS]
            changes = (_nudged, _moved, *(lambda _, other=other: other for other in others))
            real = (one for one in changes if digest(plain(one(result))) != digest(plain(result)))
            runs = (self._run(at, change) for change in real)
            was = digest(self._runs[at][expression])
            stays += [digest(run[expression]) == was for run in runs if expression in run]
            if not all(stays):
                return False
        return bool(stays)

    def _run(self, at: int, change: Function) -> dict[Expression, Value]:
        """The last value of each expression."""
        probe = self._probes[at]
        given = (change(self._results[at]), *probe.call.args), dict(probe.call.keywords)
        args, keywords = copy.deepcopy(given)
        seen = self._watcher.run(probe.standard, lambda: self._holds(*args, **keywords), change)
        return {expression: plain(values[-1]) for expression, values in seen.items()}


def _result(probe: Probe) -> Value:
    value = probe.expected_value
    return as_verified(probe, Outcome(probe.standard.form.parts(value), value))


def _with_parts(result: Value) -> list[Value]:
    """The result, and each part of it that holds floats."""
    parts = result if type(result) is tuple else ()
    return [result, *(part for part in parts if all(_is_floats(one) for _, one in leaves(part)))]


def _is_floats(value: Value) -> bool:
    return isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind in "fc"


def _another(arg: Value) -> Value:
    if not _is_floats(arg) or (isinstance(arg, float) and arg.is_integer()):
        return arg
    moved = arg * (0.9 + 0.05 * np.cos(np.arange(np.size(arg)))).reshape(np.shape(arg))
    return float(moved) if isinstance(arg, float) else moved


def _nudged(value: Value) -> Value:
    return _each(value, lambda a: a * (1 + 1e-12) if np.asarray(a).dtype.kind in "fc" else a)


def _moved(value: Value) -> Value:
    return _each(value, lambda a: a * 2 + 1 if np.asarray(a).dtype.kind in "iufc" else a)


def _each(value: Value, change: Function) -> Value:
    if type(value) in (list, tuple):
        return type(value)(_each(one, change) for one in value)
    if type(value) is dict:
        return {key: _each(one, change) for key, one in value.items()}
    return change(value)


def _same(one: Value, other: Value) -> bool:
    one, other = plain(one), plain(other)  # NumPy would read `np.r_` for ever
    with contextlib.suppress(ValueError, TypeError):
        a, b = np.asarray(one), np.asarray(other)
        if {a.dtype.kind, b.dtype.kind} <= {*"biufc"}:
            return a.shape == b.shape and np.allclose(a, b, 1e-6, 1e-12, equal_nan=True)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    return digest(one) == digest(other)
