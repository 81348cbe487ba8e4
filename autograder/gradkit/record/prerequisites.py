"""Cut the solutions of a function's prerequisites out of their files, without its own."""

import __future__

import ast
import copy
import functools
import marshal
from dataclasses import dataclass

from gradkit.kit import Kit, Task
from gradkit.kit.solutions import Definition, bare
from gradkit.kit.stubs import solutions_of
from gradkit.load.needs import NameUse, names_in, needed
from gradkit.load.statements import is_inert, one_import_each


@dataclass(frozen=True)
class Statement:
    module: str
    tree: ast.stmt
    names: NameUse


def stand_ins_for(task: Task) -> tuple[dict[str, str], dict[str, bytes]]:
    """The file of each prerequisite that can do without the task, and each file's code."""
    kit, kept = task.kit, list[Statement]()
    for need in kit.with_needs([task]):
        found = _needed_by(kit, need.exercise, need.name)
        if not any(one.module == task.exercise and task.name in one.names.binds for one in found):
            kept += found
    defined = {(one.module, name) for one in kept for name in one.names.binds}
    homes = {t.name: t.exercise for t in kit.tasks.values() if (t.exercise, t.name) in defined}
    modules = dict.fromkeys(one.module for one in kept)
    return homes, {
        name: _compiled([s for s in _statements(kit, name) if s in kept]) for name in modules
    }


def _needed_by(kit: Kit, module: str, name: str) -> list[Statement]:
    found, wanted = [], [(module, name)]
    for module, name in wanted:
        statements = _statements(kit, module)
        here = [statements[at] for at in needed([one.names for one in statements], [name])]
        found += here
        wanted += [one for one in _imported(kit, here) if one not in wanted]
    return found


def _imported(kit: Kit, statements: list[Statement]) -> list[tuple[str, str]]:
    """What these take from the other files. `import NAME` takes the attributes that are read."""
    nodes = [node for statement in statements for node in ast.walk(statement.tree)]
    read = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    used = [name for statement in statements for name in statement.names.uses]
    found = []
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names = [alias.name for alias in node.names]
            found += [(str(node.module), name) for name in (used if "*" in names else names)]
        elif isinstance(node, ast.Import):
            found += [(alias.name, name) for alias in node.names for name in read]
    return [(module, name) for module, name in found if module in solutions_of(kit)]


@functools.lru_cache(maxsize=256)
def _statements(kit: Kit, module: str) -> list[Statement]:
    trees = one_import_each(ast.parse(solutions_of(kit)[module].text).body)
    kept = (
        bare(copy.copy(t)) if isinstance(t, Definition) else t for t in trees if not is_inert(t)
    )
    return [Statement(module, tree, names_in(tree)) for tree in kept]


def _compiled(statements: list[Statement]) -> bytes:
    tree = ast.Module([statement.tree for statement in statements], [])
    flags = __future__.annotations.compiler_flag
    return marshal.dumps(compile(tree, "<stand-in>", "exec", flags, dont_inherit=True))
