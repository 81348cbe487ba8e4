"""Find the expression at fault: the first one in whose place a value of the solution mends it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gradkit.diagnose.choosing import for_experiments, is_ordinary
from gradkit.diagnose.evidence import Evidence
from gradkit.diagnose.repair import wrong_parts
from gradkit.diagnose.working import STATEMENTS, Match, Way, Working
from gradkit.judge.difference import Flaw
from gradkit.judge.probe import Probe
from gradkit.run.calls import Spot

CALLS = 3  # on which it must hold
MOST_SWAPS = 900
BATCH = 60
MOST_EARLIER = 10
Compared = tuple[Working, list[np.ndarray], list[np.ndarray]]  # its values, and the right ones


@dataclass(frozen=True)
class Culprit:
    event: int  # its first, in the first call
    parts: frozenset[str]  # of the result, which it mends
    values: list[Compared]


class Trail:
    """What the values of some failing calls show."""

    def __init__(self, evidence: Evidence, probes: Sequence[Probe]) -> None:
        self._evidence, self._left = evidence, MOST_SWAPS
        ranked = for_experiments(probes)
        ordinary = filter(is_ordinary, ranked)
        unlike = [probe for probe in ordinary if probe.size > ranked[0].size][:1]
        self._probes = [*dict.fromkeys([*ranked[: CALLS - 1], *unlike, *ranked])][:CALLS]
        self.probe = self._probes[0]

    @cached_property
    def first(self) -> Working:
        return Working(self._evidence, self.probe)

    @cached_property
    def wrong_parts(self) -> set[str]:
        return wrong_parts(self.probe, self._evidence.examination.outcomes[self.probe])

    @cached_property
    def culprits(self) -> list[Culprit]:
        """One for each part of the result that has a fault of its own."""
        first, found = self.first, list[Culprit]()
        wrong = self.wrong_parts
        events = [
            at
            for at in self._firsts(first.behind(first.ends, past_right=True))
            if not first.is_known(first.events[at].site)
        ]
        near = {*first.behind(first.ends)}
        events.sort(key=lambda at: at not in near or first.match(at) is Match.RIGHT)
        for culprit in self._confirmed(events, wrong):
            found.append(culprit)
            if not (wrong := wrong - culprit.parts):
                break
        return found

    @cached_property
    def only_wrong_step(self) -> Spot | None:
        """The one culprit, if it is a single operation on values that the solution has too."""
        if len(self.culprits) != 1 or self.first.kind(self.culprits[0].event) != "BinOp":
            return None
        first, (culprit,) = self.first, self.culprits
        sources = first.events[culprit.event].sources
        are_sound = all(first.match(at) is Match.RIGHT or first.is_an_input(at) for at in sources)
        is_new = first.match(culprit.event) is Match.NEW
        return first.spot(culprit.event) if is_new and are_sound and len(sources) == 2 else None

    def leads_to_a_culprit(self, line: int) -> bool:
        """Or no culprit is known."""
        before = self.first.behind([culprit.event for culprit in self.culprits], past_right=True)
        return not before or any(self.first.spot(at).line == line for at in before)

    def is_telling(self, culprit: Culprit) -> bool:
        """That the right result in place of the whole result mends it says nothing."""
        first = self.first
        whole = {at for end in first.ends for at in first.events[end].sources}
        whole |= {
            at for one in whole if first.kind(one) == "Tuple" for at in first.events[one].sources
        }
        lines = {first.spot(at).line for at in self.new_values([culprit.event])}
        return culprit.event not in whole or len(lines) == 1

    def earlier(self, culprit: Culprit) -> Iterator[Culprit]:
        """Those that it is made from, nearest first, whose values may look right and not be."""
        before = self.first.behind([culprit.event], past_right=True)[:-1]
        for event, way, parts in self._hopeful(self._firsts(before)[::-1][:MOST_EARLIER]):
            site = self.first.events[event].site
            if parts >= culprit.parts and (values := self._holds(site, way, {*culprit.parts})):
                yield Culprit(event, culprit.parts, values)

    def unfinished(self, culprit: Culprit) -> Culprit | None:
        """A value on the solution's way, which goes into the culprit a step too early."""
        first = self.first
        before = first.behind([culprit.event])
        events = [
            at
            for at in before
            if first.match(at) is not Match.NEW and first.is_known(first.events[at].site)
        ]
        direct = {*first.events[culprit.event].sources}
        events = [at for at in events if at in direct and first.match(at) is Match.RIGHT]
        found = self._confirmed(self._firsts(events)[::-1], {*culprit.parts})
        return next((one for one in found if one.parts == culprit.parts), None)

    @cached_property
    def ends(self) -> list[int]:
        """The events that the wrong parts of the outcome come from."""
        parts = self._evidence.standard.parts
        return self.first.ends_of([part in self.wrong_parts for part in parts])

    def new_values(self, ends: Sequence[int]) -> list[int]:
        return [at for at in self.first.behind(ends) if self.first.match(at) is Match.NEW]

    def _firsts(self, events: list[int]) -> list[int]:
        """For each expression its first new value, or else its first."""
        by_site: dict[int, int] = {}
        for at in sorted(events, key=lambda at: self.first.match(at) is not Match.NEW):
            is_a_value = self.first.kind(at) not in (*STATEMENTS, "Return", "Tuple")
            is_a_value &= not self.first.is_a_loops_variable(at)
            if is_a_value and not (self.first.is_an_input(at) or self.first.is_a_count(at)):
                by_site.setdefault(self.first.events[at].site, at)
        return sorted(by_site.values())

    def _confirmed(self, events: list[int], wrong: set[str]) -> Iterator[Culprit]:
        wrong = {*wrong}
        for event, way, parts in self._hopeful(events):
            site = self.first.events[event].site
            values = self._holds(site, way, parts & wrong) if parts & wrong else []
            if len(values) > (self.first.match(event) is not Match.NEW):
                yield Culprit(event, frozenset(parts & wrong), values)
                wrong -= parts

    def _hopeful(self, events: list[int]) -> Iterator[tuple[int, Way, set[str]]]:
        """The swaps that mend some part on the first call."""
        swaps, seen = [], set()
        for event in events:
            site = self.first.events[event].site
            for way, values in self._swaps(self.first, site).items():
                if (key := (site, *((v.shape, v.tobytes()) for v in values))) not in seen:
                    seen.add(key)
                    swaps.append((event, way, (site, values)))
            if len(swaps) >= BATCH or event == events[-1]:
                mended = self._mended(self.probe, [swap for _, _, swap in swaps])
                yield from ((*swaps[at][:2], parts) for at, parts in mended.items() if parts)
                swaps = []

    def _holds(self, site: int, way: Way, parts: set[str]) -> list[Compared]:
        found = []
        for working in (self.first, *self._others):
            values = self._swaps(working, site).get(way)
            before = wrong_parts(working.probe, self._evidence.examination.outcomes[working.probe])
            if not working.theirs[site]:  # this call goes another way
                continue
            if not values or not parts & before <= self._mended(
                working.probe, [(site, values)]
            ).get(0, set()):
                return []
            found.append((working, working.theirs[site], values))
        return found

    def _swaps(self, working: Working, site: int) -> dict[Way, list[np.ndarray]]:
        flaw = self._evidence.examination.flaws.get(working.probe)
        return dict(working.swaps(site, any_shape=flaw in (Flaw.FAULT, Flaw.SHAPE)))

    def _mended(
        self, probe: Probe, swaps: list[tuple[int, list[np.ndarray]]]
    ) -> dict[int, set[str]]:
        evidence, self._left = self._evidence, self._left - len(swaps)
        if self._left < 0 or not swaps:
            return {}
        before = wrong_parts(probe, evidence.examination.outcomes[probe])
        outcomes = evidence.workshop.substitute(probe.call, swaps)
        return {at: before - wrong_parts(probe, outcome) for at, outcome in outcomes.items()}

    @cached_property
    def _others(self) -> list[Working]:
        workings = (Working(self._evidence, probe) for probe in self._probes[1:])
        return [working for working in workings if working.ours]

    @cached_property
    def suspects(self) -> list[Spot]:
        """The new values that the culprits, or else the result, are made from."""
        if not self.new_values(self.ends):
            return []
        ends = [culprit.event for culprit in self.culprits] or self.ends
        return [*dict.fromkeys(map(self.first.spot, (*self.new_values(ends), *ends)))]
