"""Where no edit mends a known slip: the place that first computes the value that the slip gives."""

from gradkit.diagnose.evidence import Evidence
from gradkit.judge.answers import Known, Mistakes
from gradkit.judge.mistakes import are_equal, origin_probes
from gradkit.judge.probe import Probe
from gradkit.run.calls import Spot

COMPUTES = ("BinOp", "UnaryOp", "Call", "Subscript", "Compare", "IfExp", "Assign", "AugAssign")


def origins(evidence: Evidence, mistakes: Mistakes) -> tuple[Spot, ...]:
    """The same place on two calls, so that no value matches by chance."""
    found: list[Spot | None] = []
    for mistake in mistakes:
        probes = origin_probes(evidence.standard, mistake)
        spots = {_first(evidence, probe, mistake) for probe in probes}
        found += spots if len(spots) == 1 else []
    return (*sorted(filter(None, found)),)


def _first(evidence: Evidence, probe: Probe, mistake: Known) -> Spot | None:
    """The learner may have taken the mean where the formula takes the sum."""
    values = evidence.standard.answers.wrong_values(probe, mistake)
    if not (wrong := [value / by for value in values for by in (1, probe.style.m)]):
        return None
    trace = evidence.workshop.trace(probe.call)
    for site, _, numbers in trace.events:
        if numbers is not None and any(are_equal(numbers * 1.0, each) for each in wrong):
            spot, kind = trace.sites[site]
            return spot if kind in COMPUTES else None
    return None
