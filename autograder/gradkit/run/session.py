"""The grader's side: one learner's work in a child process, restarted whenever it dies."""

import math
import pickle
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from gradkit.errors import CannotStart
from gradkit.kit import Task
from gradkit.kit.code import own_modules
from gradkit.load.needs import Start, needed_places
from gradkit.load.work import Work
from gradkit.messages import say
from gradkit.run import wire
from gradkit.run.calls import Call, Facts, Fault, Outcome, Target
from gradkit.run.launcher import Child, Launcher
from gradkit.values.form import Form

PATIENCE_SECONDS = 120  # on the wall clock, for a child that has stopped its own
MAX_SKIPPED = 3  # after so many fatal statements, only those that the functions need are run
MAX_LOAD_DEATHS = 12
OUT_OF_PROCESSOR_TIME = -24  # the exit status after SIGXCPU
FROM_OUTSIDE = {-1, -2, -9, -15}  # a hang-up, Ctrl+C, or a kill by a person or for lack of memory
NONSENSE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class OutOfTime(Exception):
    pass


class Died(Exception):
    """The child is gone. It told the outcomes that it had `finished`, unless it died suddenly."""

    def __init__(self, outcome: Outcome, finished: Sequence[Outcome] | None = None) -> None:
        self.outcome, self.finished = outcome, finished


