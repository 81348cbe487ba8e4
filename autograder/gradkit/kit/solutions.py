"""Read a solution file: which definitions are graded, what each uses, and its stub."""

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from gradkit.errors import UnusableInput

MARKER = re.compile(r"^([ \t]*)#+ *(BEGIN|END) SOLUTION\b.*$", re.M | re.I)
LIKE_A_MARKER = re.compile(r"#+ *(BEGIN|END)[ _]*SOLUTION", re.I)
NEVER_ENDS = "this BEGIN has no END"
ONE_STRING = re.compile(r"""[uU]?("{3}|'{3}|"|')(.*)\1""", re.S)
REAL_ESCAPES = set("\\'\"uUNx")  # after a backslash, these are meant for Python and not for LaTeX
Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Region:
    first: int  # the lines of its two markers
    last: int
    indent: str


class Solution:
    def __init__(self, path: Path, content: bytes) -> None:
        self.path, self.name = path, path.stem
        try:
            self.text = decode_source(content)
        except (SyntaxError, ValueError) as error:
            raise self._refusal(error) from error
        self.regions = self._regions()

    @functools.cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError) as error:
            raise self._refusal(error) from error

    @property
    def lesson(self) -> str:
        r"""The file's docstring. Python would read the \f of \frac as a control character."""
        if not (lesson := ast.get_docstring(self.tree)):
            return ""
        lines = "\n".join(self.text.split("\n")[: self.tree.body[0].end_lineno])
        typed = ONE_STRING.fullmatch(ast.get_source_segment(lines, self.tree.body[0]) or "")
        escapes = re.findall(r"\\(.)", typed[2]) if typed else []
        if typed and not REAL_ESCAPES.issuperset(escapes):
            return inspect.cleandoc(typed[2])
        return lesson

    @property
    def title(self) -> str:
        first = self.lesson.partition("\n")[0]
        return first.strip("# .").removeprefix(f"{self.name.partition('_')[0]}: ") or self.name

    @functools.cached_property
    def imports(self) -> set[str]:
        """The top-level names of the modules that it imports."""
        return modules_imported(self.tree)

    @functools.cached_property
    def graded(self) -> dict[str, Definition]:
        """Each function or class with a region inside it."""
        definitions = [one for one in self.tree.body if isinstance(one, Definition)]
        found = [one for one in definitions if any(self._owner(r) is one for r in self.regions)]
        names = [one.name for one in definitions]
        if twice := [one.name for one in found if names.count(one.name) > 1]:
            raise UnusableInput(f"{self.path} defines {twice[0]} twice. Keep one.")
        return {one.name: one for one in found}

    @functools.cached_property
    def stub(self) -> str:
        """The file as learners get it."""
        lines = self.text.split("\n")
        for region in reversed(self.regions):
            blank = ["# YOUR CODE HERE"]
            if region.indent:
                blank.append("raise NotImplementedError")
            lines[region.first - 1 : region.last] = [region.indent + line for line in blank]
        return "\n".join(lines)

    @functools.cached_property
    def stubs(self) -> dict[str, str]:
        """Each graded definition in the stub, without its docstrings."""
        try:
            tree = ast.parse(self.stub)
        except SyntaxError as error:
            raise UnusableInput(
                f"{self.path} is not Python once its solutions are taken out ({error.msg}). "
                "Put each pair of markers around whole statements, and indent it as they are."
            ) from error
        found = (one for one in tree.body if isinstance(one, Definition))
        return {one.name: ast.unparse(bare(one)) for one in found if one.name in self.graded}

    def _refusal(self, error: SyntaxError | ValueError) -> UnusableInput:
        if isinstance(error, SyntaxError):
            return UnusableInput(f"{self.path}:{error.lineno or 1} is not Python: {error.msg}.")
        return UnusableInput(f"{self.path} is not saved as UTF-8 text.")

    def _regions(self) -> list[Region]:
        markers = [*MARKER.finditer(self.text)]
        lines = [self.text.count("\n", 0, marker.start()) + 1 for marker in markers]
        for line, problem in _stray_markers(self.text):
            raise UnusableInput(
                f"{self.path}:{line}: {problem}. Each answer must sit between a ### BEGIN "
                "SOLUTION line and a ### END SOLUTION line, or it would reach the learners."
            )
        return [Region(lines[at], lines[at + 1], markers[at][1]) for at in range(0, len(lines), 2)]

    def _owner(self, region: Region) -> ast.stmt | None:
        """The top-level statement that the region lies in, if any."""
        above = [statement for statement in self.tree.body if statement.lineno < region.first]
        inside = above and (region.indent or region.first < (above[-1].end_lineno or 0))
        return above[-1] if inside else None


