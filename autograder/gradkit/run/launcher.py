"""Start and end child processes, from the grader's side."""

import contextlib
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from gradkit import kit
from gradkit.manifest import TASKS, Task

CAN_FORK = hasattr(os, "fork") and hasattr(socket, "send_fds")
STATUS = struct.Struct("<i")
WITH_PANDAS = b"p"
HOMES = ("HOME", "USERPROFILE", "APPDATA")  # where Python finds a user's own packages
INHERITED = ("PATH", "PYTHON", "SYSTEM", "WINDIR", "LD_", "DYLD_", "OPENBLAS_", "CONDA_", *HOMES)
ONE_THREAD = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
START = "import sys; sys.path.append(sys.argv[1]); import gradkit.run.warm as warm; warm.main()"


class Child:
    """The pipes to one child. It is ended if a request outlasts the patience given for it."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], kill: Callable[[], int]) -> None:
        self.reader, self.writer = reader, writer
        self.patience = float("inf")
        self.gave_up = False
        self._kill = kill
        self._status = 0
        self._ended = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._wait, daemon=True).start()

    def _wait(self) -> None:
        while not self._ended.wait(1):  # counts waking seconds, so a suspended machine is spared
            self.patience -= 1
            if self.patience < 0:
                self.gave_up = True
                self._stop()

    def _stop(self) -> None:
        with self._lock:
            if not self._ended.is_set():
                self._ended.set()
                self._status = self._kill()

    def end(self) -> int:
        """End the process, and return its exit status."""
        self._stop()
        for pipe in (self.reader, self.writer):
            with contextlib.suppress(OSError):
                pipe.close()
        return self._status


class Launcher:
    """Hands out children, one at a time.

    They come from a new interpreter that has never held a seed or a score. Where there is
    `fork` it imports NumPy and pandas once and copies itself; elsewhere it is the child.
    """

    def __init__(self, tasks: Sequence[Task], ahead: bool = False) -> None:
        self._preload = _modules_for(tasks)
        self._ahead = ahead
        self._scratch = Path(tempfile.mkdtemp(prefix="gradkit-")).resolve()
        self._next: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._start()

    def child(self, with_pandas: bool = False) -> Child:
        self._empty_scratch()
        if self._next is None or self._next.poll() is not None:
            self._start()
        return self._forked(WITH_PANDAS if with_pandas else b"+") if CAN_FORK else self._spawned()

    def close(self) -> None:
        if self._control:
            self._control.close()
        if self._next:
            _kill(self._next)
            for pipe in filter(None, (self._next.stdin, self._next.stdout)):
                pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _start(self) -> None:
        if not CAN_FORK:
            self._next = self._interpreter("serve", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            return
        self._control, theirs = socket.socketpair()
        with theirs:
            self._next = self._interpreter("fork", stdin=theirs, stdout=subprocess.DEVNULL)

    def _interpreter(self, mode: str, **pipes: Any) -> "subprocess.Popen[bytes]":
        env = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
        env |= dict.fromkeys(ONE_THREAD, "1") | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._scratch))
        words = [sys.executable, "-P", "-c", START, str(kit.PACKAGE.parent), mode, *self._preload]
        return subprocess.Popen(words, env=env, cwd=self._scratch, start_new_session=True, **pipes)

    def _forked(self, request: bytes) -> Child:
        control = self._control
        assert control
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(control, [request], [theirs.fileno()])

        def kill() -> int:
            try:
                control.sendall(b"-")
                return int(STATUS.unpack(control.recv(STATUS.size))[0])
            except (OSError, struct.error):
                return -1

        with ours:
            return Child(ours.makefile("rb"), ours.makefile("wb"), kill)

    def _spawned(self) -> Child:
        process, self._next = self._next, None
        assert process and process.stdout and process.stdin
        if self._ahead:
            self._start()
        return Child(process.stdout, process.stdin, lambda: _kill(process))

    def _empty_scratch(self) -> None:
        for path in self._scratch.iterdir():
            with contextlib.suppress(OSError):
                path.unlink()
            with contextlib.suppress(RecursionError):
                shutil.rmtree(path, ignore_errors=True)


def _kill(process: "subprocess.Popen[bytes]") -> int:
    process.kill()
    return process.wait()


def _modules_for(tasks: Sequence[Task]) -> list[str]:
    """What a child needs from the grader, which it may not read once it is confined."""
    needed = [*tasks, *(TASKS[name] for task in tasks for name in task.needs)]
    exercises = dict.fromkeys(task.exercise for task in needed)
    pandas = ["pandas"] if any(task.pandas for task in tasks) else []
    return [*pandas, *(f"gradkit.checks.{exercise}" for exercise in exercises)]
