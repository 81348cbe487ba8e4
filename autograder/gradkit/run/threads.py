"""Let thread pools work in a child, whose limits were made for one thread in one process."""

import threading
from collections.abc import Callable
from typing import Any

RECURSIVE = 0


class _LockWithinTheProcess:
    """For multiprocessing's ThreadPool and for tqdm, whose own lock needs a shared file."""

    SEM_VALUE_MAX = 2**31 - 1
    name = handle = None

    def __init__(self, kind: int, value: int, *for_other_processes: Any) -> None:
        self._lock = threading.RLock() if kind == RECURSIVE else threading.Semaphore(value)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if block and timeout is not None:
            return self._lock.acquire(timeout=timeout)
        return self._lock.acquire(block)

    def release(self, *exception: object) -> None:
        self._lock.release()

    def _after_fork(self) -> None:
        """There is no fork to recover from."""

    __enter__, __exit__ = acquire, release


def allow_threads(before_each: Callable[[], None]) -> None:
    import _multiprocessing  # a browser has none

    start = threading.Thread.start

    def announced_start(thread: threading.Thread) -> None:
        before_each()
        start(thread)

    threading.Thread.start = announced_start  # type: ignore[method-assign, assignment]
    _multiprocessing.SemLock = _LockWithinTheProcess
