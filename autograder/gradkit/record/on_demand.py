"""An answer sheet that works out whatever it does not hold yet."""

import functools
from collections.abc import Callable
from dataclasses import astuple
from typing import TYPE_CHECKING

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.judge.answers import (
    Answers,
    Known,
    Mistakes,
    NotRecorded,
    SolutionValues,
    mistake_key,
    result_key,
    working_key,
    wrong_values_key,
)
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.judge.store import Store
from gradkit.kit import Task
from gradkit.record.keeping import Notes
from gradkit.reference.calling import reference_of
from gradkit.run.calls import StandIns
from gradkit.values.kinds import Call, Value

if TYPE_CHECKING:
    from gradkit.record.solution_values import WorkingMaker
    from gradkit.record.wrong_results import MistakeMaker


class AnswersOnDemand(Answers):
    """If it `is_recording`, what it works out goes into its store."""

    def __init__(self, task: Task, store: Store, is_recording: bool = False) -> None:
        super().__init__(store, Store)
        self.task, self._is_recording = task, is_recording

    def result(self, call: Call, key: str) -> Value:
        if result_key(key) in self.store:
            return self.store[result_key(key)]
        try:
            value = reference_of(self.task.kit).result(self.task, call)
        except UnusableInput:
            raise
        except Exception as error:
            raise NotRecorded from error
        if self._is_recording:
            self.store[result_key(key)] = value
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
        if self._is_recording:
            self.replay(name).add(args, value)
        return value

    def stand_ins(self) -> StandIns:
        return StandIns(*self.store["stand-ins"])

    @functools.cached_property
    def standard(self) -> Standard:
        return Standard(self.task, self)

    @functools.cached_property
    def maker(self) -> "MistakeMaker":
        from gradkit.record.wrong_results import MistakeMaker  # only a wrong answer needs it

        return MistakeMaker(self.standard)

    @functools.cached_property
    def known(self) -> list[Known]:
        rows = self._noted("known", lambda: [astuple(known) for known in self.maker.known])
        return [Known(*fields) for fields in rows]

    def with_mistakes(self, probe: Probe, mistakes: Mistakes) -> Value:
        key = mistake_key(probe.key, mistakes)
        return self._noted(key, lambda: self.maker.result(probe, mistakes))

    def wrong_values(self, probe: Probe, mistake: Known) -> list[np.ndarray]:
        key = wrong_values_key(probe.key, mistake)
        return list(self._noted(key, lambda: self.maker.on_the_way(probe, mistake)))

    def working(self, probe: Probe) -> SolutionValues:
        key = working_key(probe.key)
        return dict(self._noted(key, lambda: self._working_maker.working(probe)))

    def _noted(self, key: str, work_out: Callable[[], Value]) -> Value:
        """A recording stores these values itself, so it needs no notes."""
        return work_out() if self._is_recording else self._notes.get(key, work_out)

    @functools.cached_property
    def _notes(self) -> Notes:
        return Notes(self.task.kit, f"mistakes of {self.task.name}")

    @functools.cached_property
    def _working_maker(self) -> "WorkingMaker":
        from gradkit.record.solution_values import WorkingMaker

        return WorkingMaker(self.task)
