"""What is remembered between commands: the hints shown, and the function being worked on."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from gradkit.files import write_atomically
from gradkit.learner.home import state_folder
from gradkit.load.work import Work

FORMAT = 1


@dataclass
class State:
    hints: dict[str, int] = field(default_factory=dict)  # how many each function has had
    current: str = ""
    digest: str = ""  # of the work that `current` holds for
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "State":
        """A missing or damaged file only starts the hints again."""
        try:
            stored = json.loads((state_folder(folder) / "state.json").read_bytes())
            hints = {name: max(int(count), 0) for name, count in stored["hints"].items()}
            return cls(hints, str(stored["current"]), str(stored["digest"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls()

    def write(self, folder: Path) -> None:
        write_atomically(state_folder(folder) / "state.json", json.dumps(asdict(self)))


def remember(folder: Path, work: Work, current: str) -> None:
    State(State.read(folder).hints, current, _digest(work)).write(folder)


def remembered(folder: Path, work: Work) -> str:
    """The function being worked on, if no file has changed since that was found."""
    state = State.read(folder)
    return state.current if state.digest == _digest(work) else ""


def _digest(work: Work) -> str:
    return hashlib.sha256(repr(sorted(work.items())).encode()).hexdigest()
