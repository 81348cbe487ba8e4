"""Grade many submissions, on every core."""

import atexit
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import closing
from pathlib import Path

from gradkit.run.workers import cores, pool_of
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.marker import Marker
from gradkit.teacher.rubric import Rubric

STUDENTS_PER_WORKER = 4  # fewer do not repay a worker's start
INTERRUPTIONS = (KeyboardInterrupt, BrokenExecutor)
INTERRUPTED = "Grading was interrupted. Run the same command to go on from here."

_worker: "_Worker"  # of this worker process


def update_all(
    submissions: Sequence[Submission], rubric: Rubric, out: Path, jobs: int | None, force: bool
) -> Iterator[bool]:
    """Bring each student's stored record up to date. Yields whether each had to be graded."""
    workers = min(jobs or cores(), len(submissions) // STUDENTS_PER_WORKER)
    if workers <= 1:
        with closing(Marker(rubric)) as marker:
            yield from (marker.update(submission, out, force) for submission in submissions)
        return
    pool = pool_of(workers, _start, rubric)
    try:
        pending = (pool.submit(_update, submission, out, force) for submission in submissions)
        yield from (future.result() for future in as_completed(pending))
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker:
    """After Ctrl+C it drops the student in hand, whose code may have felt it, and takes no more."""

    def __init__(self, rubric: Rubric) -> None:
        self._is_busy = self._is_interrupted = False
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a background job
            signal.signal(signal.SIGINT, self._interrupt)
        self._marker = Marker(rubric)
        atexit.register(self._marker.close)

    def update(self, submission: Submission, out: Path, force: bool) -> bool:
        try:
            self._is_busy = True
            if self._is_interrupted:
                raise KeyboardInterrupt
            return self._marker.update(submission, out, force)
        finally:
            self._is_busy = False

    def _interrupt(self, *_: object) -> None:
        self._is_interrupted = True
        if self._is_busy:
            raise KeyboardInterrupt


def _start(rubric: Rubric) -> None:
    global _worker
    _worker = _Worker(rubric)


def _update(submission: Submission, out: Path, force: bool) -> bool:
    return _worker.update(submission, out, force)
