"""Fill in a roster, or the grade sheet that a teacher exported from Canvas or Moodle."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gradkit.errors import UnusableInput
from gradkit.teacher import matching
from gradkit.teacher.intake import spelling
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.matching import Person
from gradkit.teacher.spreadsheets import moodle_lateness, platform_columns, roster_columns
from gradkit.teacher.spreadsheets.cells import cell, figure, is_empty, key, number
from gradkit.teacher.spreadsheets.csv_file import CsvFile, is_utf_16
from gradkit.teacher.spreadsheets.platform_columns import Columns
from gradkit.teacher.standing import Standing

if TYPE_CHECKING:
    from gradkit.teacher.spreadsheets.workbook import WorkbookFile

    Fillable = CsvFile | WorkbookFile

NOT_UTF_8 = (
    "The names in {} are not UTF-8. Save it as CSV UTF-8, "
    "or name its encoding with --encoding, such as gbk or cp1252."
)
PLATFORM_ID = re.compile(r"(\D*)(\d+)(?:[.,]0*)?")
DECIMAL = re.compile(r"-?[\d.,\s]*\d([.,])(?:\d\d?|\d{4,})%?")  # 1,000 tells nothing
NO = re.compile(
    "no|nein|nee|non|não|nej|nei|ei|nie|ne|nē|nem|nu|ez|hayır|tidak|không|όχι|нет|не|ні"
    "|否|いいえ|아니[오요]|ไม่|नहीं|لا|خیر|לא"
)
EXCUSED = ("ex", "excused", "exempt")
DRAFT = re.compile(
    r"(draft|entwurf|brouillon|borrador|bozza|rascunho|concept|черновик|草稿|下書き)(\W|$)", re.I
)
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class ClassList:
    """The people in a sheet."""

    def __init__(self, path: Path, column: str | None, encoding: str | None) -> None:
        self.path = path
        self.table, self._columns = _read(path, column, encoding)
        self.platform = self._columns.platform
        rows = range(1, len(self.table.rows))
        self._rows = {person: at for at in rows if (person := self._person(at))}
        if not self._rows:
            raise UnusableInput(f"{path} lists no student.")
        self._is_garbled = any(spelling.is_garbled(one.name) for one in self._rows)
        if self._is_garbled and not self.platform:
            raise UnusableInput(NOT_UTF_8.format(path))

    @property
    def people(self) -> list[Person]:
        """Without Canvas's own test student."""
        return [person for person in self._rows if key(person.name) != "student, test"]

    def _person(self, at: int) -> Person | None:
        row, known = self.table.rows[at], self._columns
        if isinstance(self.table, CsvFile) and self._is_too_long(row):
            first = spelling.marked(row[0])
            raise UnusableInput(f"{self.path}: the row of {first!r} has more cells than columns.")
        name = ", ".join(filter(None, (cell(row, column) for column in known.names)))
        logins = tuple(filter(None, (cell(row, column) for column in known.logins)))
        if not self.platform:
            return (
                Person(str(at), name, "", logins)
                if roster_columns.is_a_person(row, known)
                else None
            )
        found = PLATFORM_ID.fullmatch(cell(row, known.id))
        if key(name) == "points possible" or not (found or logins):
            return None
        alias, id = found.groups() if found else ("", "")
        groups = tuple(cell(row, column) for column in known.groups)
        return Person(str(at), name, id, logins, known.platform, alias, groups)

    def _is_too_long(self, row: list[str]) -> bool:
        return bool("".join(row[len(self.table.rows[0]) :]).strip())

    def _cell(self, at: int, column: int | None) -> str:
        return cell(self.table.rows[at], column)


