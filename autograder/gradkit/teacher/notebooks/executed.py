"""One notebook of one student, after it has run."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gradkit.messages import say
from gradkit.teacher.notebooks.diagnosing import Mismatch
from gradkit.teacher.notebooks.master import Master, name_of
from gradkit.teacher.notebooks.outputs import Failure
from gradkit.teacher.shell.running import Use


@dataclass(frozen=True)
class Executed:
    master: Master
    cells: list[Any]
    numbers: list[int]  # of the cells in the student's file
    mismatches: Sequence[Mismatch]
    remarks: Sequence[str]
    refused: Sequence[Use] = ()
    teachers_failures: Mapping[str, Failure] = field(default_factory=dict)  # by test
    scores: Mapping[str, float | None] | None = None  # by cell, where nbgrader has given them

    @functools.cached_property
    def places(self) -> dict[str, int]:
        """Where each named cell is in `cells`."""
        return {name_of(cell): at for at, cell in enumerate(self.cells) if name_of(cell)}

    def answers_to(self, part: str) -> list[int]:
        names = (cell.name for cell in self.master.answers[part])
        return [self.places[name] for name in names if name in self.places]

    def is_own(self, at: int) -> bool:
        """Whether the student wrote this cell."""
        owner = self.master.named.get(name_of(self.cells[at]))
        return owner is None or owner.is_answer

    def cell_in_words(self, at: int) -> str:
        if self.numbers[at]:
            return say("place.cell", file=self.master.file, cell=self.numbers[at])
        return self.master.file
