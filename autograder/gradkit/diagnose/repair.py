"""Search for small edits of the learner's own code that mend it.

The search is bounded by a count of edits, so its result does not depend on the machine.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gradkit.diagnose import luck
from gradkit.diagnose.choosing import for_experiments, shortened
from gradkit.diagnose.evidence import Evidence, Outcomes
from gradkit.diagnose.luck import Failures
from gradkit.judge.answers import Mistakes
from gradkit.judge.difference import Flaw
from gradkit.judge.examination import Examination, MakeCalls
from gradkit.judge.mistakes import more_probes, most_telling, with_mistakes
from gradkit.judge.probe import Probe
from gradkit.run.calls import Call, Fault, Outcome, Spot
from gradkit.run.workshop import Edit, Edits

LIKELIEST_EDITS = 50  # if one of these mends it, there is no second mistake to look for
EDITS_FOR_A_LINE = 400
EDITS_FOR_A_CAUSE = 1100
EDITS_AFTER_A_GAIN = 250  # in the hope of one that mends more
MOST_MADE = 3
MOST_HOPEFUL = 80
MAX_REPEAT = 300
BATCH = 25


@dataclass(frozen=True)
class Repair:
    edits: Edits
    shown_by: tuple[Probe, ...]  # for each edit, a call that it mends
    left: Failures
    outcomes: Outcomes  # with all the edits made

    @property
    def is_whole(self) -> bool:
        return bool(self.edits.made) and not self.left

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(spot for edit in self.edits.made for spot in edit.spots)


class Repairer:
    """The searches for one failing function."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, examination = evidence, evidence.examination
        self.nothing = Repair(Edits(), (), failures_of(examination), examination.outcomes)
        self.hopeful: list[Edit] = []  # each put one call right, whatever it did to the others

    @cached_property
    def quick(self) -> Repair:
        """One of the likeliest edits, if one mends everything."""
        found = _Round(self._evidence, self.nothing).best(LIKELIEST_EDITS)
        return found if found and found.is_whole else self.nothing

    def repair(self, likely: Sequence[Spot], budget: int, most: int = MOST_MADE) -> Repair:
        """Each edit mends some calls or parts, and spoils none."""
        first = _Round(self._evidence, replace(self.nothing, edits=Edits((*likely,))))
        found = first.best(budget) or (first.on_another_call() if most > 1 else None)
        self.hopeful = first.hopeful
        while found and found.left and len(found.edits.made) < most:
            if not (better := _Round(self._evidence, found).best(EDITS_FOR_A_LINE)):
                break
            found = better
        if not found or luck.only_half_fits(self._evidence, found.edits, found.left):
            return self.nothing
        return found


def failures_of(examination: Examination) -> Failures:
    """Where only a rule of a check is broken, no part is known to be right."""
    found = {
        (p, part) for p in examination.flaws for part in wrong_parts(p, examination.outcomes[p])
    }
    if examination.failed and not (found and examination.suite.standard.exact):
        probes = [*examination.flaws, *dict(examination.wrongs)] or examination.suite.probes
        found = {(most_telling(probes)[0], "")}
    return frozenset(found)


def wrong_parts(probe: Probe, outcome: Outcome) -> set[str]:
    flaw, parts = probe.flaw(outcome), {*probe.expected} if probe.right else {""}
    if flaw in (Flaw.VALUE, Flaw.NOT_FINITE, Flaw.SHAPE) and probe.right and outcome.arrays:
        is_comparable = len(outcome.arrays) == len(probe.right) and not probe.standard.view
        return {*(probe.wrong_parts(outcome.arrays) if is_comparable else ())} or parts
    return parts if flaw else set()


