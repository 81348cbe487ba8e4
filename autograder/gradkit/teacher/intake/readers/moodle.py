"""Moodle: `{name}_{id}_assignsubmission_{kind}`, as a folder or in front of a file's name.

The name is a student's, a group's, or the word for "Participant" in blind marking. Its own
underscores become spaces. The id is the participant's or the group's; the default group has none.
"""

import re

from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.readers.label import Label, Labels
from gradkit.teacher.intake.submission import Upload

NAME = re.compile(
    r"(?P<student>(?P<name>[^/]*?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.*)"
)


def person(path: str) -> str | None:
    found = NAME.fullmatch(path) if "_assignsubmission_" in path else None
    return found["student"] if found else None


def read(uploads: list[Upload], options: IntakeOptions) -> Labels:
    return {
        upload: Label(found["student"], found["name"], found["file"], found["id"] or "")
        for upload in uploads
        if (found := NAME.fullmatch(upload.name)) and found["student"]
    }
