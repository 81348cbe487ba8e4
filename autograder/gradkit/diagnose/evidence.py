"""What a diagnosis works from, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gradkit.judge.probe import Probe
from gradkit.judge.spec import Spec
from gradkit.judge.suite import Examination
from gradkit.run.calls import Facts, Outcome
from gradkit.run.session import Session, Target

Outcomes = dict[Probe, Outcome]


@dataclass(frozen=True)
class Cause:
    """The sentence completes "your function …". Without an id it tells a symptom only."""

    id: str
    sentence: str
    line: int | None = None


@dataclass
class Evidence:
    session: Session
    target: Target
    examination: Examination

    @property
    def spec(self) -> Spec:
        return self.examination.suite.spec

    @property
    def facts(self) -> Facts:
        return self.session.facts[self.target.name]

    @cached_property
    def failing(self) -> list[Probe]:
        """The calls that went wrong, smallest first."""
        flawed = sorted(self.examination.flaws, key=lambda probe: (probe.call.repeat, probe.size))
        return flawed or [probe for probe, _ in self.examination.wrongs]

    @cached_property
    def suspects(self) -> dict[str, list[int]]:
        return self.session.suspects(self.target)

    def line_with(self, *kinds: str) -> int | None:
        return next(
            (self.suspects[kind][0] for kind in kinds if kind and self.suspects.get(kind)), None
        )

    def call(self, probes: Sequence[Probe], trap: str = "") -> Sequence[Outcome]:
        return self.session.call(self.target, [probe.call for probe in probes], trap=trap)

    def param(self, position: int) -> str:
        """An argument by the name that the learner gave it."""
        names = self.facts.params if position < len(self.facts.params) else self.spec.params
        return names[position] if position < len(names) else "an argument"


def most_telling(probes: Sequence[Probe]) -> list[Probe]:
    """Small calls first, but not so small that different mistakes give the same result."""
    return sorted(probes, key=lambda p: (p.draw.m < 3 or p.draw.style.zeros, p.call.repeat, p.size))
