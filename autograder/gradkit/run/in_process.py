"""Run the child inside the grader's own process. That is all a browser allows.

Nothing here confines the code, so it is only for a learner's own work in their own browser.
"""

import contextlib
import io
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

import numpy as np

from gradkit.run import experiment, rules, wire
from gradkit.run.limits import SLEEP_SECONDS
from gradkit.run.server import Server
from gradkit.run.surroundings import replacements, seed_generators

SLOWER = 2.5  # how much longer code may take in a browser
TOOL = 4  # a number of sys.monitoring's that no debugger uses


class _Stopped(BaseException):
    """Raised at every turn of the learner's loops once their time is up."""


class _Clock:
    """There is no thread to watch the time, so the learner's own loops and calls look at it."""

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

    def sleep(self, seconds: float) -> None:
        self._slept += seconds
        self.look()

    def look(self) -> None:
        if not self._is_over and (time.monotonic() > self._deadline or self._slept > SLEEP_SECONDS):
            self._is_over = True
            self._last_words()
        if self._is_over:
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
        self._changes: list[rules.Change] = [(vars(sys), "meta_path", [*sys.meta_path])]
        seed_generators()
        with self._in_force():
            self._server = Server(self.reader, self._new_clock)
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
            request, arguments = rules.unpickle(wire.receive(self.writer)[0])
            with contextlib.suppress(_Stopped):
                getattr(self._server, request)(**arguments)
            self._changes += self._server.unguarded if request == "load" else []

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
    """Takes the place of a Launcher. The learner's code is whatever lies in `folder`."""

    def __init__(self, folder: os.PathLike[str]) -> None:
        self._watched = os.fspath(folder), experiment.NAME
        self._guest: Guest | None = None
        self._monitoring: Any = getattr(sys, "monitoring")  # noqa: B009 (Python 3.12 and later)
        events = self._monitoring.events
        self._monitoring.use_tool_id(TOOL, "gradkit")
        for event in (events.JUMP, events.PY_START):
            self._monitoring.register_callback(TOOL, event, self._at_a_turn)
        self._monitoring.set_events(TOOL, events.JUMP | events.PY_START)

    def child(self, with_pandas: bool = False) -> Guest:
        self._guest = Guest()
        return self._guest

    def close(self) -> None:
        """There is no process to end."""

    def _at_a_turn(self, code: CodeType, *offsets: int) -> Any:
        if self._guest is None or not code.co_filename.startswith(self._watched):
            return self._monitoring.DISABLE
        return self._guest.clock.look()
