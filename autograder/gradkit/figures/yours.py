"""Draw a figure's marks again, with the results of the learner's own functions."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gradkit.diagnose.source import is_not_started
from gradkit.figures import svg
from gradkit.figures.both import calls_in, followed
from gradkit.figures.frames import Figure, Packed, Twin, packed
from gradkit.figures.parts import Scale
from gradkit.run.calls import Target
from gradkit.run.session import Session
from gradkit.values.kinds import Value

Results = dict[str, Value]  # by the key of the call


@dataclass(frozen=True)
class Yours:
    drawn: Packed  # each frame has one piece for each panel
    functions: list[str]  # those that gave results
    all_fit: bool  # or some results have another shape than the figure needs


def yours(figure: Figure, results: Mapping[str, Results]) -> Yours:
    by_key = {key: value for found in results.values() for key, value in found.items()}
    marks = [_mark(twin, by_key) for twin in figure.twins]
    frames = (
        ("".join(marks[at] or "" for at in panel) for panel in one) for one in figure.twins_at
    )
    functions = [name for name, found in results.items() if found]
    return Yours(packed(frames), functions, None not in marks)


def results_of(figure: Figure, session: Session, name: str) -> Results:
    """Nothing stands in for an earlier function, so that its mistake shows in the picture."""
    if name not in session.facts or is_not_started(session, name):
        return {}
    calls = {key: call for key, (called, call) in figure.calls.items() if called == name}
    outcomes = session.call(Target(name), [*calls.values()])
    return {key: one.value for key, one in zip(calls, outcomes, strict=True) if not one.fault}


def _mark(twin: Twin, results: Results) -> str | None:
    """Empty if a result is missing, and None if one does not fit."""
    kind, x, y, across, up = twin
    if (calls_in(x) | calls_in(y)) - results.keys():
        return ""
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        xs, ys = followed(x, results), followed(y, results)
        return svg.mark(kind, xs, ys, Scale(*across), Scale(*up), svg.YOURS)
    return None
