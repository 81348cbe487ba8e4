"""A solution that rounds a little differently, as another order of its arithmetic would."""

import ast
import copy
import random

import numpy as np

from gradkit.infer.authored import Authored
from gradkit.reference.mutants import Mutator
from gradkit.run.edits.tree import called, load, places
from gradkit.run.performing import Function
from gradkit.values.kinds import Value

ROUNDS = {"sqrt", "norm", "mean", "std", "var", "exp", "log", "log2", "sum", "dot", "hypot"}
ROUNDING = 1e-13


def with_other_rounding(authored: Authored) -> Function:
    """Each result of arithmetic is a little off, unless it is exact."""
    mutator, luck = Mutator(authored.task), random.Random(0)
    tree = copy.deepcopy(mutator.tree)
    for place in [*places(tree)]:
        if isinstance(place.node, ast.BinOp) or called(place.node) in ROUNDS:
            place._replace(node=ast.Call(load("__rounded__"), [place.node], [])).put()

    def rounded(value: Value) -> Value:
        if not isinstance(value, float | np.ndarray) or np.asarray(value).dtype != float:
            return value
        noise = np.cos(7 * luck.random() + 2.4 * np.arange(np.size(value))).reshape(np.shape(value))
        moved = value * (1 + ROUNDING * noise * (np.asarray(value) * 4096 % 1 != 0))
        return float(moved) if type(value) is float else moved

    return mutator.defined_by(ast.fix_missing_locations(tree), __rounded__=rounded)
