"""Apply manual grades, and flag one when the automatic score under it changes."""

import contextlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from gradkit.files import write_atomically
from gradkit.teacher.manual import LATE_PENALTY, MANUAL_FILE, TOTAL, Entries, Entry
from gradkit.teacher.penalty import LatePenalty
from gradkit.teacher.record import Record
from gradkit.teacher.spreadsheets.cells import figure
from gradkit.teacher.standing import Standing, copy_warning

DAMAGED = (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError)


class Overruled:
    """Remembers which automatic score each row of manual.csv was written over, until it is edited.

    Make it before grading, while results/ still holds the scores that the teacher saw.
    """

    def __init__(self, out: Path, entries: Entries, rule: LatePenalty | None) -> None:
        self._path, self._rule = out / ".manual-seen.json", rule
        self._entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._stored: dict[str, Any] = {}
        with contextlib.suppress(*DAMAGED):
            self._stored = {**json.loads(self._path.read_bytes())["students"]}
        self._seen: dict[str, Any] = {}
        for (student, part), entry in entries.items():
            self._entries[student][part] = entry
            if self._stored.get(row := _row(student, part), {}).get("row") == vars(entry):
                self._seen[row] = self._stored[row]
            elif part != LATE_PENALTY:
                with contextlib.suppress(*DAMAGED):
                    self._see(Record.load(out, student), part)
        self.save()

    def apply(self, record: Record, standing: Standing) -> None:
        """A manual total is final, so no late penalty is taken from it."""
        entries = self._entries[standing.student]
        standing.comments |= {part: one.comment for part, one in entries.items() if one.comment}
        scores = {part: one.score for part, one in entries.items() if one.score is not None}
        penalty = scores.pop(LATE_PENALTY, None)
        if TOTAL in scores and record.state != "graded":  # the teacher has seen to it
            standing.problems = copy_warning(record)
        for part, score in scores.items():
            if part == TOTAL:
                standing.manual_total = score
            else:
                standing.scores[part] = score
                standing.by_hand.add(part)
            standing.problems += self._changes(record, part, score)
        if penalty is not None:
            standing.penalty = round(min(penalty, standing.earned), 2)
        elif self._rule and TOTAL not in scores:
            self._rule.charge(standing)

    def save(self) -> None:
        if self._seen != self._stored:
            write_atomically(self._path, json.dumps({"format": 1, "students": self._seen}))
            self._stored = dict(self._seen)

    def _changes(self, record: Record, part: str, score: float) -> list[str]:
        if (row := _row(record.student, part)) not in self._seen:
            self._see(record, part)
        then, now = self._seen[row]["earned"], _earned(record, part)
        if now == then:
            return []
        return [
            f"{part or 'The total'} keeps its manual {figure(score)}; it now earns {_said(*now)}, "
            f"and earned {_said(*then)} before. To settle this, change its score or comment "
            f"in {MANUAL_FILE}, or delete the row."
        ]

    def _see(self, record: Record, part: str) -> None:
        row = vars(self._entries[record.student][part])
        self._seen[_row(record.student, part)] = {"row": row, "earned": _earned(record, part)}


def _row(student: str, part: str) -> str:
    return f"{student}/{part}" if part else student


def _earned(record: Record, part: str) -> list[Any]:
    if part == TOTAL:
        return [record.score, record.to_json()["max_score"]]
    return [record.scores[part], record.worth(part)]


def _said(score: float | None, max_score: float) -> str:
    return "no score" if score is None else f"{figure(score)} of {figure(max_score)}"
