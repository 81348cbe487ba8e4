"""Where no edit mends a known slip: the line that first computes the value that the slip gives."""

import warnings
from collections.abc import Iterator

import numpy as np

from gradkit.diagnose.evidence import Evidence, most_telling
from gradkit.diagnose.slips import Mistakes
from gradkit.formulas.choice import Choice, Slip, Value, slipping
from gradkit.judge.probe import Probe


def line_of_origin(evidence: Evidence, mistakes: Mistakes) -> int | None:
    """The same line on two calls, so that no value matches by chance."""
    outcomes = evidence.examination.outcomes
    probes = [probe for probe in most_telling(evidence.failing) if outcomes[probe].arrays][:2]
    lines = {_first_line(evidence, probe, mistakes) for probe in probes}
    return lines.pop() if len(lines) == 1 else None


def _first_line(evidence: Evidence, probe: Probe, mistakes: Mistakes) -> int | None:
    wrong = _wrong_values(probe, mistakes)
    for line, value in evidence.session.trace(evidence.target, probe.call) if wrong else ():
        if any(_same(value, each) for each in wrong):
            return line or None
    return None


def _wrong_values(probe: Probe, mistakes: Mistakes) -> list[np.ndarray]:
    """What the slipped steps give, where the right step would give something else."""
    found: list[np.ndarray] = []

    def watched(choice: Choice, slip: Slip) -> Slip:
        def step(*args: Value) -> Value:
            result = slip.step(*args)
            innocent = [*_arrays(choice.right(*args)), *_arrays(args)]
            new = [a for a in _arrays(result) if not any(_same(a, other) for other in innocent)]
            found.extend(
                a / by for a in new if np.isfinite(a).all() and a.any() for by in (1, probe.draw.m)
            )
            return result

        return Slip(slip.id, step, slip.sentence)

    with (
        slipping((choice, watched(choice, slip)) for choice, slip in mistakes),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            probe.spec.formula(*probe.call.arguments())
        except (ArithmeticError, ValueError, TypeError, LookupError):
            return []
    return found[:12]


def _arrays(value: Value) -> Iterator[np.ndarray]:
    if isinstance(value, tuple):
        for part in value:
            yield from _arrays(part)
    elif isinstance(value, float | np.ndarray | np.floating):
        yield np.asarray(value, dtype=float)


def _same(a: np.ndarray, b: np.ndarray) -> bool:
    return a.size == b.size and bool(
        (np.abs(a.ravel() - b.ravel()) <= 1e-9 * np.abs(b).max(initial=0)).all()
    )
