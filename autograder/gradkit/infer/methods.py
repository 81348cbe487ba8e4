"""The calls that check one method of a class. They need as few other methods as they can."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gradkit.infer.trying import try_call
from gradkit.judge.cases import Drawn
from gradkit.judge.store import digest
from gradkit.kit import Task
from gradkit.values.kinds import Call, Earlier, ReadOnly, Step, Value

MOST_TRIED = 12


def cases_for(task: Task, method: str, cases: Sequence[Drawn]) -> list[Drawn]:
    """A method that returns nothing is judged by the steps around it."""
    calls = [_cut(case.calls[0], method) for case in cases]
    shown = [_results(task, call, method) for call in calls[:MOST_TRIED]]
    is_silent = all(one is None or isinstance(one, Earlier) for results in shown for one in results)
    if not is_silent and len({digest(one) for results in shown for one in results}) == 1:
        return [replace(case, parts=(method,)) for case in cases]  # or a constant would pass
    return [
        replace(case, calls=[call], parts=(method, *(s.name for s in call.then if is_silent)))
        for case, call in zip(cases, calls, strict=True)
    ]


def with_read_only_arrays(task: Task, calls: Sequence[Call]) -> list[Call]:
    """On these, a method that changes an array which it was given raises."""

    def locked(step: Step) -> Step:
        return replace(
            step, args=tuple(ReadOnly(a) if type(a) is np.ndarray else a for a in step.args)
        )

    some = (call for call in calls if any(np.ndarray in map(type, s.args) for s in call.then))
    new = (replace(call, then=tuple(map(locked, call.then))) for call in some)
    return [call for call in new if try_call(task, call)][:2]


def _cut(call: Call, method: str) -> Call:
    """It ends before the first method that is new after this one."""
    names = [step.name for step in call.then]
    if method not in names:
        return call
    needed = names[: names.index(method) + 1]
    end = next((at for at, name in enumerate(names) if name not in needed), len(names))
    return replace(call, then=call.then[:end])


def _results(task: Task, call: Call, method: str) -> list[Value]:
    found = try_call(task, call) if call.then else None
    steps = zip(call.then, found.result if found else (), strict=False)
    return [result for step, result in steps if step.name == method]
