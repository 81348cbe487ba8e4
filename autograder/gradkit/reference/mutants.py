"""A solution with one small change."""

import __future__

import ast
import copy
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.kit.stubs import solutions_of
from gradkit.reference.calling import quietly, reference_of
from gradkit.run.edits import expressions
from gradkit.run.edits.tree import NUMPY, Change, Place, Stage
from gradkit.run.facts import functions_in
from gradkit.run.performing import Function

STORES = (list, dict, set, deque, np.ndarray)
STAGES = (expressions.corrections, expressions.constants, expressions.removals)


class Mutator:
    """Holds a copy of a task's definition, which comes last in `tree`, and of its helpers."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.tree = ast.Module(copy.deepcopy([*with_helpers(task)]), [])

    def changes(self, kinds: set[str], stages: Sequence[Stage] = STAGES) -> list[Change]:
        """Those between the markers."""
        regions = solutions_of(self._task.kit)[self._task.exercise].regions
        definitions = (one for one in self.tree.body if isinstance(one, Definition))
        functions = [function for one in definitions for function in functions_in(one)]
        return [
            change
            for stage in stages
            for function in functions
            for change in stage(function)
            if change.kind.partition(".")[0] in kinds
            and any(region.first < change.line < region.last for region in regions)
        ]

    @contextmanager
    def changed(self, places: Sequence[Place]) -> Iterator[ast.Module]:
        undo = [place.made().put() for place in places]
        try:
            yield ast.fix_missing_locations(self.tree)
        finally:
            for place in reversed(undo):
                place.put()

    def mutant(self, places: Sequence[Place], **hooks: Any) -> Function:
        with self.changed(places) as tree:
            return self.defined_by(tree, **hooks)

    def defined_by(self, tree: ast.Module, **hooks: Any) -> Function:
        """It has its own copy of the file's lists and dicts, which may remember results."""
        task, flags = self._task, __future__.annotations.compiler_flag
        names: dict[str, Any] = reference_of(task.kit).names(task.exercise) | {NUMPY: np} | hooks
        stores = (key for key in names if isinstance(names[key], STORES) and key[:2] != "__")
        try:
            with quietly():
                names |= copy.deepcopy({key: names[key] for key in stores})
                exec(compile(tree, str(task.kit.solutions / task.file), "exec", flags), names)
        except Exception:
            return _broken
        function: Function = names[task.name]
        return function


def _broken(*args: Any, **keywords: Any) -> None:
    raise SyntaxError("this change leaves no valid definition")


def with_helpers(task: Task) -> list[Definition]:
    """The functions of its file that it leads to and that are not graded, and then itself."""
    solution = solutions_of(task.kit)[task.exercise]
    functions = (one for one in solution.tree.body if isinstance(one, ast.FunctionDef))
    helpers = {one.name: one for one in functions if one.name not in solution.graded}
    found: list[Definition] = [solution.graded[task.name]]
    for definition in found:
        names = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
        found += [helpers.pop(name) for name in names if name in helpers]
    return found[::-1]
