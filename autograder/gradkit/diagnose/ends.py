"""A result that is right as far as it goes, or right with something more at one end."""

from collections.abc import Sequence

import numpy as np

from gradkit.diagnose.evidence import Cause, Evidence, cause
from gradkit.judge.probe import Probe
from gradkit.values.kinds import Value

FEWEST_CALLS = 3


def wrong_ends(evidence: Evidence, wrong: Sequence[Probe]) -> Cause | None:
    outcomes = evidence.examination.outcomes
    pairs = [(probe, outcomes[probe].value, probe.expected_value) for probe in wrong]
    if not all(p.is_exact and _is_a_row(got) and _is_a_row(right) for p, got, right in pairs):
        return None
    telling = sum(min(len(got), len(right)) > 0 for _, got, right in pairs)
    fitting = set.intersection(*(_ways(*pair) for pair in pairs))
    if len(fitting) != 1 or telling < FEWEST_CALLS:
        return None
    (key,) = fitting
    return cause(key, _line_for(evidence, key))


def _line_for(evidence: Evidence, key: str) -> int | None:
    """A list that is filled in a loop gets its first entry before that, and its last after it."""
    if not evidence.line_with("empty-list") or not evidence.line_with("for", "while"):
        return None
    lines = {"entries-missing.first": "empty-list", "entries-missing.last": "last-step"}
    return evidence.line_with(lines.get(key, ""))


def _is_a_row(value: Value) -> bool:
    return type(value) in (list, str) or (type(value) is np.ndarray and value.ndim > 0)


def _ways(probe: Probe, got: Value, right: Value) -> set[str]:
    shapes = [one.shape if type(one) is np.ndarray else (len(one),) for one in (got, right)]
    if shapes[0] == shapes[1] or len(shapes[0]) != len(shapes[1]):
        return set()
    is_short = shapes[0] < shapes[1]
    whole, (sizes, full) = right if is_short else got, sorted(shapes)
    spare = [long - short for long, short in zip(full, sizes, strict=True)]

    def is_at(starts: list[int]) -> bool:
        cut = tuple(slice(start, start + size) for start, size in zip(starts, sizes, strict=True))
        piece = whole[cut] if cut[1:] else whole[cut[0]]
        return probe.comparer.first(*((got, piece) if is_short else (piece, right))) is None

    ends = {"last": [0] * len(spare), "first": spare, "both": [count // 2 for count in spare]}
    found = [end for end, starts in ends.items() if min(spare) >= 0 and is_at(starts)]
    found = [end for end in found if end != "both" or max(spare) > 1]
    return {f"{'entries-missing' if is_short else 'entries-extra'}.{end}" for end in found}
