"""The child's side: answer the grader's requests by calling the learner's functions."""

import ast
import builtins
import contextlib
import io
import os
import pickle
import random
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from typing import IO, Any, NoReturn

import numpy as np

from gradkit.load.statements import bound_names
from gradkit.load.work import Work
from gradkit.manifest import TASKS, Task
from gradkit.run import results, wire
from gradkit.run.calls import data_frame
from gradkit.run.confine import Confinement
from gradkit.run.editor import Editor, with_fuel
from gradkit.run.facts import read_facts
from gradkit.run.faults import AskedForInput, describe_fault, locate
from gradkit.run.limits import Clock, Prints, limit_resources
from gradkit.run.modules import Modules
from gradkit.run.rules import Solvers
from gradkit.run.stand_ins import Function

LOAD_SECONDS = 3.0
DEFINITIONS = (ast.FunctionDef, ast.Import, ast.ImportFrom)
Packed = tuple[bytes, int]

_hidden_modules: dict[str, Any] = {}


class _Unpickler(pickle.Unpickler):
    """Finds the grader's modules, which are hidden from the learner's imports."""

    def find_class(self, module: str, name: str) -> Any:
        if module in _hidden_modules:
            return getattr(_hidden_modules[module], name)
        return super().find_class(module, name)


def _unpickle(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load() if b"gradkit" in data else pickle.loads(data)


class _NoKeyboard(io.TextIOBase):
    def read(self, size: Any = None) -> NoReturn:
        raise AskedForInput

    readline = read  # type: ignore[assignment]


def rehearse() -> None:
    """Pay before forking for what NumPy and pandas import on first use."""
    np.median(np.percentile(np.unique(np.random.default_rng(0).normal(size=3)), [25, 75]))
    np.nanmedian(np.eye(2), axis=0)
    if "pandas" in sys.modules:
        data_frame({"a": np.ones(2), "b": np.arange(2)}).drop(columns="a").to_numpy(float)


def serve(read_from: int, write_to: int, confinement: Confinement) -> None:
    requests, replies = os.fdopen(read_from, "rb"), os.fdopen(write_to, "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    limit_resources()
    confinement.enter()  # before the clock starts its thread, which inherits it
    server = Server(replies)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdin, sys.stdout, sys.stderr = _NoKeyboard(), server.prints, server.prints
    sys.breakpointhook = lambda *args, **kwargs: None
    sys.dont_write_bytecode = True
    builtins.input = lambda prompt="": sys.stdin.read()
    warnings.simplefilter("ignore")
    random.seed(0)  # even code that uses the global generators gets the same grade each time
    np.random.seed(0)
    for name in [name for name in sys.modules if name.partition(".")[0] == "gradkit"]:
        _hidden_modules[name] = sys.modules.pop(name)
    with contextlib.suppress(EOFError):
        while True:
            request, arguments = _unpickle(wire.receive(requests)[0])
            getattr(server, request)(**arguments)


class Server:
    """Each public method is a request."""

    def __init__(self, replies: IO[bytes]) -> None:
        self.prints = Prints()
        self._replies = replies
        self._reply_lock = threading.Lock()
        self._main_thread = threading.get_ident()
        self._clock = Clock(self._time_out)
        self._solvers = Solvers()
        self._path = ""
        self._editors: dict[str, Editor] = {}
        self._earlier: list[tuple[Any, Any]] = []

    def load(self, work: Work, names: list[str], skip: set[tuple[str, int]], bare: bool) -> None:
        """Run the files, but for the statements in `skip`; if `bare`, run only definitions."""

        def may_run(file: str, statement: ast.stmt) -> bool:
            defines = isinstance(statement, DEFINITIONS)
            if (file, statement.lineno) in skip or (bare and not defines):
                return False
            if not self._path:
                binds = [] if defines else bound_names(statement)
                self._reply({"running": {"file": file, "line": statement.lineno, "names": binds}})
                self._clock.start(LOAD_SECONDS)
            return True

        self._modules = Modules(work, may_run)
        facts = {name: vars(read_facts(self._modules.of(TASKS[name]), name)) for name in names}
        self._reply({"facts": facts, "faults": [*map(asdict, self._modules.faults)]})

    def call(self, calls: list[Packed], edit: int | None, lock: bool, **about: Any) -> None:
        """Reply to each call, made on the learner's function or on one edit of it."""
        with self._checking(**about) as task, contextlib.ExitStack() as undo:
            if edit is not None:
                undo.enter_context(self._editor(task).applied(edit))
            for packed in calls:
                self._reply(*self._attempt(task, self._modules.function(task), packed, lock))

    def try_edits(self, call: Packed, start: int, stop: int, **about: Any) -> None:
        """Make one call under each of these edits, and reply for those that finish."""
        with self._checking(**about) as task:
            editor = self._editor(task)
            for index, edit in editor.edits(start, stop):
                with contextlib.suppress(Exception), editor.applied(index):
                    function = self._modules.function(task)
                    if editor.may_loop:
                        function = with_fuel(function, self._path)
                    self._clock.start(task.seconds)
                    with np.errstate(all="ignore"):
                        args = _unpickle(call[0])
                        report, parts = self._observe(function, args, call[1])
                    self._reply(report | {"edit": [index, edit.line, edit.kind, edit.what]}, parts)
            self._reply({"more": editor.count > stop})

    def suspects(self, **about: Any) -> None:
        """Reply with the lines that hold each telling kind of code."""
        with self._checking(**about) as task:
            self._reply({"suspects": self._editor(task).suspects()})

    def race(self, call: Packed, rival: Function, **about: Any) -> None:
        """Reply with how many times slower the function is than its rival."""
        with self._checking(**about) as task:
            self._clock.start(task.seconds)
            slowdown = 0.0
            with contextlib.suppress(Exception):
                ours = min(_time(rival, call) for _ in range(3))
                slowdown = min(_time(self._modules.function(task), call) for _ in range(2)) / ours
            self._reply({"slowdown": slowdown})

    @contextlib.contextmanager
    def _checking(
        self, name: str, count: int, stand_ins: dict[str, Function], spy: bool
    ) -> Iterator[Task]:
        task = TASKS[name]
        self._path, self._count, self._spy = self._modules.of(task).path, count, spy
        self._modules.stand_ins.active = stand_ins
        self._solvers.allowed = task.may_solve
        self._earlier = []
        self.prints.take()
        with np.errstate(all="ignore"):
            yield task

    def _editor(self, task: Task) -> Editor:
        if task.name not in self._editors:
            self._editors[task.name] = Editor(self._modules.of(task), task.name)
        return self._editors[task.name]

    def _attempt(
        self, task: Task, function: Function, packed: Packed, lock: bool
    ) -> tuple[dict[str, Any], results.Parts]:
        args = _unpickle(packed[0])
        for arg in args if lock else ():
            if isinstance(arg, np.ndarray):
                arg.flags.writeable = False
        used = self._modules.stand_ins.used = [] if self._spy else None
        self._clock.start(task.seconds)
        try:
            report, parts = self._observe(function, args, packed[1])
        except BaseException as error:
            fault = describe_fault(error, self._modules.sources, self._path)
            report, parts = {"fault": asdict(fault)}, ()
        return report | {"prints": self.prints.take(), "used": used}, parts

    def _observe(
        self, function: Function, args: tuple[Any, ...], repeat: int
    ) -> tuple[dict[str, Any], results.Parts]:
        before = [*map(results.snapshot, args)]
        if repeat:
            result = [function(*args) for _ in range(repeat)]
            parts = results.stack(result, self._count)
        else:
            result = function(*args)
            parts = results.to_parts(result, self._count)
        report = {
            "changed": [at for at, arg in enumerate(args) if results.snapshot(arg) != before[at]],
            "shared": results.shares_memory(result, args),
            "overwrote": any(results.snapshot(piece) != was for piece, was in self._earlier),
        }
        self._earlier = [(piece, results.snapshot(piece)) for piece in results.pieces(result)]
        return report, parts

    def _reply(self, report: dict[str, Any], parts: results.Parts = ()) -> None:
        self._clock.stop()
        with self._reply_lock:
            wire.send(self._replies, *wire.pack(report, parts))

    def _time_out(self) -> NoReturn:
        frames = [*traceback.walk_stack(sys._current_frames()[self._main_thread])][::-1]
        fault = locate("timeout", "", frames, self._modules.sources, self._path)
        self._reply({"last_words": {"fault": asdict(fault), "prints": self.prints.take()}})
        os._exit(1)


def _time(function: Function, call: Packed) -> float:
    args = _unpickle(call[0])
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start
