"""What the last run into a folder of results did, so that a slip in the next one is seen."""

import contextlib
import json
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.teacher.spreadsheets.cells import figure

FILE = ".last-run.json"
MOST_NAMED = 5


@dataclass(frozen=True)
class LastRun:
    students: list[str] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)  # by function and sheet
    due: str = ""
    late_penalty: str = ""

    @classmethod
    def load(cls, out: Path) -> "LastRun":
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            return cls(**json.loads((out / FILE).read_bytes())["run"])
        return cls()

    def save(self, out: Path) -> None:
        write_atomically(out / FILE, json.dumps({"format": 1, "run": asdict(self)}))

    def refuse_another_assignment(self, now: "LastRun", out: Path) -> None:
        has_other_work = self.points and self.points.keys().isdisjoint(now.points)
        if has_other_work and {*self.students}.isdisjoint(now.students):
            raise UnusableInput(
                f"{out} holds the results of other students on other exercises. "
                "Choose another --out, or add --force to replace its tables."
            )

    def differences(self, now: "LastRun") -> Iterator[str]:
        if gone := sorted({*self.students}.difference(now.students)):
            yield (
                f"The last run also had {some(gone)}, who are no longer in the tables. "
                "To add late work, put it beside the other students' and grade them all."
            )
        if self.points and self.points != now.points:
            yield (
                f"The last run graded {_worth(self.points)}, and this one {_worth(now.points)}. "
                "If that is a slip, give --only, --points and --handcalc as before."
            )


def some(names: Collection[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join([*names][:MOST_NAMED]) + more


def _worth(points: dict[str, float]) -> str:
    return f"{some(points)} out of {figure(sum(points.values()))}"