class _Round:
    """The search for one more edit. Each is tried on one call, and on all if it helps there."""

    def __init__(self, evidence: Evidence, before: Repair, probe: Probe | None = None) -> None:
        self._evidence, self._before = evidence, before
        left = dict(before.left)
        self._failing = for_experiments([p for p in before.outcomes if p in left]) or [*left]
        self._probe, self._wrong = self._call_to_try(probe or self._failing[0])
        self._stumbling_blocks: list[Probe] = []  # what undid earlier edits will quickly undo most
        self.hopeful: list[Edit] = []

    def best(self, budget: int) -> Repair | None:
        best, helped = None, 0
        for edit, outcome in tried(self._evidence, self._before.edits, self._probe, budget):
            if helped == MOST_HOPEFUL or edit.number > budget:
                break
            if not self._helps(outcome):
                continue
            helped += 1
            if not self._probe.flaw(outcome):
                self.hopeful.append(edit)
            after = self._with(edit)
            if after and not after.left:
                return after
            if after and (best is None or len(after.left) < len(best.left)):
                best, budget = after, min(budget, edit.number + EDITS_AFTER_A_GAIN)
        return best

    def on_another_call(self) -> Repair | None:
        """One that fails in another way may show another mistake, which is easier to mend."""
        flaws = self._evidence.examination.flaws
        others = (p for p in self._failing if flaws.get(p) != flaws.get(self._failing[0]))
        if (other := next(others, None)) is None:
            return None
        return _Round(self._evidence, self._before, other).best(EDITS_AFTER_A_GAIN)

    def _call_to_try(self, probe: Probe) -> tuple[Probe, set[str]]:
        """A quick one, with its wrong parts."""
        probe = self._evidence.examination.suite.probes[0] if probe.call.repeat else probe
        if (short := shortened(probe)) is not probe:
            (outcome,) = _run(self._evidence, self._before.edits, [short.call])
            if wrong := wrong_parts(short, outcome):
                return short, wrong
        return probe, {part for one, part in self._before.left if one is probe}

    def _helps(self, outcome: Outcome) -> bool:
        probe, settings = self._probe, self._probe.standard.settings
        if settings.exact:
            return wrong_parts(probe, outcome) < self._wrong
        shows_draws = settings.fixed_shapes and len(probe.right) == 1
        is_right = not probe.flaw(outcome)
        return is_right and (not shows_draws or np.allclose(outcome.arrays or (), probe.right))

    def _with(self, edit: Edit) -> Repair | None:
        evidence, before = self._evidence, self._before
        edits = before.edits.plus(edit)
        if (after := self._examined(edits)) is None:
            return None
        left = failures_of(after)
        effect = luck.Effect(edits, before.left, left, before.outcomes, after.outcomes)
        if luck.may_be_luck(evidence, effect):
            return None
        if not left and self._fails_beyond(partial(_run, evidence, edits)):
            return None
        shown_by = (*before.shown_by, self._smallest(before.left - left))
        edits = before.edits.plus(_with_its_path(evidence, edits))
        return Repair(edits, shown_by, left, after.outcomes)

    def _examined(self, edits: Edits) -> Examination | None:
        """None if they spoil a call that earlier edits spoilt too."""
        first, before = self._evidence.examination, self._before.left
        run, blocks = partial(_run, self._evidence, edits), self._stumbling_blocks
        for block, outcome in zip(blocks, run([block.call for block in blocks]), strict=True):
            if not {(block, part) for part in wrong_parts(block, outcome)} <= before:
                return None
        after = Examination(first.suite, run, first.own)
        spoilt = dict(failures_of(after) - before) if first.suite.standard.exact else {}
        blocks += most_telling([*spoilt])[:1]
        return after

    def _smallest(self, mended: Failures) -> Probe:
        failing = self._evidence.failing
        return next((probe for probe in failing if probe in dict(mended)), failing[0])

    def _fails_beyond(self, run: MakeCalls) -> bool:
        """A yes or a no is easily right by chance, so it is asked more often than the checks do."""
        standard = self._evidence.standard
        more = [p for p in more_probes(standard) if p.right and standard.settings.yes_or_no]
        return any(map(Probe.flaw, more, run([probe.call for probe in more])))


def _with_its_path(evidence: Evidence, edits: Edits) -> Edit:
    """The path that the last edit's condition no longer takes is at fault too."""
    edit = edits.made[-1]
    off = luck.switched_off(evidence, edits) if edit.kind in ("special-case", "only-when") else {}
    idle = {spot.line for spot in off if not off[spot] and spot.line > edit.spots[0].line}
    if not idle:
        return edit
    if edit.kind == "only-when":
        return replace(edit, spots=(Spot(max(idle)), *edit.spots))
    return replace(edit, spots=(*edit.spots, Spot(min(idle))))


def partly_mending_edit(evidence: Evidence, mistakes: Mistakes) -> Edit | None:
    """With two mistakes, an edit that removes one of these and leaves the values of the rest."""
    outcomes = evidence.examination.outcomes
    probes = [probe for probe in most_telling(evidence.failing) if outcomes[probe].arrays][:5]
    remainders = [
        rest for size in range(len(mistakes)) for rest in itertools.combinations(mistakes, size)
    ]

    def leaves(rest: Mistakes, probe: Probe, outcome: Outcome) -> bool:
        got, wanted = outcome.arrays or (), with_mistakes(probe, rest) or ()
        same = (probe.agree(a.ravel(), b.ravel()) for a, b in zip(got, wanted, strict=False))
        return len(got) == len(wanted) > 0 and all(same)

    def promising(outcome: Outcome) -> bool:
        return any(leaves(rest, probes[0], outcome) for rest in unseen)

    def mends(edit: Edit) -> bool:
        results = _run(evidence, Edits().plus(edit), [probe.call for probe in probes])
        return any(all(map(leaves, [rest] * len(probes), probes, results)) for rest in unseen)

    unseen = [
        rest for rest in remainders if probes and not leaves(rest, probes[0], outcomes[probes[0]])
    ]
    found = tried(evidence, Edits(), probes[0], EDITS_FOR_A_LINE) if unseen else ()
    hopeful = (edit for edit, outcome in found if promising(outcome))
    return next(filter(mends, itertools.islice(hopeful, MOST_HOPEFUL)), None)


def tried(
    evidence: Evidence, edits: Edits, probe: Probe, budget: int
) -> Iterator[tuple[Edit, Outcome]]:
    """Each further edit under which the call finishes. Early ones mend most, so batches grow."""
    start, more = 0, True
    while more and start < budget:
        stop = min(start + max(BATCH, start // 4), budget)
        found, more = evidence.workshop.try_edits(edits, probe.call, start, stop)
        yield from found
        start = stop


def _run(evidence: Evidence, edits: Edits, calls: Sequence[Call]) -> Sequence[Outcome]:
    if any(call.repeat > MAX_REPEAT for call in calls):
        return [Outcome(fault=Fault("timeout"))] * len(calls)
    return evidence.workshop.follow(edits, calls) if calls else []
