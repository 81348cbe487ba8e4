"""What can be read from a function's source without running it."""

import ast
import difflib
import re

from gradkit.load.statements import is_placeholder, is_stub, without_docstring
from gradkit.manifest import TASKS
from gradkit.run.calls import Facts
from gradkit.run.modules import Module

MAY_LOOP = re.compile(r"\b(for|while|map|apply_along_axis|vectorize)\b")
LOOPING_CALLS = {"map", "apply_along_axis", "vectorize"}


def read_facts(module: Module, name: str) -> Facts:
    file = module.source.file
    if name not in module.written:
        others = [other for other in module.definitions if other not in TASKS]
        similar = difflib.get_close_matches(name, others, n=1, cutoff=0.7)
        line = module.definitions[similar[0]].lineno if similar else None
        return Facts("missing", file, line, similar="".join(similar))
    function = module.definitions.get(name)
    if function is None:
        return Facts("written", file)
    params = [arg.arg for arg in (*function.args.posonlyargs, *function.args.args)]
    state, line = _state(function)
    return Facts(state, file, line, params, _loops(module, function))


def _state(function: ast.FunctionDef) -> tuple[str, int]:
    body = without_docstring(function)
    raises = [at for at, statement in enumerate(body) if is_placeholder(statement)]
    if is_stub(function):
        return "stub", function.lineno
    if not raises:
        return "written", function.lineno
    return "under-raise" if raises[0] < len(body) - 1 else "before-raise", body[raises[0]].lineno


def _loops(module: Module, function: ast.FunctionDef) -> int:
    body = without_docstring(function)
    lines = module.source.text.split("\n")[body[0].lineno - 1 : function.end_lineno] if body else []
    return _depth(function) if any(map(MAY_LOOP.search, lines)) else 0


def _depth(node: ast.AST) -> int:
    inner = max(map(_depth, ast.iter_child_nodes(node)), default=0)
    if isinstance(node, ast.Call):
        return inner + (getattr(node.func, "id", getattr(node.func, "attr", "")) in LOOPING_CALLS)
    return inner + isinstance(node, ast.For | ast.While) + len(getattr(node, "generators", ()))


def with_helpers(module: Module, name: str) -> list[ast.FunctionDef]:
    """A function's definition, then those of the learner's own helpers that it uses."""
    found = [module.definitions[name]] if name in module.definitions else []
    for function in found:
        for node in ast.walk(function):
            helper = module.definitions.get(node.id) if isinstance(node, ast.Name) else None
            if helper and helper.name not in TASKS and helper not in found:
                found.append(helper)
    return found
