"""Match submissions to the people on a class list."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from gradkit.teacher.intake import spelling
from gradkit.teacher.intake.submission import Submission

NOT_IN_FILE_NAMES = re.compile(r"&?amp;|[&<>\"`|':\\/?*]")
DIGITS = re.compile(r"\d+(\.\d+)?", re.A)
LONG_NUMBER = re.compile(r"\d{4,}")
FIELD_ENDS = re.compile(r"[\d_+()（）\[\]]+| - |(?<=[\u2e80-\ud7ff])[- ](?=..)")


@dataclass(frozen=True)
class Person:
    key: str  # what the list's owner calls this entry
    name: str = ""  # "First Last" or "Last, First"
    platform_id: str = ""
    logins: tuple[str, ...] = ()
    platform: str = ""  # whose id that is, if the list says
    alias: str = ""  # Moodle's word for "Participant"
    groups: tuple[str, ...] = ()  # from each column of the list that may name groups

    @property
    def label(self) -> str:
        if not self.platform and self.logins:
            return f"{self.logins[0]} {self.name}".strip()
        return self.name or f"{self.alias}{self.platform_id}" or self.key


Clue = tuple[Callable[[Submission], Iterable[str]], Callable[[Person], Iterable[str]]]


def match(submissions: Sequence[Submission], people: Sequence[Person]) -> dict[str, Person]:
    """By student, for a platform's list or a gradebook."""
    misled = _with_ids_of_another_kind(submissions, people)
    return _by_clues([one for one in submissions if one.student not in misled], people, CLUES)


def match_roster(
    submissions: Sequence[Submission], people: Sequence[Person], in_part: bool = True
) -> dict[str, Person]:
    """For a list of ids and names. With `in_part`, they may be part of a submission's name."""
    matched = _by_clues(submissions, people, WHOLE_CLUES + PART_CLUES if in_part else WHOLE_CLUES)
    named = _by_clues(submissions, people, [(_fields, _spellings)], one_each=False)
    return {
        one.student: person
        for one in submissions
        if (person := matched.get(one.student)) and not _has_another_id(one, person)
        if named.get(one.student, person) == person or {*_fields(one)} & {*_spellings(person)}
    }


def _by_clues(
    submissions: Sequence[Submission],
    people: Sequence[Person],
    clues: list[Clue],
    one_each: bool = True,
) -> dict[str, Person]:
    """A clue counts only when it fits one person and, with `one_each`, one submission."""
    matched: dict[str, Person] = {}
    for ours, theirs in clues:
        taken = set(matched.values())
        index = defaultdict(set)
        for person in people:
            for clue in filter(None, theirs(person)):
                index[clue].add(person)
        fits = {
            one.student: {p for clue in ours(one) for p in index[clue] if not _differ(one, p, clue)}
            for one in submissions
            if one.student not in matched
        }
        claims = Counter(person for found in fits.values() for person in found)
        for student, found in fits.items():
            for person in found if len(found) == 1 else ():
                if not one_each or (claims[person] == 1 and person not in taken):
                    matched[student] = person
    return matched


def match_with_groups(
    submissions: Sequence[Submission], people: Sequence[Person]
) -> dict[str, list[Person]]:
    """A Moodle group's work is each member's. Its number is the group's, and no participant's."""
    if not any(person.platform for person in people):
        return {student: [one] for student, one in match_roster(submissions, people).items()}
    by_id = {person.platform_id: person for person in people}
    unknown = [
        one
        for one in submissions
        if one.platform in ("moodle", "")
        if not (one.platform_id in by_id and is_named(one, by_id[one.platform_id]))
    ]
    columns = range(max((len(person.groups) for person in people), default=0))
    teams = max((_teams(unknown, people, at) for at in columns), key=len, default={})
    # Where some are groups, so are the other unknown names, and their numbers must not be used.
    left_out = {one.student for one in unknown if one.platform and teams} | {*teams}
    singles = match([one for one in submissions if one.student not in left_out], people)
    in_a_team = {person for members in teams.values() for person in members}
    return {student: members for student, members in teams.items() if members} | {
        student: [person] for student, person in singles.items() if person not in in_a_team
    }


def names_agree(submission: Submission, person: Person) -> bool:
    """Loosely, for an id that already fits: a platform may show a name in several ways."""
    ours = _letters(submission.name)
    is_unreadable = not _letters(person.name) or spelling.is_garbled(person.name)
    if is_unreadable or _is_blind(submission, person):
        return True
    words = [word for word in map(_letters, re.split(r"[\s,]+", person.name)) if word]
    shared = sum(len(word) for word in words if word in ours)
    return ours in words or 2 * shared >= sum(map(len, words))


def is_named_after(submission: Submission, group: str) -> bool:
    return _in_a_file_name(submission.name) == _in_a_file_name(group)


def plain_id(id: str) -> str:
    """What is left of an id after a spreadsheet has changed it."""
    if DIGITS.fullmatch(id):
        text = f"{Decimal(id):f}"
        return text.rstrip("0").removesuffix(".") if "." in text else text
    return unicodedata.normalize("NFC", id).casefold()


