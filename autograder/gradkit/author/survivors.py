"""Make small changes to a solution, to see which of them its checks would let through."""

import __future__

import ast
import contextlib
import copy
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gradkit.judge.examination import Examination
from gradkit.judge.mistakes import most_telling
from gradkit.judge.standard import Standard
from gradkit.judge.suite import visible_suite
from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.kit.stubs import solutions_of
from gradkit.reference.calling import reference_of
from gradkit.reference.fuel import MAX_LINES, OutOfFuel, fuelled
from gradkit.run.calls import Call, Outcome
from gradkit.run.edits import expressions
from gradkit.run.edits.tree import NUMPY, Change
from gradkit.run.facts import functions_in
from gradkit.values.kinds import Value

STAGES = (expressions.corrections, expressions.constants, expressions.removals)
MOST_TRIED = 150
KINDS = {"sign", "operator", "constant", "axis", "comparison", "condition", "function", "index"}
KINDS |= {"range", "dimension", "extra-term", "extra-statement", "special-case", "clips"}
MEANS_THE_SAME = re.compile(r"(?<=\d)\.0\b|(?<=np\.)(nan|as)")
KEYWORD = re.compile(r"\w+=[-\w.]+")


def survivors(standard: Standard) -> tuple[int, list[tuple[int, str]]]:
    """How many changes were tried, and the line and new text of each that passes."""
    task = standard.task
    calls = [probe.call for probe in visible_suite(standard).probes]
    with contextlib.suppress(OutOfFuel), fuelled(task.kit) as usual:
        reference_of(task.kit).outcomes(task, standard.form, calls)
    tried, lines, passed = 0, 0, set()
    for changed, place in itertools.islice(_mutants(task), MOST_TRIED):
        with contextlib.suppress(Exception), fuelled(task.kit, 2 * usual.count + 5000) as trace:
            if _passes(standard, changed):
                passed.add(place)
        tried, lines = tried + 1, lines + trace.count
        if lines > MAX_LINES:
            break
    return tried, sorted(passed)


def _mutants(task: Task) -> Iterator[tuple[Definition, tuple[int, str]]]:
    solution = solutions_of(task.kit)[task.exercise]
    definition = copy.deepcopy(solution.graded[task.name])
    lines = ast.unparse(definition).split("\n")
    changes = [c for stage in STAGES for f in functions_in(definition) for c in stage(f)]
    for change in changes:
        if change.kind.partition(".")[0] in KINDS and any(
            r.first < change.line < r.last for r in solution.regions
        ):
            changed = _changed(definition, change)
            pairs = zip(lines, ast.unparse(changed).replace(NUMPY, "np").split("\n"), strict=False)
            if new := [now for was, now in pairs if _meaning(was) != _meaning(now)]:
                yield changed, (change.line, new[0].strip())


def _meaning(line: str) -> tuple[str, list[str]]:
    """The same for keywords in any order."""
    return KEYWORD.sub("", MEANS_THE_SAME.sub("", line)), sorted(KEYWORD.findall(line))


def _changed(definition: Definition, change: Change) -> Definition:
    undo = [place.put() for place in change.places]
    try:
        text = ast.unparse(ast.fix_missing_locations(copy.deepcopy(definition)))
    finally:
        for place in reversed(undo):
            place.put()
    changed = ast.parse(text).body[0]
    assert isinstance(changed, Definition)
    return changed


def _passes(standard: Standard, changed: Definition) -> bool:
    task, suite = standard.task, visible_suite(standard)
    reference, path = reference_of(task.kit), str(task.kit.solutions / task.file)
    names: dict[str, Value] = reference.names(task.exercise) | {NUMPY: np}
    flags = __future__.annotations.compiler_flag
    exec(compile(ast.Module([changed], []), path, "exec", flags), names)

    def run(calls: Sequence[Call]) -> list[Outcome]:
        found = reference.outcomes(task, standard.form, calls, names[task.name])
        may_change = not standard.settings.unchanged_arguments
        return [replace(one, changed=[]) if may_change else one for one in found]

    quick = most_telling(suite.probes)[:3]
    return not any(p.flaw(*run([p.call])) for p in quick) and not Examination(suite, run).failed
