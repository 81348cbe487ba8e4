"""Find the header, ids, names and grades in a teacher's own class list, in any language.

Well-known titles are taken at their word. Other columns are told by what they hold.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from gradkit.errors import UnusableInput
from gradkit.teacher.spreadsheets.cells import Spreadsheet, cell, is_empty, key
from gradkit.teacher.spreadsheets.platform_columns import Columns

ID = re.compile(
    r"(student|org(defined)?|user|net|sis|login)?id(number)?|(student|roll)(no|nr|number|nummer)"
    r"|login|username|e?mail(address)?|matrikel(nr|nummer)|matr[ií]c[ou]l[ae]|numéroétudiant"
    r"|[学學][号號]|学籍(号|番号)|学生(证号|编号|番号)|학번"
)
FULL_NAME = re.compile(r"(full|student)?name|student|(学生)?姓名|名字|氏名|이름|성명|фио")
FAMILY_NAME = re.compile(r"(last|family|sur|nach)name|nom|apellidos?|cognome|achternaam|фамилия|姓")
GIVEN_NAME = re.compile(r"(first|given|fore|vor)name|pr[ée]nom|nombre|nome|voornaam|имя|名")
GRADE = re.compile(
    r"grade|score|marks?|points|note|nota|punkte|voto|cijfer|оценка|балл|成[绩績]|分[数數]|得分|点数|성적|점수"
)
REMARK = re.compile(r"comments?|remarks?|notes|feedback|signature|备注|備[註考]|签名|评语|비고")
LIKE_AN_ID = re.compile(r"\S+@\S+|(?=.*\d)#?[\w/-]{4,}")
STATED_MAXIMUM = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)([\d.]+)")
OF_AN_ASSIGNMENT = re.compile(r"Total Pts: \d|MaxPoints:")  # a sum has "up to"
NEW_TITLE = "score"

T = TypeVar("T", bound=Spreadsheet)


def find_roster(tables: Sequence[T]) -> tuple[T, Columns] | None:
    """Among the ways to read a file, the one that starts at its header."""
    for fits in (_has_both_titles, _stands_above_ids, _has_a_title):
        for table in tables:
            if len(table.rows) > 1 and fits(table):
                ids = _id_columns(table)
                return table, Columns("", None, None, _name_columns(table, ids), ids)
    return None


def with_grade_column(table: Spreadsheet, columns: Columns, wanted: str | None) -> Columns:
    """The column may be a new one, after the last."""
    taken = {*columns.names, *columns.logins}
    titles = {at: title for at, title in _titles(table, columns).items() if at not in taken}
    if wanted:
        if any(key(wanted) == key(cell(table.rows[0], at)) for at in taken):
            raise UnusableInput(f"the column {wanted!r} holds the students. Name another.")
        fits = [at for at in titles if key(titles[at]) == key(wanted)]
        fits = fits or [at for at in titles if _starts_with(titles[at], wanted)]
    else:
        people = [row for row in table.rows[1:] if is_a_person(row, columns)]
        empty = [at for at in titles if all(is_empty(cell(row, at)) for row in people)]
        fits = [at for at in titles if GRADE.fullmatch(_word(titles[at]))]
        fits = fits or [at for at in empty if not REMARK.fullmatch(_word(titles[at]))]
        fits = fits or [at for at in titles if OF_AN_ASSIGNMENT.search(titles[at])]
    if len(fits) > 1:
        listed = ", ".join(repr(titles[at]) for at in fits)
        raise UnusableInput(f"name the column to fill with --column, from {listed}.")
    if not fits:
        return replace(columns, grade=max(map(len, table.rows)), title=wanted or NEW_TITLE)
    stated = STATED_MAXIMUM.search(titles[fits[0]])
    return replace(
        columns, grade=fits[0], title=titles[fits[0]], out_of=stated[1] if stated else ""
    )


def is_a_person(row: list[str], columns: Columns) -> bool:
    """And not a second line of the header, or a total at the foot."""
    ids = [cell(row, at) for at in columns.logins]
    has_a_name = any(cell(row, at) for at in columns.names)
    return has_a_name or any(map(LIKE_AN_ID.fullmatch, ids) if columns.names else ids)


def _titles(table: Spreadsheet, columns: Columns) -> dict[int, str]:
    """A header may have a second line, under a title that spans several columns."""
    header = table.rows[:1] if is_a_person(table.rows[1], columns) else table.rows[:2]
    titles = {at: title.strip() for row in header for at, title in enumerate(row) if title.strip()}
    return dict(sorted(titles.items()))


def _starts_with(title: str, wanted: str) -> bool:
    """As `Week 2 [Total Pts: 10]` does with `Week 2`, and `Week 20` does not."""
    return bool(re.match(rf"{re.escape(key(wanted))} ?([(（\[<]|points grade)", key(title)))


def _word(title: str) -> str:
    return "".join(filter(str.isalnum, re.split(r"[(（]", title)[0].casefold()))


def _titled(table: Spreadsheet, words: re.Pattern[str]) -> list[int]:
    return [at for at, title in enumerate(table.rows[0]) if words.fullmatch(_word(title))]


def _titled_names(table: Spreadsheet) -> list[int]:
    """German has Name beside Vorname, and Spanish has Nombre alone."""
    family = _titled(table, FAMILY_NAME) or _titled(table, FULL_NAME)
    return family[:1] + _titled(table, GIVEN_NAME)[:1]


def _has_both_titles(table: Spreadsheet) -> bool:
    return bool(_titled(table, ID) and _titled_names(table))


def _has_a_title(table: Spreadsheet) -> bool:
    return bool(_titled(table, ID) or _titled_names(table))


def _stands_above_ids(table: Spreadsheet) -> bool:
    header = table.rows[0]
    has_data = any(re.search(r"@|^\W*\w*\d{4}\w*$", title) for title in header[:2])
    return (
        len([*filter(str.strip, header)]) > 1
        and not has_data
        and any(
            cell(header, at)
            and not LIKE_AN_ID.fullmatch(cell(header, at))
            and LIKE_AN_ID.fullmatch(_cells(table, at)[0])
            for at in _like_ids(table)
        )
    )


def _cells(table: Spreadsheet, at: int) -> list[str]:
    return [text for row in table.rows[1:] if (text := cell(row, at))]


def _varied(table: Spreadsheet, pattern: str | re.Pattern[str], share: float) -> list[int]:
    """The columns in which over this share of the rows have a cell of their own that fits."""
    return [
        at
        for at in range(len(table.rows[0]))
        if len({text for text in _cells(table, at) if re.fullmatch(pattern, text)})
        > share * max(len(_cells(table, at)), len(table.rows) / 2)
    ]


def _like_ids(table: Spreadsheet) -> list[int]:
    return _varied(table, LIKE_AN_ID, 0.6)


def _id_columns(table: Spreadsheet) -> tuple[int, ...]:
    """Numbers come before email addresses. Short numbers count only if there is nothing else."""
    found = [*dict.fromkeys(_titled(table, ID) + _like_ids(table))]
    found = found or [at for at in _varied(table, r"\w*\d\w*", 0.9) if at == 0]
    return tuple(sorted(found, key=lambda at: "@" in "".join(_cells(table, at))))


def _name_columns(table: Spreadsheet, ids: tuple[int, ...]) -> tuple[int, ...]:
    if titled := _titled_names(table):
        return tuple(titled)
    words = [at for at in _varied(table, r"[^\d@]+", 0.5) if at not in ids]
    is_half = words and all(re.fullmatch(r"[^ \u2e80-\ud7ff]+", n) for n in _cells(table, words[0]))
    return tuple(words[: 2 if is_half and words[0] + 1 in words else 1])
