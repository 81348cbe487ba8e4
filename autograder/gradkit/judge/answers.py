"""The answer sheet of one function: what the solution gives, and what its known mistakes give.

This is all that judging and diagnosing may ask. A learner's copy answers from a recording. A
teacher's copy works the same answers out when they are asked for: see record/.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.judge.store import Store
from gradkit.run.calls import StandIns
from gradkit.values.kinds import Call, Value
from gradkit.values.replay import Replay

Arrays = tuple[np.ndarray, ...]
SolutionValues = dict[int, Sequence[np.ndarray]]  # the values of each expression in the solution
SAME = "same"  # as the solution's result


class NotRecorded(LookupError):
    """A learner's copy has no answer to this."""


class Waiting(Exception):
    """The learner's own earlier function is needed, and has not passed."""


@dataclass(frozen=True)
class Known:
    """A known mistake. Two that belong to one `step` of a formula cannot be made together."""

    number: int
    id: str
    sentence: str
    step: int | None  # None for a whole wrong function
    rarity: int = 0

    def __hash__(self) -> int:
        return self.number


Mistakes = tuple[Known, ...]


class Answers:
    def __init__(self, store: Store, read_mistakes: Callable[[], Store]) -> None:
        self.store, self._read_mistakes = store, read_mistakes

    def result(self, call: Call, key: str) -> Value:
        """`key` is the call's digest."""
        if result_key(key) not in self.store:
            raise NotRecorded
        return self.store[result_key(key)]

    def solved(self, name: str, args: tuple[Value, ...]) -> Value:
        try:
            return self.replay(name).find(args)
        except KeyError as error:
            raise NotRecorded from error

    def replay(self, name: str) -> Replay:
        """The calls to another function that were made while this one's checks were recorded."""
        return Replay(self.store.setdefault(f"calls {name}", {}))

    def stand_ins(self) -> StandIns | None:
        """The solutions of the prerequisites, where there are solutions."""
        return None

    @functools.cached_property
    def known(self) -> list[Known]:
        return [Known(*fields) for fields in self._mistakes["known"]]

    def with_mistakes(self, probe: Any, mistakes: Mistakes) -> Value:
        """SAME, or None if it raises. A slip gives arrays, or () if they are too long to keep.

        A whole wrong function gives a list that holds its result.
        """
        return self._mistakes.get(mistake_key(probe.key, mistakes), SAME)

    def wrong_values(self, probe: Any, mistake: Known) -> list[np.ndarray]:
        """What the slipped step gives on the way."""
        return list(self._mistakes.get(wrong_values_key(probe.key, mistake), ()))

    def working(self, probe: Any) -> SolutionValues:
        return dict(self._mistakes.get(working_key(probe.key), {}))

    @functools.cached_property
    def _mistakes(self) -> Store:
        return self._read_mistakes()


def result_key(key: str) -> str:
    return f"result {key}"


def working_key(key: str) -> str:
    return f"working {key}"


def wrong_values_key(key: str, mistake: Known) -> str:
    return f"way {mistake_key(key, (mistake,))}"


def mistake_key(key: str, mistakes: Mistakes) -> str:
    return f"{'+'.join(str(mistake.number) for mistake in mistakes)} {key}"
