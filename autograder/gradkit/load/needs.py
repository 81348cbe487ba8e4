"""Which top-level statements a function depends on, as far as their text shows."""

import ast
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gradkit.load.statements import Broken, parse
from gradkit.load.work import Work

ANY_NAME = "*"
BINDS_UNSEEN = {"exec", "globals", "vars", "locals"}
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

Start = tuple[str, int]  # a statement's file and first line


@dataclass(frozen=True)
class NameUse:
    """What one top-level statement does with the file's names."""

    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    may_change: frozenset[str] = frozenset()  # when it runs or, for a definition, is called
    is_definition: bool = False


def names_in(statement: ast.stmt) -> NameUse:
    try:
        top = symtable.symtable(ast.unparse(statement), "", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return NameUse()
    inner = [symbol for symbol in _inner_symbols(top) if symbol.is_global()]
    binds = {one.get_name() for one in top.get_symbols() if one.is_assigned() or one.is_imported()}
    uses = {one.get_name() for one in (*top.get_symbols(), *inner) if one.is_referenced()}
    nodes = [*ast.walk(statement)]
    if isinstance(statement, ast.ImportFrom):
        uses |= {alias.name for alias in statement.names}
    defines = isinstance(statement, DEFINITIONS)
    if ANY_NAME in uses or (uses & BINDS_UNSEEN and not defines):
        binds.add(ANY_NAME)
    uses |= {_root(node.target) for node in nodes if isinstance(node, ast.AugAssign)} & binds
    changes = {one.get_name() for one in inner if one.is_assigned()}
    changes |= uses.intersection(name for node in nodes for name in _changed_by(node))
    return NameUse(frozenset(binds), frozenset(uses), frozenset(changes), defines)


def needed(statements: Sequence[NameUse], wanted: Iterable[str]) -> list[int]:
    """The positions of the statements that may have a part in what these names hold."""
    effects = _effects(statements)
    found: set[int] = set()
    pending = [ANY_NAME, *wanted]
    while pending:
        for at in effects.pop(pending.pop(), set()) - found:
            found.add(at)
            pending += statements[at].uses
    return sorted(found)


def needed_places(work: Work, wanted: Iterable[str]) -> set[Start]:
    """The same across files. A name stands for its namesakes in the other files too."""
    parsed = ((source.file, one) for source in {*work.values()} for one in parse(source.text))
    statements = [(file, one) for file, one in parsed if not isinstance(one, Broken)]
    trees = [statement for _, statement in statements]
    found = needed([*map(names_in, trees)], [*wanted, *_taken_from_modules(trees, work)])
    return {(statements[at][0], statements[at][1].lineno) for at in found}


def _effects(statements: Sequence[NameUse]) -> dict[str, set[int]]:
    """For each name, the statements that bind it or may change its value."""
    definitions = {name: one for one in statements if one.is_definition for name in one.binds}
    effects: dict[str, set[int]] = {}
    for at, statement in enumerate(statements):
        called = [] if statement.is_definition else _with_callees(statement, definitions)
        changed = {name for one in called for name in one.may_change} - definitions.keys()
        for name in statement.binds | changed:
            effects.setdefault(name, set()).add(at)
    return effects


def _with_callees(statement: NameUse, definitions: dict[str, NameUse]) -> list[NameUse]:
    found, seen = [statement], set[str]()
    for one in found:
        found += [definitions[name] for name in one.uses - seen if name in definitions]
        seen |= one.uses
    return found


def _inner_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from _inner_symbols(child)


def _changed_by(node: ast.AST) -> list[str]:
    """`a[0] = 1` changes `a`. A call whose result is dropped may change whatever it is given."""
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return [_root(node)]
    if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        return [] if _root(call.func) == "print" else [*map(_root, (call.func, *call.args))]
    return []


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", "")


def _taken_from_modules(statements: list[ast.stmt], work: Work) -> set[str]:
    """`HALF` of `tools.HALF`, where tools is one of the learner's files."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    own = {part for name in work for part in name.split(".")}
    aliases = (node for node in nodes if isinstance(node, ast.alias))
    own |= {alias.asname for alias in aliases if alias.asname and own & {*alias.name.split(".")}}
    return {node.attr for node in nodes if isinstance(node, ast.Attribute) and _root(node) in own}
