"""Search for small edits of the learner's own code that mend it.

The search is bounded by a count of edits, so its result does not depend on the machine.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gradkit.diagnose import crashes, luck, paths
from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.diagnose.luck import Failures
from gradkit.judge.answers import Mistakes
from gradkit.judge.difference import Flaw
from gradkit.judge.examination import Examination, MakeCalls
from gradkit.judge.mistakes import more_probes, most_telling, with_mistakes
from gradkit.judge.probe import Probe
from gradkit.messages import say
from gradkit.run.calls import Call, Fault, Outcome, Spot
from gradkit.run.session import Edit, Edits

LIKELIEST_EDITS = 50  # if one of these mends it, there is no second mistake to look for
EDITS_FOR_A_LINE = 350
EDITS_FOR_A_CAUSE = 475
EDITS_AFTER_A_GAIN = 250  # in the hope of one that mends more
MOST_MADE = 3
MAX_PROMISING = 80
MAX_REPEAT = 300
BATCH = 25
# An exception says more than these, which mend it by removing or replacing something.
SAY_LESS: tuple[str, ...] = ("constant", "extra-", "special-case", "only-when", "function", "index")
SAY_LESS += ("missing-step", "off-by-one", "not-flat", "reshapes", "keyword", "default", "integers")
SAY_LESS += ("converts", "slice", "position")


@dataclass(frozen=True)
class Repair:
    edits: Edits
    shown_by: tuple[Probe, ...]  # for each edit, a call that it mends
    left: Failures

    @property
    def is_whole(self) -> bool:
        return bool(self.edits.made) and not self.left

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(spot for edit in self.edits.made for spot in edit.spots)


def repair(
    evidence: Evidence, likely: Sequence[Spot], budget: int, most: int = MOST_MADE
) -> Repair:
    """Each edit mends some calls or parts, and spoils none."""
    found = replace(no_repair(evidence), edits=Edits((*likely,)))
    while found.left and len(found.edits.made) < most:
        if not (better := _Step(evidence, found).best(budget)):
            break
        found, budget = better, min(budget, EDITS_FOR_A_LINE)
    return found


def no_repair(evidence: Evidence) -> Repair:
    return Repair(Edits(), (), failures_of(evidence.examination))


def quick_repair(evidence: Evidence) -> Repair:
    """One of the likeliest edits, if one mends everything."""
    if "quick repair" not in evidence.learned:
        nothing = no_repair(evidence)
        found = _Step(evidence, nothing).best(LIKELIEST_EDITS)
        evidence.learned["quick repair"] = found if found and found.is_whole else nothing
    repaired: Repair = evidence.learned["quick repair"]
    return repaired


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


class _Step:
    """The search for one more edit."""

    def __init__(self, evidence: Evidence, before: Repair) -> None:
        self._evidence, self._before = evidence, before
        self._failing = most_telling(
            [p for p in evidence.examination.outcomes if p in dict(before.left)]
        )
        self._failing = self._failing or [*dict(before.left)]
        self._stumbling_blocks: list[Probe] = []  # what undid earlier edits will quickly undo most

    def best(self, budget: int) -> Repair | None:
        probe, best = self._failing[0], None
        probe = self._evidence.examination.suite.probes[0] if probe.call.repeat else probe
        found = candidates(
            self._evidence, self._before.edits, probe, partial(self._helps, probe), budget
        )
        for edit in found:
            if best and edit.number > best.edits.made[-1].number + EDITS_AFTER_A_GAIN:
                break
            after = self._with(edit, probe)
            if after and not after.left:
                return after
            if after and (best is None or len(after.left) < len(best.left)):
                best = after
        return best

    def _helps(self, probe: Probe, outcome: Outcome) -> bool:
        settings = probe.standard.settings
        if settings.exact:
            return wrong_parts(probe, outcome) < {
                part for p, part in self._before.left if p is probe
            }
        shows_draws = settings.fixed_shapes and len(probe.right) == 1
        is_right = not probe.flaw(outcome)
        return is_right and (not shows_draws or np.allclose(outcome.arrays or (), probe.right))

    def _with(self, edit: Edit, probe: Probe) -> Repair | None:
        evidence, before = self._evidence, self._before
        edits = before.edits.plus(edit)
        left = self._left_after(edits)
        if left is None or not luck.mends_enough(evidence, edits, before.left, left):
            return None
        if not left and self._fails_beyond(partial(_run, evidence, edits)):
            return None
        if luck.does_the_exercise(evidence, edits) or luck.is_a_disguised_removal(evidence, edits):
            return None
        shown_by = (*before.shown_by, self._smallest(before.left - left, probe))
        return Repair(before.edits.plus(_with_its_path(evidence, edits)), shown_by, left)

    def _left_after(self, edits: Edits) -> Failures | None:
        """None if they spoil a call that earlier edits spoilt too."""
        first, before = self._evidence.examination, self._before.left
        run, blocks = partial(_run, self._evidence, edits), self._stumbling_blocks
        for block, outcome in zip(blocks, run([block.call for block in blocks]), strict=True):
            if not {(block, part) for part in wrong_parts(block, outcome)} <= before:
                return None
        left = failures_of(Examination(first.suite, run, first.own))
        blocks += most_telling([*dict(left - before)])[:1] if first.suite.standard.exact else []
        return left

    def _smallest(self, mended: Failures, default: Probe) -> Probe:
        return next((probe for probe in self._evidence.failing if probe in dict(mended)), default)

    def _fails_beyond(self, run: MakeCalls) -> bool:
        """A yes or a no is easily right by chance, so it is asked more often than the checks do."""
        standard = self._evidence.standard
        more = [p for p in more_probes(standard) if p.right and standard.settings.yes_or_no]
        return any(map(Probe.flaw, more, run([probe.call for probe in more])))


def _with_its_path(evidence: Evidence, edits: Edits) -> Edit:
    """The path that the last edit's condition no longer takes is at fault too."""
    edit = edits.made[-1]
    off = luck.switched_off(evidence, edits) if edit.kind in ("special-case", "only-when") else {}
    if not (
        idle := {spot.line for spot in off if not off[spot] and spot.line > edit.spots[0].line}
    ):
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
    found = candidates(evidence, Edits(), probes[0], promising, EDITS_FOR_A_LINE) if unseen else ()
    return next(filter(mends, found), None)


