"""Two mistakes, of which the formula's table knows only one."""

from gradkit.diagnose import crashes, patterns, stepping
from gradkit.diagnose.conditions import what_they_share
from gradkit.diagnose.evidence import Cause, Evidence, Outcomes
from gradkit.diagnose.slips import MOST_PAIRED, commonest, gives
from gradkit.judge.answers import Mistakes
from gradkit.judge.mistakes import most_telling

FEWEST_EXPLAINED = 4
MOST_WITH_A_PATTERN = 40
SlipAndMore = tuple[Mistakes, list[Cause]]


def slip_and_more(evidence: Evidence, outcomes: Outcomes) -> SlipAndMore:
    answered = {probe: outcome for probe, outcome in outcomes.items() if outcome.arrays}
    searches = {_slip_and_early_stop: MOST_PAIRED, _slip_and_condition: MOST_PAIRED}
    for search, count in (*searches.items(), (_slip_and_pattern, MOST_WITH_A_PATTERN)):
        for mistake in commonest(evidence.standard, count) if answered else ():
            if others := search(evidence, answered, (mistake,)):
                return (mistake,), others
    return (), []


def _slip_and_early_stop(evidence: Evidence, outcomes: Outcomes, slip: Mistakes) -> list[Cause]:
    cause = stepping.stops_early(evidence, slip)
    return [cause] if cause else []


def _slip_and_condition(evidence: Evidence, outcomes: Outcomes, slip: Mistakes) -> list[Cause]:
    """The slip explains most calls, and the others have something in common."""
    wrong = [p for p in most_telling(list(outcomes)) if p in evidence.examination.flaws]
    if not any(gives(probe, outcomes[probe], slip) for probe in wrong[:3]):
        return []
    left = [probe for probe, outcome in outcomes.items() if not gives(probe, outcome, slip)]
    explained = {*wrong} - {*left}
    is_enough = len(explained) >= max(FEWEST_EXPLAINED, len(left))
    if not left or not is_enough or evidence.standard.settings.yes_or_no:
        return []
    cause = crashes.not_finite(evidence, left, outcomes)
    cause = cause or what_they_share(evidence, left, outcomes, also=True)
    return [cause] if cause else []


def _slip_and_pattern(evidence: Evidence, outcomes: Outcomes, slip: Mistakes) -> list[Cause]:
    """What the slip gives is off by a pattern, such as a constant factor."""
    if evidence.standard.settings.counts is not None or evidence.standard.settings.yes_or_no:
        return []
    a_few = {probe: outcomes[probe] for probe in most_telling(list(outcomes))[:FEWEST_EXPLAINED]}
    if not all(patterns.by_part(a_few, slip).values()):
        return []
    found = patterns.by_part(outcomes, slip)
    are_sure = all(one and not one.key.startswith("not-") for one in found.values())
    return patterns.as_causes(found) if are_sure else []  # a limit may only undo the slip
