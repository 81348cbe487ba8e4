"""What an exception, an endless loop or a dead process means in these exercises."""

import re

from gradkit.diagnose.evidence import Cause, Evidence, Outcomes
from gradkit.diagnose.meanings import CERTAIN, LIKELY, NOT_FINITE
from gradkit.judge.probe import Flaw, Probe
from gradkit.run.calls import Fault

STOPS = {
    "timeout": (
        "never-finishes",
        "does not finish: it runs past its time limit, "
        "as a loop does whose condition never becomes false",
    ),
    "input": (
        "asks-for-input",
        "calls input(), and nobody is there to type: "
        "all that it needs comes in through its arguments",
    ),
    "SystemExit": ("exits", "calls exit(), which ends the program instead of returning a result"),
    "MemoryError": (
        "out-of-memory",
        "uses far more memory than the job needs, as when a list grows without end",
    ),
    "RecursionError": ("endless-recursion", "calls itself without end"),
}


def stops_everything(fault: Fault) -> Cause | None:
    """The cause, where the fault leaves nothing more to find out."""
    if fault.kind == "refused":
        return Cause("not-allowed", fault.text, fault.line)
    if fault.kind == "died":
        return Cause("kills-process", f"ends or crashes the Python process ({fault.text})")
    if fault.kind in STOPS:
        return Cause(*STOPS[fault.kind], fault.line)
    return None


def certain(fault: Fault) -> Cause | None:
    """The cause, where the exception's text settles it."""
    if re.match(r"(raise|assert)\b", fault.code) and fault.kind != "NotImplementedError":
        sentence = f"rejects a valid input with its own {fault.kind}"
        return Cause("rejects-valid-input", sentence, fault.line)
    return _look_up(CERTAIN, fault)


def likely(fault: Fault) -> Cause:
    if fault.inside and "positional argument" not in fault.text:
        sentence = (
            f"gives {fault.inside} arguments that it cannot use: check their order and shapes"
        )
        return Cause("wrong-arguments", sentence, fault.line)
    return _look_up(LIKELY, fault) or Cause(
        "", f"raises {fault.kind}: {fault.text}".rstrip(":. "), fault.line
    )


def _look_up(meanings: list[tuple[str, str, str]], fault: Fault) -> Cause | None:
    for pattern, mistake, sentence in meanings:
        if found := re.search(pattern, f"{fault.kind}: {fault.text}\n{fault.code}"):
            return Cause(mistake, sentence.format(*found.groups()), fault.line)
    return None


def not_finite(evidence: Evidence, wrong: list[Probe], outcomes: Outcomes) -> Cause | None:
    """Where these calls are wrong only by NaN or infinity, the step that first gives one."""
    if {probe.flaw_in_result(outcomes[probe]) for probe in wrong} != {Flaw.NOT_FINITE}:
        return None
    fault = evidence.call(wrong[:1], trap="floats")[0].fault
    return _look_up(NOT_FINITE, fault) if fault else None


def what_the_names_held(fault: Fault) -> list[str]:
    held = [f"{name} {words}" for name, words in fault.values.items()][:6]
    return [f"On line {fault.line}, {', '.join(held)}."] if held else []
