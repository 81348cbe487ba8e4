"""Find what each column of a Canvas or Moodle grade sheet holds."""

import re
from dataclasses import dataclass

from gradkit.errors import UnusableInput
from gradkit.teacher.spreadsheets.cells import Spreadsheet, cell, key, number

ASSIGNMENT = re.compile(r"(.*\S) *\((\d+)\)")
LOGINS = ("sis login id", "sis user id", "integration id", "email address", "id number", "username")
PARTICIPANT = re.compile(r"(?![a-z]{1,4}\W?\d|student)(\D+)[1-9]\d*", re.I | re.A)


@dataclass(frozen=True)
class Columns:
    platform: str  # empty for a teacher's own roster
    id: int | None  # the platform's
    grade: int | None  # None where the sheet is only read for its people
    names: tuple[int, ...] = ()
    logins: tuple[int, ...] = ()
    maximum: int | None = None  # Canvas has a row for it
    statuses: tuple[int, ...] = ()  # one of these is the status
    groups: tuple[int, ...] = ()  # one of these may hold each student's group
    changeable: tuple[int, ...] = ()
    title: str = ""  # of a roster's column of grades
    out_of: str = ""  # the maximum, if that title states it


def by_header(table: Spreadsheet) -> Columns | None:
    """Canvas's header is always in English, and Moodle's may be."""

    def found(*names: str) -> tuple[int, ...]:
        return tuple(at for name in names if (at := table.column(name)) is not None)

    known = found("identifier", "grade")
    if len(known) == 2 and found("maximum grade", "grade can be changed", "status"):
        return Columns(
            "moodle",
            known[0],
            known[1],
            found("full name"),
            found(*LOGINS),
            table.column("maximum grade"),
            found("status"),
            found("group"),
            found("grade can be changed"),
        )
    names = found("student") or found("lastname", "firstname")
    has_points = any(key(row[0]) == "points possible" for row in table.rows[1:4])
    if names and found("id") and (has_points or found("sis login id", "sis user id")):
        return Columns("canvas", table.column("id"), None, names, found(*LOGINS))
    return None


def by_order(table: Spreadsheet, wanted: str | None) -> Columns | None:
    """Moodle's worksheet in any language, if just one column can be the grade.

    Its order is: identifier, name and other details unless marking is blind, status, group and
    marker where they are in use, grade, maximum, state of marking, whether the grade can change.
    """
    header, *rows = table.rows
    words = {
        found and found[1] for row in rows for found in [PARTICIPANT.fullmatch(row[0].strip())]
    }
    if len(words) != 1 or None in words or PARTICIPANT.fullmatch(header[0]):
        return None
    cells = [{cell(row, at) for row in rows} for at in range(len(header))]
    grades = [at for at in range(2, len(header) - 2) if _are_grades(*cells[at : at + 3])]
    if not grades:
        if any(len(column) == 1 and "\n" in min(column) for column in cells[3:]):
            raise UnusableInput("it has a scale, and no maximum. Grade with points in Moodle.")
        return None
    named = [at for at in grades if key(header[at]) == key(wanted or "")]
    if len(grades := named or grades) > 1:
        listed = ", ".join(repr(header[at]) for at in grades)
        raise UnusableInput(f"name the column of grades with --column, from {listed}.")
    grade = grades[0]
    has_names = grade > 2 and 2 * len(cells[1]) > len(rows)
    return Columns(
        "moodle",
        0,
        grade,
        (1,) if has_names else (),
        tuple(at for at in range(2, grade) if all("@" in one for one in cells[at] - {""})),
        grade + 1,
        statuses=tuple(range(max(grade - 3, 1 + has_names), grade)),
        groups=tuple(at for at in (grade - 2, grade - 1) if at > 1),
        changeable=(grade + 2, grade + 3),
    )


def _are_grades(grades: set[str], maxima: set[str], after: set[str]) -> bool:
    """Numbers or nothing, then one number for everyone, and then words."""
    is_maximum = len(maxima) == 1 and all(map(number, maxima))
    are_words = all(one and not any(map(str.isdigit, one)) for one in after)
    return is_maximum and are_words and all(number(one) is not None for one in grades - {"", "-"})


def assignment_column(header: list[str], wanted: str | None) -> int:
    titled = {at: ASSIGNMENT.fullmatch(name.strip()) for at, name in enumerate(header)}
    columns = {at: found for at, found in titled.items() if found}
    fits = [
        at
        for at, found in columns.items()
        if wanted is None or key(wanted) in (key(found[0]), key(found[1]), found[2])
    ]
    if len(fits) == 1:
        return fits[0]
    if not columns:
        raise UnusableInput(
            "it has no assignment's column, such as 'Week 2 (1234)'. "
            "Create the assignment in Canvas, and export the sheet again."
        )
    listed = ", ".join(repr(found[0]) for found in columns.values())
    unknown = f"no column is called {wanted!r}. " if wanted and not fits else ""
    raise UnusableInput(f"{unknown}Name the column to fill with --column, from {listed}.")
