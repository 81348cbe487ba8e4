"""Tell a folder of several people from one person's own subfolders."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable

from gradkit.manifest import EXERCISES, TASKS
from gradkit.teacher.intake import names

WORK = re.compile(r"\.(py|ipynb|zip)$", re.I)
ID = re.compile(r"(?:student|learner|user)[ _-]?\d+|(?<![a-z\d])[a-z]{1,4}\d{5,}|\S+@\w+", re.I)
OF_A_CLASS = re.compile(
    r"(?<![a-z])(?:(?:section|class|period|cohort)(?:[ _-]?[a-z])?"
    r"|submissions|submitted|students|downloads?|late)(?![a-z])[ _-]?\d*",
    re.I,
)
PARTS = (
    "week|wk|hw|homework|assignment|lab|ps|pset|ex|exercise|part|task|problem|question|q|unit"
    "|attempt|submission|resubmission|try|version|v|first|second|third|final|new|latest|fixed"
    "|old|backup|bak|copy|scratch|draft|checkpoint|original|starter|template|again|untitled"
    "|my|work|answer|solution|code|src|lib|util|helper|main|test|check|notebook|script|file"
    "|project|archive|kit|gradkit|handcalc|doc|data|linear|regression|ipynb|py|zip|txt|of|and"
)
TOPICS = "|".join({word for name in (*EXERCISES, *TASKS) for word in name.split("_")})
OF_THE_WORK = re.compile(
    rf"(?<![a-z])(?:{PARTS}|{TOPICS})s?(?![a-z])(?:[ _-]?\d{{1,3}}(?!\d))?"
    r"|\(\d+\)|\d{4}-\d\d-\d\d[\dT :_-]*"
)


def owner(name: str) -> str:
    """What may name a person: `student01` of `student01_hw2.py`, and nothing of `week2`."""
    return " ".join(re.findall(r"[^\W_]+", OF_THE_WORK.sub(" ", name.lower())))


def by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths of the work inside each top folder. A loose file has none."""
    inside: dict[str, list[str]] = defaultdict(list)
    for path in filter(WORK.search, paths):
        top, _, rest = path.partition("/")
        inside[top] += [rest] if rest else []
    return inside


def holds_people(folder: str, paths: list[str], alone: bool, zipped: bool = False) -> bool:
    """Whether a folder wraps students. `alone`: no work lies beside it."""
    if not paths or ID.search(folder) or names.platform_label(f"{folder}/{paths[0]}"):
        return False
    children = by_folder(paths)
    if _names_several(children, paths) or (alone and all(map(names.platform_label, paths))):
        return True
    has_exercises = any(_is_an_exercise(name) for name, inner in children.items() if not inner)
    folders = {owner(name) for name, inner in children.items() if inner} - {""}
    people = folders if has_exercises else {*map(owner, children)} - {""}
    is_plain = not owner(OF_A_CLASS.sub("", folder))
    is_class = bool(OF_A_CLASS.search(folder))
    if is_plain and is_class and people:
        return True
    if has_exercises:
        return False
    if is_plain and len(folders) > 1:
        return True
    if alone and len(people) > 1 and (is_plain or is_class or (zipped and _alike(children))):
        return True
    wrappers = (
        holds_people(name, inner, alone, zipped)
        for name, inner in children.items()
        if is_plain or _may_wrap(name, inner, alone)
    )
    return sum(wrappers) == len(children)


def different_owners(paths: Iterable[str]) -> list[str]:
    """Two of these like files, if their names may be those of two people."""
    named = {_owner_words(path): path for path in paths}
    for one, other in itertools.pairwise(sorted(named, key=len)):
        if not one <= other:
            return [named[one], named[other]]
    return []


def _owner_words(path: str) -> frozenset[str]:
    """A file may well be renamed from one attempt's folder to the next."""
    return frozenset(owner(path.rpartition("/")[0] if names.attempt_number(path) else path).split())


def _names_several(children: Iterable[str], paths: list[str]) -> bool:
    """Whether ids, or a platform's labels, name more than one person."""
    ids = {found[0].lower() for name in children if (found := ID.search(name))}
    labelled = [label.student for path in paths if (label := names.platform_label(path))]
    return len(ids) > 1 or (len({*labelled}) > 1 and 2 * len(labelled) > len(paths))


def _is_an_exercise(file: str) -> bool:
    return bool(names.exercise_named(file)) and not owner(file)


def _alike(children: dict[str, list[str]]) -> bool:
    """Whether two entries are notebooks or zips, or hold files of the same name."""
    whole = [name for name, inner in children.items() if not inner and name[-3:].lower() != ".py"]
    files = [file for inner in children.values() for file in {*map(names.bare_stem, inner)}]
    return len(whole) > 1 or len({*files}) < len(files)


def _may_wrap(folder: str, paths: list[str], alone: bool) -> bool:
    """Inside what may be a student's folder, it takes more to be a wrapper."""
    children = by_folder(paths)
    if len(children) == 1:
        return _may_wrap(*children.popitem(), alone)
    return _names_several(children, paths) or (alone and bool(paths and OF_A_CLASS.search(folder)))
