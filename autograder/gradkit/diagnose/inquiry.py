"""The causes of a failure and their places: the methods, in the order in which they are trusted."""

from dataclasses import replace

from gradkit.diagnose import (
    arguments,
    conditions,
    crashes,
    ends,
    habits,
    luck,
    paths,
    places,
    repair,
    source,
    unknown,
)
from gradkit.diagnose.differences import explain_differences, is_numeric, whole_mistake
from gradkit.diagnose.evidence import Cause, Evidence, at
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.origin import origins
from gradkit.diagnose.repair import Repair
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.values import explain_by_two_methods, explain_values
from gradkit.diagnose.verdicts import explain_verdicts
from gradkit.judge.probe import Probe
from gradkit.messages import say
from gradkit.run.calls import Spot

# These tell how a result is wrong, and an experiment may tell why.
OF_FORM = ("returns-none", "wrong-type", "missing-key", "extra-key", "misplaced", "not-called")
VAGUE = ("constant", "misplaced", "underflows", "used-before-set")  # an edit says more
MOVES = ("in-loop", "after-loop", "before-loop")  # these add to a known cause


def inquire(evidence: Evidence) -> list[Cause]:
    found = Findings(evidence)
    explain_results = explain_values if is_numeric(evidence) else explain_differences
    if not evidence.standard.exact:
        explain_results = explain_verdicts
    for step in (_parameters, _conduct, _named_mistake, explain_results, _plain_exception):
        if not (found.is_final or found.is_settled):
            step(found)
    if found.is_final:
        return found.named
    trail = Trail(evidence, conditions.by_symptom(evidence, evidence.failing)[0])
    if any(cause.id not in OF_FORM or not evidence.standard.exact for cause in found.named):
        return _with_places(found, trail)
    return _by_experiments(found, trail)


def _parameters(found: Findings) -> None:
    found.add(source.reordered_parameters(found.evidence), source.scratch_variable(found.evidence))


def _conduct(found: Findings) -> None:
    evidence = found.evidence
    found.is_settled = found.add(habits.wrong_by_handling(evidence))
    found.add(habits.overwritten_result(evidence))
    found.add(habits.changed_argument(evidence) or habits.not_a_copy(evidence))


def _named_mistake(found: Findings) -> None:
    found.is_settled = found.add(whole_mistake(found.evidence))


def _plain_exception(found: Findings) -> None:
    cause = crashes.certain(fault) if (fault := found.fault) else None
    is_told = cause and cause.id in ("in-place-on-integers", "changes-argument")
    found.add(None if is_told and found.has("changes-argument") else cause)


def _with_places(found: Findings, trail: Trail) -> list[Cause]:
    """The causes are known, and some may not have a place yet."""
    evidence, mended = found.evidence, repair.no_repair(found.evidence)
    spots: tuple[Spot, ...] = ()
    if not (all(cause.spots for cause in found.named) or evidence.target.lists_uses):
        mended, spots = _search(found, trail)
        if mended.is_whole and len(mended.edits.made) < len(found.slips):
            found.slips = ()  # one mistake, which happened to act like two
            if not found.named:
                return repair.causes_of(evidence, mended)
    if better := _behind_the_symptom(found, mended):
        return [better]
    if not mended.is_whole and (fault := found.fault) and not crashes.certain(fault):
        found.add(crashes.likely(fault))
    causes = sorted(found.named, key=lambda cause: cause.id in OF_FORM)
    if not mended.is_whole and found.has("sorted"):
        spots = at(evidence.line_with("sort")) + spots
    if not spots and not any(cause.spots for cause in causes):
        spots = _likeliest_spots(evidence, trail)
    moves = [one for one in repair.causes_of(evidence, mended) if one.id in MOVES]
    notes = tuple(say("detail.it", sentence=one.sentence) for one in moves) * mended.is_whole
    first = next((cause for cause in causes if not cause.spots), None)
    return [replace(one, spots=spots, notes=notes) if one is first else one for one in causes]


def _behind_the_symptom(found: Findings, mended: Repair) -> Cause | None:
    evidence, (symptom, *others) = found.evidence, found.named
    raises = found.fault and symptom.id != "used-before-set"
    if others or found.slips or raises or symptom.id not in VAGUE:
        return None
    mended = mended if mended.is_whole else repair.quick_repair(evidence)
    if not mended.is_whole or mended.edits.made[0].kind.startswith(luck.REMOVALS):
        return None
    (cause,) = repair.causes_of(evidence, mended)
    notes = (say("detail.it", sentence=symptom.sentence),)
    return replace(cause, spots=(*cause.spots, *symptom.spots), probe=symptom.probe, notes=notes)