def _teams(
    submissions: Sequence[Submission], people: Sequence[Person], column: int
) -> dict[str, list[Person]]:
    """The members for each submission with a group's name, or nobody if two names are alike."""
    groups: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        groups[_in_a_file_name(person.groups[column])].append(person)
    named = {one.student: _in_a_file_name(one.name) for one in submissions}
    claims = Counter(named.values())
    return {
        student: groups[name] if claims[name] == len(spellings) == 1 else []
        for student, name in named.items()
        if name and (spellings := {person.groups[column] for person in groups[name]})
    }


def _in_a_file_name(group: str) -> str:
    text = NOT_IN_FILE_NAMES.sub("", unicodedata.normalize("NFC", group))
    return " ".join(text.replace("_", " ").split())


def _with_ids_of_another_kind(
    submissions: Sequence[Submission], people: Sequence[Person]
) -> set[str]:
    """Moodle numbers groups, participants and users apart, so an equal number may be chance."""
    by_id = {person.platform_id: person for person in people if person.platform_id}
    pairs = [(one, by_id[one.platform_id]) for one in submissions if one.platform_id in by_id]
    pairs = [(one, person) for one, person in pairs if one.platform == "moodle"]
    misfits = {one.student for one, person in pairs if not names_agree(one, person)}
    return misfits if 2 * len(misfits) >= len(pairs) else set()


def is_named(submission: Submission, person: Person) -> bool:
    return _letters(submission.name) in _spellings(person)


def _is_blind(submission: Submission, person: Person) -> bool:
    """Older versions of Moodle put the group's name in front."""
    words = filter(None, (_letters(person.alias), "participant"))
    return submission.platform == "moodle" and _letters(submission.name).endswith(tuple(words))


def _differ(submission: Submission, person: Person, clue: str) -> bool:
    """Whether ids rule a person out. One platform's ids mean nothing on another."""
    if len({submission.platform, person.platform} - {""}) == 2:
        return clue == submission.platform_id
    return len({submission.platform_id, person.platform_id} - {""}) == 2


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _spellings(person: Person) -> list[str]:
    """The family name may come first or last."""
    parts = person.name.split("," if "," in person.name else None)
    return [_letters("".join(parts[at:] + parts[:at])) for at in range(len(parts))]


def _fields(submission: Submission) -> list[str]:
    """What may be the name in `2027001_Ann Lee_hw2` or `ann_lee_2027001`."""
    name = submission.name
    return [*map(_letters, [name, re.sub(r"\d", "", name), *FIELD_ENDS.split(name)])]


def _plain_ids(ids: Iterable[str]) -> list[str]:
    texts = (unicodedata.normalize("NFKC", id).lstrip("#'") for id in ids)
    return [plain_id(_in_digits(text)) for text in texts]


def _in_digits(id: str) -> str:
    """A spreadsheet may show 2027001 as 2,027,001 or 2.027001E+06."""
    if re.fullmatch(r"\d{1,3}([,. ]\d{3}){2,}", id):
        return re.sub(r"\D", "", id)
    found = re.fullmatch(r"(\d)[.,](\d+)E\+(\d\d?)", id, re.I)
    return found[1] + found[2] if found and len(found[2]) == int(found[3]) else id


def _ids_within(submission: Submission) -> list[str]:
    name = unicodedata.normalize("NFKC", submission.name)
    words = re.findall(r"[A-Za-z\d]{3,}", name) + re.findall(r"[A-Za-z]+\d+", name)
    return _plain_ids([*words, *LONG_NUMBER.findall(name)])


def _has_another_id(submission: Submission, person: Person) -> bool:
    """As a namesake has: a number of the same length, or an email address, that is not theirs."""

    def by_kind(texts: Iterable[str]) -> dict[int, set[str]]:
        kinds = defaultdict(set)
        for text in map(str.casefold, texts):
            for id in [text] if "@" in text else LONG_NUMBER.findall(text):
                kinds[0 if "@" in id else len(id)].add(id)
        return kinds

    own = [submission.name, *submission.logins]
    if {*_plain_ids(own), *_ids_within(submission)} & {*_plain_ids(_logins(person))}:
        return False
    ours, theirs = by_kind(own), by_kind(person.logins)
    is_same_user = bool(person.platform_id) and submission.platform_id == person.platform_id
    return not is_same_user and any(
        ours[kind].isdisjoint(theirs[kind]) for kind in {*ours} & {*theirs}
    )


def _logins(person: Person) -> list[str]:
    logins = [login.casefold() for login in (person.platform_id, *person.logins)]
    return [*logins, *(login.partition("@")[0] for login in logins)]


CLUES: list[Clue] = [
    (
        lambda one: [one.student if one.platform_id else one.name or one.student],
        lambda person: person.logins,
    ),
    (lambda one: [one.platform_id], lambda person: [person.platform_id]),
    (lambda one: map(str.casefold, one.ids), _logins),
    (lambda one: [_letters(one.name)], _spellings),
]
WHOLE_CLUES: list[Clue] = [
    (lambda one: [one.platform_id], lambda person: [person.platform_id]),
    (lambda one: [one.name, *one.logins], lambda person: person.logins),
    (lambda one: _plain_ids([one.name, *one.logins]), lambda person: _plain_ids(_logins(person))),
    (lambda one: [_letters(one.name)], _spellings),
]
PART_CLUES: list[Clue] = [
    (_ids_within, lambda person: _plain_ids(_logins(person))),
    (_fields, _spellings),
]
