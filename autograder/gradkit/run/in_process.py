"""Run the child inside the grader's own process. That is all a browser allows.

Nothing here confines the code, so it is only for a learner's own work in their own browser.
"""

import contextlib
import io
import math
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np

from gradkit.run import experiment, rules, wire
from gradkit.run.limits import SLEEP_SECONDS
from gradkit.run.stock import Stock
from gradkit.run.surroundings import replacements, seed_generators
from gradkit.run.workshop_server import WorkshopServer
from gradkit.values.kinds import Call

SLOWER = 2.5  # how much longer code may take in a browser
TOOL = 4  # a number of sys.monitoring's that no debugger uses


class _Stopped(BaseException):
    """Raised in the learner's code once its time is up."""


class _Clock:
    """Times a call by the clock on the wall, since a browser has no other."""

    def __init__(self, last_words: Callable[[], None]) -> None:
        self._last_words = last_words
        self._deadline, self._slept, self._is_over = math.inf, 0.0, False

    def start(self, seconds: float) -> None:
        if self._is_over:
            raise _Stopped
        self._deadline, self._slept = time.monotonic() + seconds * SLOWER, 0.0

    def stop(self) -> None:
        self._deadline = math.inf

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        left, self._deadline = self._deadline - time.monotonic(), math.inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left

    @property
    def is_late(self) -> bool:
        return self._is_over or time.monotonic() > self._deadline or self._slept > SLEEP_SECONDS

    def sleep(self, seconds: float) -> None:
        self._slept += seconds

    def end(self) -> NoReturn:
        if not self._is_over:
            self._is_over = True
            self._last_words()
        raise _Stopped


class _Pipe(io.BytesIO):
    """What is written can be read. `flushed` is called after each message."""

    def __init__(self, flushed: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self._held, self._flushed = bytearray(), flushed

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def read(self, size: int | None = -1) -> bytes:
        data = bytes(self._held[:size])
        del self._held[:size]
        return data

    def flush(self) -> None:
        self._flushed()

    def close(self) -> None:
        self._held.clear()


class Guest:
    """A child. What it changes in the interpreter is in force only while it answers a request."""

    patience, gave_up, ended_for = math.inf, False, ""

    def __init__(self) -> None:
        self.reader, self.writer = _Pipe(), _Pipe(self._answer)
        self._scratch = tempfile.TemporaryDirectory()
        self._modules: dict[str, Any] = {}
        self._changes: list[rules.Replacement] = [(vars(sys), "meta_path", [*sys.meta_path])]
        seed_generators()
        with self._in_force():
            self._server = WorkshopServer(self.reader, Stock(), self._new_clock)
        self._changes += [
            *replacements(self._server.prints),
            (vars(time), "sleep", self.clock.sleep),
        ]

    def end(self) -> int:
        self._scratch.cleanup()
        return 1

    def _new_clock(self, last_words: Callable[[], None]) -> _Clock:
        self.clock = _Clock(last_words)
        return self.clock

    def _answer(self) -> None:
        with self._in_force():
            with contextlib.suppress(_Stopped):
                self._server.answer(wire.receive(self.writer)[0])
            self._changes += self._server.unguarded
            self._server.unguarded = []

    @contextlib.contextmanager
    def _in_force(self) -> Iterator[None]:
        depth, engine = sys.getrecursionlimit(), rules.hide_the_grader()
        sys.modules.update(self._modules)
        self._swap()
        try:
            with contextlib.chdir(self._scratch.name), np.errstate(), np.printoptions():
                yield
        finally:
            self._swap()
            own = [name for name, module in sys.modules.items() if _is_the_learners(module)]
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.modules.update(engine)
            sys.setrecursionlimit(depth)

    def _swap(self) -> None:
        for at, (names, name, value) in enumerate(self._changes):
            self._changes[at], names[name] = (names, name, names[name]), value


def _is_the_learners(module: Any) -> bool:
    """One of their files, or a package that was made up to hold some."""
    spec = getattr(module, "__dict__", {}).get("__spec__")
    is_made_up = spec is not None and spec.origin is None and spec.submodule_search_locations == []
    return is_made_up or type(module).__name__ == "OwnModule"


class GuestLauncher:
    """Takes the place of a Launcher. The learner's code is whatever lies in `folder`.

    worker.js sends SIGALRM many times a second, as an interval timer would.
    """

    def __init__(self, folder: os.PathLike[str]) -> None:
        self._watched = os.fspath(folder), experiment.NAME
        self._guest: Guest | None = None
        self.stocked: dict[Call, int] = {}
        self._monitoring: Any = vars(sys)["monitoring"]  # which only Python 3.12 and later have
        self._monitoring.use_tool_id(TOOL, "gradkit")
        self._monitoring.register_callback(TOOL, self._monitoring.events.JUMP, self._at_a_jump)
        signal.signal(signal.Signals["SIGALRM"], self._at_a_tick)

    def stock(self, calls: Iterable[Call]) -> None:
        """No guest is a copy of another, so each gets its calls whole."""

    def child(self, with_pandas: bool = False) -> Guest:
        self._monitoring.set_events(TOOL, 0)
        self._guest = Guest()
        return self._guest

    def close(self) -> None:
        """There is no process to end."""

    def _at_a_tick(self, number: int, frame: FrameType | None) -> None:
        callers = (one.f_code.co_filename for one, _ in traceback.walk_stack(frame))
        if self._guest is None or not self._guest.clock.is_late:
            return
        if any(file.startswith(self._watched) for file in callers):
            self._monitoring.set_events(TOOL, self._monitoring.events.JUMP)
            self._guest.clock.end()

    def _at_a_jump(self, code: CodeType, *offsets: int) -> None:
        """A loop may catch every exception, but it cannot catch one in its own jump back."""
        if code.co_filename.startswith(self._watched):
            raise _Stopped
