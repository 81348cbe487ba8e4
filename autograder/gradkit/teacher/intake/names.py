"""What the name of a file says: which copy or attempt it is."""

import itertools
import math
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

WORK = re.compile(r"\.(py|ipynb|zip)$", re.I)
CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json| ?\(\d+\)|-\d+)?$", re.I)
CHECKPOINTS = ".ipynb_checkpoints"
COPY = re.compile(r"(?: ?\((\d{1,3})\)|-(\d{1,3}))$", re.I)
ATTEMPT = re.compile(r"(?<![a-z])(?:attempt|submission|try|version|v)[ _-]?(\d{1,3})(?!\d)", re.I)
FINAL = re.compile(r"(?<![a-z])(final|latest|newest|resubmission|resubmitted)(?![a-z])", re.I)
SPARE = re.compile(
    r"(?<![a-z])(old|backup|bak|copy|scratch|draft|checkpoints?|solutions)(?![a-z])", re.I
)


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


def likely_attempt(path: str) -> float:
    """A folder with no number comes after the first attempt and, unless final, before a second."""
    return attempt_number(path) or (math.inf if FINAL.search(path.rpartition("/")[0]) else 1.5)


def shared_length(*sequences: Sequence[str]) -> int:
    """How far they all start alike."""
    alike = (len(set(column)) == 1 for column in zip(*sequences, strict=False))
    return sum(itertools.takewhile(bool, alike))
