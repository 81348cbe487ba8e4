"""What gradkit last entered in the gradebook, to see what a teacher or a student changed since."""

import contextlib
import json
import zlib
from pathlib import Path
from typing import Any

from gradkit.files import write_atomically


class LastEntered:
    """By the id of the gradebook's row."""

    def __init__(self, out: Path) -> None:
        self._path = out / ".last-entered.json"
        self._rows: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            self._rows = {**json.loads(self._path.read_bytes())["rows"]}
        self._stored = dict(self._rows)

    def save(self) -> None:
        if self._rows != self._stored:
            write_atomically(self._path, json.dumps({"format": 1, "rows": self._rows}))

    def is_penalty_edited(self, notebook: str, stored: float | None, seconds_late: float) -> bool:
        """A resubmission or an extension ends an edit. Before any run, only a 0 looks like one."""
        if notebook not in self._rows:
            return stored == 0
        entered, was_late = self._rows[notebook]
        return bool(stored != entered and was_late == seconds_late)

    def note_penalty(self, notebook: str, penalty: float | None, seconds_late: float) -> None:
        if seconds_late or notebook in self._rows:
            self._rows[notebook] = [penalty, seconds_late]

    def note_answer(self, grade: Any, answer: str, is_resubmitted: bool) -> tuple[bool, bool]:
        """Whether it has changed under a manual grade: just now, and since the teacher looked."""
        now = [zlib.crc32(ascii(answer.split()).encode()), grade.manual_score]
        *before, was_stale = self._rows.get(
            grade.id, [None if is_resubmitted else now[0], now[1], False]
        )
        is_new = before[0] != now[0] and grade.manual_score is not None
        is_stale = is_new or (was_stale and before == now and bool(grade.needs_manual_grade))
        self._rows[grade.id] = [*now, is_stale]
        return is_new, is_stale
