"""`check("loss")` in a notebook cell: grade the function as the cells that have run define it.

Any exercise's function can be imported from here too, which is how a notebook gets the earlier
ones that it builds on. The grader ignores such imports, so they answer nothing.
"""

import atexit
import functools
import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from gradkit.checks import spec_of
from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.load.notebook import Cell, Listing
from gradkit.manifest import TASKS, Task, select
from gradkit.result import FunctionResult
from gradkit.run.launcher import Launcher
from gradkit.seeds import hidden_seed

SEED_FILE = "gradkit-seed.json"
CHECK_ID = "check_{}"


class NotYet(AssertionError):
    """A function has not passed. Jupyter shows the message without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


def check(name: str) -> float | None:
    """Check a function. Under `nbgrader autograde`, the hidden checks run and the score returns."""
    task, *others = select([name])
    if others:
        raise UnusableInput(f"Name one function, such as check({task.name!r}).")
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        result = _grade(replace(task, points=_cell_points(task)), _course_seed())
        print(verdict(task.name, result))
        return float(result.score)
    result = _grade(task, None)
    if result.status != "passed":
        raise NotYet(f"{verdict(task.name, result)}\n    More: !gradkit hint {task.name}")
    print(verdict(task.name, result))
    return None


def verdict(name: str, result: FunctionResult) -> str:
    return result.message(name) or f"{name} passed."


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in TASKS:
        raise AttributeError(name)
    return spec_of(TASKS[name]).formula


def _grade(task: Task, seed: str | None) -> FunctionResult:
    listing = Listing.of_cells("notebook", _cells_run())
    result = Grader(seed, [task], _launcher(task.pandas)).grade(listing.work)
    return listing.locate(result).functions[task.name]


def _cells_run() -> list[Cell]:
    """The latest run of each cell's text, numbered as Jupyter shows it in the margin."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        raise UnusableInput("check() works in a notebook. For files, run gradkit check.")
    latest = {text: at for at, text in enumerate(shell.history_manager.input_hist_raw)}
    return [Cell(latest[text], text) for text in sorted(latest, key=latest.__getitem__)]


@functools.cache
def _launcher(with_pandas: bool) -> Launcher:
    launcher = Launcher([task for task in TASKS.values() if with_pandas or not task.pandas])
    atexit.register(launcher.close)
    return launcher


@functools.cache
def _course_seed() -> str | None:
    """nbgrader runs a notebook inside the course, in a folder whose files the student chooses."""
    stored = [path for folder in Path.cwd().parents if (path := folder / SEED_FILE).is_file()]
    return hidden_seed(True, json.loads(stored[0].read_bytes())["seed"] if stored else None)


def _cell_points(task: Task) -> float:
    """What the teacher has made this check's cell worth."""
    for path in sorted(Path.cwd().glob("*.ipynb")):
        for cell in json.loads(path.read_bytes())["cells"]:
            marks = cell["metadata"].get("nbgrader", {})
            if marks.get("grade_id") == CHECK_ID.format(task.name):
                return float(marks["points"])
    return task.points
