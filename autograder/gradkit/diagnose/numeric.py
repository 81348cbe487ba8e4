"""Why a function gives the wrong numbers: the methods, most trusted first."""

from dataclasses import replace

from gradkit.diagnose import conduct, crashes, patterns, shapes, stepping
from gradkit.diagnose.differences import floats_for_integers
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.repair import Repairer
from gradkit.diagnose.slips import Search
from gradkit.judge.mistakes import more_probes


def explain_numbers(found: Findings, repairer: Repairer) -> Findings:
    evidence = found.evidence
    more = [probe for probe in more_probes(evidence.standard) if probe.right]
    outcomes = found.outcomes | dict(zip(more, evidence.call(more), strict=True))
    found = replace(found.plus(floats_for_integers(evidence)), outcomes=outcomes)
    if early := stepping.stops_early(evidence):
        return found.plus(early)
    found = _with_one_slip(found)
    if found.wrong and not found.slips:
        found = _looked_at_closely(found, repairer)
    return replace(found, slips=()) if _mostly_raises(found) else found


def _looked_at_closely(found: Findings, repairer: Repairer) -> Findings:
    evidence = found.evidence
    if (state := conduct.not_repeatable(evidence)) or _mostly_raises(found):
        return found.plus(state)
    for put_right in (conduct.with_floats, shapes.straighten):
        cause, outcomes = put_right(evidence, found.outcomes)
        found = replace(found.plus(cause), outcomes=outcomes)
    found = _with_one_slip(found)
    return _with_several(found, repairer) if found.wrong and not found.slips else found


def _with_one_slip(found: Findings) -> Findings:
    """A few calls may give None, as when a `return` inside a loop is never reached."""
    if any(probe.style.harsh for probe in found.wrong):
        return found
    others = {p: o for p, o in found.outcomes.items() if o.arrays or o.fault}
    most = others if len(others) > len(found.outcomes) / 2 else found.outcomes
    gentle = {probe: outcome for probe, outcome in most.items() if not probe.style.harsh}
    slips = Search(found.evidence.standard, gentle).single()
    return replace(found, slips=slips) if slips else found


def _with_several(found: Findings, repairer: Repairer) -> Findings:
    """A pair of slips, or else a slip or a pattern for each part of the result."""
    evidence, by_part = found.evidence, patterns.by_part(found.outcomes)
    search = Search(evidence.standard, found.outcomes)
    has_parts = len(by_part) > 1 and not evidence.standard.view
    own_slips = {name: search.for_one_part(name) for name in by_part if has_parts}
    is_constant = any(one and one.key == "constant" for one in by_part.values())
    is_settled = is_constant or (has_parts and all(own_slips.values()))
    if not (is_settled or repairer.quick.is_whole) and (pair := search.pair()):
        return replace(found, slips=pair)
    if not_finite := crashes.not_finite(evidence, found.wrong, found.outcomes):
        return found.plus(not_finite)
    slips = tuple(slip for some in own_slips.values() for slip in some)
    causes = patterns.as_causes({n: one for n, one in by_part.items() if not own_slips.get(n)})
    if slips or causes:
        return replace(found.plus(*causes), slips=slips)
    return found.plus(patterns.misplaced(found.wrong, found.outcomes))


def _mostly_raises(found: Findings) -> bool:
    """The few calls that got through then prove nothing."""
    mostly = len(found.crashed) > len(found.evidence.examination.outcomes) / 2
    return mostly and found.fault is not None and not crashes.certain(found.fault)
