"""What is graded, what each part is worth, and the seed of the hidden checks."""

import contextlib
import functools
import hashlib
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.handcalc import catalogue
from gradkit.kit import Kit, Task
from gradkit.record.keeping import fingerprint
from gradkit.seeds import NO_HIDDEN_CHECKS, SEED_FILE, SEED_VARIABLE, new_seed
from gradkit.standards import standard_of
from gradkit.teacher.locks import locked

FORMAT = 1
SHEET_POINTS = 5.0
SHEET_ID = "sheet_{}"
DECIDE_A_GRADE = ("diagnose", "formulas", "handcalc", "teacher")  # besides what makes the checks


@dataclass(frozen=True)
class Rubric:
    tasks: tuple[Task, ...]
    seed: str
    sheets: Mapping[str, float] = field(default_factory=dict)  # points, by name
    kept_seed: str | None = None  # the folder's, which a run's own seed does not replace

    @classmethod
    def seeded(
        cls, tasks: tuple[Task, ...], sheets: Mapping[str, float], folder: Path, seed: str | None
    ) -> "Rubric":
        """With this seed, or else the environment's, or else the folder's."""
        seed = seed or os.environ.get(SEED_VARIABLE)
        kept = kept_seed(folder, seed)
        return cls(tasks, seed or kept, sheets, kept)

    @property
    def kit(self) -> Kit:
        return self.tasks[0].kit

    @property
    def sheet_seeds(self) -> list[str]:
        """A personal sheet may have been handed out with either."""
        return [*dict.fromkeys([self.kept_seed or self.seed, self.seed])]

    @property
    def points(self) -> dict[str, float]:
        """What each function and sheet is worth."""
        sheets = {SHEET_ID.format(name): points for name, points in self.sheets.items()}
        return {task.name: task.points for task in self.tasks} | sheets

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with anything, besides the work itself, that could change a grade."""
        digest = hashlib.sha256(repr((self.points, self.seed, self.sheet_seeds)).encode())
        digest.update(fingerprint(self.kit).encode())
        inside = [path for part in DECIDE_A_GRADE for path in (paths.PACKAGE / part).rglob("*.py")]
        for path in sorted([*inside, *paths.PACKAGE.glob("*.py")]):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def refuse_ungradable(tasks: Sequence[Task]) -> None:
    """Making the checks now also spares each worker from making them."""
    for task in tasks:
        if task.kit.is_learners_copy:
            raise UnusableInput(f"{task.kit.root}: {NO_HIDDEN_CHECKS} Name your own with --kit.")
        standard_of(task)


def with_points(tasks: Sequence[Task], settings: Iterable[str]) -> tuple[Task, ...]:
    """Apply settings such as `NAME=5`. An exercise's points are shared out in proportion."""
    points = {task.name: task.points for task in tasks}
    for name, worth in _pairs(settings):
        named = [task for task in tasks[0].kit.select([name]) if task.name in points]
        if not named or worth is None:
            raise UnusableInput(
                f"--points {name}: name something that is graded, with its points, "
                f"as in {tasks[0].name}=5."
            )
        whole = sum(task.points for task in named)
        shares = [round(worth * (t.points / whole if whole else 1 / len(named)), 2) for t in named]
        shares[-1] = max(round(worth - sum(shares[:-1]), 2), 0)
        points.update(zip((task.name for task in named), shares, strict=True))
    return tuple(replace(task, points=points[task.name]) for task in tasks)


def sheet_points(kit: Kit, settings: Iterable[str]) -> dict[str, float]:
    """Read settings such as `NAME` or `NAME=10`."""
    sheets = {n.lower(): SHEET_POINTS if worth is None else worth for n, worth in _pairs(settings)}
    for name in sheets:
        if name not in (known := catalogue.calculations(kit)):
            listed = f"The sheets are {', '.join(known)}." if known else "This kit has none."
            raise UnusableInput(f"There is no sheet called {name!r}. {listed}")
    return sheets


def _pairs(settings: Iterable[str]) -> list[tuple[str, float | None]]:
    parts = [part.partition("=") for given in settings for part in given.split(",") if part.strip()]
    return [(name.strip(), _worth(text) if sign else None) for name, sign, text in parts]


def _worth(text: str) -> float:
    try:
        points = float(text)
    except ValueError:
        points = math.nan
    if not 0 <= points < math.inf:
        raise UnusableInput(f"{text!r} is not a number of points, such as 5 or 2.5.")
    return points


def kept_seed(folder: Path, first: str | None = None) -> str:
    """The seed that a folder keeps for good. A folder that has none gets `first`, or a new one."""
    path = folder / SEED_FILE
    if not path.exists():
        with locked(folder):
            if not path.exists():
                stored = {"format": FORMAT, "seed": first or new_seed()}
                write_atomically(path, json.dumps(stored), mode=0o600)
    with contextlib.suppress(ValueError, KeyError, TypeError):
        if (seed := json.loads(path.read_bytes())["seed"]) not in (None, ""):
            return str(seed)
    raise UnusableInput(
        f"{path} is damaged. Restore it, or delete it to grade with a new seed, "
        "which no personal sheet will fit."
    )
