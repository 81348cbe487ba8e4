"""What one of a lesson's experiments is given, and what the learner is told of its run."""

from collections.abc import Sequence

from gradkit.diagnose.source import is_not_started
from gradkit.kit import Kit
from gradkit.messages import say
from gradkit.run.calls import UNWRITTEN, Fault, Outcome
from gradkit.run.session import Session

WORDED = ("timeout", "died", "input", "refused")  # kinds of Fault


def data_for(kit: Kit, codes: Sequence[str]) -> dict[str, bytes]:
    """The files of data/ that the code names."""
    files = kit.data_files().items()
    return {name: path.read_bytes() for name, path in files if any(path.name in c for c in codes)}


def outcome_of(outcome: Outcome, session: Session) -> dict[str, str]:
    problem = _problem(outcome.fault, session) if outcome.fault else ""
    return {"prints": outcome.prints.rstrip(), "problem": problem}


def _problem(fault: Fault, session: Session) -> str:
    if fault.kind in UNWRITTEN:
        unwritten = [name for name in session.facts if is_not_started(session, name)]
        return say("page.write-first", names=", ".join(unwritten) or say("page.earlier-ones"))
    if fault.kind in WORDED:
        return say(f"page.{fault.kind}", text=fault.text)
    where = say("page.raised-in", line=fault.line, file=fault.file) if fault.line else ""
    return " ".join(filter(None, [f"{fault.kind}: {fault.text}", where]))
