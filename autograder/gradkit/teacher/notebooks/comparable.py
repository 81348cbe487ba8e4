"""Which functions may be compared with the teacher's, value by value."""

import ast
import re
from collections.abc import Sequence

from gradkit.teacher.notebooks.code import CellStatement

BY_CHANCE = re.compile(r"random|(\w+_)?rng|secrets|uuid|rvs|rand(n|int|perm)?")
HIDES_A_VALUE = re.compile(r"hash|digest|md5|sha\d|crc32|b64|base64", re.I)
IGNORES_THE_ORDER = re.compile(r"sorted|sort|set|frozenset|Counter|assert_?[cC]ount_?[eE]qual")
ANY_ORDER = re.compile(r"\bany order|order (does ?n.t|does not) matter", re.I)


def is_comparable(
    definition: CellStatement, needs: Sequence[CellStatement], tests: Sequence[CellStatement]
) -> bool:
    """Not if a diagnosis would give the answer away, or if other results are as right."""
    name, words = getattr(definition.tree, "name", ""), _words(tests) - _words(needs)
    return not (
        _is_only_a_value(definition.tree)
        or any(map(HIDES_A_VALUE.search, words))
        or any(map(BY_CHANCE.fullmatch, _words(needs)))
        or ANY_ORDER.search(definition.text)
        or _is_taken_in_any_order(name, tests)
    )


def _is_only_a_value(tree: ast.stmt) -> bool:
    """As `def question_9(): return "c"` is, or a table of such answers."""
    if not isinstance(tree, ast.FunctionDef):
        return False
    arguments = {one.arg for one in ast.walk(tree.args) if isinstance(one, ast.arg)}
    inside = [node for statement in tree.body for node in ast.walk(statement)]
    keys = [
        node.slice
        for node in inside
        if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Dict | ast.List)
    ]
    names = (node for node in inside if isinstance(node, ast.Name) and node not in keys)
    return arguments.isdisjoint(node.id for node in names)


def _is_taken_in_any_order(name: str, tests: Sequence[CellStatement]) -> bool:
    results = {name}.union(*(one.names.binds for one in tests if name in one.names.uses))
    calls = (node for one in tests for node in ast.walk(one.tree) if isinstance(node, ast.Call))
    return any(
        ast.unparse(getattr(argument, "func", argument)) in results
        for call in calls
        if IGNORES_THE_ORDER.fullmatch(ast.unparse(call.func).rpartition(".")[2])
        for argument in call.args
    )


def _words(statements: Sequence[CellStatement]) -> set[str]:
    """The names, attributes and modules in the code."""
    nodes = [node for one in statements for node in ast.walk(one.tree)]
    named = (getattr(node, key, None) for key in ("id", "attr", "module", "name") for node in nodes)
    return {word for name in named if isinstance(name, str) for word in name.split(".")}
