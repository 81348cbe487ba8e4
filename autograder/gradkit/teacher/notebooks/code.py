"""A notebook's code as statements, and the few of them that one function needs."""

import ast
import functools
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gradkit.load.needs import NameUse, names_in, needed
from gradkit.load.notebook import as_python, lines_of, statements_of
from gradkit.load.statements import Broken
from gradkit.teacher.notebooks.master import Master, name_of

_parsing = threading.Lock()  # Python 3.11 cannot build two syntax trees at once


@dataclass(frozen=True, eq=False)
class CellStatement:
    tree: ast.stmt
    names: NameUse
    text: str
    cell: int  # its place in the notebook
    line: int
    test: str  # the test cell that it is in

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, ast.Import | ast.ImportFrom)


class NotebookCode:
    def __init__(self, cells: Sequence[Any], master: Master) -> None:
        self.statements: list[CellStatement] = []
        for at, cell in enumerate(cells):
            if cell.cell_type == "code":
                owner = master.named.get(name_of(cell))
                test = owner.name if owner and owner.is_test else ""
                self.statements += [
                    CellStatement(tree, names, text, at, lines_of(tree)[0], test)
                    for tree, names, text in _statements(cell.source)
                ]

    def of_test(self, test: str) -> list[CellStatement]:
        return [one for one in self.statements if one.test == test]

    def behind(self, test: str) -> list[CellStatement]:
        """What comes before a test and has a part in it."""
        own = self.of_test(test)
        before = [one for one in self.statements if own and one.cell < own[0].cell]
        return _needed(before, {name for one in own for name in one.names.uses})

    def defining(self, name: str, tests: Sequence[str]) -> list[CellStatement]:
        """What makes this name what these tests find. Of the tests, only their imports."""
        end = max((one.cell for one in self.statements if one.test in tests), default=0)
        before = (one for one in self.statements if one.cell <= end)
        return _needed([one for one in before if not one.test or one.is_import], [name])

    def leans_on_tests(self, statements: list[CellStatement]) -> bool:
        lacking = {name for one in statements for name in one.names.uses}
        lacking -= {name for one in statements for name in one.names.binds}
        return any(one.names.binds & lacking for one in self.statements if one.test)


def _needed(statements: list[CellStatement], names: Iterable[str]) -> list[CellStatement]:
    return [statements[at] for at in needed([one.names for one in statements], names)]


@functools.lru_cache(maxsize=4096)
def _statements(source: str) -> list[tuple[ast.stmt, NameUse, str]]:
    with _parsing:
        text = as_python(source, True)
        trees = statements_of(text)
        if any(isinstance(tree, Broken) for tree in trees):  # then none of the cell runs
            return []
        found = (tree for tree in trees if isinstance(tree, ast.stmt))
        return [(tree, names_in(tree), _text(tree, text)) for tree in found]


def _text(tree: ast.stmt, text: str) -> str:
    """Line for line, and without a neighbour that shares its line."""
    if getattr(tree, "decorator_list", None):
        return "\n".join(text.split("\n")[lines_of(tree)[0] - 1 : tree.end_lineno])
    return ast.get_source_segment(text, tree) or ""
