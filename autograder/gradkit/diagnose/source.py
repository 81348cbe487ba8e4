"""Causes that lie in the file itself: nothing written, a syntax error, a refused import."""

import re

from gradkit.diagnose import crashes
from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.run.calls import Facts, Fault
from gradkit.run.session import Session


def is_not_started(session: Session, name: str) -> bool:
    facts = session.facts[name]
    return facts.state in ("stub", "missing") and not _fault_in(session, name) and not facts.similar


def cause_in_source(evidence: Evidence) -> Cause | None:
    facts, name = evidence.facts, evidence.target.name
    outcome = evidence.examination.outcomes[evidence.failing[0]]
    cut_short = (
        facts.state in ("stub", "missing") or outcome.parts[:1] == ("None",)
        if not outcome.arrays
        else False
    )
    if cut_short and (fault := _fault_in(evidence.session, name)):
        return _from_fault(fault)
    if facts.state == "missing":
        return Cause(
            "renamed",
            f"is missing: the file has {facts.similar}, and the name must stay {name}",
            facts.line,
        )
    if outcome.fault is None:
        return None
    if outcome.fault.kind == "NotImplementedError" and outcome.fault.line == facts.line:
        return _forgotten_raise(facts)
    if undefined := re.match(r"name '(\w+)'", outcome.fault.text):
        fault = _fault_in(evidence.session, undefined[1], facts.file)
        return _from_fault(fault, undefined[1]) if fault else None
    return _changed_signature(evidence, outcome.fault)


def _fault_in(session: Session, name: str, file: str = "") -> Fault | None:
    """The top-level fault that kept a name from being defined."""
    here = [f for f in session.faults if f.file == (file or session.facts[name].file)]
    named = [fault for fault in here if name in fault.names and fault.kind != "NotImplementedError"]
    undefined = bool(file) or session.facts[name].state == "missing"
    return next(iter(named + [f for f in here if "*" in f.names and undefined]), None)


def _from_fault(fault: Fault, needed: str = "") -> Cause:
    if fault.kind == "SyntaxError":
        where = f"needs {needed}, which is lost to" if needed else "has"
        return Cause("syntax-error", f"{where} a syntax error: {fault.text}", fault.line)
    if fault.kind == "refused":
        return Cause("not-allowed", fault.text, fault.line)
    subject = f"needs {needed}, which is" if needed else "is"
    return Cause(
        "not-defined",
        f"{subject} never defined, because this line {what_it_does(fault)}",
        fault.line,
    )


def _forgotten_raise(facts: Facts) -> Cause:
    if facts.state == "under-raise":
        sentence = (
            "never reaches your answer: the `raise NotImplementedError` above it is still there, "
            "so delete that line"
        )
    else:
        sentence = (
            "runs on into the stub's `raise NotImplementedError`: return your result, "
            "and delete that line"
        )
    return Cause("forgotten-raise", sentence, facts.line)


def _changed_signature(evidence: Evidence, fault: Fault) -> Cause | None:
    if fault.kind != "TypeError" or fault.line or "argument" not in fault.text:
        return None
    expected = ", ".join(evidence.spec.params)
    sentence = f"no longer has the stub's parameters and defaults: it is called with ({expected})"
    return Cause("signature-changed", sentence, evidence.facts.line)


def reordered_parameters(evidence: Evidence) -> Cause | None:
    ours, theirs = evidence.spec.params, evidence.facts.params
    if ours == theirs or sorted(ours) != sorted(theirs):
        return None
    sentence = f"has its parameters in another order, and they are passed as ({', '.join(ours)})"
    return Cause("signature-changed", sentence, evidence.facts.line)


def what_it_does(fault: Fault) -> str:
    """What a statement outside any function did wrong."""
    if fault.kind == "SyntaxError":
        return f"has a syntax error: {fault.text}"
    stop = crashes.stops_everything(fault)
    return stop.sentence if stop else f"raises {fault.kind}: {fault.text}".rstrip(": ")