def _stray_markers(text: str) -> Iterator[tuple[int, str]]:
    """The line of each, and what is wrong with it."""
    begun = 0
    for number, line in enumerate(text.split("\n"), 1):
        marker = MARKER.match(line)
        if len(LIKE_A_MARKER.findall(line)) > bool(marker):
            yield number, "this marker is misspelt, or is not on a line of its own"
        elif marker:
            begins = marker[2].upper() == "BEGIN"
            if begins == bool(begun):
                yield (begun, NEVER_ENDS) if begins else (number, "this END has no BEGIN")
            begun = number * begins
    if begun:
        yield begun, NEVER_ENDS


def modules_imported(tree: ast.Module) -> set[str]:
    """By their top-level names."""
    nodes = list(ast.walk(tree))
    names = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [one.name for node in nodes if isinstance(node, ast.Import) for one in node.names]
    return {name.partition(".")[0] for name in names}


def prose_of(definition: Definition) -> str:
    """Its docstrings, without their examples."""
    found = (ast.get_docstring(n) or "" for n in ast.walk(definition) if isinstance(n, Definition))
    return re.sub(r"(?ms)^ *>>>.*?(^ *$|\Z)", "", "\n\n".join(found))


def bare(definition: Definition) -> Definition:
    """Takes out docstrings and annotations, in place: they change no result."""
    for node in ast.walk(definition):
        if isinstance(node, Definition) and ast.get_docstring(node, clean=False) is not None:
            node.body = node.body[1:] or [ast.copy_location(ast.Pass(), node.body[0])]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return definition


@functools.lru_cache(maxsize=1024)
def parameters_of(stub: str) -> list[str]:
    """Those that can be given by position, to a function or to make an object."""
    definition = ast.parse(stub).body[0]
    is_class = isinstance(definition, ast.ClassDef)
    makers = [one for one in ast.walk(definition) if getattr(one, "name", "") == "__init__"]
    function = makers[0] if is_class and makers else definition
    if not isinstance(function, ast.FunctionDef):
        fields = (one for one in getattr(function, "body", ()) if isinstance(one, ast.AnnAssign))
        return [ast.unparse(one.target) for one in fields]
    names = [arg.arg for arg in (*function.args.posonlyargs, *function.args.args)]
    return names[1:] if is_class else names  # without self


@functools.lru_cache(maxsize=256)
def _parsed(path: Path, content: bytes) -> Solution:
    return Solution(path, content)


def read_solutions(folder: Path) -> dict[str, Solution]:
    """By module name, in the order of their names, with 2 before 10."""

    def order(path: Path) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(9), path.stem.lower())

    paths = [path for path in folder.glob("*.py") if path.name[0] not in ".#~"]
    if dotted := [path for path in paths if "." in path.stem]:
        raise UnusableInput(f"{dotted[0]} cannot be imported. Take the extra dot out of its name.")
    return {path.stem: _parsed(path, path.read_bytes()) for path in sorted(paths, key=order)}


def called_by(name: str, home: Solution, solutions: dict[str, Solution]) -> list[str]:
    """The graded definitions that one reaches, directly or through others."""
    reached = [(home, name)]
    for solution, each in reached:  # the list grows as more are reached
        for found in _named_by(solution, each, solutions):
            if found not in reached:
                reached.append(found)
    return [each for solution, each in reached[1:] if each in solution.graded]


@functools.lru_cache(maxsize=1024)
def _names(solution: Solution, name: str) -> tuple[list[str], list[str]]:
    """The names that a definition reads from outside itself, and the attributes that it reads.

    A graded class that the examples in its docstring use counts as read too.
    """
    found = (one for one in solution.tree.body if name in _defined_by(one))
    nodes = [node for one in found for node in ast.walk(one)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    texts = [ast.get_docstring(node) or "" for node in nodes if isinstance(node, Definition)]
    shown = re.findall(r"\w+", " ".join(re.findall(r"(?m)^ *>>>.*", "\n".join(texts))))
    made = [each for each in shown if isinstance(solution.graded.get(each), ast.ClassDef)]
    return [*(node.id for node in names if node.id not in local), *made], attributes


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, Definition):
        return [statement.name]
    targets = getattr(statement, "targets", [getattr(statement, "target", None)])
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _named_by(
    solution: Solution, name: str, solutions: dict[str, Solution]
) -> list[tuple[Solution, str]]:
    names, attributes = _names(solution, name)
    found = []
    for statement in solution.tree.body:
        found += [(solution, each) for each in _defined_by(statement) if each in names]
        if isinstance(statement, ast.ImportFrom) and statement.module in solutions:
            other = solutions[statement.module]
            for alias in statement.names:
                if alias.name == "*":
                    found += [(other, each) for each in names]
                elif (alias.asname or alias.name) in names:
                    found.append((other, alias.name))
        elif isinstance(statement, ast.Import):
            for alias in statement.names:
                if alias.name in solutions and (alias.asname or alias.name) in names:
                    found += [(solutions[alias.name], each) for each in attributes]
    return found
