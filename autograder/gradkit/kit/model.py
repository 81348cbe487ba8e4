"""What a kit holds: exercises, each a file with functions or classes for the learner to write."""

import difflib
import functools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gradkit.errors import UnusableInput

RECORDED = Path("autograder", "recorded")  # in a learner's copy, in place of solutions/


@dataclass(frozen=True)
class Rules:
    """What a kit asks of every answer, besides the right results."""

    unchanged_arguments: bool = False
    banned_libraries: tuple[str, ...] = ()
    banned_calls: tuple[str, ...] = ()  # such as "numpy.linalg.inv"


@dataclass(frozen=True)
class Slot:
    """A function or class to write, as far as the learner's own process may know it."""

    name: str
    exercise: str
    stub: str = ""  # its definition as it is handed out, without docstrings
    is_class: bool = False
    needs: tuple[str, ...] = ()  # the others that are stood in for while it is checked
    may_solve: bool = False  # the kit's banned calls are allowed in it
    seconds: float = 2.0

    @property
    def file(self) -> str:
        return f"{self.exercise}.py"


@dataclass(frozen=True, kw_only=True)
class Task(Slot):
    kit: "Kit" = field(repr=False)
    points: float = 10
    hints: tuple[str, ...] = ()
    pandas: bool = False  # it is imported ahead of the checks
    assigned: bool = True  # False for an earlier function in a copy that holds one week
    answer: str = field(default="", repr=False)  # in a learner's copy, only if it may be shown
    show_answers: bool | None = None  # None leaves it to the kit

    @property
    def is_answer_allowed(self) -> bool:
        """Whether the teacher lets learners have the model answer."""
        allowed = self.kit.settings.get("show_answers", False)
        return bool(allowed if self.show_answers is None else self.show_answers)


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    tasks: tuple[Task, ...]

    @property
    def file(self) -> str:
        return f"{self.name}.py"

    @property
    def short_name(self) -> str:
        """`week4` of `week4_sorting`; the whole name if it does not start with a number."""
        numbered = re.match(r"[^\W\d_]*\d+(?=[_ -])", self.name)
        return numbered[0] if numbered else self.name


@dataclass(eq=False)
class Kit:
    root: Path
    title: str
    rules: Rules = Rules()
    exercises: dict[str, Exercise] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # the rest of the manifest's [kit]
    reopen: Callable[[Path], "Kit"] = field(kw_only=True, repr=False)

    def __reduce__(self) -> tuple[Callable[[Path], "Kit"], tuple[Path]]:
        """Another process opens the folder for itself."""
        return self.reopen, (self.root,)

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def code(self) -> Path:
        return self.root / "autograder"

    @property
    def recorded(self) -> Path:
        return self.root / RECORDED

    def data_files(self) -> dict[str, Path]:
        """The files in data/, by their names from the kit's root."""
        found = sorted(filter(Path.is_file, (self.root / "data").rglob("[!.]*")))
        return {path.relative_to(self.root).as_posix(): path for path in found}

    @functools.cached_property
    def is_learners_copy(self) -> bool:
        return self.recorded.is_dir()

    @functools.cached_property
    def tasks(self) -> dict[str, Task]:
        return {task.name: task for one in self.exercises.values() for task in one.tasks}

    @functools.cached_property
    def slots(self) -> dict[str, Slot]:
        names = [one.name for one in fields(Slot)]
        return {n: Slot(*(getattr(task, at) for at in names)) for n, task in self.tasks.items()}

    def select(self, names: Iterable[str] = ()) -> list[Task]:
        """The tasks meant by names of functions or exercises; all the assigned ones for none."""
        chosen = {task.name for name in names if name.strip() for task in self._meant_by(name)}
        if not chosen:
            return [task for task in self.tasks.values() if task.assigned]
        return [task for task in self.tasks.values() if task.name in chosen]

    def with_needs(self, tasks: Iterable[Task]) -> list[Task]:
        """These tasks and all that they build on, in the kit's order."""
        names = [task.name for task in tasks]
        for name in names:  # the list grows as needs are found
            names += [need for need in self.tasks[name].needs if need not in names]
        return [task for task in self.tasks.values() if task.name in names]

    def _meant_by(self, name: str) -> tuple[Task, ...]:
        word = name.strip().removesuffix(".py").removesuffix(".PY")
        for spelling in (str, str.lower, _plain):  # from the strictest match to the loosest
            wanted = spelling(word)
            for task in self.tasks.values():
                if spelling(task.name) == wanted:
                    return (task,)
            files = [e for e in self.exercises.values() if wanted in map(spelling, _names_of(e))]
            if files:
                return tuple(task for exercise in files for task in exercise.tasks)
        close = difflib.get_close_matches(word.lower(), [*self.tasks, *self.exercises], n=1)
        first = next(iter(self.exercises.values()))
        advice = f"Name one like {first.short_name} or {first.tasks[0].name}."
        raise UnusableInput(
            f"There is no exercise or function called {name!r}. "
            + (f"Did you mean {close[0]}?" if close else advice)
        )


def _names_of(exercise: Exercise) -> list[str]:
    short = exercise.short_name
    return [exercise.name, short, *re.findall(r"\d+$", short)]


def _plain(name: str) -> str:
    """Without capitals or zeros in front of a number."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.lower())
