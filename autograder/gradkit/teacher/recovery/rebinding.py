"""Find the later cells of a notebook that take a helper away from an earlier answer."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from gradkit.load.notebook import Listing, lines_of, statements_of
from gradkit.load.statements import Broken, bound_names


@dataclass(frozen=True)
class Binding:
    lines: range
    names: set[str]
    uses: set[str]
    imports: str  # the statement, if it is an import


def later_rebindings(listing: Listing, answer: range) -> set[int]:
    """The lines after an answer that rebind a name which it uses, or which its helpers use."""
    bindings = [*_bindings(listing)]
    wanted = [name for one in bindings if one.lines == answer for name in one.uses]
    seen = {name for one in bindings if one.lines == answer for name in one.names}
    kept: set[int] = set()
    dropped: set[int] = set()
    while wanted:
        if (name := wanted.pop()) in seen:
            continue
        seen.add(name)
        found = [one for one in bindings if name in one.names]
        in_force = [one for one in found if one.lines.start < answer.stop]
        if not in_force and not hasattr(builtins, name):
            in_force = found[:1]
        wanted += [used for one in in_force for used in one.uses]
        kept.update(*(one.lines for one in in_force))
        imported = {one.imports for one in in_force[-1:] if one.imports}  # again is no change
        dropped.update(*(one.lines for one in found if one.imports not in imported))
    return dropped - kept


def _bindings(listing: Listing) -> Iterator[Binding]:
    for start, cell in zip(listing.starts, listing.cells, strict=True):
        for statement in statements_of(cell.text):
            if isinstance(statement, Broken) or not cell.number:  # cell 0 is the grader's repair
                continue
            lines = lines_of(statement)
            nodes = [*ast.walk(statement)]
            names = {*bound_names(statement)}
            uses = _named(nodes, ast.Load) - {n.arg for n in nodes if isinstance(n, ast.arg)}
            if isinstance(statement, ast.FunctionDef):
                uses -= _named(nodes, ast.Store)
            elif not isinstance(statement, ast.ClassDef):
                names |= _named(nodes, ast.Del)
                names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
            imports = (
                ast.dump(statement) if isinstance(statement, ast.Import | ast.ImportFrom) else ""
            )
            yield Binding(
                range(lines.start + start - 1, lines.stop + start - 1), names, uses, imports
            )


def _named(nodes: list[ast.AST], context: type) -> set[str]:
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}
