"""Make a one-file kit of a notebook: its solutions, with its tests' calls as the examples."""

import ast
import copy
import re
from collections.abc import Iterator

from gradkit.kit.solutions import Definition, bare
from gradkit.teacher.notebooks.code import CellStatement, NotebookCode
from gradkit.teacher.notebooks.comparable import is_comparable
from gradkit.teacher.notebooks.master import Master

EXPECTS_AN_ERROR = re.compile(r"raises", re.I)
BEGIN, END = "__begin_solution__", "__end_solution__"


class Exercises:
    """The functions and classes that a notebook asks for and tests."""

    def __init__(self, master: Master) -> None:
        self.master, self.code = master, NotebookCode(master.solved().cells, master)
        tests = [cell.name for cell in master.parts.values() if cell.is_test]
        self._examples = {test: self.code.behind(test) + self.code.of_test(test) for test in tests}
        self.tests: dict[str, list[str]] = {}  # for each function, the tests that depend on it
        self._definitions: list[CellStatement] = []
        for one in filter(self._is_asked_for, self.code.statements):
            name = getattr(one.tree, "name", "")
            reaching = [test for test in tests if one in self._examples[test]]
            testing = [each for test in reaching for each in self._examples[test]]
            if reaching and is_comparable(one, self.code.defining(name, reaching), testing):
                self.tests[name] = reaching
                self._definitions.append(one)

    def is_secret(self, name: str) -> bool:
        """Whether a test keeps its examples from students: in a hidden part, or in a helper."""
        tests = (self.master.named[test] for test in self.tests[name])
        return any(test.whole != test.given or "assert" not in test.given for test in tests)

    def solution_file(self) -> str:
        needs = {one for name in self.tests for one in self.code.defining(name, self.tests[name])}
        module = [one for one in self.code.statements if one in needs]
        blocks = [_marked(one.tree) if one in self._definitions else _bare(one) for one in module]
        for at, statements in enumerate(self._examples.values()):
            lines = [line for one in statements if one not in needs for line in _example(one)]
            blocks.append(f"def _test_{at}():\n    {chr(10).join(lines)!r}")
        return "\n\n".join(blocks) + "\n"

    def _is_asked_for(self, statement: CellStatement) -> bool:
        """A name that the notebook gives two meanings is left alone."""
        cell = self.master.cells[statement.cell]
        if not cell.is_answer or not isinstance(statement.tree, Definition):
            return False
        name = statement.tree.name
        others = (one for one in self.code.statements if one is not statement and not one.test)
        is_given = statement.text in cell.given
        return not is_given and not any(name in one.names.binds for one in others)


def _bare(statement: CellStatement) -> str:
    tree = statement.tree
    return ast.unparse(bare(copy.deepcopy(tree)) if isinstance(tree, Definition) else tree)


def _marked(tree: ast.stmt) -> str:
    assert isinstance(tree, Definition)
    tree = bare(copy.deepcopy(tree))
    methods = [one for one in tree.body if isinstance(one, ast.FunctionDef)]
    for owner in methods if isinstance(tree, ast.ClassDef) and methods else [tree]:
        owner.body = [ast.Expr(ast.Name(BEGIN)), *owner.body, ast.Expr(ast.Name(END))]
    return ast.unparse(tree).replace(BEGIN, "### BEGIN SOLUTION").replace(END, "### END SOLUTION")


def _example(statement: CellStatement) -> Iterator[str]:
    """An example may raise only if it says so."""
    first, *rest = ast.unparse(statement.tree).split("\n")
    yield f">>> {first}  # except" if EXPECTS_AN_ERROR.search(statement.text) else f">>> {first}"
    yield from (f"... {line}" for line in rest)
