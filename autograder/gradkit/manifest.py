"""The course's order, points, prerequisites and hints, read from manifest.toml."""

import difflib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass

from gradkit import kit
from gradkit.errors import UnusableInput

PATH = kit.PACKAGE / "manifest.toml"


@dataclass(frozen=True)
class Task:
    """One function that the learner writes."""

    name: str
    exercise: str
    points: float
    hints: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    may_solve: bool = False
    pandas: bool = False
    seconds: float = 2.0

    @property
    def file(self) -> str:
        return f"{self.exercise}.py"


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    tasks: tuple[Task, ...]

    @property
    def file(self) -> str:
        return f"{self.name}.py"


def _read() -> dict[str, Exercise]:
    exercises = {}
    for name, entry in tomllib.loads(PATH.read_text("utf-8")).items():
        title = entry.pop("title")
        tasks = []
        for function, fields in entry.items():
            lists = {key: tuple(fields.get(key, ())) for key in ("hints", "needs")}
            tasks.append(Task(function, name, **fields | lists))
        exercises[name] = Exercise(name, title, tuple(tasks))
    return exercises


EXERCISES = _read()
TASKS = {task.name: task for exercise in EXERCISES.values() for task in exercise.tasks}


def select(names: Iterable[str] = ()) -> list[Task]:
    """The tasks meant by names such as "ex02", "ex02_loss.py" or "loss"; all of them for none."""
    chosen = {task for name in names if name.strip() for task in _meant_by(name)}
    return [task for task in TASKS.values() if task in chosen or not chosen]


def _meant_by(name: str) -> tuple[Task, ...]:
    word = name.strip().lower().removesuffix(".py")
    if word in TASKS:
        return (TASKS[word],)
    number = word.removeprefix("ex").zfill(2)
    for exercise in EXERCISES.values():
        if word == exercise.name or exercise.name.startswith(f"ex{number}_"):
            return exercise.tasks
    close = difflib.get_close_matches(word, [*TASKS, *EXERCISES], n=1)
    advice = f"Did you mean {close[0]}?" if close else "Name one like ex02 or loss."
    raise UnusableInput(f"There is no exercise or function called {name!r}. {advice}")
