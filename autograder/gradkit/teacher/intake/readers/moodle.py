"""Moodle: `{name}_{id}_assignsubmission_{kind}`, as a folder or in front of a file's name.

The name is a student's, a group's, or the word for "Participant" in blind marking. Its own
underscores become spaces. The id is the participant's or the group's; the default group has none.
"""

import re
from collections.abc import Sequence

from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers.label import Label, Labels
from gradkit.teacher.intake.submission import Submission, Upload

NAME = re.compile(
    r"(?P<student>(?P<name>[^/]*?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.*)"
)


def person(path: str) -> str | None:
    found = NAME.fullmatch(path) if "_assignsubmission_" in path else None
    return found["student"] if found else None


def groups(submissions: Sequence[Submission]) -> dict[str, str]:
    """Older versions give each member a copy of the group's work, as `{group}-{name}`."""
    named = {s.student: s.name.rpartition("-")[0] for s in submissions if s.platform == "moodle"}
    return named if all(named.values()) else {}


def read(uploads: list[Upload], options: IntakeOptions) -> Labels:
    return {
        upload: Label(found["student"], found["name"], found["file"], found["id"] or "")
        for upload in uploads
        if (found := NAME.fullmatch(upload.name)) and found["student"]
    }
