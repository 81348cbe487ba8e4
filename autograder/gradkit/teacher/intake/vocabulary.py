"""Which words in the name of a file or folder are the work's, and which may be a person's."""

import functools
import itertools
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from gradkit.kit import Kit
from gradkit.kit.stubs import stub_files
from gradkit.teacher.intake import names

ID = re.compile(r"(?:student|learner|user)[ _-]?\d+|(?<![a-z\d])[a-z]{1,4}\d{5,}|\S+@\w+", re.I)
OF_ANY_WORK = (
    "week|wk|hw|homework|assignment|lab|ps|pset|ex|exercise|part|task|problem|question|q|unit"
    "|attempt|submission|resubmission|try|version|v|first|second|third|final|new|latest|fixed"
    "|old|backup|bak|copy|scratch|draft|checkpoint|original|starter|template|again|untitled"
    "|my|work|answer|solution|code|src|lib|util|helper|main|test|check|notebook|script|file"
    "|project|archive|kit|gradkit|handcalc|doc|data|ipynb|py|zip|txt|of|and"
)
OF_PEOPLE = re.compile(r"(student|learner|user|pupil|person|team|group)s?|.|\d+")


class Vocabulary:
    """What a kit's exercises, functions and classes are called."""

    def __init__(self, kit: Kit) -> None:
        self._helpers = {name.lower() for name in stub_files(kit).keys() - kit.exercises.keys()}
        self._called = {
            name: re.compile(_any_of([name, *_numbers(kit, name)], zeros="0*"))
            for name in kit.exercises
        }
        spellings = [one for name in kit.exercises for one in (name, *_numbers(kit, name))]
        self._exercise = re.compile(_any_of(s for s in spellings if not s.isdigit()), re.I)
        self._file = re.compile(_any_of(stub_files(kit)), re.I)
        whole = [name.lower() for name in (*stub_files(kit), *kit.tasks, kit.title)]
        words = {word for name in whole for word in (name, *re.findall(r"[^\W_]+", name))}
        topics = sorted(itertools.filterfalse(OF_PEOPLE.fullmatch, words), key=len, reverse=True)
        self._of_the_work = re.compile(
            rf"(?<![a-z])(?:{'|'.join([*map(re.escape, topics), OF_ANY_WORK])})s?(?![a-z])"
            r"(?:[ _-]?\d{1,3}(?!\d))?|\(\d+\)|\d{4}-\d\d-\d\d[\dT :_-]*"
        )

    def exercise_named(self, path: str) -> str | None:
        """The one exercise that a file is named after, whatever is added to the name."""
        if self.is_a_helper(path):
            return None
        stem = names.CODE.sub("", PurePosixPath(path).name).lower()
        found = {n: m.span() for n, called in self._called.items() if (m := called.search(stem))}
        if not found:
            return None
        around_all = min(start for start, _ in found.values()), max(e for _, e in found.values())
        named = [name for name, span in found.items() if span == around_all]
        return named[0] if len(named) == 1 else None

    def is_a_helper(self, path: str) -> bool:
        """Whether it has the name of a file that the kit hands out with nothing to fill in."""
        return names.bare_stem(path).lower() in self._helpers

    def is_a_test(self, path: str) -> bool:
        prefix, _, rest = PurePosixPath(path).name.partition("_")
        is_named_so = prefix == "test" and rest.endswith(".py") and self._exercise.match(rest)
        return bool(is_named_so) and not self._file.fullmatch(names.bare_stem(path))

    def is_spare(self, path: str) -> bool:
        """An exercise may itself have a word such as `copy` in its name."""
        folder, _, file = path.rpartition("/")
        return bool(names.SPARE.search(f"{folder}/{self._file.sub('', file, count=1)}"))

    def beside_the_exercise(self, stem: str) -> str:
        """A loose file's name before its exercise's or else, if that may be a person, after it."""
        found = self._exercise.finditer(stem)
        first = next((one for one in found if stem[: one.start()][-1:] in " _.-"), None)
        if first is None:
            return stem
        after = stem[first.end() :].lstrip(" _.-")
        return stem[: first.start()].rstrip(" _.-") or (after if self.owner(after) else "")

    def owner(self, name: str) -> str:
        """What may name a person: `student01` of `student01_hw2.py`, and nothing of `week2`."""
        return " ".join(re.findall(r"[^\W_]+", self._of_the_work.sub(" ", name.lower())))

    def different_owners(self, paths: Iterable[str]) -> list[str]:
        """Two of these like files, if their names may be those of two people."""
        named = {self._owner_words(path): path for path in paths}
        for one, other in itertools.pairwise(sorted(named, key=len)):
            if not one <= other:
                return [named[one], named[other]]
        return []

    def _owner_words(self, path: str) -> frozenset[str]:
        """A file may well be renamed from one attempt's folder to the next."""
        kept = path.rpartition("/")[0] if names.attempt_number(path) else path
        return frozenset(self.owner(kept).split())


@functools.lru_cache(maxsize=16)
def vocabulary(kit: Kit) -> Vocabulary:
    return Vocabulary(kit)


def _numbers(kit: Kit, name: str) -> list[str]:
    """`week4` stands for `week4_sorting`, unless another file has it too. A bare 4 never does."""
    short = kit.exercises[name].short_name
    sharing = [one for one in kit.exercises.values() if one.short_name.lower() == short.lower()]
    return [short] if len(sharing) == 1 and not short.isdigit() else []


def _any_of(spellings: Iterable[str], zeros: str = "") -> str:
    """A pattern for these names, the longest first, however their parts are joined."""
    patterns = []
    for name in sorted(spellings, key=len, reverse=True):
        parts = re.findall(r"\d+|[^\d _-]+", name.lower()) or [name]
        exact = (f"{zeros}{int(p)}" if zeros and p.isdecimal() else re.escape(p) for p in parts)
        start = r"(?<!\d)" if parts[0].isdecimal() else ""
        end = r"(?!\d)" if parts[-1].isdecimal() else "(?![a-z])"
        patterns.append(f"(?<![a-z]){start}{'[ _-]?'.join(exact)}{end}")
    return "|".join(patterns) or "(?!)"
