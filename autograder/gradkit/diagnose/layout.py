"""Results of the wrong form. Where the form can be put right, the values are judged next."""

import itertools
from dataclasses import replace

import numpy as np

from gradkit.diagnose import show
from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, most_telling
from gradkit.diagnose.slips import Search
from gradkit.judge.probe import Flaw, Probe
from gradkit.run.calls import Outcome

Straightened = tuple[Cause | None, Outcomes]


def straighten(evidence: Evidence, outcomes: Outcomes) -> Straightened:
    answered = most_telling([probe for probe, outcome in outcomes.items() if not outcome.fault])
    flaws = {probe: probe.flaw_in_result(outcomes[probe]) for probe in answered}
    for flaw in (Flaw.COUNT, Flaw.TYPE):
        if probe := next((probe for probe in answered if flaws[probe] is flaw), None):
            return _not_numbers(evidence, probe, outcomes[probe]), {}
    if order := _swapped(evidence, {probe: outcomes[probe] for probe in answered}):
        names = evidence.spec.parts
        sentence = f"returns its results in the wrong order: it must be ({', '.join(names)})"
        return Cause("results-swapped", sentence), {
            p: _in_order(o, order) for p, o in outcomes.items()
        }
    misshapen = [probe for probe in answered if flaws[probe] is Flaw.SHAPE]
    if not misshapen:
        return None, outcomes
    cause = _wrong_shape(misshapen[0], outcomes[misshapen[0]])
    affected = answered if cause.id == "transposed" else misshapen  # a square one is transposed too
    reshaped = {probe: _reshaped(probe, outcomes[probe]) for probe in affected}
    if any(probe.flaw_in_result(outcome) is Flaw.SHAPE for probe, outcome in reshaped.items()):
        return cause, outcomes
    return cause, outcomes | reshaped


def varying_size(evidence: Evidence) -> Cause | None:
    """Repeating one call gave results of different sizes, which could not be stacked."""
    outcomes = evidence.examination.outcomes
    repeated = [
        o for probe, o in outcomes.items() if probe.call.repeat and o.parts and not o.arrays
    ]
    if not repeated or not all(o.arrays for probe, o in outcomes.items() if not probe.call.repeat):
        return None
    return Cause(
        "size-varies",
        "gives results whose size varies by chance from call to call, "
        "as when each row is picked by its own coin flip, and the size must be exact",
    )


def _not_numbers(evidence: Evidence, probe: Probe, outcome: Outcome) -> Cause:
    names, parts = probe.spec.parts, outcome.parts
    words = [part for part in parts if isinstance(part, str)]
    returns = evidence.suspects.get("return", [])
    line = returns[0] if len(returns) == 1 else None
    if len(parts) == 1 and words == ["None"]:
        if not returns:
            printed = "prints its result, but " if outcome.prints else ""
            return Cause("no-return", f"{printed}has no `return`, so it gives None")
        return Cause(
            "returns-none",
            "returns None: it ends without reaching a `return`, "
            "or returns the result of something that works in place",
        )
    if len(parts) != len(names) and not (len(parts) == 1 and words):
        wanted = f"{len(names)}: ({', '.join(names)})" if len(names) > 1 else "one"
        given = "one result" if len(parts) == 1 else f"{len(parts)} results"
        return Cause("wrong-count", f"returns {given}, and it must return {wanted}", line)
    if words[0] == "a function":
        return Cause(
            "not-called",
            "returns a function or method itself: the brackets that call it are missing",
        )
    if words[0] == "complex numbers":
        return Cause("", "returns complex numbers, as from the root of a negative one")
    place = (
        ""
        if len(parts) == 1
        else f" as {next(n for n, p in zip(names, parts, strict=True) if p is words[0])}"
    )
    wanted = f"({', '.join(names)})" if len(parts) < len(names) else "numbers"
    return Cause("not-numbers", f"returns {words[0]}{place}, and it must return {wanted}")


def _in_order(outcome: Outcome, order: tuple[int, ...]) -> Outcome:
    return (
        replace(outcome, parts=tuple(outcome.parts[at] for at in order))
        if outcome.parts
        else outcome
    )


def _swapped(evidence: Evidence, outcomes: Outcomes) -> tuple[int, ...] | None:
    """The order that puts every shape right, or at least one part's values."""
    spec = evidence.spec
    if not spec.exact or len(spec.parts) not in (2, 3):
        return None

    def merit(order: tuple[int, ...]) -> tuple[bool, int]:
        ordered = [(probe, _in_order(o, order).arrays or ()) for probe, o in outcomes.items()]
        if any([part.shape for part in parts] != probe.shapes for probe, parts in ordered):
            return False, 0
        return True, -len({name for probe, parts in ordered for name in probe.wrong_parts(parts)})

    orders = list(itertools.permutations(range(len(spec.parts))))
    best = max(orders, key=merit)
    if best == orders[0] and len(orders) == 2 and merit(orders[1])[0]:  # perhaps with a slip too
        swapped = {probe: _in_order(outcome, orders[1]) for probe, outcome in outcomes.items()}
        best = orders[1] if Search(spec, swapped).single() else best
    return None if best == orders[0] else best


def _reshaped(probe: Probe, outcome: Outcome) -> Outcome:
    def fitted(part: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        if part.ndim == 2 and part.shape[::-1] == shape:
            return part.T
        return part.reshape(shape) if part.size == np.prod(shape) else part

    return replace(outcome, parts=tuple(map(fitted, outcome.arrays or (), probe.shapes)))


def _wrong_shape(probe: Probe, outcome: Outcome) -> Cause:
    pairs = zip(probe.spec.parts, outcome.arrays or (), probe.shapes, strict=True)
    name, part, wanted = next(pair for pair in pairs if pair[1].shape != pair[2])
    got = part.shape
    told = f"gives {name} as {show.shape(got)} instead of {show.shape(wanted)}".replace(
        "as shape", "the shape"
    )
    if part.size == np.prod(wanted):
        if not wanted:
            return Cause(
                "array-for-number", f"{told}: an array that holds one number is not a number"
            )
        if len(got) < len(wanted):
            why = (
                "an axis of length 1 is squeezed away" if 1 in wanted else "the table is flattened"
            )
            return Cause("axis-lost", f"{told}: {why}")
        if len(got) > len(wanted):
            form = "a row" if got[0] == 1 and got[-1] > 1 else "a column"
            return Cause(
                "not-flat",
                f"{told}: it is {form}, and an extra axis makes later arithmetic broadcast wrongly",
            )
        return Cause("transposed", f"{told}: rows and columns are swapped")
    if not got and not probe.spec.exact:
        return Cause("one-draw", f"{told}: it makes one draw, and each weight needs its own")
    if len(got) == 2 and len(wanted) < 2 and got[0] == got[1]:
        return Cause("", f"{told}, as when a column is broadcast against a flat array")
    return Cause("", told)
