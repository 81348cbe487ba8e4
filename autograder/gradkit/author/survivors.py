"""Make small changes to a solution, to see which of them its checks would let through."""

import ast
import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gradkit.judge.examination import Examination
from gradkit.judge.mistakes import most_telling
from gradkit.judge.standard import Standard
from gradkit.judge.suite import visible_suite
from gradkit.kit import Task
from gradkit.reference.calling import reference_of
from gradkit.reference.fuel import MAX_LINES, OutOfFuel, fuelled
from gradkit.reference.mutants import Mutator
from gradkit.run.calls import Call, Outcome
from gradkit.run.edits.tree import NUMPY
from gradkit.run.performing import Function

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
    for mutant, place in itertools.islice(_mutants(task), MOST_TRIED):
        with contextlib.suppress(Exception), fuelled(task.kit, 2 * usual.count + 5000) as trace:
            if _passes(standard, mutant):
                passed.add(place)
        tried, lines = tried + 1, lines + trace.count
        if lines > MAX_LINES:
            break
    return tried, sorted(passed)


def _mutants(task: Task) -> Iterator[tuple[Function, tuple[int, str]]]:
    mutator = Mutator(task)
    lines = ast.unparse(mutator.tree).split("\n")
    for change in mutator.changes(KINDS):
        with mutator.changed(change.places) as tree:
            pairs = zip(lines, ast.unparse(tree).replace(NUMPY, "np").split("\n"), strict=False)
        if new := [now for was, now in pairs if _meaning(was) != _meaning(now)]:
            yield mutator.mutant(change.places), (change.line, new[0].strip())


def _meaning(line: str) -> tuple[str, list[str]]:
    """The same for keywords in any order."""
    return KEYWORD.sub("", MEANS_THE_SAME.sub("", line)), sorted(KEYWORD.findall(line))


def _passes(standard: Standard, mutant: Function) -> bool:
    task, suite = standard.task, visible_suite(standard)

    def run(calls: Sequence[Call]) -> list[Outcome]:
        found = reference_of(task.kit).outcomes(task, standard.form, calls, mutant)
        may_change = not standard.settings.unchanged_arguments
        return [replace(one, changed=[]) if may_change else one for one in found]

    quick = most_telling(suite.probes)[:3]
    return not any(p.flaw(*run([p.call])) for p in quick) and not Examination(suite, run).failed
