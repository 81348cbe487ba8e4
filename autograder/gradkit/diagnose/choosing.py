"""Which calls to experiment on."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from gradkit.judge.mistakes import shorter_runs
from gradkit.judge.probe import Probe
from gradkit.judge.store import digest

LARGE = 400
FEW_STEPS = 3


def for_experiments(probes: Collection[Probe]) -> list[Probe]:
    """Small, ordinary calls come first, on which nothing comes right by chance."""
    results = {
        probe: digest(probe.expected_value)
        for probe in probes
        if probe.right and probe.size <= LARGE
    }
    counts = Counter(results.values())
    common = {probe for probe in results if counts[results[probe]] > max(2, len(results) / 5)}
    return sorted(probes, key=lambda probe: _drawbacks(probe, probe in common))


def is_ordinary(probe: Probe) -> bool:
    return not any(_drawbacks(probe, False)[:3])


def shortened(probe: Probe) -> Probe:
    """A long run is as telling after a few steps."""
    runs = [run for run in shorter_runs(probe) if run.count == FEW_STEPS and run.right]
    return runs[0] if runs and probe.count > 3 * FEW_STEPS else probe


def _drawbacks(probe: Probe, has_a_common_result: bool) -> tuple[float, ...]:
    style = probe.style
    return (
        probe.size > LARGE,
        style.harsh or bool(probe.call.repeat),
        style.m < 3 or probe.count == 0,
        has_a_common_result,
        style.kinds != "f",  # numbers with many digits never match by chance
        style.size != 1,  # very small or large numbers are hard to read
        probe.count == 1 and probe.standard.settings.counts is not None,
        _has_only_whole_numbers(probe),
        style.n < 2 or style.m == style.n,
        -min(len(probe.call.args), 9),
        probe.size,
    )


def _has_only_whole_numbers(probe: Probe) -> bool:
    arrays = [arg for arg in probe.call.args if type(arg) is np.ndarray and arg.dtype.kind == "f"]
    return any(not (array % 1).any() for array in arrays if array.size <= LARGE)
