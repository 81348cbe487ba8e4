"""What every benchmark shares: a side-by-side timer and the row that it reports."""

import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """Two costs from one run. The goal is met when ours is at most `goal` times the peer's."""

    title: str
    ours: float
    peer: float
    peer_name: str
    goal: float
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.peer

    @property
    def met(self) -> bool:
        return self.ratio <= self.goal


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def side_by_side(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each job's median time, taking turns so that all meet the same load, after a warm-up."""
    times = [[seconds(job) for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def command(*words: object, status: int = 0, **options: object) -> Callable[[], None]:
    """A job that runs a program and insists on its exit status."""

    def run() -> None:
        done = subprocess.run([str(word) for word in words], capture_output=True, **options)
        if done.returncode != status:
            raise RuntimeError(f"{words} exited {done.returncode}: {done.stdout + done.stderr!r}")

    return run
