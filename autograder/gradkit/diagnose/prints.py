"""Give a result what the function printed in one small, visible call."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gradkit.diagnose import show
from gradkit.judge.probe import Probe
from gradkit.messages import readable, say
from gradkit.result import FunctionResult, printed_lines
from gradkit.run.calls import Outcome

EASY_SIZE = 11  # numbers in a call: the very smallest calls have one row, which shows too little


def easy_to_read(probes: Iterable[Probe]) -> Probe | None:
    def effort(probe: Probe) -> tuple[int, bool, float]:
        return probe.call.repeat, probe.style.kinds == "f", abs(probe.size - EASY_SIZE)

    return min(probes, key=effort, default=None)


def with_prints(result: FunctionResult, outcomes: Mapping[Probe, Outcome]) -> FunctionResult:
    """A failed result has them in its details, unless its failing call is shown with its own."""
    probe = easy_to_read(one for one, outcome in outcomes.items() if outcome.prints)
    if probe is None or any(getattr(one, "id", "") == "detail.printed" for one in result.details):
        return result
    lines = outcomes[probe].prints.expandtabs().splitlines()
    prints = "\n".join(map(readable, lines)) + "\n"
    call = readable("; ".join(show.call(probe)) if probe.call.then else show.call(probe)[0])
    if result.status != "failed":
        return replace(result, prints=prints, printed_in=call)
    more = [say("detail.printed-in", call=call), *printed_lines(prints)]
    return replace(result, details=[*result.details, *more])
