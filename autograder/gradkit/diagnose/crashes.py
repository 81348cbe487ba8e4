"""What an exception, an endless loop or a dead process means."""

import re

from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, at, cause, symptom
from gradkit.diagnose.meanings import CERTAIN, LIKELY, NOT_FINITE
from gradkit.judge.difference import Flaw
from gradkit.judge.probe import Probe
from gradkit.messages import LineNumber, say
from gradkit.run.calls import Fault

STOPS = {"timeout": "never-finishes", "input": "asks-for-input", "SystemExit": "exits"}
STOPS |= {"MemoryError": "out-of-memory", "RecursionError": "endless-recursion"}
MOST_NAMES = 6


def stops_everything(fault: Fault) -> Cause | None:
    """The cause, where the fault leaves nothing more to find out."""
    if fault.kind == "refused":
        return Cause("not-allowed", fault.text, at(fault.spot))
    if fault.kind == "died":
        return cause("kills-process", how=fault.text)
    if fault.kind in STOPS:
        return cause(STOPS[fault.kind], fault.spot)
    return None


def certain(fault: Fault) -> Cause | None:
    """The cause, where the exception's text settles it."""
    if re.match(r"(raise|assert)\b", fault.code) and fault.kind != "NotImplementedError":
        return cause("rejects-valid-input", fault.spot, kind=fault.kind)
    return _look_up(CERTAIN, fault)


def likely(fault: Fault) -> Cause:
    if fault.inside and "positional argument" not in fault.text:
        return cause("wrong-arguments.earlier", fault.spot, name=fault.inside)
    return _look_up(LIKELY, fault) or raising(fault)


def meaning(fault: Fault) -> Cause:
    return certain(fault) or likely(fault)


def raising(fault: Fault) -> Cause:
    key = "raises" if fault.text else "raises-plain"
    return symptom(key, fault.spot, kind=fault.kind, text=fault.text.rstrip(". "))


def _look_up(meanings: list[tuple[str, str]], fault: Fault) -> Cause | None:
    for pattern, key in meanings:
        if found := re.search(pattern, f"{fault.kind}: {fault.text}\n{fault.code}"):
            groups = dict(zip(("first", "second"), found.groups(), strict=False))
            return cause(key, fault.spot, **groups)
    return None


def not_finite(evidence: Evidence, wrong: list[Probe], outcomes: Outcomes) -> Cause | None:
    """Where these calls are wrong only by NaN or infinity, the step that first gives one."""
    if {probe.flaw_in_parts(outcomes[probe]) for probe in wrong} != {Flaw.NOT_FINITE}:
        return None
    probe = min(wrong, key=lambda one: one.size)
    for trap in ("over", "under", "not-finite"):
        fault = evidence.call([probe], trap)[0].fault
        if fault and (found := _look_up(NOT_FINITE, fault)):
            return found.on(probe)
    return None


def what_the_names_held(fault: Fault) -> list[str]:
    held = ", ".join([f"{name} {words}" for name, words in fault.values.items()][:MOST_NAMES])
    return [say("detail.held", line=LineNumber(fault.line or 0), names=held)] if held else []
