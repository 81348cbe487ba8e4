"""What the lines that a call runs say: a path of its own, a missing `return`, an endless loop."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gradkit.diagnose import crashes
from gradkit.diagnose.evidence import Cause, Evidence, at, cause
from gradkit.judge.probe import Probe
from gradkit.run.calls import Fault, Spot
from gradkit.run.workshop import Edits

FEWEST_RIGHT = 3


def nothing_returned(evidence: Evidence, probe: Probe) -> Cause:
    outcome = evidence.followed.get(probe) or evidence.examination.outcomes[probe]
    if outcome.caught and evidence.line_with("except"):
        return _swallowed(evidence, outcome.caught)
    returns = [line for line in evidence.suspects.get("return", []) if line in outcome.lines]
    if not evidence.suspects.get("return"):
        last = evidence.line_with("last-line")
        return cause("no-return.prints" if outcome.prints else "no-return", last)
    if not returns:
        found = cause("returns-none.end", evidence.line_with("last-line"))
        return replace(found, spots=found.spots + at(evidence.line_with("last-step")))
    code = evidence.code(Spot(returns[-1]))
    if not code.endswith(("return", "return None")):
        return cause("returns-none", returns[-1], code=code.partition("return")[2].strip())
    tests = [line for line in evidence.suspects.get("if", []) if line in outcome.lines]
    found = cause("returns-none.explicit", returns[-1])
    return replace(found, spots=found.spots + at(max(tests, default=None)))


def _swallowed(evidence: Evidence, fault: Fault) -> Cause:
    meaning = crashes.meaning(fault)
    found = cause("hides-error", fault.spot, kind=fault.kind, meaning=meaning.sentence)
    return replace(
        found,
        spots=found.spots + at(evidence.line_with("except")),
        notes=(*crashes.what_the_names_held(fault),),
    )


def hidden_error(evidence: Evidence, wrong: Sequence[Probe]) -> Cause | None:
    """Each of these calls catches an exception, and no call that is right does."""
    if not evidence.line_with("except"):
        return None
    caught = {
        probe: outcome.caught for probe, outcome in evidence.followed.items() if outcome.caught
    }
    is_theirs = {*wrong} <= caught.keys() <= evidence.examination.flaws.keys()
    return _swallowed(evidence, caught[wrong[0]]) if is_theirs else None


def own_path(evidence: Evidence, wrong: Sequence[Probe]) -> Cause | None:
    """Some lines run in each of these calls, and in no call that is right."""
    followed, flaws = evidence.followed, evidence.examination.flaws
    if not all(probe in followed for probe in wrong):
        return None
    right = [outcome for probe, outcome in followed.items() if probe not in flaws]
    shared = frozenset.intersection(*(followed[probe].lines for probe in wrong))
    own = sorted(shared.difference(*(outcome.lines for outcome in right)))
    tests = [
        line for line in evidence.suspects.get("if", []) if line in shared and own and line < own[0]
    ]
    if len(right) < max(FEWEST_RIGHT, len(wrong) / 2) or not tests:
        return None
    found = cause("wrong-path", own[0], code=evidence.code(Spot(own[0])))
    return replace(found, spots=found.spots + at(tests[-1]))


def shrinking_list(evidence: Evidence, wrong: Sequence[Probe]) -> Cause | None:
    """Each of these calls removed an item in a loop over positions, and then ran past the end."""
    line, outcomes = evidence.line_with("shrinks"), evidence.examination.outcomes
    faults = [outcomes[probe].fault for probe in wrong]
    if not line or not all(one and "index out of range" in one.text for one in faults):
        return None
    followed = [evidence.followed.get(probe) for probe in wrong]
    has_run = all(outcome and line in outcome.lines for outcome in followed)
    name = re.search(r"del (\w+)|(\w+)\.(?:pop|remove)", evidence.code(Spot(line)))
    is_indexed = name and all(one and f"{name[1] or name[2]}[" in one.code for one in faults)
    return cause("shrinks-in-a-range", line) if has_run and is_indexed else None


def endless_loop(evidence: Evidence, probe: Probe) -> Cause | None:
    """The outermost loop that is still going round."""
    (outcome,) = evidence.workshop.follow(Edits(), [probe.call])
    if (line := evidence.line_with("after-while")) and line not in outcome.lines:
        return cause("never-finishes.stranded", line, code=evidence.code(Spot(line)))
    for kind in ("while", "for") if outcome.fault and outcome.fault.kind == "timeout" else ():
        if lines := [line for line in evidence.suspects.get(kind, []) if line in outcome.lines]:
            return cause(
                f"never-finishes.{kind}", lines[0], code=evidence.code(Spot(lines[0])).rstrip(":")
            )
    return None
