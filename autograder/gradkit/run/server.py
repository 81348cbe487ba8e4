"""The requests that the child answers, by calling the learner's functions."""

import ast
import contextlib
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO

import numpy as np

from gradkit.files import write_together
from gradkit.kit import Rules, Slot
from gradkit.load.needs import Start
from gradkit.load.statements import bound_names, is_harmless
from gradkit.load.work import Work
from gradkit.messages import say
from gradkit.run import wire
from gradkit.run.calls import Call, Target
from gradkit.run.experiment import run_experiment
from gradkit.run.facts import limits_in, read_facts
from gradkit.run.faults import describe_fault, library_at_work, locate
from gradkit.run.libraries import Libraries
from gradkit.run.limits import Clock, Prints, Timer
from gradkit.run.modules import Modules
from gradkit.run.observer import Observer
from gradkit.run.performing import Function, perform
from gradkit.run.rules import Replacement, guard_calls, unpickle
from gradkit.run.stand_ins import Waits
from gradkit.run.stock import Stock
from gradkit.values.live import live

LOAD_SECONDS, EXPERIMENT_SECONDS = 3.0, 4.0


class Server:
    """Each public method after `answer` is a request."""

    def __init__(
        self, replies: IO[bytes], stock: Stock, clock: Callable[..., Timer] = Clock
    ) -> None:
        self.prints = Prints()
        self.unguarded: list[Replacement] = []  # what would undo the guards on banned calls
        self._replies, self._stock = replies, stock
        self._reply_lock = threading.Lock()
        self._main_thread = threading.get_ident()
        self._clock = clock(self._last_words)
        self._libraries = Libraries(self._clock.paused)
        self._path = ""  # of the file whose function is being checked
        self._reply_so_far = wire.Draft()

    def answer(self, message: bytes) -> None:
        """A request comes with its target, unless that is the same as before."""
        request, target, arguments = unpickle(message)
        if target:
            self._aim(target)
        getattr(self, request)(**arguments)

    def load(
        self,
        work: Work,
        names: list[str],
        slots: Mapping[str, Slot],
        rules: Rules,
        private: set[str],
        skip: set[tuple[str, int, int]],
        only: set[Start] | None,
    ) -> None:
        """Run the files' statements, or `only` some, but none that starts at a place in `skip`."""

        def may_run(file: str, statement: ast.stmt) -> bool:
            place = file, statement.lineno
            if (*place, statement.col_offset) in skip or (only is not None and place not in only):
                return False
            if not self._path and not is_harmless(statement):
                self._announce(*place, statement.col_offset, bound_names(statement))
            return True

        self._slots = slots
        self._libraries.refuse(rules.banned_libraries, private)
        self._modules = Modules(work, slots, may_run, self._libraries)
        self.unguarded = guard_calls(rules.banned_calls, self._may_solve, self._modules.builtins)
        self._announce("", 0, 0, [])
        for name in names:
            for each in (*slots[name].needs, name):
                self._modules.of(slots[each])
        self._modules.note_broken_helpers()
        facts = {n: vars(read_facts(self._modules.of(slots[n]), slots[n])) for n in names}
        faults = [*map(asdict, self._modules.faults)]
        self._reply({"facts": facts, "faults": faults, "prints": self.prints.take()})

    def call(self, calls: bytes, trap: str) -> None:
        with self._checking() as observer, _trapping(trap):
            function = self._modules.function(self._slot)
            for call in self._stock.unpacked(calls):
                self._clock.start(self._slot.seconds * call.patience)
                self._attempt(observer, function, call)
        self._reply({})

    def limits(self) -> None:
        self._reply({"limits": limits_in(self._modules.all, self._module, self._slot.name)})

    def race(self, call: bytes) -> None:
        """Report how many times slower the function is than one pass of NumPy over its arrays."""
        slowdown = 0.0
        with self._checking(), contextlib.suppress(Exception, Waits):
            self._clock.start(self._slot.seconds)
            function, (given,) = self._modules.function(self._slot), self._stock.unpacked(call)
            one_pass = min(self._time(_one_pass, given) for _ in range(3))
            slowdown = min(self._time(function, given) for _ in range(2)) / one_pass
        self._reply({"slowdown": slowdown})

    def experiment(self, code: str, earlier: list[str], task: str, data: dict[str, bytes]) -> None:
        """Run a lesson's code among the names of that task's file, beside its data files."""
        module = self._modules.of(self._slots[task]) if task else None
        names = {**module.namespace} if module else {"__builtins__": self._modules.builtins}
        about = {}
        write_together({Path(name): content for name, content in data.items()})
        self._path = ""
        self.prints.take()
        self._clock.start(EXPERIMENT_SECONDS)
        try:
            run_experiment(code, earlier, names)
        except BaseException as error:
            fault = describe_fault(error, self._modules.sources, module.path if module else "")
            about = {"fault": asdict(fault)}
        self._reply_so_far.add({**about, "prints": self.prints.take()}, None)
        self._reply({})

    def _aim(self, target: Target) -> None:
        self._target, self._slot = target, self._slots[target.name]
        self._module = self._modules.of(self._slot)
        self._path = self._module.path
        self._modules.stand_in(target.stand_ins)

    def _announce(self, file: str, line: int, column: int, names: list[str]) -> None:
        """Say which statement is next, in case it is the last."""
        self._reply({"running": {"file": file, "line": line, "names": names}, "column": column})
        self._clock.start(LOAD_SECONDS)

    def _may_solve(self) -> bool:
        return not self._path or self._slot.may_solve or self._modules.switchboard.depth > 0

    @contextlib.contextmanager
    def _checking(self) -> Iterator[Observer]:
        self._modules.switchboard.used = [] if self._target.lists_uses else None
        self.prints.take()
        self._libraries.blank.take_was_read()
        self._libraries.originals.restore_settings()
        with np.errstate(all="ignore"):
            ready = self._stock.unused_arguments
            yield Observer(self._module.namespace, self._target.keeps_arguments, ready)

    def _fault(self, error: BaseException) -> wire.Report:
        return asdict(describe_fault(error, self._modules.sources, self._path))

    def _attempt(self, observer: Observer, function: Function, call: Call) -> wire.Report:
        try:
            about = self._reply_so_far.add(*observer.observe(function, call))
        except BaseException as error:
            about = self._reply_so_far.add({"fault": self._fault(error)}, None)
        if self._libraries.blank.take_was_read():
            about["drew"] = True
        if printed := self.prints.take():
            about["prints"] = printed
        if used := self._modules.switchboard.used:
            about["used"], self._modules.switchboard.used = used, []
        return about

    def _time(self, function: Function, call: Call) -> float:
        args = live(call.args, self._module.namespace)
        start = time.perf_counter()
        perform(function, call, args, self._module.namespace)
        return time.perf_counter() - start

    def _reply(self, report: wire.Report) -> None:
        self._clock.stop()
        self._libraries.originals.restore()
        with self._reply_lock:
            draft, self._reply_so_far = self._reply_so_far, wire.Draft()
            wire.send(self._replies, *draft.packed(report))

    def _last_words(self) -> None:
        frames = [*traceback.walk_stack(sys._current_frames()[self._main_thread])][::-1]
        fault = locate("timeout", "", frames, self._modules.sources, self._path)
        if library := library_at_work(frames, self._modules.sources):
            fault = replace(fault, trouble=say("trouble.slow-library", library=library))
        self._reply({"last_words": {"fault": asdict(fault), "prints": self.prints.take()}})


@contextlib.contextmanager
def _trapping(trap: str) -> Iterator[None]:
    """Make NumPy raise where it would give NaN or infinity, or else where it overflows."""
    if not trap:
        yield
        return
    kinds = ("divide", "invalid") if trap == "not-finite" else (trap,)
    with np.errstate(**dict.fromkeys(kinds, "raise")), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("error", "Mean of empty|All-NaN")
        yield


def _one_pass(*args: object, **keywords: object) -> None:
    for arg in args:
        if isinstance(arg, np.ndarray):
            np.sum(arg * arg)
