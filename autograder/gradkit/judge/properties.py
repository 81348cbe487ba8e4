"""Let Hypothesis search for a failing call, and shrink it. This never changes a score.

No result is known for the inputs that it makes up, so it looks for a crash or a broken property.
"""

import contextlib

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from gradkit.judge.draw import Draw, Style
from gradkit.judge.examination import Examination, MakeCalls
from gradkit.judge.standard import Own, Standard
from gradkit.judge.suite import Suite, unrecorded_trial

EXAMPLES = 5
SETTINGS = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    phases=(Phase.generate, Phase.shrink),
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
)
STYLES = st.builds(Style, st.integers(1, 4), st.integers(1, 3), st.sampled_from(["s", "i", "d"]))


class _Found(Exception):
    pass


class _ShrinkableDraw(Draw):
    def __init__(self, data: st.DataObject) -> None:
        super().__init__(data.draw(STYLES), key="")
        self._data = data

    def integers(self, low: int, high: int, shape: tuple[int, ...] = ()) -> np.ndarray:
        count = int(np.prod(shape))
        drawn = self._data.draw(st.lists(st.integers(low, high), min_size=count, max_size=count))
        return np.reshape(drawn, shape)


def smallest_failure(standard: Standard, run: MakeCalls, own: Own) -> Examination | None:
    written = filter(None, map(standard.written_check, standard.checks.values()))
    checks = [check for check in written if check.for_any_input][::-1]  # properties come last
    failures = []

    @SETTINGS
    @given(st.data())
    def holds(data: st.DataObject) -> None:
        with standard.solving(own):
            trial = unrecorded_trial(
                standard, data.draw(st.sampled_from(checks)), _ShrinkableDraw(data)
            )
        examination = Examination(Suite(standard, [trial]), run, own)
        if examination.failed:
            failures.append(examination)
            raise _Found

    if checks:
        with contextlib.suppress(Exception):  # a function with state may fail differently each time
            holds()
    return failures[-1] if failures else None
