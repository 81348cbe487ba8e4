"""What can be read from a function's source without running it."""

import ast
import difflib
import re
from collections.abc import Sequence

from gradkit.kit import Slot
from gradkit.kit.solutions import Definition
from gradkit.load.statements import is_placeholder, is_stub, without_docstring
from gradkit.run.calls import Facts
from gradkit.run.edits.tree import called
from gradkit.run.modules import Module

MAY_LOOP = re.compile(r"\b(for|while|map|apply_along_axis|vectorize)\b")
RECURSION = 1000
LOOPING_CALLS = {"map", "apply_along_axis", "vectorize"}


def read_facts(module: Module, slot: Slot) -> Facts:
    file, name = module.source.file, slot.name
    if name not in module.written:
        others = [other for other in module.definitions if other not in module.slots]
        similar = difflib.get_close_matches(name, others, n=1, cutoff=0.7)
        line = module.definitions[similar[0]].lineno if similar else None
        return Facts("missing", file, line, similar="".join(similar))
    definition = module.definitions.get(name)
    if definition is None:
        return Facts("written", file)
    if is_stub(definition, slot.stub):
        return Facts("stub", file, definition.lineno)
    if isinstance(definition, ast.ClassDef):
        return Facts("written", file, definition.lineno)
    params = [arg.arg for arg in (*definition.args.posonlyargs, *definition.args.args)]
    state, line = _state(definition)
    return Facts(state, file, line, params, _loops(module, definition))


def _state(function: ast.FunctionDef) -> tuple[str, int]:
    body = without_docstring(function)
    raises = [at for at, statement in enumerate(body) if is_placeholder(statement)]
    if not raises:
        return "written", function.lineno
    line = body[raises[0]].lineno
    if raises[0] < len(body) - 1:
        return "under-raise", line
    return "prints" if all(map(_is_a_print, body[:-1])) else "before-raise", line


def _is_a_print(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and called(statement.value) in ("print", "display")


def _loops(module: Module, function: ast.FunctionDef) -> int:
    def may_loop(statement: ast.stmt) -> bool:
        return any(map(MAY_LOOP.search, module.lines[statement.lineno - 1 : statement.end_lineno]))

    return max(map(_depth, filter(may_loop, without_docstring(function))), default=0)


def _depth(node: ast.AST) -> int:
    inner = max(map(_depth, ast.iter_child_nodes(node)), default=0)
    if isinstance(node, ast.Call):
        return inner + (getattr(node.func, "id", getattr(node.func, "attr", "")) in LOOPING_CALLS)
    return inner + isinstance(node, ast.For | ast.While) + len(getattr(node, "generators", ()))


def limits_in(modules: Sequence[Module], own: Module, name: str) -> list[float]:
    """The numbers that a function or its helpers could count up to. Recursion has a limit too."""
    trees: list[ast.AST] = [*with_helpers(own, name)]
    others = [one for one in modules if one.started and not one.written]
    trees += [tree for one in others for tree in one.definitions.values()]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    values = [v for one in (own, *others) for v in one.namespace.values()]
    values += [node.value for node in nodes if isinstance(node, ast.Constant)]
    values += map(_as_a_power, nodes)
    if any(_calls_itself(node) for node in nodes if isinstance(node, ast.FunctionDef)):
        values.append(RECURSION)
    return sorted({value for value in values if type(value) in (int, float) and 1 < value < 1e9})


def _as_a_power(node: ast.AST) -> float | None:
    match node:
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(n))) if base in (2, 10):
            return float(base ** min(n, 99))
    return None


def _calls_itself(function: ast.FunctionDef) -> bool:
    return any(called(node) == function.name for node in ast.walk(function))


def with_helpers(module: Module, name: str) -> list[Definition]:
    """A definition, then those of the learner's own helpers that it uses."""
    found = [module.definitions[name]] if name in module.definitions else []
    for definition in found:
        for node in ast.walk(definition):
            helper = module.definitions.get(node.id) if isinstance(node, ast.Name) else None
            if helper and helper.name not in module.slots and helper not in found:
                found.append(helper)
    return found


def functions_in(definition: Definition) -> list[ast.FunctionDef]:
    """A function itself, or the methods of a class."""
    if isinstance(definition, ast.FunctionDef):
        return [definition]
    return [method for method in definition.body if isinstance(method, ast.FunctionDef)]
