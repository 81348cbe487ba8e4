"""Try one call on the solution, or on a changed one, and see what happens."""

import warnings
from dataclasses import dataclass

import numpy as np

from gradkit.kit import Task
from gradkit.reference.calling import quietly, reference_of
from gradkit.reference.fuel import MAX_LINES, LinesRun, fuelled
from gradkit.run.observer import Observer
from gradkit.run.performing import Function
from gradkit.values.codec import plain
from gradkit.values.kinds import Call, Value


@dataclass(frozen=True)
class Tried:
    call: Call
    result: Value
    trace: LinesRun
    warned: bool


def try_call(
    task: Task, call: Call, fuel: int = MAX_LINES, function: Function | None = None
) -> Tried | None:
    """None if it raises, or runs more lines than `fuel`."""
    reference = reference_of(task.kit)
    observer = Observer(reference.names(task.exercise), watches_arguments=False)
    function = function or reference.function(task)
    try:
        with (
            quietly(keeps_generators=call.seed is not None),
            warnings.catch_warnings(record=True, action="always") as seen,
            np.errstate(divide="warn", over="warn", invalid="warn"),
            fuelled(task.kit, fuel) as trace,
        ):
            result = plain(observer.observe(function, call)[1])
    except Exception:
        return None
    return Tried(call, result, trace, any(issubclass(w.category, RuntimeWarning) for w in seen))