class GradeSheet(ClassList):
    def __init__(self, path: Path, column: str | None, replace: bool, encoding: str | None) -> None:
        super().__init__(path, column, encoding)
        self._replace = replace
        ending = ".xlsx" if _is_a_workbook(path) else ".xls" if path.suffix == ".xls" else ".csv"
        self.upload_name = f"upload-{path.stem}{ending}"
        try:
            self._columns = self._with_grade_column(column)
        except UnusableInput as error:
            raise UnusableInput(f"{path}: {error}") from error
        self._grades = self._columns.grade or 0
        if self._grades >= max(map(len, self.table.rows)):
            self.table.set(0, self._grades, self._columns.title)
        if self.platform and not all(map(self._maximum, self._rows.values())):
            where = "Maximum Grade column" if self.platform == "moodle" else "Points Possible row"
            raise UnusableInput(f"{path}: its {where} must give the points, to scale the grades.")
        self._decimal_mark = self._mark_in_use()

    @property
    def canvas_ids(self) -> frozenset[str]:
        """These help to read the names in a download."""
        return frozenset(one.platform_id for one in self._rows if one.platform == "canvas") - {""}

    @property
    def excused(self) -> set[Person]:
        rows = self._rows.items()
        return {person for person, at in rows if key(self._cell(at, self._grades)) in EXCUSED}

    def notes(self, max_score: float) -> list[str]:
        if self.platform:
            return [NOT_UTF_8.format(self.path)] if self._is_garbled else []
        out_of = self._columns.out_of or figure(max_score)
        where = f"the column {spelling.marked(self._columns.title)!r} of {self.upload_name}"
        return [f"The scores, out of {out_of}, are in {where}."]

    def match(self, submissions: Sequence[Submission]) -> None:
        """Also marks the submissions that the sheet says are late, or drafts."""
        self.matched = matching.match_with_groups(submissions, self.people)
        for submission in submissions:
            for person in self.matched.get(submission.student, [])[:1]:
                self._read_the_status(submission, person)
        found = {person for people in self.matched.values() for person in people}
        self.missing = [spelling.marked(one.label) for one in self.people if one not in found]
        absent = [one for one in submissions if one.student not in self.matched]
        self.unmatched = [
            f"{one.student} fits no single row of the sheet.{self._why(one)}" for one in absent
        ]
        self._named_otherwise = {
            one.student
            for one in submissions
            if one.platform == "canvas" and one.name and one.student in self.matched
            if self.platform and not matching.names_agree(one, self.matched[one.student][0])
        }

    def fill(self, standing: Standing) -> None:
        """Write the grade, scaled to the sheet's points. What stops that becomes a problem."""
        people = self.matched.get(standing.student, [])
        standing.name = "; ".join(one.name for one in people if spelling.is_legible(one.name))
        if standing.student in self._named_otherwise:
            standing.problems.append(
                f"The sheet has this id as {spelling.marked(people[0].label)}. If this is a "
                "group's work, its other members' rows are not filled: the sheet has no groups."
            )
        for person in people:
            at = self._rows[person]
            if standing.score is not None and standing.is_final:
                share = standing.score / (standing.max_score or 1)
                out_of = self._maximum(at) or standing.max_score
                problem = self._enter(at, round(share * out_of, 2))
                whose = f"{spelling.marked(person.label)}: " if len(people) > 1 else ""
                standing.problems += [whose + problem] if problem else []

    def _enter(self, at: int, grade: float) -> str:
        """Returns why the grade is not entered, if it is not."""
        there = self._cell(at, self._grades)
        if number(there) == grade:
            return ""
        if any(NO.fullmatch(key(self._cell(at, column))) for column in self._columns.changeable):
            return f"Moodle has locked the grade, so {grade:g} is not entered."
        if not is_empty(there) and not (self._replace and number(there) is not None):
            remedy = "--replace-grades overwrites it."
            if number(there) is None:
                remedy = "To enter that, empty the cell in the exported sheet and grade again."
            kept = f"The sheet keeps the grade {spelling.marked(there)} that it had"
            return f"{kept}, and the work earns {grade:g}. {remedy}"
        self.table.set(at, self._grades, figure(grade).replace(".", self._decimal_mark))
        return ""

    def _with_grade_column(self, wanted: str | None) -> Columns:
        if self.platform == "canvas":
            grade = platform_columns.assignment_column(self.table.rows[0], wanted)
            points = (row for row in self.table.rows if key(row[0]) == "points possible")
            return replace(self._columns, grade=grade, out_of=cell(next(points, []), grade))
        if self.platform:
            return self._columns
        return roster_columns.with_grade_column(self.table, self._columns, wanted)

    def _read_the_status(self, submission: Submission, person: Person) -> None:
        """Work that did not come through Moodle has the status "overdue", which runs on."""
        cells = [self._cell(self._rows[person], at) for at in self._columns.statuses]
        for status in cells:
            is_ours = submission.platform == "moodle" or moodle_lateness.LATE.search(status)
            if is_ours and not matching.is_named_after(submission, status) and not submission.late:
                submission.late, submission.delay = moodle_lateness.lateness(status)
            if DRAFT.match(status) and not matching.is_named_after(submission, status):
                submission.problems.append("Moodle has this as a draft, which was not submitted.")

    def _maximum(self, at: int) -> float | None:
        return number(self._cell(at, self._columns.maximum) or self._columns.out_of)

    def _mark_in_use(self) -> str:
        """That of the grades, or else of any numbers, or else the one that suits the separator."""
        known, rows = self._columns, self.table.rows[1:]
        grades = (cell(row, at) for row in rows for at in (known.grade, known.maximum))
        details = {known.id, *known.logins, *known.groups, self.table.column("section")}
        others = (one.strip() for row in rows for at, one in enumerate(row) if at not in details)
        suited = "," if getattr(self.table, "separator", "") == ";" else "."
        return _commonest_mark(grades) or _commonest_mark(others) or suited

    def _why(self, unmatched: Submission) -> str:
        if unmatched.platform == "canvas" and not unmatched.platform_id.isdigit():
            return " Canvas's sheet has no anonymous ids: enter the grade in SpeedGrader."
        if unmatched.platform == self.platform == "moodle":
            return " If it is a group, the sheet must have the group's name in its Group column."
        return "" if self.platform else " Put their id or name, as the sheet has it, in its name."


def _commonest_mark(cells: Iterable[str]) -> str | None:
    marks = Counter(found[1] for one in cells if (found := DECIMAL.fullmatch(one)))
    return max(marks, key=marks.__getitem__, default=None)


def _is_a_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS and not is_utf_16(path)


def _readings(path: Path, encoding: str | None) -> list["Fillable"]:
    if not _is_a_workbook(path):
        return [*CsvFile.readings(path, encoding)]

    from gradkit.teacher.spreadsheets.workbook import WorkbookFile  # slow to import

    return [*WorkbookFile.readings(path)]


def _read(path: Path, wanted: str | None, encoding: str | None) -> tuple["Fillable", Columns]:
    tables = _readings(path, encoding)
    try:
        for find in (
            platform_columns.by_header,
            lambda table: platform_columns.by_order(table, wanted),
        ):
            for table in tables:
                if found := find(table):
                    return table, found
    except UnusableInput as error:
        raise UnusableInput(f"{path}: {error}") from error
    if own := roster_columns.find_roster(tables):
        return own
    raise UnusableInput(
        f"{path} has no header above its students, such as id,name,score. Add one, "
        "or name the file's encoding with --encoding if it is not UTF-8."
    )
