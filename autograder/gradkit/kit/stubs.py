"""What learners get in exercises/: the stubs, the files that they import, and thin tests."""

import ast
import functools
from collections.abc import Sequence

from gradkit.kit.model import Kit, Task
from gradkit.kit.solutions import Solution, modules_imported, read_solutions

STUBS = "stubs"  # in a learner's copy's recorded folder
GENERATED = "Generated: there is nothing to edit here."
CONFTEST = f'''"""Connects pytest to the grader. {GENERATED}"""

from gradkit.views.pytest_plugin import *  # noqa: F403
'''


@functools.lru_cache(maxsize=16)
def solutions_of(kit: Kit) -> dict[str, Solution]:
    return read_solutions(kit.solutions)


@functools.lru_cache(maxsize=16)
def stub_files(kit: Kit) -> dict[str, str]:
    """Each file as it is handed out, by module name. One with no solution in it is a helper."""
    if kit.is_learners_copy:
        return {path.stem: path.read_text("utf-8") for path in (kit.recorded / STUBS).glob("*.py")}
    return {name: solution.stub for name, solution in solutions_of(kit).items()}


def stubs_for(tasks: Sequence[Task]) -> dict[str, str]:
    """The files of these tasks, and those that they import or build on, by file name."""
    kit = tasks[0].kit
    names = [*dict.fromkeys(task.exercise for task in kit.with_needs(tasks))]
    solutions = solutions_of(kit)
    for name in names:  # the list grows as imports are found
        names += sorted(solutions[name].imports.intersection(solutions).difference(names))
    return {f"{name}.py": text for name, text in stub_files(kit).items() if name in names}


def exercise_files(tasks: Sequence[Task]) -> dict[str, str]:
    """The whole of exercises/ for these tasks, by file name."""
    files = dict.fromkeys(task.file for task in tasks)
    tests = {f"test_{file}": _test_file([t for t in tasks if t.file == file]) for file in files}
    return stubs_for(tasks) | tests | {"conftest.py": CONFTEST}


@functools.lru_cache(maxsize=256)
def imported_by(text: str) -> set[str]:
    """The top-level names of the modules that this code imports."""
    return modules_imported(ast.parse(text))


def _test_file(tasks: Sequence[Task]) -> str:
    tests = [f'def test_{task.name}(check):\n    check("{task.name}")\n' for task in tasks]
    title = f'"""Checks {tasks[0].file}. {GENERATED}"""\n'
    return "\n\n".join([title, *tests])
