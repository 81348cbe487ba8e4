"""Ask the course's checks about a learner's function, so that wrong code makes no model."""

import functools
from contextlib import ExitStack
from typing import TYPE_CHECKING

from gradkit.kit import Kit, Task
from gradkit.load.work import Work
from gradkit.run.launcher import Launcher

if TYPE_CHECKING:
    from gradkit.engine import Grader
    from gradkit.run.session import Session

# A mistake in one of these could still give a model that looks good. Descent is not listed, since
# it is judged by whether it reaches the optimum.
MUST_PASS = {
    *("predict", "split", "fit_medians", "fill_missing", "fit_minmax", "fit_zscore", "apply_scale"),
    *("unscale", "residuals", "r_squared", "floor_bands", "add_square", "iqr_inliers", "condense"),
}


class Checks:
    """The grader starts when it is first needed, and ends when `closing` does."""

    def __init__(self, kit: Kit, work: Work, closing: ExitStack) -> None:
        self._kit, self._work, self._closing = kit, work, closing
        self._has_failed: dict[str, bool] = {}

    def at_fault(self, name: str) -> Task | None:
        """The function, or one that it builds on, if that fails its checks."""
        tasks = self._kit.with_needs([self._kit.tasks[name]]) if name in MUST_PASS else []
        return next(filter(self._fails, tasks), None)

    def _fails(self, task: Task) -> bool:
        if task.name not in self._has_failed:
            grader, session = self._started
            self._has_failed[task.name] = grader.check(session, task).status == "failed"
        return self._has_failed[task.name]

    @functools.cached_property
    def _started(self) -> tuple["Grader", "Session"]:
        tasks = self._kit.with_needs(t for t in self._kit.tasks.values() if t.name in MUST_PASS)
        launcher = Launcher(tasks)
        self._closing.callback(launcher.close)

        from gradkit.engine import Grader  # slow to import, so the launcher starts first

        grader = Grader(None, tasks, launcher)
        return grader, self._closing.enter_context(grader.session(self._work))
