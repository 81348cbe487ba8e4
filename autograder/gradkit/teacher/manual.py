"""manual.csv: the grades that a teacher gives by hand outside a course. gradkit only reads it."""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher import matching
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.matching import DIGITS, Person, plain_id
from gradkit.teacher.spreadsheets.cells import figure, key, number
from gradkit.teacher.spreadsheets.csv_file import CsvFile

MANUAL_FILE = "manual.csv"
COLUMNS = ["student", "score", "comment", "function"]
TOTAL, LATE_PENALTY = "", "late penalty"  # what a row may set, besides a function
COMMENT = ("comment", "comments")
MOST_NAMED = 20
UNDECODED = re.compile("[\udc80-\udcff]")
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)  # a long number, as Excel saves it
NO_WORDS = re.compile(r"\d[\d\W]*")
FILE_NAME = re.compile(r"\w([\w .@'-]{0,48}\w)?")


@dataclass(frozen=True)
class Entry:
    score: float | None
    comment: str


BLANK = Entry(None, "")
Entries = dict[tuple[str, str], Entry]  # by the student, and what the row sets


class BadRow(Exception):
    """The message gives the cause and the cure."""


def has_rows(path: Path) -> bool:
    return path.exists() and len(path.read_bytes().strip().splitlines()) > 1


class ManualGrades:
    """Every row is understood, or none is used."""

    def __init__(
        self,
        path: Path,
        submissions: Sequence[Submission],
        people: Sequence[Person],
        points: Mapping[str, float],
        encoding: str | None,
    ) -> None:
        self.entries: Entries = {}
        self.absent: list[Submission] = []  # those who have a row, and handed in nothing
        self._submissions, self._parts = submissions, [*points]
        self._most = {
            **points,
            **dict.fromkeys([TOTAL, LATE_PENALTY], round(sum(points.values()), 2)),
        }
        owners = matching.match_with_groups(submissions, people)
        present = {person for members in owners.values() for person in members}
        self._others = [person for person in people if person not in present]
        self._spellings = defaultdict(list)
        for submission in submissions:
            self._spellings[plain_id(submission.student)].append(submission.student)
        for id, students in _by_the_sheets_ids(owners, self._others).items():
            self._spellings.setdefault(id, students)
        if path.exists() and path.read_bytes().strip():
            self._read(path, encoding)

    def _read(self, path: Path, encoding: str | None) -> None:
        table = CsvFile.with_titles(path, ("student", "score"), encoding)
        header = [*map(key, table.rows[0])]
        faults = [f"Two columns are called {name}." for name in COLUMNS if header.count(name) > 1]
        faults += [
            f"{_shown(table, row)} stands above the header. Move it below."
            for row in table.above
            if number(table.cell(row, "score")) is not None or self._has_student(table, row)
        ]
        for at, row in enumerate(table.rows[1:], 1):
            try:
                self._take(table, row)
            except BadRow as fault:
                faults.append(f"Line {table.line_of(at)}, {_shown(table, row)}: {fault}")
            if len(faults) >= MOST_NAMED:
                break
        if faults:
            raise UnusableInput(
                "\n".join([f"{path} cannot be applied, so nothing was graded.", *faults])
            )

    def _has_student(self, table: CsvFile, row: list[str]) -> bool:
        return plain_id(table.cell(row, "student").removeprefix("'")) in self._spellings

    def _take(self, table: CsvFile, row: list[str]) -> None:
        if UNDECODED.search("".join(row)):
            raise BadRow(
                f"this is not {table.encoding} text. Save the file as CSV UTF-8, "
                "or name its encoding with --encoding, such as gbk or cp1252."
            )
        swallowed = (line for cell in row for line in cell.splitlines()[1:])
        for line in (line.split(table.separator) for line in swallowed):
            if len(line) > 1 and (self._has_student(table, line) or number(line[1].strip())):
                raise BadRow("a quote is not closed, and takes in the next row. Close it.")
        if table.column("function") is None and row[3:4] and row[3].strip() in self._parts:
            raise BadRow("add a fourth title to the header: function")
        _check_cells(table, row)
        is_absent = key(table.cell(row, "absent")) == "yes"
        student = self._student(table.cell(row, "student"), is_absent)
        part = self._part(table.cell(row, "function"))
        if (student, part) in self.entries:
            raise BadRow(f"there are two rows for {f'{student} {part}'.strip()}. Keep one.")
        score = table.cell(row, "score")
        points = _points(score, self._most[part]) if score else None
        self.entries[student, part] = Entry(points, table.cell(row, *COMMENT))
        scored = [
            one for one in self._most if self.entries.get((student, one), BLANK).score is not None
        ]
        if score and TOTAL in scored and len(scored) > 1:
            raise BadRow(
                f"{student} has a total, so their score for {scored[0] or scored[1]} would not "
                "count. Empty one of the two scores."
            )

    def _part(self, written: str) -> str:
        alike = [part for part in self._most if key(part) == key(written.removesuffix("()"))]
        if written in self._most or len(alike) == 1:
            return written if written in self._most else alike[0]
        near = difflib.get_close_matches(written, [*self._parts, LATE_PENALTY], n=1)
        raise BadRow(
            f"no function called {written!r} is graded"
            + (f" (perhaps {near[0]})" if near else "")
            + ". If it belongs to the comment, put double quotes round text with a comma in it."
        )

    def _student(self, written: str, is_absent: bool) -> str:
        """Spreadsheets drop leading zeros and change capitals, but keep what follows a '."""
        name = written if plain_id(written) in self._spellings else written.removeprefix("'")
        alike = self._spellings.get(plain_id(name), [])
        may_be_changed = DIGITS.fullmatch(written) and written == plain_id(written)
        if len(alike) == 1:
            return alike[0]
        if name in alike and not may_be_changed:
            return name
        if alike:
            raise BadRow(
                f"this may be {' or '.join(alike)}. Write the id as grades.csv has it, "
                f"after an apostrophe: '{alike[0]}"
            )
        if not name:
            raise BadRow("the student is missing. Write their id as grades.csv has it.")
        if ROUNDED.fullmatch(name):
            raise BadRow(
                "a spreadsheet has rounded this id. Write it in full, "
                "in a cell that is formatted as text."
            )
        return self._absentee(name, is_absent)

    def _absentee(self, name: str, is_absent: bool) -> str:
        """Someone without a submission: on the platform's sheet, or so marked by the teacher."""
        person = matching.match([Submission(name, name)], self._others).get(name)
        known = [one.student for one in self._submissions if name in one.ids]
        if known or not (person or is_absent):
            students = (one.student for one in self._submissions)
            near = known or difflib.get_close_matches(name, students, n=1)
            raise BadRow(
                "no student has this id. Write it as grades.csv has it"
                + (f" (perhaps {near[0]})" if near else "")
                + ". For someone who handed in nothing, add a column called absent, and write yes."
            )
        if not FILE_NAME.fullmatch(name):
            raise BadRow("this id cannot name a file. Use their login or their number.")
        absentee = Submission(name, name, person.platform_id if person else "")
        if absentee.platform_id and absentee.platform_id in {o.platform_id for o in self.absent}:
            raise BadRow(f"there are two rows for {name}. Keep one.")
        self.absent.append(absentee)
        self._spellings[plain_id(name)].append(name)
        return name


