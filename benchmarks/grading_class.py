"""A generated class for the grading benchmark, as a gradkit course and as a stock nbgrader one.

Each answer is one of the model-written ones in tests/answers, put into the student's own words.
"""

import ast
import builtins
import doctest
import json
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from corpus import ANSWERS, TASKS

ASSIGNMENT = "regression"
HARD = ("long", "bugs")  # the files of long or conceptual mistakes, and of kinds of real bugs
SHARE_HARD = 1 / 4
WORDS = ("my", "the", "new", "this", "tmp", "cur", "own", "a", "some", "next", "first", "val")
MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}


def notebook_path(course: Path, step: str = "source") -> Path:
    return course / step / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"


def use_plain_asserts(course: Path) -> None:
    """Make the course a stock one, whose tests assert what each docstring's example prints."""
    notebook = json.loads(notebook_path(course).read_bytes())
    for answer, cell in zip(notebook["cells"], notebook["cells"][1:], strict=False):
        if cell["id"].startswith("check_"):
            cell["source"] = _asserts(answer["source"])
    notebook["cells"] = [cell for cell in notebook["cells"] if not cell["source"].startswith("%%")]
    notebook_path(course).write_text(json.dumps(notebook), "utf-8")
    (course / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "stock"\n', "utf-8")


def _asserts(function: str) -> str:
    lines = ["import contextlib, io"]
    for example in doctest.DocTestParser().get_examples(
        ast.get_docstring(ast.parse(function).body[0])
    ):
        code, wanted = example.source.strip(), example.want.strip()
        if wanted and "print(" in code:
            lines.append("with contextlib.redirect_stdout(io.StringIO()) as printed:")
            lines += [f"    {line}" for line in code.split("\n")]
            lines.append(f"assert printed.getvalue().strip() == {wanted!r}")
        else:
            lines.append(f"assert repr(({code}\n)) == {wanted!r}" if wanted else code)
    return "\n".join(lines)


def submit(course: Path, students: range, is_unusual: bool = False) -> None:
    """No two answer cells are alike. Every second student makes from one to three mistakes.

    Right answers follow the solution, or else are any of those written to be unlike it.
    """
    source = json.loads(notebook_path(course).read_bytes())
    cells = (cell for cell in source["cells"] if cell["id"].startswith("answer_"))
    solved = {cell["id"].removeprefix("answer_"): "".join(cell["source"]) for cell in cells}
    released = json.loads(notebook_path(course, "release").read_bytes())
    for student in students:
        rng = random.Random(student)
        wrong = rng.sample([*solved], rng.randint(1, 3)) if student % 2 else []
        for cell in released["cells"]:
            if (name := cell["id"].removeprefix("answer_")) in solved:
                right = [solved[name], *_right(name) * is_unusual]
                pool = _wrong(name, rng) if name in wrong else right
                cell["source"] = _in_own_words(rng.choice(pool), solved[name], student, rng)
        path = notebook_path(course, f"submitted/student{student:04}")
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(released, indent=1), "utf-8")


def _right(name: str) -> list[str]:
    """Not those that call a later function, which may call them in turn."""
    later = [*TASKS][[*TASKS].index(name) + 1 :]
    found = (one.code for one in ANSWERS.values() if (one.name, one.label) == (name, "right"))
    return [code for code in found if not any(f"{other}(" in code for other in later)]


def _wrong(name: str, rng: random.Random) -> list[str]:
    found = {key: one for key, one in ANSWERS.items() if (one.name, one.label) == (name, "wrong")}
    hard = [key for key in found if key.startswith(HARD)]
    keys = hard if hard and rng.random() < SHARE_HARD else [key for key in found if key not in hard]
    return [found[key].code for key in keys]


def _in_own_words(code: str, solution: str, student: int, rng: random.Random) -> str:
    """The same answer, under the docstring that was handed out."""
    given = ast.parse(solution).body[0]
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return f"{code}# {student}"
    for node in tree.body:
        if getattr(node, "name", "") == given.name:
            node.body[: bool(ast.get_docstring(node))] = given.body[:1]
    names = {old: f"{rng.choice(WORDS)}_{old}" for old in sorted(_own_names(tree) - {given.name})}
    return ast.unparse(ast.fix_missing_locations(_Rewording(names, student, rng).visit(tree)))


def _own_names(tree: ast.Module) -> set[str]:
    """Its variables and helpers, but for names that are also used in another way."""
    nodes = [*ast.walk(tree)]
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.name for n in tree.body if isinstance(n, ast.FunctionDef)}
    fixed = {n.arg for n in nodes if isinstance(n, ast.arg)} | {*dir(builtins)}
    fixed |= {n.attr for n in nodes if isinstance(n, ast.Attribute)}
    fixed |= {n.arg for n in nodes if isinstance(n, ast.keyword)}
    fixed |= {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    return own - fixed - TASKS.keys()


class _Rewording(ast.NodeTransformer):
    """New names, a variable for each result, and some products and comparisons turned round."""

    def __init__(self, names: dict[str, str], student: int, rng: random.Random) -> None:
        self._names, self._result, self._rng = names, f"{rng.choice(WORDS)}_out{student}", rng

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self._names.get(node.id, node.id), node.ctx)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self._names.get(node.name, node.name)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        value = self.visit(node.value or ast.Constant(None))
        kept = ast.Assign([ast.Name(self._result, ast.Store())], value)
        return [kept, ast.Return(ast.Name(self._result, ast.Load()))]

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_product = isinstance(node.op, ast.Mult) and "matrix" not in ast.unparse(node)
        if is_product and self._rng.random() < 0.5:
            node.left, node.right = node.right, node.left
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        mirrored = MIRRORED.get(type(node.ops[0])) if len(node.ops) == 1 else None
        if mirrored and self._rng.random() < 0.5:
            node = ast.Compare(node.comparators[0], [mirrored()], [node.left])
        return self.generic_visit(node)