class Session:
    def __init__(self, launcher: Launcher, work: Work, tasks: Sequence[Task]) -> None:
        self.work = dict(work)
        self.facts: dict[str, Facts] = {}
        self.faults: list[Fault] = []  # of statements outside the functions
        self.prints = ""  # what they printed
        self.passing: dict[str, bool] = {}  # what is known so far, by function
        self._launcher, self._kit = launcher, tasks[0].kit
        self._tasks = self._kit.with_needs(tasks) if self._kit.is_learners_copy else tasks
        self._target: Target | None = None  # of the last request
        self._solved_in_child: set[str] = set()  # the functions whose solutions it was given
        self.trouble = ""  # why some of the work was not loaded at all
        self._fatal: list[Fault] = []
        self._skip: set[tuple[str, int, int]] = set()  # their files, lines and columns
        self._only: set[Start] | None = None
        self._child: Child | None = None
        self._deadline = math.inf
        self._load()

    def close(self) -> None:
        """End the child. The next request starts a new one, with no state left over."""
        if self._child:
            self._child.end()
            self._child = None

    @contextmanager
    def for_at_most(self, seconds: float) -> Iterator[None]:
        """After that, a request raises OutOfTime."""
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = math.inf

    def call(self, target: Target, calls: Sequence[Call], trap: str = "") -> Sequence[Outcome]:
        """An outcome for each call. A `trap` is "not-finite", "over" or "under": see server.py."""
        try:
            with self.request("call", target, calls=self.packed(*calls), trap=trap):
                outcomes = self.reply()[1]
                if len(outcomes) != len(calls):
                    raise ValueError
                return outcomes
        except Died as death:
            finished, last = list(death.finished or ()), death.outcome
            if death.finished is None and len(calls) > 1:
                finished = self._until_it_dies(target, calls, trap)
            return (finished + [last] * len(calls))[: len(calls)]

    def _until_it_dies(self, target: Target, calls: Sequence[Call], trap: str) -> list[Outcome]:
        """A sudden death loses its whole batch, so find the call by making them one at a time."""
        finished: list[Outcome] = []
        with suppress(Died):
            for call in calls:
                with self.request("call", target, calls=self.packed(call), trap=trap):
                    finished.append(self.reply()[1][0])
        return finished

    def limits(self, target: Target) -> list[float]:
        """The numbers in its code, any of which may limit a loop."""
        with suppress(Died), self.request("limits", target):
            return [*map(float, self.reply()[0]["limits"])]
        return []

    def slowdown(self, target: Target, call: Call) -> float:
        with suppress(Died), self.request("race", target, call=self.packed(call)):
            return float(self.reply()[0]["slowdown"])
        return 0.0

    def experiment(
        self, code: str, earlier: list[str], task: str, data: dict[str, bytes]
    ) -> Outcome:
        asked = {"code": code, "earlier": earlier, "task": task, "data": data}
        try:
            with self.request("experiment", None, **asked):
                return self.reply()[1][0]
        except Died as death:
            return death.outcome

    def packed(self, *calls: Call) -> bytes:
        return wire.packed(*(self._launcher.stocked.get(call, call) for call in calls))

    def _load(self) -> None:
        while not self._try_to_load():
            if len(self._fatal) == MAX_SKIPPED:
                wanted = [task.name for task in self._kit.with_needs(self._tasks)]
                self._only = needed_places(self.work, wanted)
            if self.trouble:
                self.work = {}
            elif len(self._fatal) > MAX_LOAD_DEATHS:  # even what is needed kills the process
                self.trouble = say("trouble.too-many-deaths", count=MAX_LOAD_DEATHS)
                broken = {fault.file for fault in self._fatal}
                self.work = {name: s for name, s in self.work.items() if s.file not in broken}

    def _try_to_load(self) -> bool:
        own = (self.work.get(task.exercise) for task in self._tasks)
        kit, names = self._kit, [task.name for task in self._tasks]
        self._target, self._solved_in_child = None, set()
        self._child = self._launcher.child(any("import pandas" in s.text for s in own if s))
        what = {"work": self.work, "names": names, "skip": self._skip, "only": self._only}
        of_the_kit = {"slots": kit.slots, "rules": kit.rules, "private": own_modules(kit)}
        running, column = None, 0
        try:
            with self.request("load", None, **what, **of_the_kit):
                while "running" in (head := self.reply()[0]):
                    running, column = wire.unpack_fault(head["running"]), int(head["column"])
                self.facts = {name: _facts(head["facts"][name]) for name in names}
                faults = map(wire.unpack_fault, head.get("faults", ()))
                self.faults, self.prints = [*self._fatal, *faults], str(head.get("prints", ""))
        except Died as death:
            fault = death.outcome.fault
            if running is None or fault is None or not self.work:
                raise CannotStart("The process that runs the exercises did not start.") from death
            is_slow = fault.kind == "timeout" and not fault.trouble
            trouble = say("trouble.slow-to-load") if is_slow else fault.trouble
            self._fatal.append(replace(running, kind=fault.kind, text=fault.text, trouble=trouble))
            self._skip.add((running.file, running.line or 0, column))
            return False
        return True

    @contextmanager
    def request(self, request: str, target: Target | None, **arguments: Any) -> Iterator[None]:
        if target and target.name in self._solved_in_child and not self.passing.get(target.name):
            self.close()  # until it has passed, no function may meet its own solution
        if self._child is None:
            self._load()
        child = self._child
        assert child
        child.patience = min(PATIENCE_SECONDS, self._time_left())
        try:
            if new_target := target if target is not self._target else None:
                self._target = new_target
                self._solved_in_child.update(new_target.stand_ins.solved)
            wire.send(child.writer, pickle.dumps((request, new_target, arguments), protocol=5))
            yield
        except Died:
            self.close()
            raise
        except (EOFError, OSError, *NONSENSE) as error:
            self._child, fault = None, _cause_of_death(child)
            self._time_left()
            raise Died(Outcome(fault=fault), () if child.gave_up else None) from error
        finally:
            child.patience = float("inf")

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 1:
            self.close()
            raise OutOfTime
        return left

    def reply(self) -> wire.Reply:
        assert self._child
        form = self._target.form if self._target else Form()
        report, outcomes = wire.unpack(*wire.receive(self._child.reader), form)
        if "last_words" in report:
            last = wire.unpack_outcome(report["last_words"])
            raise Died(replace(last, fault=last.fault or Fault("died")), outcomes)
        return report, outcomes


def _facts(fields: dict[str, Any]) -> Facts:
    line = int(fields["line"]) if fields["line"] else None
    params = [*map(str, fields["params"])]
    words = {name: str(fields[name]) for name in ("state", "file", "similar")}
    return Facts(line=line, params=params, loops=int(fields["loops"]), **words)


def _cause_of_death(child: Child) -> Fault:
    status = child.end()
    if child.ended_for or status == OUT_OF_PROCESSOR_TIME:
        trouble = say("trouble.stalled") if child.gave_up else ""
        return Fault(child.ended_for or "timeout", trouble=trouble)
    how = f"signal {-status}" if status < 0 else f"exit status {status}"
    return Fault("died", how, trouble=say("trouble.interrupted") if status in FROM_OUTSIDE else "")
