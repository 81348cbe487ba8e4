"""What is kept of one student's notebooks between runs."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from gradkit.files import write_atomically
from gradkit.teacher.record import Record, stored_fingerprint


@dataclass
class Marked:
    record: Record
    for_the_teacher: list[str] = field(default_factory=list)  # which may quote a hidden test
    is_blank: dict[str, bool] = field(default_factory=dict)  # by answer cell

    def add(self, other: "Marked") -> None:
        self.record.add(other.record)
        self.for_the_teacher += other.for_the_teacher
        self.is_blank |= other.is_blank

    def save(self, out: Path) -> None:
        more = {"for_the_teacher": self.for_the_teacher, "is_blank": self.is_blank}
        write_atomically(_path(out, self.record.student), json.dumps(more))
        self.record.save(out)

    @classmethod
    def load(cls, out: Path, student: str) -> "Marked":
        return cls(Record.load(out, student), **json.loads(_path(out, student).read_bytes()))


def is_marked(out: Path, student: str) -> bool:
    return _path(out, student).is_file()


def is_up_to_date(out: Path, student: str, fingerprint: str) -> bool:
    return is_marked(out, student) and stored_fingerprint(out, student) == fingerprint


def _path(out: Path, student: str) -> Path:
    return out / "notes" / f"{student}.json"
