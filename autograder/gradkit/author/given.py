"""The code outside the markers that may be an answer. Learners get all of it."""

import ast
import re
from collections.abc import Iterator, Sequence

from gradkit.kit import Task
from gradkit.kit.solutions import Definition, Region, Solution
from gradkit.kit.stubs import solutions_of, stubs_for

MEANT = re.compile(r"#\s*given\b", re.I)
WRAPPERS = {"float", "int", "bool", "str", "list", "tuple", "dict", "round", "print"}
WRAPPERS |= {"array", "asarray", "squeeze", "append"}
ADVICE = "If learners are to write it, put it between the markers."


def left_under_the_raise(tasks: Sequence[Task]) -> Iterator[str]:
    """Code that calculates, below a function's last answer. To return or store a result is fine."""
    for solution in _handed_out(tasks):
        for name, function in _functions(solution):
            last = _regions_in(solution, function)[-1:]
            below = (one for region in last for one in _below(region, function))
            for one in filter(_calculates, below):
                if not _is_meant(solution, last[0].last, one.lineno):
                    yield (
                        f"{_place(solution, one)}: this line of {name} is under ### END SOLUTION, "
                        "so learners would get it, below the stub's raise. Move the marker down. "
                        "If they are meant to get it, put the comment # Given above it."
                    )
                break


def going_out_solved(tasks: Sequence[Task]) -> Iterator[str]:
    for solution in _handed_out(tasks):
        for name, function in _functions(solution):
            if problem := _what_is_solved(solution, name, function):
                yield f"{_place(solution, function)}: {problem}. {ADVICE}"


def _what_is_solved(solution: Solution, name: str, function: ast.FunctionDef) -> str:
    regions, owner = _regions_in(solution, function), name.partition(".")[0]
    if _is_meant(solution, function.lineno - 1, function.end_lineno or 0):
        return ""
    if regions:
        given = [one for one in ast.walk(function) if isinstance(one, ast.stmt)]
        given = [one for one in given if not hasattr(one, "body") and _calculates(one)]
        lines = sorted({one.lineno for one in given if not _is_hidden(solution, one)})
        listed = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        return f"{name} goes out with {listed} solved" if lines else ""
    if _is_hidden(solution, function):
        return ""
    if owner in solution.graded:
        return f"{name} has no markers, so it goes out solved"
    if ">>>" in (ast.get_docstring(function) or "") + _class_docstring(solution, owner):
        return f"{name} has examples but no markers, so it goes out solved and earns no points"
    return ""


def _handed_out(tasks: Sequence[Task]) -> list[Solution]:
    """For a whole kit, also the files that have no markers at all."""
    kit, files = tasks[0].kit, stubs_for(tasks)
    is_whole = len(tasks) == len(kit.tasks)
    return [one for one in solutions_of(kit).values() if is_whole or f"{one.name}.py" in files]


def _functions(solution: Solution) -> Iterator[tuple[str, ast.FunctionDef]]:
    for one in solution.tree.body:
        if isinstance(one, ast.FunctionDef):
            yield one.name, one
        elif isinstance(one, ast.ClassDef):
            methods = (each for each in one.body if isinstance(each, ast.FunctionDef))
            yield from ((f"{one.name}.{method.name}", method) for method in methods)


def _class_docstring(solution: Solution, name: str) -> str:
    found = (one for one in solution.tree.body if isinstance(one, Definition) and one.name == name)
    return "".join(ast.get_docstring(one) or "" for one in found)


def _regions_in(solution: Solution, function: ast.FunctionDef) -> list[Region]:
    return [
        one for one in solution.regions if function.lineno < one.first < (function.end_lineno or 0)
    ]


def _below(region: Region, function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """The statements that follow the answer in its own block."""
    for node in ast.walk(function):
        for block in (getattr(node, field, None) for field in ("body", "orelse")):
            if isinstance(block, list) and any(
                region.first < s.lineno < region.last for s in block
            ):
                yield from (one for one in block if one.lineno > region.last)


def _calculates(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assert | ast.Raise):
        return False
    return any(
        ast.unparse(node.func).rpartition(".")[2] not in WRAPPERS
        if isinstance(node, ast.Call)
        else isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare)
        for node in ast.walk(statement)
    )


def _is_hidden(solution: Solution, statement: ast.stmt) -> bool:
    return any(region.first < statement.lineno < region.last for region in solution.regions)


def _is_meant(solution: Solution, first: int, last: int) -> bool:
    return any(map(MEANT.search, solution.text.split("\n")[max(first - 1, 0) : last]))


def _place(solution: Solution, statement: ast.stmt) -> str:
    return f"solutions/{solution.name}.py:{statement.lineno}"
