"""Whether an edit that mends some calls tells what was wrong, or only happens to fit."""

from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np

from gradkit.diagnose.evidence import Evidence
from gradkit.judge.mistakes import most_telling
from gradkit.judge.probe import Probe
from gradkit.judge.store import digest
from gradkit.run.calls import Spot
from gradkit.run.session import Edits
from gradkit.values.kinds import Value

Failures = frozenset[tuple[Probe, str]]  # each wrong part of each call
FEWEST_MENDED = 3
MOST_WATCHED = 60
# Their sentences say that something is to be left out.
REMOVALS = (
    "special-case",
    "only-when",
    "extra-call",
    "extra-condition",
    "extra-statement",
    "clips",
    "leaves-loop",
    "stores-none",
    "or-default",
)
# There are so many of these that two or three can be made to fit anything.
BY_CHANCE: tuple[str, ...] = ("function", "opera", "swap", "missing-step", "brackets", "half")
BY_CHANCE += ("twice", "fixed-size", "divisor", "transpose", "name", "backwards", "position")
# These are right on the few calls where they happen to give the right quantity.
BY_COINCIDENCE: tuple[str, ...] = ("off-by-one", "constant", "range", "sign", "slice", "extra-call")
BY_COINCIDENCE += ("comparison.reversed", "comparison.wrong")
WHOLE_JOBS: dict[str, Callable[[list[Value]], list[Value]]] = {
    "missing-step.sort": sorted,
    "missing-step.repeats": lambda items: [*dict.fromkeys(items)],
}


def mends_enough(evidence: Evidence, edits: Edits, before: Failures, left: Failures) -> bool:
    """An edit that is one of several must show by itself that it is right."""
    if not left and len(edits.made) == 1:
        return True
    kind, mended = edits.made[-1].kind, dict(before - left)
    outcomes = [evidence.examination.outcomes.get(probe) for probe in mended]
    were_answered = all(one and not one.fault for one in outcomes)
    if kind.startswith(BY_CHANCE):
        mends_a_part = {part for _, part in before} > {part for _, part in left}
        return left < before and mends_a_part and were_answered
    if left and kind.startswith(BY_COINCIDENCE):
        is_varied = len({digest(probe.expected_value) for probe in mended}) > 1
        is_varied = is_varied and not _share_a_setting([*mended], [*dict(left)])
        return left < before and is_varied and len(mended) >= max(len(dict(left)), FEWEST_MENDED)
    return not left or (left < before and len(mended) >= FEWEST_MENDED)


def _share_a_setting(mended: list[Probe], left: list[Probe]) -> bool:
    """Whether one number is the same in all the mended calls, and different in the others."""
    settings = [
        {(at, arg) for at, arg in enumerate(probe.call.args) if isinstance(arg, int | float)}
        for probe in (*mended, *left)
    ]
    shared = set.intersection(*settings[: len(mended)])
    return bool(shared.difference(*settings[len(mended) :]))


def switched_off(evidence: Evidence, edits: Edits) -> dict[Spot, int]:
    """The expressions that the last edit leaves unused, or on its own line with one value."""
    before, after = (
        _variety(evidence, one) for one in (Edits(edits.likely, edits.made[:-1]), edits)
    )
    lines = {spot.line for spot in edits.made[-1].spots}
    fewer = {spot: count for spot, count in after.items() if count < before.get(spot, 0)}
    return {spot: count for spot, count in fewer.items() if spot.line in lines or not count}


def is_a_disguised_removal(evidence: Evidence, edits: Edits) -> bool:
    """It cancels a term or makes a test always fail, and its sentence would say something else."""
    edit = edits.made[-1]
    if edit.kind.startswith(REMOVALS):
        return False
    drops_a_call = edit.kind == "extra-term" and "(" in edit.what  # perhaps of a helper
    return any(count or not drops_a_call for count in switched_off(evidence, edits).values())


def does_the_exercise(evidence: Evidence, edits: Edits) -> bool:
    """To sort the input mends any attempt at sorting, and tells nothing about it."""
    step, probe = WHOLE_JOBS.get(edits.made[-1].kind), evidence.failing[-1]
    with suppress(TypeError, ValueError):  # they are not plain items
        items = [item for arg in probe.call.args if np.ndim(arg) for item in arg]
        return step is not None and step(items) == [*probe.expected_value]
    return False


def _variety(evidence: Evidence, edits: Edits) -> dict[Spot, int]:
    key = f"variety {edits if edits.made else ''}"
    if key not in evidence.learned:
        calls = [probe.call for probe in _watched(evidence)]
        evidence.learned[key] = evidence.session.variety(evidence.target, edits, calls)
    counts: dict[Spot, int] = evidence.learned[key]
    return counts


def _watched(evidence: Evidence) -> Collection[Probe]:
    gentle = [probe for probe in evidence.examination.outcomes if not probe.style.harsh]
    probes = [*evidence.failing[:FEWEST_MENDED], *most_telling(gentle)]
    return [probe for probe in dict.fromkeys(probes) if not probe.call.repeat][:MOST_WATCHED]
