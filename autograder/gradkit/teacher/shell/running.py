"""Run a notebook in a shell, from the grader's side."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, ValidationError
from nbformat.v4 import new_output

from gradkit import paths
from gradkit.errors import CannotStart
from gradkit.run.launcher import ONE_THREAD, START_SECONDS
from gradkit.run.limits import linux_memory
from gradkit.seeds import SEED_VARIABLE

# The course's Python gets gradkit, and nothing else of the place where it is installed.
START = """\
import importlib.machinery, importlib.util, sys
del sys.path[:sys.path[0] == ""]
spec = importlib.machinery.PathFinder.find_spec("gradkit", [sys.argv[1]])
sys.modules["gradkit"] = importlib.util.module_from_spec(spec)
sys.modules["rfc3987_syntax"] = None
from gradkit.teacher.shell.warm import main
main()
"""
SECRET_VARIABLES = (SEED_VARIABLE, "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN", "JUPYTER_TOKEN")
TICK, SECONDS_TO_STOP = 0.1, 3
LONGEST_MESSAGE, MOST_OUTPUT = 64 << 20, 256 << 20
TIMEOUT, DIED, MEMORY = "CellTimeoutError", "DeadKernelError", "MemoryLimitError"
STOPPED = {
    TIMEOUT: "The cell ran for too long, and was stopped.",
    DIED: "The cell crashed Python.",
    MEMORY: "The cell used more memory than the grader has for it.",
}
OUTPUTS = {
    "stream": ("name", "text"),
    "display_data": ("data", "metadata"),
    "execute_result": ("data", "metadata"),
    "error": ("ename", "evalue", "traceback"),
}


class Shells:
    """Hands out shells, to any number of threads."""

    def __init__(self, python: str, env: Mapping[str, str], threads: int) -> None:
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(START_SECONDS)
        self._answers = self._control.makefile("rb")
        env = {**dict.fromkeys(ONE_THREAD, str(threads)), **os.environ, **env}
        env = {name: env[name] for name in env.keys() - SECRET_VARIABLES}
        with theirs:
            self._process = subprocess.Popen(
                [python, "-c", START, str(paths.PACKAGE.parent)],
                env=env | {"NBGRADER_EXECUTION": "autograde"},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.is_closed = False

    def libraries(self) -> list[Path]:
        """Ask this first. There are none if this Python cannot run a shell."""
        with contextlib.suppress(OSError, ValueError):
            return [*map(Path, json.loads(self._answers.readline()))]
        return []

    def ask(self, request: str, argument: object, *lines: int) -> Any:
        with self._lock, self._starting():
            data = json.dumps([request, argument]).encode() + b"\n"
            self._control.sendall(data[socket.send_fds(self._control, [data], lines) :])
            return json.loads(self._answers.readline())

    def close(self) -> None:
        """The warm interpreter then ends every shell."""
        self.is_closed = True
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._answers.close()
        self._control.close()

    @contextlib.contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise CannotStart("The process that runs the notebooks has stopped.") from error


@dataclass(frozen=True)
class ShellSettings:
    shells: Shells
    seconds: float | None  # that a cell may take
    memory: int
    skipping_tag: str
    rights: dict[str, Any]
    is_trusted: bool = False  # the teacher's own notebook, which may use any file


@dataclass
class Use:
    """What a student's notebook was refused, or what the teacher's own made use of."""

    cell: int
    kind: str
    path: str


@dataclass
class NotebookRun:
    """Fills in the cells' outputs. A cell that ends its shell costs only what it would have done.

    A new shell then runs the earlier cells again, after `reset` has undone their work on files.
    """

    settings: ShellSettings
    folder: Path
    reset: Callable[[], None]
    uses: list[Use] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # that the teacher's notebook imported
    _history: list[dict[str, Any]] = field(default_factory=list)
    _shell: "_Shell | None" = None

    def execute(self, cells: Iterable[NotebookNode], as_run: Callable[[str], str]) -> None:
        displays: dict[str, list[NotebookNode]] = {}
        try:
            for at, cell in enumerate(cells):
                is_skipped = self.settings.skipping_tag in cell.metadata.get("tags", ())
                if cell.cell_type == "code" and cell.source.strip() and not is_skipped:
                    self._execute(at, cell, as_run(cell.source), displays)
            if self._shell and self.settings.is_trusted:
                self.modules = self._shell.ask({}, START_SECONDS).modules
        finally:
            self._end()

    def _execute(self, at: int, cell: NotebookNode, code: str, displays: Any) -> None:
        request = {"code": code if code.strip() else "pass"}
        reply = self._ready().ask(request, self.settings.seconds, _Reply(displays))
        cell.execution_count = len(self._history) + 1
        cell.outputs = reply.finished(cell.execution_count)
        self.uses += [Use(at, *use) for use in reply.uses]
        stop_at = reply.statement if reply.stopped else None
        self._history.append({**request, "stop_at": stop_at})
        if not reply.is_done:
            self._end()

    def _ready(self) -> "_Shell":
        while self._shell is None:
            if self._history:
                self.reset()
            self._shell = _Shell(self.settings, self.folder)
            self._catch_up(self._shell)
        return self._shell

    def _catch_up(self, shell: "_Shell") -> None:
        """If that ends the shell too, the last cell that ran anything is left out next time."""
        for at, request in enumerate(self._history):
            if not shell.ask(request, self.settings.seconds).is_done:
                self._end()
                ran = [one for one in self._history[: at + 1] if one["stop_at"] != 0]
                if not ran:
                    raise CannotStart("A notebook's process keeps stopping.")
                ran[-1]["stop_at"] = 0
                return

    def _end(self) -> None:
        shell, self._shell = self._shell, None
        if shell:
            shell.end()


@dataclass
class _Reply:
    """What one cell sent. The notebook may have written any of it."""

    displays: dict[str, list[NotebookNode]] = field(default_factory=dict)
    outputs: list[NotebookNode] = field(default_factory=list)
    uses: list[tuple[str, str]] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    statement: int = 0
    error: str = ""
    stopped: str = ""
    is_done: bool = False
    _clears: bool = False

    def take(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "statement":
            self.statement = int(content["number"])
        elif kind == "use":
            self.uses.append((str(content["kind"]), str(content["path"])))
        elif kind == "done":
            self.is_done, self.error = True, str(content["error"])
            self.modules = content.get("modules", [])
        elif kind == "clear_output":
            self._clears = True
            self.outputs = self.outputs if content["wait"] else []
        else:
            self._show(kind, content)

    def finished(self, count: int) -> list[NotebookNode]:
        """As nbgrader does, this adds an error that the cell did not show."""
        error = self.stopped or self.error
        if error and not any(output.get("ename") == error for output in self.outputs):
            said = STOPPED.get(error, "")
            lines = [f"{error}: {said}"]
            self.outputs.append(new_output("error", ename=error, evalue=said, traceback=lines))
        for output in self.outputs:
            if output.output_type == "execute_result":
                output.execution_count = count
        return self.outputs

    def _show(self, kind: str, content: dict[str, Any]) -> None:
        shown = kind.removeprefix("update_")
        try:
            output = new_output(shown, **{key: content[key] for key in OUTPUTS[shown]})
        except ValidationError:
            return
        display = (content.get("transient") or {}).get("display_id")
        same = self.displays.setdefault(display, []) if display else []
        for earlier in same:
            earlier.update(data=output.data, metadata=output.metadata)
        if kind == shown:
            self.outputs, self._clears = [] if self._clears else self.outputs, False
            self.outputs.append(output)
            same.append(output)


class _Shell:
    def __init__(self, settings: ShellSettings, folder: Path) -> None:
        self._settings = settings
        self._scratch = tempfile.TemporaryDirectory(prefix="gradkit-", ignore_cleanup_errors=True)
        self._line, theirs = socket.socketpair()
        self._line.settimeout(TICK)
        self._unread, self._room = bytearray(), MOST_OUTPUT
        with theirs:
            self._pid = settings.shells.ask("fork", None, theirs.fileno())
        own = {"folder": str(folder.resolve()), "scratch": os.path.realpath(self._scratch.name)}
        rights = settings.rights | {
            "writable": [*own.values(), *settings.rights.get("writable", ())]
        }
        if not self.ask(
            {**own, "rights": rights, "is_trusted": settings.is_trusted}, START_SECONDS
        ).is_done:
            self.end()
            raise CannotStart("A notebook's process could not be started and confined.")

    def ask(self, request: object, seconds: float | None, reply: _Reply | None = None) -> _Reply:
        reply = reply or _Reply()
        deadline = time.monotonic() + (seconds or float("inf"))
        try:
            self._line.settimeout(START_SECONDS)
            self._line.sendall(json.dumps(request).encode() + b"\n")
            self._line.settimeout(TICK)
            while not reply.is_done and reply.stopped != MEMORY:
                if time.monotonic() > deadline:
                    if reply.stopped:
                        break
                    reply.stopped, deadline = TIMEOUT, time.monotonic() + SECONDS_TO_STOP
                    os.kill(self._pid, signal.SIGINT)
                self._receive(reply)
        except (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError):
            reply.stopped = reply.stopped or DIED
        if self._settings.shells.is_closed:
            raise KeyboardInterrupt
        return reply

    def end(self) -> None:
        try:
            self._settings.shells.ask("end", self._pid)
        finally:
            self._line.close()
            self._scratch.cleanup()

    def _receive(self, reply: _Reply) -> None:
        try:
            data = self._line.recv(1 << 20)
        except TimeoutError:
            data = None
        with contextlib.suppress(OSError):  # only Linux tells
            if not data and linux_memory(self._pid)[1] > self._settings.memory:
                reply.stopped = MEMORY
        if data == b"":
            raise EOFError
        self._unread += data or b""
        self._room -= len(data or b"")
        if self._room < 0 or len(self._unread) > LONGEST_MESSAGE:
            reply.stopped = MEMORY
        elif data and b"\n" in data:
            *lines, self._unread = self._unread.split(b"\n")
            for line in lines:
                reply.take(*json.loads(line))
