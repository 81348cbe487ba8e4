"""Start and end child processes, from the grader's side."""

import atexit
import contextlib
import functools
import os
import pickle
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from gradkit import paths
from gradkit.errors import CannotStart
from gradkit.kit import Kit, Task
from gradkit.run.limits import MEMORY_VARIABLE, memory_bytes
from gradkit.run.processes import Interpreter
from gradkit.run.watchdog import Watchdog

if TYPE_CHECKING:  # a launcher is started before NumPy is imported
    from gradkit.values.kinds import Call

CAN_FORK = hasattr(os, "fork") and hasattr(socket, "send_fds")
NUMBER = struct.Struct("<i")  # a size, a new child's id, or an ended one's exit status
START_SECONDS = 120
LOOKS_A_SECOND = 25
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
    """The pipes to one child. It is ended if it passes a limit or outlasts its patience."""

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], pid: int, kill: Callable[[], int]
    ) -> None:
        self.reader, self.writer = reader, writer
        self.patience = float("inf")
        self.gave_up = False
        self.ended_for = ""  # the kind of Fault, if it was ended from here for passing a limit
        self._kill = kill
        self._status = 0
        self._ended = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._wait, args=(Watchdog(pid),), daemon=True).start()

    def _wait(self, watch: Watchdog) -> None:
        looks = 0  # patience counts waking seconds, so a suspended machine is spared
        while not self._ended.wait(1 / LOOKS_A_SECOND):
            looks += 1
            if watch.uses_too_much_memory():
                self.ended_for = "MemoryError"
            elif looks % LOOKS_A_SECOND == 0:
                self.patience -= 1
                self.gave_up = self.patience < 0
                if self.gave_up or watch.is_past_its_backstop():
                    self.ended_for = "timeout"
            if self.ended_for:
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
        self._memory = memory_bytes()
        self._preload = ["pandas"] if any(task.pandas for task in tasks) else []
        self._ahead = ahead
        self._scratch = Path(tempfile.mkdtemp(prefix="gradkit-")).resolve()
        self._next: Interpreter | None = None
        self._control: socket.socket | None = None
        self.stocked: dict[Call, int] = {}  # each with its number
        self._delivered = 0  # how many of them the interpreter has
        self._start()

    def stock(self, calls: Iterable["Call"]) -> None:
        """Every later child will start with these calls, so give no hidden one: see stock.py."""
        for call in calls if CAN_FORK else ():
            self.stocked.setdefault(call, len(self.stocked))

    def child(self, with_pandas: bool = False) -> Child:
        self._empty_scratch()
        if self._next is None or self._next.process.poll() is not None:
            self._start()
        return self._forked(WITH_PANDAS if with_pandas else b"+") if CAN_FORK else self._spawned()

    def close(self) -> None:
        self._stop()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _stop(self) -> None:
        if self._control:
            self._control.close()
        if self._next:
            self._next.close()
        self._control, self._next, self._delivered = None, None, 0

    def _start(self) -> None:
        self._stop()
        if not CAN_FORK:
            self._next = self._interpreter("serve", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            return
        self._control, theirs = socket.socketpair()
        self._control.settimeout(START_SECONDS)
        with theirs:
            self._next = self._interpreter("fork", stdin=theirs, stdout=subprocess.DEVNULL)

    def _interpreter(self, mode: str, **pipes: Any) -> Interpreter:
        env = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
        env |= dict.fromkeys(ONE_THREAD, "1") | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._scratch))
        env["MKL_THREADING_LAYER"] = "SEQUENTIAL"  # MKL's OpenMP would ask for shared files
        env[MEMORY_VARIABLE] = str(self._memory >> 20)
        words = ["-P", "-c", START, str(paths.PACKAGE.parent), mode, *self._preload]
        return Interpreter(words, env, self._scratch, **pipes)

    def _forked(self, request: bytes) -> Child:
        control, interpreter = self._control, self._next
        assert control and interpreter

        def kill() -> int:
            try:
                control.sendall(b"-")
                return _receive_number(control)
            except (OSError, struct.error):
                return interpreter.end()

        ours, theirs = socket.socketpair()
        with ours, theirs:  # macOS can lose a socket that is closed before it has arrived
            try:
                self._deliver_the_stock(control)
                socket.send_fds(control, [request], [theirs.fileno()])
                pid = _receive_number(control)
            except (OSError, struct.error) as error:
                self._stop()
                raise CannotStart("The process that runs the exercises did not start.") from error
            return Child(ours.makefile("rb"), ours.makefile("wb"), pid, kill)

    def _deliver_the_stock(self, control: socket.socket) -> None:
        new, self._delivered = [*self.stocked][self._delivered :], len(self.stocked)
        packed = pickle.dumps(new, protocol=5)
        control.sendall(NUMBER.pack(len(packed)) + packed)

    def _spawned(self) -> Child:
        interpreter, self._next = self._next, None
        assert interpreter
        process = interpreter.process
        assert process.stdout and process.stdin
        if self._ahead:
            self._start()
        return Child(process.stdout, process.stdin, process.pid, interpreter.end)

    def _empty_scratch(self) -> None:
        for path in self._scratch.iterdir():
            with contextlib.suppress(OSError):
                path.unlink()
            with contextlib.suppress(RecursionError):
                shutil.rmtree(path, ignore_errors=True)


@functools.cache
def kept_launcher(kit: Kit, with_pandas: bool) -> Launcher:
    """One that lasts as long as this process, as a notebook's checks need."""
    launcher = Launcher([task for task in kit.tasks.values() if with_pandas or not task.pandas])
    atexit.register(launcher.close)
    return launcher


def _receive_number(control: socket.socket) -> int:
    return int(NUMBER.unpack(control.recv(NUMBER.size))[0])
