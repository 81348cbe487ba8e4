"""Let Hypothesis search for a failing call, and shrink it. This never changes a score."""

import contextlib

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Spec
from gradkit.judge.suite import Examination, Run, Suite

EXAMPLES = 8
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


def smallest_failure(spec: Spec, run: Run) -> Examination | None:
    checks = [check for check in spec.checks if check.for_any_input]
    failures = []

    @SETTINGS
    @given(st.data())
    def holds(data: st.DataObject) -> None:
        check = data.draw(st.sampled_from(checks))
        examination = Examination(Suite(spec, [(check, _ShrinkableDraw(data))]), run)
        if examination.failed:
            failures.append(examination)
            raise _Found

    if checks:
        with contextlib.suppress(
            Exception
        ):  # a function with state may not fail the same way twice
            holds()
    return failures[-1] if failures else None