def _by_the_sheets_ids(
    owners: Mapping[str, list[Person]], absent: Sequence[Person]
) -> dict[str, list[str]]:
    """A member's id does not stand for a group, whose grade is the others' too."""

    def ids(person: Person) -> set[str]:
        return {plain_id(id) for id in (person.platform_id, *person.logins) if id}

    taken, students = {id for person in absent for id in ids(person)}, defaultdict(list)
    for student, (person, *others) in owners.items():
        for id in () if others else ids(person) - taken:
            students[id].append(student)
    return students


def _check_cells(table: CsvFile, row: list[str]) -> None:
    """A comma that was not quoted splits a score or a comment in two."""
    header, at = table.rows[0], table.column("score") or 0
    score, comment = table.cell(row, "score"), table.cell(row, *COMMENT)
    after = "".join(row[at + 1 : at + 2]).strip()
    is_own_column = len(row) <= len(header) and table.column(*COMMENT) != at + 1
    may_be_split = table.separator == "," and score.isdigit() and not is_own_column
    if may_be_split and NO_WORDS.fullmatch(after):
        raise BadRow(
            f"the score may be {score}.{after} or {score}. Write {score}.{after} with a point, "
            "or put a word in the comment."
        )
    if not score and NO_WORDS.fullmatch(comment):
        raise BadRow("the score is empty, and the comment is a number. Move it to the score.")
    names = [*header, *[""] * len(row)]
    if any(cell.strip() and not name.strip() for cell, name in zip(row, names, strict=False)):
        raise BadRow("the row has too many cells. Put double quotes round text with a comma in it.")


def _points(score: str, max_score: float) -> float:
    """A score, with any extra credit after a plus sign."""
    most = figure(max_score)
    if score[0] in "+-−–":
        raise BadRow(
            f"a score replaces the automatic one, so it has no sign. Write one from 0 to {most}."
        )
    written, plus, more = (re.sub(r"^[.,]\b", "0.", part.strip()) for part in score.partition("+"))
    total, extra = number(written), number(more) if plus else 0.0
    if total is None or extra is None:
        raise BadRow(
            f"the score {score!r} is not a number. Write just the points out of {most}, as in 2.5."
        )
    if total > max_score:
        raise BadRow(
            f"{score} is more than the maximum of {most}. Correct it, "
            f"or write extra credit as a sum: {most}+{figure(total - max_score)}"
        )
    return total + extra


def _shown(table: CsvFile, row: list[str]) -> str:
    return repr(UNDECODED.sub("?", table.separator.join(row))[:60])
