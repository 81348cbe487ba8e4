"""Generate what learners get from solutions/: the stubs and their thin tests."""

import re

from gradkit import kit
from gradkit.errors import UnusableInput
from gradkit.manifest import EXERCISES, Exercise

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?^ *### END SOLUTION$", re.M | re.S)
CONFTEST = '''"""Connects pytest to the grader. Generated: there is nothing to edit here."""

from gradkit.views.pytest_plugin import *  # noqa: F403
'''


def stub(exercise: Exercise) -> str:
    path = kit.SOLUTIONS / exercise.file
    text, count = SOLUTION.subn(
        r"\1# YOUR CODE HERE\n\1raise NotImplementedError", path.read_text("utf-8")
    )
    if count < len(exercise.tasks) or re.search(r"(?i)#+ *(BEGIN|END) SOLUTION", text):
        raise UnusableInput(
            f"{path}: each function's body must sit between a ### BEGIN SOLUTION line and a "
            "### END SOLUTION line, or its answer would reach the learners."
        )
    return text


def test_file(exercise: Exercise) -> str:
    tests = [f'def test_{task.name}(check):\n    check("{task.name}")\n' for task in exercise.tasks]
    title = f'"""Checks {exercise.file}. Generated: there is nothing to edit here."""\n'
    return "\n\n".join([title, *tests])


def exercise_files() -> dict[str, str]:
    """The whole of exercises/, by file name."""
    stubs = {exercise.file: stub(exercise) for exercise in EXERCISES.values()}
    tests = {f"test_{exercise.file}": test_file(exercise) for exercise in EXERCISES.values()}
    return stubs | tests | {"conftest.py": CONFTEST}
