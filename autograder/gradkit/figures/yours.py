"""Draw a figure's marks again, with the results of the learner's own functions."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gradkit.diagnose.source import is_not_started
from gradkit.figures import svg
from gradkit.figures.both import followed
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


def yours(figure: Figure, results: Mapping[str, Results]) -> Yours:
    by_key = {key: value for found in results.values() for key, value in found.items()}
    marks = [_mark(twin, by_key) for twin in figure.twins]
    frames = (("".join(marks[at] for at in panel) for panel in one) for one in figure.twins_at)
    return Yours(packed(frames), [name for name, found in results.items() if found])


def results_of(figure: Figure, session: Session, name: str) -> Results:
    """Nothing stands in for an earlier function, so that its mistake shows in the picture."""
    if name not in session.facts or is_not_started(session, name):
        return {}
    calls = {key: call for key, (called, call) in figure.calls.items() if called == name}
    outcomes = session.call(Target(name), [*calls.values()])
    return {key: one.value for key, one in zip(calls, outcomes, strict=True) if not one.fault}


def _mark(twin: Twin, results: Results) -> str:
    """A result that is missing, or has another shape than the figure needs, is left out."""
    kind, x, y, across, up = twin
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        xs, ys = followed(x, results), followed(y, results)
        return svg.mark(kind, xs, ys, Scale(*across), Scale(*up), svg.YOURS)
    return ""
