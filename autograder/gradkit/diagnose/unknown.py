"""Where the results show no cause, experiment on the learner's code."""

from dataclasses import replace

from gradkit.diagnose import accounts, arguments, compound, conditions, ends, luck, repair
from gradkit.diagnose.differences import is_numeric
from gradkit.diagnose.edit_causes import causes_of
from gradkit.diagnose.evidence import Cause
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.placing import with_places
from gradkit.diagnose.repair import Repair, Repairer
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.weighing import likeliest
from gradkit.judge.probe import Probe
from gradkit.messages import say


def by_experiments(found: Findings, repairer: Repairer, trail: Trail) -> list[Cause]:
    evidence = found.evidence
    if evidence.target.lists_uses:  # it runs a whole pipeline, which is too slow to search
        cause = next(iter(found.causes), None) or accounts.cause_of(
            evidence, evidence.failing, trail
        )
        return [cause or accounts.symptom_of(evidence, trail, ())]
    mended = repairer.quick
    if not mended.is_whole:
        mended = repairer.repair(trail.suspects, repair.EDITS_FOR_A_CAUSE)
    if mended.is_whole and len(mended.edits.made) == 1:
        return [_of_one_edit(found, mended)]
    if not evidence.standard.exact and found.causes:
        first = found.causes[0]
        return [replace(first, spots=first.spots or likeliest(found, repairer, trail))]
    if convention := arguments.other_convention(evidence):
        group = conditions.by_symptom(evidence, evidence.failing)[0]
        spots = convention.spots or _of_a_group(found, repairer, trail, group).spots
        return [replace(convention, spots=spots)]
    if is_numeric(evidence) and not (found.named or found.fault):
        slips, others = compound.slip_and_more(evidence, found.outcomes)
        if slips:
            return with_places(replace(found.plus(*others), slips=slips), repairer, trail)
    return _group_by_group(found, repairer, trail, mended)


def _of_one_edit(found: Findings, mended: Repair) -> Cause:
    evidence = found.evidence
    known = conditions.cause_of_a_check(evidence, evidence.failing)
    if known and mended.edits.made[0].kind.startswith(luck.BY_CHANCE):
        return replace(known, spots=mended.spots)
    (cause,) = causes_of(evidence, mended)
    forms = (one for one in found.named if one.id == "wrong-type")
    return replace(cause, notes=tuple(say("detail.it", sentence=one.sentence) for one in forms))


def _group_by_group(
    found: Findings, repairer: Repairer, trail: Trail, mended: Repair
) -> list[Cause]:
    """The edits that mend some calls, and an account of each kind of failure that is left."""
    evidence = found.evidence
    causes = causes_of(evidence, mended)
    left = [probe for probe in evidence.failing if probe in dict(mended.left)]
    for group in conditions.by_symptom(evidence, left)[: repair.MOST_MADE - len(causes)]:
        own = trail if trail.probe in group else Trail(evidence, group)
        causes.append(_of_a_group(found, repairer, own, group))
    return [cause for cause in causes if cause.id] or causes[:1]


def _of_a_group(found: Findings, repairer: Repairer, trail: Trail, group: list[Probe]) -> Cause:
    if cause := accounts.cause_of(found.evidence, group, trail):
        return replace(cause, spots=cause.spots or likeliest(found, repairer, trail))
    cause = accounts.symptom_of(found.evidence, trail, likeliest(found, repairer, trail))
    return cause if cause.id else _with_what_they_share(found, group, cause)


def _with_what_they_share(found: Findings, group: list[Probe], symptom: Cause) -> Cause:
    """What holds of the function as a whole comes before what is known of one expression."""
    evidence = found.evidence
    beyond_the_checks = found.wrong if len(group) == len(evidence.failing) else []
    general = (
        next((one for one in found.named if one.id == "misplaced"), None)
        or ends.wrong_ends(evidence, group)
        or conditions.what_they_share(evidence, beyond_the_checks or group, found.outcomes)
        or (arguments.ignored(evidence) if is_numeric(evidence) else None)
    )
    if general is None:
        return symptom
    notes = (say("detail.it", sentence=symptom.sentence), *symptom.notes)
    spots = (*general.spots, *symptom.spots)
    return replace(symptom, id=general.id, sentence=general.sentence, spots=spots, notes=notes)
