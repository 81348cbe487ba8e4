"""The pairs of a class who are unusually alike, with their code side by side."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gradkit.kit import Task
from gradkit.kit.solutions import MARKER
from gradkit.kit.stubs import solutions_of, stubs_for
from gradkit.load.notebook import DEFINES, lines_of
from gradkit.teacher.likeness.pairs import SOLUTION, Likeness, Pair
from gradkit.teacher.likeness.patterns import read_code, words_of
from gradkit.teacher.record import Record
from gradkit.teacher.reports.code_rows import CodeRow, listing

if TYPE_CHECKING:
    from gradkit.teacher.notebooks.master import Master

HELPERS = "helper functions"
MOST_WITH_CODE, MOST_FUNCTIONS = 100, 3


@dataclass
class Material:
    """What the teacher wrote."""

    solution: dict[str, str] = field(default_factory=dict)  # by part
    handed_out: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, tasks: Sequence[Task], notebooks: Sequence["Master"]) -> "Material":
        functions = [task for task in tasks if task.stub]
        material = cls({task.name: _solution(task) for task in functions})
        material.handed_out += stubs_for(functions).values() if functions else []
        for notebook in notebooks:
            material.handed_out += [cell.given for cell in notebook.cells]
            for part, cells in notebook.answers.items():
                solved = (cell.solved for cell in cells if cell.kind == "code")
                material.solution[part] = _without_markers("\n\n".join(solved))
        return material


@dataclass
class ShownPair:
    pair: Pair
    functions: list[str]  # the pair's, with a test cell's id replaced by what it tests
    mistakes: list[tuple[str, str]]  # the same
    comment: str = ""  # the most unusual one, as the first student wrote it
    sides: dict[str, tuple[list[CodeRow], list[CodeRow]]] = field(
        default_factory=dict
    )  # by function
    also_in: dict[str, list[str]] = field(default_factory=dict)  # who else has each function


class SimilarWork:
    """Each student's code is kept compressed, so that a large class needs little memory."""

    def __init__(self, material: Material) -> None:
        self._likeness = Likeness(material.solution, material.handed_out)
        self._packed = {SOLUTION: _packed(material.solution, {})}
        self._solution = material.solution
        self._subjects: dict[tuple[str, str], str] = {}
        self._holders: dict[int, list[str]] = defaultdict(list)  # by the hash of a function
        self._of_groups: set[tuple[str, int]] = set()  # each with the hash of its code

    def add(self, record: Record, group: str = "") -> None:
        """The work that a group's members share counts once."""
        code = {HELPERS: "\n\n".join(record.helpers)} if record.helpers else {}
        for name in filter(record.is_written, record.result.functions):
            if (text := record.code.get(name)) and text not in code.values():
                code[name] = text
        if group:
            if (work := (group, hash(repr(code)))) in self._of_groups:
                return
            self._of_groups.add(work)
        mistakes = [(name, one) for name, kinds in record.alike.items() for one in kinds.values()]
        self._subjects |= {
            one: record.subjects[one[0]] for one in mistakes if one[0] in record.subjects
        }
        for text in code.values():
            self._holders[hash(text.strip())].append(record.student)
        self._likeness.add(record.student, code, mistakes)
        self._packed[record.student] = _packed(code, record.first_lines)

    def pairs(self) -> list[ShownPair]:
        found = self._likeness.pairs()
        return [
            *map(self._with_code, found[:MOST_WITH_CODE]),
            *map(self._shown, found[MOST_WITH_CODE:]),
        ]

    def _shown(self, pair: Pair) -> ShownPair:
        mistakes = [(self._subjects.get(one, one[0]), one[1]) for one in pair.mistakes]
        return ShownPair(pair, [*map(self._named, pair.functions)], [*dict.fromkeys(mistakes)])

    def _named(self, part: str) -> str:
        defined = DEFINES.findall(self._solution.get(part, ""))
        return ", ".join(defined) or part

    def _with_code(self, pair: Pair) -> ShownPair:
        (one, starts), (other, other_starts) = (
            json.loads(zlib.decompress(self._packed[student])) for student in pair.students
        )
        common = [name for name in one if name in other]
        worded = [name for name in common if any(_telling(one[name], pair))]
        mistaken = [name for name, _ in pair.mistakes if name in common]
        chosen = [*pair.functions[:1], *worded[:1], *mistaken[:1], *pair.functions, *worded]
        sides = {
            self._named(name): (
                _side(one[name], starts.get(name, 1), other[name], pair),
                _side(other[name], other_starts.get(name, 1), one[name], pair),
            )
            for name in [*dict.fromkeys(chosen or common)][:MOST_FUNCTIONS]
        }
        also_in = {
            self._named(name): others
            for name in pair.functions[:MOST_FUNCTIONS]
            if (others := self._others_with({one[name], other[name]}, pair))
        }
        comments = re.findall("#+(.*)", "\n".join(one.values()))
        first = (text.strip() for text in comments if [words_of(text)] == pair.comments[:1])
        return replace(self._shown(pair), comment=next(first, ""), sides=sides, also_in=also_in)

    def _others_with(self, texts: set[str], pair: Pair) -> list[str]:
        holders = {student for text in texts for student in self._holders[hash(text.strip())]}
        return sorted(holders.difference(pair.students))


def _packed(code: dict[str, str], first_lines: dict[str, int]) -> bytes:
    return zlib.compress(json.dumps([code, first_lines]).encode(), 1)


def _solution(task: Task) -> str:
    solution = solutions_of(task.kit)[task.exercise]
    lines = lines_of(solution.graded[task.name])
    return _without_markers("\n".join(solution.text.split("\n")[lines.start - 1 : lines.stop - 1]))


def _without_markers(code: str) -> str:
    return "\n".join(line for line in code.split("\n") if not MARKER.match(line))


def _telling(text: str, pair: Pair) -> Iterator[int]:
    """The lines with one of the pair's comments or names."""
    code = read_code(text)
    yield from (line for line, words in code.comments.items() if words in pair.comments)
    names, rows = code.names.intersection(pair.names), text.split("\n")
    for line in (line for lines in code.lines for line in lines) if names else ():
        if names.intersection(re.findall(r"\w+", rows[line - 1])):
            yield line


def _side(text: str, first: int, other: str, pair: Pair) -> list[CodeRow]:
    code, theirs = read_code(text), {*read_code(other).patterns}
    statements = zip(code.patterns, code.lines, strict=True)
    shared = {line for pattern, lines in statements if pattern in theirs for line in lines}
    return [*listing(text, first, {*shared, *_telling(text, pair)})]
