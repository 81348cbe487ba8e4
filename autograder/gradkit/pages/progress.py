"""Which functions have passed, kept so that the list of lessons need not check them all again."""

import contextlib
import hashlib
import json
from pathlib import Path

from gradkit.files import write_atomically
from gradkit.kit import Exercise
from gradkit.kit.stubs import stub_files
from gradkit.learner.home import state_folder
from gradkit.load.work import Work


class Passed:
    def __init__(self, folder: Path, work: Work) -> None:
        self._path, self._work = state_folder(folder) / "passed.json", work
        self._known: dict[str, list[str]] = {}  # by exercise: a digest, then the functions' names
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(self._path.read_bytes())
            self._known = {name: [*map(str, entry)] for name, entry in stored.items()}

    def of(self, exercise: Exercise) -> list[str] | None:
        """None if it must be checked."""
        source = self._work.get(exercise.name)
        if source is None or source.text == stub_files(exercise.tasks[0].kit)[exercise.name]:
            return []
        entry = self._known.get(exercise.name, [])
        return entry[1:] if entry[:1] == [self._digest(exercise)] else None

    def note(self, exercise: Exercise, names: list[str]) -> None:
        if self.of(exercise) != names:
            self._known[exercise.name] = [self._digest(exercise), *names]
            with contextlib.suppress(OSError):
                write_atomically(self._path, json.dumps(self._known))

    def _digest(self, exercise: Exercise) -> str:
        """Of its own file, those that it builds on, and the learner's helper files."""
        kit = exercise.tasks[0].kit
        apart = kit.exercises.keys() - {task.exercise for task in kit.with_needs(exercise.tasks)}
        texts = sorted((name, one.text) for name, one in self._work.items() if name not in apart)
        return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]
