"""An answer sheet that works out whatever it does not hold yet."""

import functools
from collections.abc import Callable
from dataclasses import astuple
from typing import TYPE_CHECKING

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.judge.answers import Answers, Known, Mistakes, NotRecorded, Working, mistake_key
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.judge.store import Store
from gradkit.kit import Task
from gradkit.record.cache import Notes
from gradkit.reference.calling import reference_of
from gradkit.run.calls import StandIns
from gradkit.values.kinds import Call, Value

if TYPE_CHECKING:
    from gradkit.record.slips import MistakeMaker
    from gradkit.record.working import WorkingMaker


class LiveAnswers(Answers):
    """While `keeping`, what it works out goes into its store."""

    def __init__(self, task: Task, store: Store) -> None:
        super().__init__(store, Store)
        self.task, self.keeping = task, False

    def result(self, call: Call, key: str) -> Value:
        if f"result {key}" in self.store:
            return self.store[f"result {key}"]
        try:
            value = reference_of(self.task.kit).result(self.task, call)
        except UnusableInput:
            raise
        except Exception as error:
            raise NotRecorded from error
        if self.keeping:
            self.store[f"result {key}"] = value
        return value

    def solved(self, name: str, args: tuple[Value, ...]) -> Value:
        kit = self.task.kit
        if name not in kit.tasks:
            raise UnusableInput(
                f"A check of {self.task.name} uses solved.{name}, which is not graded."
            )
        try:
            return super().solved(name, args)
        except NotRecorded:
            value = reference_of(kit).result(kit.tasks[name], Call(args))
        if self.keeping:
            self.replay(name).add(args, value)
        return value

    def stand_ins(self) -> StandIns:
        return StandIns(*self.store["stand-ins"])

    @functools.cached_property
    def standard(self) -> Standard:
        return Standard(self.task, self)

    @functools.cached_property
    def maker(self) -> "MistakeMaker":
        from gradkit.record.slips import MistakeMaker  # only a wrong answer needs it

        return MistakeMaker(self.standard)

    @functools.cached_property
    def known(self) -> list[Known]:
        rows = self._noted("known", lambda: [astuple(known) for known in self.maker.known])
        return [Known(*fields) for fields in rows]

    def with_mistakes(self, probe: Probe, mistakes: Mistakes) -> Value:
        key = mistake_key(probe.key, mistakes)
        return self._noted(key, lambda: self.maker.result(probe, mistakes))

    def wrong_values(self, probe: Probe, mistake: Known) -> list[np.ndarray]:
        key = f"way {mistake_key(probe.key, (mistake,))}"
        return list(self._noted(key, lambda: self.maker.on_the_way(probe, mistake)))

    def working(self, probe: Probe) -> Working:
        return dict(self._noted(f"working {probe.key}", lambda: self._working_maker.working(probe)))

    def _noted(self, key: str, work_out: Callable[[], Value]) -> Value:
        """A recording has its own store, and would only fill the notes."""
        return work_out() if self.keeping else self._notes.get(key, work_out)

    @functools.cached_property
    def _notes(self) -> Notes:
        return Notes(self.task.kit, f"mistakes of {self.task.name}")

    @functools.cached_property
    def _working_maker(self) -> "WorkingMaker":
        from gradkit.record.working import WorkingMaker

        return WorkingMaker(self.task)
