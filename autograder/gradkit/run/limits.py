"""Bound the child's time, memory and output."""

import _thread
import contextlib
import io
import math
import mmap
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

from gradkit.errors import UnusableInput
from gradkit.run.threads import allow_threads

if sys.platform == "win32":
    from gradkit.run import windows

try:
    import resource
except ImportError:  # Windows
    resource = None  # type: ignore[assignment]

MEMORY_VARIABLE, MEMORY_MIB, LEAST_MIB = "GRADKIT_MEMORY_MIB", 1024, 256
FILE_BYTES = 16 << 20
PRINTED_CHARACTERS = 2000
IMPORT_SECONDS = 20
ALL_IMPORTS_SECONDS = 60  # in one call
SLEEP_SECONDS = 60
BLOCKED_SECONDS = 5
TICK = 0.1
NAP = 0.001


class Timer(Protocol):
    def start(self, seconds: float) -> None: ...
    def stop(self) -> None: ...
    def paused(self) -> contextlib.AbstractContextManager[None]: ...


class Clock:
    """Times a call by the processor time that it uses, which a busy machine does not inflate."""

    def __init__(self, last_words: Callable[[], None]) -> None:
        self._last_words = last_words
        self._deadline = math.inf
        self._backstop = 0
        self._slept = 0.0
        self._for_imports = 0.0  # what is left of this call's ALL_IMPORTS_SECONDS
        self._lent = 0.0  # to the import that is under way
        self._sleep = time.sleep
        if sys.platform == "win32":
            self._page = windows.backstop_page(os.getpid())
        _thread.start_new_thread(self._watch, ())  # so that `threading` lists only the learner's
        time.sleep = self._count_sleep  # type: ignore[assignment]

    def start(self, seconds: float) -> None:
        self._slept = 0.0
        self._for_imports = ALL_IMPORTS_SECONDS
        self._deadline = time.process_time() + seconds
        self._set_backstop()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Importing a library can take seconds, which are not the learner's."""
        if self._lent or self._deadline == math.inf:
            yield
            return
        began = time.process_time()
        lent = self._lent = min(IMPORT_SECONDS, self._for_imports)
        self._set_backstop()
        try:
            yield
        finally:
            used = min(time.process_time() - began, lent)
            self._for_imports -= used
            self._deadline += used
            self._lent = 0.0
            self._set_backstop()

    def stop(self) -> None:
        self._deadline = math.inf

    def _on_timeout(self) -> None:
        self._last_words()
        os._exit(1)

    def _set_backstop(self) -> None:
        """One long operation in C never lets `_watch` run."""
        if self._deadline < math.inf:
            backstop = math.ceil(self._deadline + self._lent) + 1
            if backstop != self._backstop:
                self._backstop = backstop
                if sys.platform == "win32":
                    self._page[0] = backstop
                _limit("RLIMIT_CPU", backstop, for_good=False)

    def _count_sleep(self, seconds: float) -> None:
        if threading.active_count() > 1:  # it may be waiting for another thread, which needs a turn
            seconds = min(seconds, NAP)
            self._sleep(seconds)
        self._slept += seconds
        if self._slept > SLEEP_SECONDS and self._deadline < math.inf:
            self._on_timeout()

    def _watch(self) -> None:
        progress, blocked = 0.0, 0.0
        while True:
            self._sleep(TICK)
            used = time.process_time() - time.thread_time()
            if used > progress + 0.001 or self._deadline == math.inf:
                progress, blocked = used, 0.0
            blocked += TICK
            lent = self._lent
            if time.process_time() > self._deadline + lent or blocked > BLOCKED_SECONDS + lent:
                self._on_timeout()


class Prints(io.TextIOBase):
    """Keeps the start of what is printed, and accepts what scripts ask of a real console."""

    encoding, errors = "utf-8", "replace"

    def __init__(self) -> None:
        self._text = ""
        self.buffer = _PrintedBytes(self)

    def write(self, text: str) -> int:
        if len(self._text) <= PRINTED_CHARACTERS:
            self._text += text[: PRINTED_CHARACTERS + 1]
        return len(text)

    def reconfigure(self, **settings: object) -> None:
        pass

    def detach(self) -> Any:
        return self.buffer

    def close(self) -> None:
        """Other functions may still print."""

    def take(self) -> str:
        text, self._text = self._text, ""
        return text if len(text) <= PRINTED_CHARACTERS else text[:PRINTED_CHARACTERS] + " …"


class _PrintedBytes(io.BufferedIOBase):
    def __init__(self, prints: Prints) -> None:
        self._prints = prints

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        written = memoryview(data).tobytes()
        self._prints.write(written[: 4 * PRINTED_CHARACTERS + 4].decode(errors="replace"))
        return len(written)

    def close(self) -> None:
        """A wrapper that a script puts round this closes it when the wrapper is dropped."""


def memory_bytes() -> int:
    """How much a child may take beyond what it starts with."""
    text = os.environ.get(MEMORY_VARIABLE) or str(MEMORY_MIB)
    if not text.strip().isdecimal() or len(text) > 9 or int(text) < LEAST_MIB:
        raise UnusableInput(
            f"{MEMORY_VARIABLE} must be a whole number of at least {LEAST_MIB}, not {text!r}."
        )
    return int(text) << 20


def linux_memory(pid: int | str) -> tuple[int, int]:
    """The bytes of address space that a process has reserved, and the bytes that it uses."""
    reserved, resident = Path(f"/proc/{pid}/statm").read_bytes().split()[:2]
    return int(reserved) * mmap.PAGESIZE, int(resident) * mmap.PAGESIZE


def limit_resources() -> None:
    _limit("RLIMIT_CORE", 0)
    _limit("RLIMIT_FSIZE", FILE_BYTES)
    # Each thread reserves up to 100 MB that it never uses. So the first one lifts the limit on
    # what is reserved, which leaves the grader's watch on what is used.
    allow_threads(before_each=_limit_reserved_memory())


def _limit_reserved_memory() -> Callable[[], None]:
    """Make an allocation past the limit raise MemoryError. Returns the way to undo that."""
    if sys.platform == "win32":
        return windows.limit_own_memory(memory_bytes())
    with contextlib.suppress(OSError):  # only Linux has these files, and enforces the limit
        _limit("RLIMIT_AS", linux_memory("self")[0] + memory_bytes(), for_good=False)
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")  # end this first, not the grader
    most = resource.getrlimit(resource.RLIMIT_AS)[1] if resource else 0
    return lambda: _limit("RLIMIT_AS", most, for_good=False)


def _limit(name: str, value: int, for_good: bool = True) -> None:
    if resource:
        kind = getattr(resource, name)
        with contextlib.suppress(ValueError, OSError):  # a stricter limit is in force
            resource.setrlimit(kind, (value, value if for_good else resource.getrlimit(kind)[1]))
