"""The grader's side of the experiments on a failing function. The child's is workshop_server.py.

If the child dies in one, the answer is empty, and the next one starts a new child.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.run.calls import Call, Fault, Outcome, Spot, Target
from gradkit.run.session import Died, Session
from gradkit.run.tracer import Event
from gradkit.run.wire import Reply

MAX_LOST_BATCHES = 2  # of edits


@dataclass(frozen=True)
class Edit:
    """One small change to the learner's code, by its number in the child's list."""

    number: int
    spots: tuple[Spot, ...]
    kind: str
    what: str


@dataclass(frozen=True)
class Edits:
    """Edits that are made together. The child's list starts with those at the `likely` spots."""

    likely: tuple[Spot, ...] = ()
    made: tuple[Edit, ...] = ()

    def plus(self, edit: Edit) -> "Edits":
        return Edits(self.likely, (*self.made, edit))

    @property
    def request(self) -> dict[str, Any]:
        return {"likely": self.likely, "edits": [edit.number for edit in self.made]}


@dataclass(frozen=True)
class Trace:
    """What a call computed. Each site has its spot and its kind: see sites.py."""

    sites: list[tuple[Spot, str]]
    events: list[Event]


class Workshop:
    def __init__(self, session: Session, target: Target) -> None:
        self._session, self._target, self._lost_batches = session, target, 0

    def follow(self, edits: Edits, calls: Sequence[Call]) -> Sequence[Outcome]:
        """Outcomes with their lines. A call that runs too many is the last to be made."""
        outcomes: Sequence[Outcome] = ()
        with suppress(Died), self._asked("follow", calls, **edits.request) as reply:
            outcomes = reply[1]
        return [*outcomes, *[Outcome(fault=Fault("timeout"))] * len(calls)][: len(calls)]

    def try_edits(
        self, edits: Edits, call: Call, start: int, stop: int
    ) -> tuple[list[tuple[Edit, Outcome]], bool]:
        """The outcome of one call with each further edit of a range, and whether there are more."""
        asked = {"start": start, "stop": stop, **edits.request}
        with suppress(Died), self._asked("try_edits", [call], **asked) as (report, outcomes):
            tried = [
                Edit(int(number), (*map(_spot, spots),), str(kind), str(what))
                for number, spots, kind, what in report["edits"]
            ]
            return list(zip(tried, outcomes, strict=True)), bool(report["more"])
        self._lost_batches += 1
        return [], self._lost_batches < MAX_LOST_BATCHES

    def variety(self, edits: Edits, calls: Sequence[Call]) -> dict[Spot, int]:
        """How many values each expression has in these calls: 0, 1, or 2 for more."""
        with suppress(Died), self._asked("variety", calls, **edits.request) as (report, _):
            return {_spot(spot): int(count) for spot, count in report["counts"]}
        return {}

    def trace(self, call: Call) -> Trace:
        with suppress(Died), self._asked("trace", [call]) as (report, outcomes):
            sites = [(_spot(spot), str(kind)) for spot, kind in report["sites"]]
            return Trace(sites, [*_events(report["events"], outcomes[0].value)])
        return Trace([], [])

    def substitute(
        self, call: Call, swaps: Sequence[tuple[int, list[np.ndarray]]]
    ) -> dict[int, Outcome]:
        """The outcome for each swap, of a site's values for others, with which the call ends."""
        with suppress(Died), self._asked("substitute", [call], swaps=swaps) as (report, outcomes):
            return dict(zip(map(int, report["finished"]), outcomes, strict=True))
        return {}

    def suspects(self) -> dict[str, list[int]]:
        with suppress(Died), self._session.request("suspects", self._target):
            found = self._session.reply()[0]["suspects"]
            return {str(kind): [*map(int, lines)] for kind, lines in found.items()}
        return {}

    @contextmanager
    def _asked(self, request: str, calls: Sequence[Call], **arguments: Any) -> Iterator[Reply]:
        """A reply that makes no sense to the block counts as the child's death."""
        session = self._session
        with session.request(request, self._target, calls=session.packed(*calls), **arguments):
            yield session.reply()


def _spot(numbers: Sequence[Any]) -> Spot:
    return Spot(*map(int, numbers))


def _events(rows: list[Any], numbers: np.ndarray) -> Iterator[Event]:
    """Their numbers come laid end to end."""
    start = 0
    for site, sources, shape in rows:
        end = start if shape is None else start + math.prod(shape)
        found = None if shape is None else numbers[start:end].reshape(shape)
        yield Event(int(site), [*map(int, sources)], found)
        start = end