def _search(found: Findings, trail: Trail) -> tuple[Repair, tuple[Spot, ...]]:
    """The cheapest search that is sure of the place."""
    evidence, most = found.evidence, len(found.named) + bool(found.fault)
    mended = repair.quick_repair(evidence)
    if not mended.is_whole and most == 1 and (spot := trail.only_wrong_step):
        return mended, (spot,)
    mended = _repair(evidence, trail, repair.EDITS_FOR_A_LINE, most)
    by_values = () if mended.is_whole else _spots_by_values(found, trail)
    return mended, by_values or mended.spots


def _repair(evidence: Evidence, trail: Trail, budget: int, most: int = repair.MOST_MADE) -> Repair:
    """The first few edits are cheaper than finding out where to look."""
    if (quick := repair.quick_repair(evidence)).is_whole:
        return quick
    return repair.repair(evidence, trail.suspects, budget, most)


def _spots_by_values(found: Findings, trail: Trail) -> tuple[Spot, ...]:
    evidence, slips = found.evidence, found.slips
    edit = repair.partly_mending_edit(evidence, slips) if slips and len(found.named) > 1 else None
    starts = (spot for spot in origins(evidence, slips) if trail.leads_to_a_culprit(spot.line))
    spots = (*(edit.spots if edit else ()), *starts)
    if found.has("integer-truncation", "integer-theta"):
        whole = [(p, twin) for p in evidence.failing if (twin := habits.floated(p))]
        spots += places.where_they_part(evidence, *whole[0]) if whole else ()
    return spots


def _likeliest_spots(evidence: Evidence, trail: Trail) -> tuple[Spot, ...]:
    if evidence.target.lists_uses:
        return ()
    is_about_chance = trail.probe.call.repeat or len(evidence.standard.parts) == 1
    if not evidence.standard.exact and is_about_chance:
        return at(evidence.line_with("draw"))
    path = paths.own_path(evidence, evidence.failing) if evidence.standard.exact else None
    return path.spots if path else places.of_the_trail(trail) or at(evidence.line_with("only-line"))


def _by_experiments(found: Findings, trail: Trail) -> list[Cause]:
    evidence = found.evidence
    if evidence.target.lists_uses:
        return found.causes[:1] or [unknown.explain(evidence, evidence.failing, trail)]
    mended = _repair(evidence, trail, repair.EDITS_FOR_A_CAUSE)
    if mended.is_whole and len(mended.edits.made) == 1:
        known = conditions.cause_of_a_check(evidence, evidence.failing)
        if known and mended.edits.made[0].kind.startswith(luck.BY_CHANCE):
            return [replace(known, spots=mended.spots)]
        (cause,) = repair.causes_of(evidence, mended)
        forms = (one for one in found.named if one.id == "wrong-type")
        return [replace(cause, notes=tuple(say("detail.it", sentence=f.sentence) for f in forms))]
    if not evidence.standard.exact and found.causes:
        first = found.causes[0]
        return [replace(first, spots=first.spots or _likeliest_spots(evidence, trail))]
    if convention := arguments.other_convention(evidence):
        spots = unknown.explain(evidence, evidence.failing, trail).spots
        return [replace(convention, spots=convention.spots or spots)]
    if not (found.named or found.fault):
        explain_by_two_methods(found)
        if found.named:
            return _with_places(found, trail)
    return _group_by_group(found, trail, mended)


def _group_by_group(found: Findings, trail: Trail, mended: Repair) -> list[Cause]:
    """The edits that mend some calls, and an account of each kind of failure that is left."""
    evidence = found.evidence
    causes = repair.causes_of(evidence, mended)
    left = [probe for probe in evidence.failing if probe in dict(mended.left)]
    for group in conditions.by_symptom(evidence, left)[: repair.MOST_MADE - len(causes)]:
        own = trail if trail.probe in group else Trail(evidence, group)
        causes.append(_of_a_group(found, group, own))
    return [cause for cause in causes if cause.id] or causes[:1]


def _of_a_group(found: Findings, group: list[Probe], trail: Trail) -> Cause:
    """What holds of the function as a whole comes before what is known of one expression."""
    evidence = found.evidence
    cause = unknown.explain(evidence, group, trail)
    if cause.id or evidence.examination.outcomes[group[0]].fault:
        return cause
    general = next((one for one in found.named if one.id == "misplaced"), None)
    wrong = (
        found.wrong if len(group) == len(evidence.failing) else []
    )  # with calls beyond the checks
    general = general or ends.wrong_ends(evidence, group)
    general = general or conditions.what_they_share(evidence, wrong or group, found.outcomes)
    general = general or (arguments.ignored(evidence) if is_numeric(evidence) else None)
    if general is None:
        return cause
    notes = (say("detail.it", sentence=cause.sentence), *cause.notes)
    spots = (*general.spots, *cause.spots)
    return replace(cause, id=general.id, sentence=general.sentence, spots=spots, notes=notes)
