"""Match submissions to the people on a class list."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from gradkit.teacher.intake.students import Submission


@dataclass(frozen=True)
class Person:
    key: str  # what the list's owner calls this entry
    name: str = ""  # "First Last" or "Last, First"
    platform_id: str = ""
    logins: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name or self.platform_id or self.key


def match(submissions: Sequence[Submission], people: Sequence[Person]) -> dict[str, Person]:
    """By student. A clue counts only when it fits one person and one submission."""
    matched: dict[str, Person] = {}
    for ours, theirs in CLUES:
        taken = set(matched.values())
        index = defaultdict(set)
        for person in people:
            for clue in filter(None, theirs(person)):
                index[clue].add(person)
        fits = {
            one.student: {p for clue in ours(one) for p in index[clue] if not _differ(one, p)}
            for one in submissions
            if one.student not in matched
        }
        claims = Counter(person for found in fits.values() for person in found)
        for student, found in fits.items():
            if len(found) == 1 and claims[person := found.pop()] == 1 and person not in taken:
                matched[student] = person
    return matched


def _differ(submission: Submission, person: Person) -> bool:
    return len({submission.platform_id, person.platform_id} - {""}) == 2


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _spellings(person: Person) -> list[str]:
    before, _, after = person.name.partition("," if "," in person.name else " ")
    return [_letters(before + after), _letters(after + before)]


def _logins(person: Person) -> list[str]:
    logins = [login.casefold() for login in (person.platform_id, *person.logins)]
    return [*logins, *(login.partition("@")[0] for login in logins)]


CLUES: list[tuple[Callable[[Submission], Iterable[str]], Callable[[Person], Iterable[str]]]] = [
    (lambda one: [one.student], lambda person: person.logins),
    (lambda one: [one.platform_id], lambda person: [person.platform_id]),
    (lambda one: map(str.casefold, one.ids), _logins),
    (lambda one: [_letters(one.name)], _spellings),
]
