"""Calls and results, written as a learner would type them."""

from typing import Any

import numpy as np

from gradkit.judge.probe import Flaw, Probe
from gradkit.run.calls import Outcome, Table

MOST_SHOWN = 24
PRINTED_LINES = 12


def value(item: Any, digits: int = 6) -> str:
    if isinstance(item, Table):
        rows = len(next(iter(item.values())))
        if rows * len(item) > MOST_SHOWN:
            return f"<a table of {rows} rows: {', '.join(item)}>"
        return "{" + ", ".join(f"{name!r}: {value(cells)}" for name, cells in item.items()) + "}"
    if isinstance(item, np.ndarray):
        if item.size > MOST_SHOWN:
            return f"<an array of shape {item.shape}>"
        return value(item.tolist(), digits)
    if isinstance(item, list):
        return f"[{', '.join(value(each, digits) for each in item)}]"
    return repr(float(f"{item:.{digits}g}")) if isinstance(item, float) else repr(item)


def call(probe: Probe) -> str:
    args = zip(probe.spec.params, probe.call.args, strict=False)
    return f"{probe.spec.name}({', '.join(f'{name}={value(arg)}' for name, arg in args)})"


def result(parts: tuple[np.ndarray | str, ...]) -> str:
    shown = [part if isinstance(part, str) else value(part) for part in parts]
    return shown[0] if len(shown) == 1 else f"({', '.join(shown)})"


def shape(dimensions: tuple[int, ...]) -> str:
    return f"shape {dimensions}" if dimensions else "a single number"


def failing_call(probe: Probe, outcome: Outcome) -> list[str]:
    """The call, what came of it and what should have."""
    lines = [call(probe)]
    if outcome.fault and outcome.fault.kind[:1].isupper():
        lines.append(f"raised    {outcome.fault.kind}: {outcome.fault.text}".rstrip(": "))
    elif not outcome.fault and not probe.call.repeat:
        lines.append(f"gave      {_labelled(probe, outcome)}")
    if probe.spec.exact and not probe.spec.view and not probe.may_overflow:
        lines.append(f"expected  {result(probe.right)}")
    return lines + _difference(probe, outcome)


def _labelled(probe: Probe, outcome: Outcome) -> str:
    """A result of many parts is easier to read by name, and without its long arrays."""
    names, arrays = probe.spec.parts, outcome.arrays or ()
    if len(names) <= 3 or len(arrays) != len(names):
        return result(outcome.parts)
    brief = (value(a) if a.size <= 10 else f"<shape {a.shape}>" for a in arrays)
    return ", ".join(f"{name}={text}" for name, text in zip(names, brief, strict=True))


def _difference(probe: Probe, outcome: Outcome) -> list[str]:
    flaw = None if outcome.fault or probe.call.repeat else probe.flaw_in_result(outcome)
    arrays = outcome.arrays or ()
    if flaw is Flaw.SHAPE:
        pairs = zip(probe.spec.parts, arrays, probe.shapes, strict=True)
        name, got, wanted = next(pair for pair in pairs if pair[1].shape != pair[2])
        return [f"{name}: {shape(got.shape)}, expected {shape(wanted)}"]
    if flaw not in (Flaw.VALUE, Flaw.NOT_FINITE) or not probe.spec.exact:
        return []
    name = probe.wrong_parts(arrays)[0]
    text = first_difference(probe, name, probe.viewed(arrays)[name], probe.expected[name])
    evident = len(arrays) == 1 and not arrays[0].ndim and result(arrays) != result(probe.right)
    return [] if evident else [f"first difference: {text}"]


def first_difference(probe: Probe, name: str, got: np.ndarray, expected: np.ndarray) -> str:
    at = tuple(map(int, np.argwhere(probe.differing(got, expected))[0]))
    ours, theirs = float(expected[at]), float(got[at])
    digits = next((d for d in (6, 9, 12) if value(ours, d) != value(theirs, d)), 17)
    entry = f"{name.removeprefix('the ')}{list(at)}" if at else name
    return f"{entry} is {value(theirs, digits)}, expected {value(ours, digits)}"


def printed(outcome: Outcome) -> list[str]:
    lines = outcome.prints.expandtabs().splitlines()
    shown = [line[:200] for line in lines[:PRINTED_LINES]] + ["…"] * (len(lines) > PRINTED_LINES)
    return ["It printed:", *(f"  | {line}" for line in shown)] if shown else []
