"""Find the places of causes that the results have shown."""

from dataclasses import replace

from gradkit.diagnose import crashes, luck, repair
from gradkit.diagnose.edit_causes import causes_of
from gradkit.diagnose.evidence import Cause
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.repair import Repair, Repairer
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.weighing import likeliest
from gradkit.messages import say
from gradkit.run.calls import Spot

# These tell how a result is wrong, and an experiment may tell why.
OF_FORM = ("returns-none", "wrong-type", "missing-key", "extra-key", "misplaced", "not-called")
VAGUE = ("constant", "misplaced", "underflows", "used-before-set")  # an edit says more
FOLLOW_FROM_IT = ("wrong-in-one-case", "used-before-set")  # if one edit mends the slip and them
TELL_MORE = ("in-loop", "after-loop", "before-loop", "discarded", "arrow")  # than a known cause


def with_places(found: Findings, repairer: Repairer, trail: Trail) -> list[Cause]:
    evidence = found.evidence
    needs_a_place = not all(cause.spots for cause in found.named)
    is_vague = all(cause.id in VAGUE for cause in found.named)
    may_search = (needs_a_place or is_vague) and not evidence.target.lists_uses
    mended = _searched(found, repairer, trail) if may_search else repairer.nothing
    if mended.is_whole and len(mended.edits.made) < len(found.slips):
        found = replace(found, slips=())  # one mistake, which happened to act like two
        if not found.named:
            return causes_of(evidence, mended)
    if mended.is_whole and len(mended.edits.made) == 1 and found.slips:
        found = replace(found, others=tuple(c for c in found.others if c.id not in FOLLOW_FROM_IT))
    if better := _behind_the_symptom(found, mended):
        return [better]
    if not mended.is_whole and found.fault and not crashes.certain(found.fault):
        found = found.plus(crashes.likely(found.fault))
    causes = _in_order(found)
    if not needs_a_place:
        return causes
    first = next((cause for cause in causes if not cause.spots), None)
    spots = _spots(found, repairer, trail, mended)
    more = [one for one in causes_of(evidence, mended) if one.id in TELL_MORE]
    notes = tuple(say("detail.it", sentence=one.sentence) for one in more if mended.is_whole)
    return [replace(one, spots=spots, notes=notes) if one is first else one for one in causes]


def _in_order(found: Findings) -> list[Cause]:
    """An exception comes first if most wrong calls raise it, since one of those is shown."""
    mostly_raises = found.fault and 2 * len(found.crashed) > len(found.evidence.failing)
    first = crashes.meaning(found.fault) if found.fault and mostly_raises else None
    return sorted(found.named, key=lambda cause: (cause != first, cause.id in OF_FORM))


def _searched(found: Findings, repairer: Repairer, trail: Trail) -> Repair:
    """The cheapest search that is sure of the place."""
    most = len(found.named) + bool(found.fault)
    if repairer.quick.is_whole or _the_one_step(found, trail):
        return repairer.quick
    return repairer.repair(trail.suspects, repair.EDITS_FOR_A_LINE, most)


def _the_one_step(found: Findings, trail: Trail) -> Spot | None:
    return trail.only_wrong_step if len(found.named) == 1 and not found.fault else None


def _spots(found: Findings, repairer: Repairer, trail: Trail, mended: Repair) -> tuple[Spot, ...]:
    """By the surest method that gives any."""
    if mended.is_whole:
        return mended.spots
    if spot := _the_one_step(found, trail):
        return (spot,)
    has_several = found.slips and len(found.named) > 1
    edit = repair.partly_mending_edit(found.evidence, found.slips) if has_several else None
    return (*(edit.spots if edit else ()), *mended.spots) or likeliest(found, repairer, trail)


def _behind_the_symptom(found: Findings, mended: Repair) -> Cause | None:
    symptom, *others = found.named
    raises = found.fault and symptom.id != "used-before-set"
    if others or found.slips or raises or symptom.id not in VAGUE:
        return None
    if not mended.is_whole or mended.edits.made[0].kind.startswith(luck.REMOVALS):
        return None
    cause, *_ = causes_of(found.evidence, mended)
    notes = () if found.fault else (say("detail.it", sentence=symptom.sentence),)
    return replace(cause, spots=(*cause.spots, *symptom.spots), probe=symptom.probe, notes=notes)
