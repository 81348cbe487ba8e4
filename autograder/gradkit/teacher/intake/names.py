"""What the name of a file says: whose it is, which attempt, and whether it matters."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from gradkit.manifest import EXERCISES

CANVAS = re.compile(
    r"(?P<name>[^/]*?)(?P<late>_(?i:late))?_(?P<id>\d+)_(?P<attempt>\d+)_(?P<file>[^/].*)"
)
MOODLE = re.compile(
    r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
BLACKBOARD = re.compile(
    r"(?P<name>[^/]+)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json| ?\(\d+\)|-\d+)?$", re.I)
NOT_WORK = {"__macosx", "__pycache__", "site-packages", "node_modules", "venv", "autograder"}
NOT_WORK |= {"thumbs.db", "desktop.ini"}
CHECKPOINTS = ".ipynb_checkpoints"
COPY = re.compile(r"(?: ?\((\d{1,3})\)|(?<!ex)-(\d{1,3}))$", re.I)
ATTEMPT = re.compile(r"(?<![a-z])(?:attempt|submission|try|version|v)[ _-]?(\d{1,3})(?!\d)", re.I)
SPARE = re.compile(
    r"(?<![a-z])(old|backup|bak|copy|scratch|draft|checkpoints?|solutions)(?![a-z])", re.I
)


@dataclass(frozen=True)
class Label:
    """What a platform put around a student's own name for a file."""

    name: str
    file: str
    platform_id: str = ""
    late: bool = False
    attempt: int = 0  # higher is later
    time: datetime | None = None

    @property
    def student(self) -> str:
        return f"{self.name}_{self.platform_id}" if self.platform_id else self.name


def platform_label(path: str) -> Label | None:
    """For Blackboard, `name` still starts with the assignment's title."""
    if found := MOODLE.fullmatch(path):
        return Label(found["name"], found["file"], found["id"])
    if (found := BLACKBOARD.fullmatch(path)) and (time := _time(found["stamp"])):
        attempt = int(found["stamp"].replace("-", ""))
        return Label(found["name"], found["file"] or "receipt.txt", "", False, attempt, time)
    if (found := CANVAS.fullmatch(path)) and "/" not in found["file"]:
        late, attempt = bool(found["late"]), int(found["attempt"])
        return Label(found["name"], found["file"], found["id"], late, attempt)
    return None


def _time(stamp: str) -> datetime | None:
    try:
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def is_clutter(part: str) -> bool:
    """Whether a file or folder of this name is never a student's work."""
    return part.lower() in NOT_WORK or (part.startswith((".", "~$")) and part != CHECKPOINTS)


def has_clutter(path: str) -> bool:
    return any(map(is_clutter, path.split("/")))


def bare_stem(path: str) -> str:
    """A file's name without its folder, its ending and the mark of a copy."""
    return COPY.sub("", COPY.sub("", CODE.sub("", PurePosixPath(path).name))).strip()


def copy_number(path: str) -> int:
    """2 for `w (2).py`, `w-2.py`, `w_v2.py` or a file in `w (2).zip`, and 0 for an original."""
    marks = [COPY.search(part.split(".")[0]) for part in path.split("/")] + [COPY.search(path)]
    numbers = [*(mark[1] or mark[2] for mark in marks if mark), *ATTEMPT.findall(path)]
    return max(map(int, numbers), default=0)


def attempt_number(path: str) -> int:
    """2 for a file in `attempt2/` or `submission_2.zip`."""
    return max(map(int, ATTEMPT.findall(path.rpartition("/")[0])), default=0)


def exercise_named(path: str) -> str | None:
    """The one exercise that a file is named after, whatever is added to the name."""
    numbers = re.findall(r"(?<![a-z])ex[ _-]?(\d\d?)(?!\d)", bare_stem(path).lower())
    named = {name for name in EXERCISES for n in numbers if name.startswith(f"ex{n:0>2}_")}
    return named.pop() if len(named) == 1 else None


def shared_length(*sequences: Sequence[str]) -> int:
    """How far they all start alike."""
    alike = (len(set(column)) == 1 for column in zip(*sequences, strict=False))
    return sum(itertools.takewhile(bool, alike))
