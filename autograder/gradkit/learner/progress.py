"""The result for a folder, kept up to date by checking only what a save can have changed."""

import re
from collections.abc import Iterator

from gradkit.engine import Grader
from gradkit.kit import Task
from gradkit.load.work import Work
from gradkit.result import FunctionResult, Result
from gradkit.run.launcher import Launcher


class Progress:
    def __init__(self, tasks: list[Task], launcher: Launcher) -> None:
        self.tasks, self.kit = tasks, tasks[0].kit
        self.work: Work = {}
        self.result = Result({})
        self._launcher = launcher
        self.saved: list[Task] = []  # those in the exercise files that were saved last

    def update(self, work: Work) -> Iterator[None]:
        """Recheck. Yields as soon as a saved file has failed, and when all is done."""
        changed = {name for name in {*work, *self.work} if work.get(name) != self.work.get(name)}
        affected = _with_users(changed, work)
        known = self.result.functions
        stale = [t for t in self.tasks if t.exercise in affected or t.name not in known]
        saved = [task for task in self.tasks if task.exercise in changed]
        if known and saved:  # the first check follows no save
            self.saved = saved
        if stale:
            yield from self._check(work, stale)
        self.work = work
        yield

    def _check(self, work: Work, stale: list[Task]) -> Iterator[None]:
        first = [task for task in stale if task in self.saved]
        grader = Grader(None, stale, self._launcher)
        found: dict[str, FunctionResult] = {}
        with grader.session(work) as session:
            for task in first:
                found[task.name] = grader.check(session, task)
            if any(function.status == "failed" for function in found.values()):
                self.result = Result(self.result.functions | found)
                yield
            found |= {t.name: grader.check(session, t) for t in stale if t not in first}
            latest = grader.summarise(session, found)
        self.result = Result(self.result.functions | found, latest.notes, latest.tip)

    @property
    def current(self) -> Task | None:
        """What is left in the file saved last, a failure first, or else in the whole course."""
        status = {name: function.status for name, function in self.result.functions.items()}
        failed = [task for task in self.saved if status[task.name] == "failed"]
        in_order = (*failed, *self.saved, *self.tasks)
        return next((task for task in in_order if status[task.name] != "passed"), None)


def _with_users(names: set[str], work: Work) -> set[str]:
    """These modules, and each that names one of them, directly or through another."""
    found = list(names)
    for name in found:
        mention = re.compile(re.escape(name), re.IGNORECASE)
        found += [m for m, source in work.items() if m not in found and mention.search(source.text)]
    return set(found)
