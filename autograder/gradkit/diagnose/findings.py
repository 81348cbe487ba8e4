"""What is known so far about one failing function."""

from dataclasses import dataclass, replace
from functools import cached_property

from gradkit.diagnose.evidence import Cause, Evidence, Outcomes
from gradkit.diagnose.slips import gives
from gradkit.judge.answers import Mistakes
from gradkit.judge.mistakes import most_telling
from gradkit.judge.probe import Probe
from gradkit.run.calls import Fault

# After one of these, the function's results say nothing more about its formula.
FINAL = ("keeps-state", "signature-changed", "uses-randomness", "uninitialised", "uses-global")


@dataclass(frozen=True)
class Findings:
    """Each method takes the findings, and gives new ones."""

    evidence: Evidence
    outcomes: Outcomes  # with the faults of form that were found put right
    slips: Mistakes = ()
    others: tuple[Cause, ...] = ()

    @classmethod
    def first(cls, evidence: Evidence) -> "Findings":
        outcomes = evidence.examination.outcomes.items()
        plain = {
            p: o for p, o in outcomes if not (p.call.repeat or p.may_overflow or p.call.raises)
        }
        return cls(evidence, plain)

    def plus(self, *causes: Cause | None) -> "Findings":
        new = (cause for cause in causes if cause and cause not in self.others)
        return replace(self, others=(*self.others, *new)) if any(causes) else self

    @property
    def causes(self) -> list[Cause]:
        return [*(Cause(slip.id, slip.sentence) for slip in reversed(self.slips)), *self.others]

    @property
    def named(self) -> list[Cause]:
        return [cause for cause in self.causes if cause.id]

    def has(self, *mistakes: str) -> bool:
        return any(cause.id in mistakes for cause in self.causes)

    @property
    def is_final(self) -> bool:
        return self.has(*FINAL)

    @cached_property
    def wrong(self) -> list[Probe]:
        """The calls that still return something wrong."""
        answered = {probe: outcome for probe, outcome in self.outcomes.items() if not outcome.fault}
        return [probe for probe, outcome in answered.items() if not gives(probe, outcome, ())]

    @cached_property
    def crashed(self) -> list[Probe]:
        """The calls that raise, unless the slips explain why."""
        outcomes = self.evidence.examination.outcomes
        crashed = [probe for probe in most_telling(self.evidence.failing) if outcomes[probe].fault]
        return [p for p in crashed if not any(gives(p, outcomes[p], (one,)) for one in self.slips)]

    @cached_property
    def fault(self) -> Fault | None:
        """The exception that most of those calls raise."""
        outcomes = self.evidence.examination.outcomes
        faults = [fault for probe in self.crashed if (fault := outcomes[probe].fault)]
        gists = [(fault.kind, fault.line, fault.text[:5]) for fault in faults]
        return faults[gists.index(max(gists, key=gists.count))] if faults else None
