"""Brightspace: `{user id}-{assignment id} - {name} - {time}` for each attempt.

That is a folder or, in older downloads, stands before ` - {file}`. The name may be a group's.
"""

import re
from collections import defaultdict

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import spelling
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers.dates import read_time
from gradkit.teacher.intake.readers.label import Label, Labels, attempt_at
from gradkit.teacher.intake.submission import Upload

START = re.compile(r"(\d+)-\d+ - ")
# What follows a dash, up to the next dash or the folder's end.
PART = re.compile(r"(?=( ?- )((?:(?! - )[^/])+?)(?: - |/))")
LIKE_A_TIME = re.compile(r".*(?<!\d)20\d\d(?!\d)\D.*\d\d.*")


def person(path: str) -> str | None:
    label = _label(path)
    return label.student if label else None


def read(uploads: list[Upload], options: IntakeOptions) -> Labels:
    labels = {upload: label for upload in uploads if (label := _label(upload.name))}
    attempts = defaultdict(set)
    for upload, label in labels.items():
        attempts[label.student].add(upload.name.removesuffix(label.file))
    for upload, label in labels.items():
        if not label.time and len(attempts[label.student]) > 1:
            raise UnusableInput(
                f"The time in {spelling.shown(upload.name)} cannot be read, so the latest attempt "
                "is unknown. Download in English, or remove this student's earlier attempts."
            )
    return labels


def _label(path: str) -> Label | None:
    start = START.match(path)
    if start is None:
        return None
    end = path.index("/") + 1 if "/" in path else len(path)
    parts = [one for one in PART.finditer(path, start.end(), end) if LIKE_A_TIME.fullmatch(one[2])]
    if not parts:
        return None
    part = next((one for one in parts if read_time(one[2])), parts[0])
    name, time = path[start.end() : part.start()].strip(), read_time(part[2])
    file = re.sub("^( - |/)", "", path[part.end(2) :])
    problem = "" if time else f"The time {part[2]!r} cannot be read, so lateness is unknown."
    attempt = attempt_at(time) if time else 0
    return Label(f"{name}_{start[1]}", name, file, start[1], False, attempt, time, problem)
