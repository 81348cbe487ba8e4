"""The values that the solution computes on its way to a result."""

import contextlib
from collections import defaultdict
from typing import Any

import numpy as np

from gradkit.judge.answers import SolutionValues
from gradkit.judge.probe import Probe
from gradkit.kit import Task
from gradkit.kit.stubs import solutions_of
from gradkit.reference.calling import Reference
from gradkit.run.sites import SEEN, Sites
from gradkit.run.tracer import numbers_in

LARGEST_CALL = 400
MAX_VALUES = 1500


class _TooLong(BaseException):
    pass


class WorkingMaker:
    def __init__(self, task: Task) -> None:
        solutions, sites = solutions_of(task.kit), Sites()
        files = dict.fromkeys(one.exercise for one in task.kit.with_needs([task]))
        code = {
            name: compile(sites.reporting(solutions[name].tree), name, "exec") for name in files
        }
        self._task, self._reference = task, Reference(task.kit, code, {SEEN: self._note})
        self._values: list[tuple[int, np.ndarray]] = []

    def working(self, probe: Probe) -> SolutionValues:
        """Nothing for a large or a long call."""
        self._values, by_site = [], defaultdict(list)
        if probe.size <= LARGEST_CALL and not probe.call.repeat:
            with contextlib.suppress(Exception, _TooLong):
                self._reference.result(self._task, probe.call)
                for site, numbers in self._values:
                    by_site[site].append(numbers)
        return {site: _stacked(values) for site, values in by_site.items()}

    def _note(self, site: int, value: Any) -> Any:
        if len(self._values) > MAX_VALUES:
            raise _TooLong
        if (numbers := numbers_in(value)) is not None:
            self._values.append((site, numbers))
        return value


def _stacked(values: list[np.ndarray]) -> Any:
    """One array is smaller to keep than many."""
    return np.array(values) if len({(one.shape, one.dtype) for one in values}) == 1 else values