def candidates(
    evidence: Evidence,
    edits: Edits,
    probe: Probe,
    promising: Callable[[Outcome], bool],
    budget: int,
) -> Iterator[Edit]:
    def all_of_them() -> Iterator[Edit]:
        for start in range(0, budget, BATCH):
            tried, more = evidence.session.try_edits(
                evidence.target, edits, probe.call, start, start + BATCH
            )
            yield from (edit for edit, outcome in tried if promising(outcome))
            if not more:
                return

    return itertools.islice(all_of_them(), MAX_PROMISING)


def _run(evidence: Evidence, edits: Edits, calls: Sequence[Call]) -> Sequence[Outcome]:
    if any(call.repeat > MAX_REPEAT for call in calls):
        return [Outcome(fault=Fault("timeout"))] * len(calls)
    return evidence.session.follow(evidence.target, edits, calls) if calls else []


def causes_of(evidence: Evidence, mended: Repair) -> list[Cause]:
    """Edits of one kind share a sentence."""
    causes: dict[str, Cause] = {}
    for edit, probe in zip(mended.edits.made, mended.shown_by, strict=True):
        found = _cause_of(evidence, edit, probe).on(probe)
        first = causes.setdefault(edit.kind, found)
        causes[edit.kind] = (
            first if first is found else replace(first, spots=first.spots + found.spots)
        )
    return [*causes.values()]


def _cause_of(evidence: Evidence, edit: Edit, probe: Probe) -> Cause:
    fault = evidence.examination.outcomes[probe].fault
    if edit.kind == "backwards" and (shrinks := paths.shrinking_list(evidence, [probe])):
        return shrinks
    meaning = crashes.meaning(fault) if fault else None
    if meaning and meaning.id and edit.kind.startswith(SAY_LESS):
        return replace(meaning, spots=(*edit.spots, *meaning.spots))
    told = {"what": edit.what[:60], "code": evidence.code(edit.spots[0])}
    return Cause(edit.kind.partition(".")[0], say(f"edit.{edit.kind}", **told), edit.spots)
