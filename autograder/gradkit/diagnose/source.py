"""Causes that lie in the file itself: nothing written, a syntax error, a refused import."""

import re

from gradkit.diagnose import crashes, syntax
from gradkit.diagnose.evidence import Cause, Evidence, at, cause
from gradkit.kit import Task
from gradkit.load.work import Source
from gradkit.messages import say
from gradkit.run.calls import UNWRITTEN, Fault
from gradkit.run.session import Session

UNDEFINED = re.compile(r"(?:^name|import name|^module .* attribute) '(\w+)'")


def may_be_started(source: Source, task: Task) -> bool:
    """A quick guess from the text, before any of it has run."""
    own = re.search(rf"\n(def|class) +{task.name}\b.*(\n(?!def |class ).*)*", f"\n{source.text}")
    return own is not None and "raise NotImplementedError" not in own[0]


def is_not_started(session: Session, name: str) -> bool:
    facts = session.facts[name]
    if session.trouble and facts.state == "missing":
        return False
    unwritten = facts.state in ("stub", "missing") and not facts.similar
    return unwritten and not _fault_of_function(session, name)


def cause_in_source(evidence: Evidence) -> Cause | None:
    facts, name = evidence.facts, evidence.target.name
    outcome = evidence.examination.outcomes[evidence.failing[0]]
    gives_none = not outcome.fault and outcome.value is None
    cut_short = gives_none or facts.state in ("stub", "missing")
    if cut_short and (fault := _fault_of_function(evidence.session, name)):
        return _from_fault(evidence, fault)
    if facts.state == "missing":
        return cause("renamed", facts.line, similar=facts.similar, name=name)
    return _behind_the_exception(evidence, outcome.fault) if outcome.fault else None


def _behind_the_exception(evidence: Evidence, fault: Fault) -> Cause | None:
    facts = evidence.facts
    if fault.kind == "NotImplementedError" and fault.line == facts.line:
        where = "under" if facts.state == "under-raise" else "before"
        return cause(f"forgotten-raise.{where}", facts.line)
    if undefined := UNDEFINED.search(fault.text):
        earlier = _fault_of_name(evidence.session, undefined[1], facts.file)
        return _from_fault(evidence, earlier, undefined[1]) if earlier else None
    is_plain_call = not evidence.failing[0].call.then
    if fault.kind == "TypeError" and not fault.line and "argument" in fault.text and is_plain_call:
        return cause("signature-changed", facts.line, params=", ".join(evidence.standard.params))
    return None


def _fault_of_function(session: Session, name: str) -> Fault | None:
    """The top-level fault that kept an exercise's function from being defined."""
    facts = session.facts[name]
    names = (name, "*") if facts.state == "missing" else (name,)
    here = [f for f in session.faults if f.file == facts.file and f.kind not in UNWRITTEN]
    return next((fault for each in names for fault in here if each in fault.names), None)


def _fault_of_name(session: Session, name: str, file: str) -> Fault | None:
    """The same for a name that the function uses, which may come from a helper's file."""
    broken = [f for f in session.faults if name in f.names and f.kind == "SyntaxError"]
    here = [f for each in (name, "*") for f in session.faults if f.file == file and each in f.names]
    return next(iter(broken + here), None)


def _from_fault(evidence: Evidence, fault: Fault, needed: str = "") -> Cause:
    is_here = fault.file == evidence.facts.file
    line, suffix = fault.line if is_here else None, ".needed" if needed else ""
    if fault.kind == "SyntaxError" and not is_here:
        where = {"file": fault.file, "number": fault.line}
        return cause("syntax-error.elsewhere", name=needed, text=fault.text, **where)
    if fault.kind == "SyntaxError":
        meaning, spot = syntax.explained(fault.text, line or 1, evidence.text)
        return cause(f"syntax-error{suffix}", spot, name=needed, text=meaning)
    if fault.kind == "refused":
        return Cause("not-allowed", fault.text, at(line))
    return cause(f"not-defined{suffix}", line, name=needed, what=what_it_does(fault))


def reordered_parameters(evidence: Evidence) -> Cause | None:
    ours, theirs = evidence.standard.params, evidence.facts.params
    if ours == theirs or sorted(ours) != sorted(theirs):
        return None
    return cause("signature-changed.order", evidence.facts.line, params=", ".join(ours))


def scratch_variable(evidence: Evidence) -> Cause | None:
    """It reads a size or an argument from the file's scratch work instead of from its call."""
    for kind, lines in evidence.suspects.items():
        use, _, name = kind.partition(" ")
        if use == "counts" or (use == "reads" and name in evidence.standard.params):
            return cause("uses-global", lines[0], name=name)
    return None


def what_it_does(fault: Fault) -> str:
    """What a statement outside any function did wrong."""
    if fault.kind == "SyntaxError":
        return say("cause.syntax-error", text=fault.text)
    if fault.kind in ("replaces", "patches"):
        return say(f"symptom.{fault.kind}", name=fault.text)
    return (crashes.stops_everything(fault) or crashes.raising(fault)).sentence
