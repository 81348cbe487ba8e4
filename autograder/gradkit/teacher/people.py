"""Who is behind each student of a folder of results, so that assignments can be joined."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.teacher.intake import spelling
from gradkit.teacher.intake.readers import moodle
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.matching import Person
from gradkit.teacher.spreadsheets.grade_sheet import GradeSheet

PEOPLE_FILE = ".people.json"
LASTING_IDS = ("canvas", "brightspace")  # Moodle numbers its participants anew in each assignment


def save_people(out: Path, submissions: Sequence[Submission], sheet: GradeSheet | None) -> None:
    """A group is there once for each member. One who handed in nothing has no `student`."""
    matched, listed, excused = (
        (sheet.matched, sheet.people, sheet.excused) if sheet else ({}, [], set())
    )
    present = {person for members in matched.values() for person in members}
    pairs = [
        (submission, person)
        for submission in submissions
        for person in matched.get(submission.student) or [Person("")]
    ]
    pairs += [(Submission(""), person) for person in listed if person not in present]
    people = [_entry(one, person) | {"is_excused": person in excused} for one, person in pairs]
    write_atomically(out / PEOPLE_FILE, json.dumps({"format": 1, "people": people}))


def load_people(out: Path, students: Sequence[str]) -> list[Submission]:
    """Results from before there was such a file have only their ids to go by."""
    path = out / PEOPLE_FILE
    if not path.exists():
        named = {one: moodle.NAME.match(f"{one}_assignsubmission_file/") for one in students}
        return [
            Submission(one, found["name"] if found and " " in one else one)
            for one, found in named.items()
        ]
    try:
        stored = json.loads(path.read_bytes())["people"]
        return [Submission(**one | {"logins": tuple(one["logins"])}) for one in stored]
    except (ValueError, KeyError, TypeError) as error:
        raise UnusableInput(f"{path} is damaged. Grade that assignment again.") from error


def _entry(submission: Submission, person: Person) -> dict[str, Any]:
    known: Submission | Person = person if person.platform in LASTING_IDS else submission
    is_lasting = known.platform in LASTING_IDS
    own = [] if submission.platform_id or person.groups else [submission.name]
    name = person.name if spelling.is_legible(person.name) else submission.name or person.name
    return {
        "student": submission.student,
        "name": spelling.marked(name),
        "logins": [spelling.shown(login) for login in (*person.logins, *own) if login],
        "platform": known.platform if is_lasting else "",
        "platform_id": known.platform_id if is_lasting else "",
    }
