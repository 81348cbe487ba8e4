"""Put the methods together: the causes, the line, and the smallest failing call."""

from dataclasses import dataclass, field

from gradkit.diagnose import crashes, descent, experiments, habits, layout, repair, show, source
from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, most_telling
from gradkit.diagnose.house import house_causes
from gradkit.diagnose.slips import Mistakes, Search, gives, more_evidence
from gradkit.judge.probe import Flaw, Probe
from gradkit.run.calls import Fault

MAX_CAUSES = 3


@dataclass
class Diagnosis:
    causes: list[Cause]
    probe: Probe  # the call to show
    line: int | None = None
    details: list[str] = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)


def diagnose(evidence: Evidence) -> Diagnosis:
    outcomes = evidence.examination.outcomes
    if cause := source.cause_in_source(evidence):
        return Diagnosis([cause], evidence.failing[0], cause.line)
    for probe in (probe for probe in outcomes if probe in evidence.examination.flaws):
        fault = outcomes[probe].fault
        if fault and (cause := crashes.stops_everything(fault)):
            details = [show.call(probe), *show.printed(outcomes[probe])]
            return Diagnosis([cause], probe, cause.line, details)
    return _Inquiry(evidence).conclude()


class _Inquiry:
    """Collects causes, gravest first. Each step may put its own fault right for the next."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.causes: list[Cause] = []
        self.slips: Mistakes = ()
        self.settled = False  # no edit of the code could add anything
        outcomes = evidence.examination.outcomes
        self.outcomes: Outcomes = {
            probe: outcome
            for probe, outcome in outcomes.items()
            if not probe.call.repeat and not probe.may_overflow
        }

    def conclude(self) -> Diagnosis:
        evidence = self.evidence
        self._add(source.reordered_parameters(evidence))
        if not self.causes:
            self._conduct()
        if not self.settled:
            self._results() if evidence.spec.exact else self._judged_results()
            self._crashes()
        line = self._line()
        causes = (
            [cause for cause in self.causes if cause.id] or self.causes[:1] or [self._symptom()]
        )
        probe = self._smallest_failure()
        diagnosis = Diagnosis(causes[:MAX_CAUSES], probe, line, self._details(probe))
        if descent.is_a_descent(evidence):
            diagnosis.curves = descent.curves(evidence)
        return diagnosis

    def _add(self, *causes: Cause | None) -> None:
        for cause in causes:
            if cause and not any(
                cause.id and cause.id == known.id and cause.sentence == known.sentence
                for known in self.causes
            ):
                self.causes.append(cause)
        self.settled = any(
            cause.id in ("keeps-state", "signature-changed", "uses-randomness")
            for cause in self.causes
        )

    def _conduct(self) -> None:
        changed = habits.changed_argument(self.evidence)
        shared = habits.not_a_copy(self.evidence)
        self._add(changed, None if changed and shared and shared.id == "not-a-copy" else shared)

    def _use(self, slips: Mistakes) -> bool:
        self.slips = slips
        self._add(*(Cause(slip.id, slip.sentence) for _, slip in reversed(slips)))
        return bool(slips)

    def _all_right(self) -> bool:
        return all(o.fault or gives(probe, o, ()) for probe, o in self.outcomes.items())

    def _results(self) -> None:
        evidence, spec = self.evidence, self.evidence.spec
        if more := more_evidence(spec):
            self.outcomes |= zip(more, evidence.call(more), strict=True)
        if descent.is_a_descent(evidence) and self._all_right():
            self._add(descent.stops_early(evidence))
        if self._all_right() or self._use(Search(spec, self.outcomes).single()):
            return
        self._add(habits.not_repeatable(evidence))
        for put_right in (habits.with_floats, layout.straighten):
            if self.settled:
                return
            cause, outcomes = put_right(evidence, self.outcomes)
            self._add(cause)
            if not outcomes:
                return
            self.outcomes = outcomes
        if self._all_right() or self._use(Search(spec, self.outcomes).single()):
            return
        found = [descent.stops_early(evidence)] if descent.is_a_descent(evidence) else []
        if not any(found) and not self._use(Search(spec, self.outcomes).pair()):
            found = [*experiments.patterns(evidence, self.outcomes)]
        self._add(*found)

    def _judged_results(self) -> None:
        """For a function with many right answers, its checks say what is wrong."""
        evidence = self.evidence
        self._add(layout.straighten(evidence, self.outcomes)[0])
        if evidence.spec.spy and (found := house_causes(evidence)):
            self._add(*found)
            return
        wrongs = [wrong for _, wrong in evidence.examination.wrongs]
        if any(wrong.mistake in ("not-random", "ignores-rng") for wrong in wrongs[:1]):
            self._add(habits.not_repeatable(evidence))
            wrongs = (
                []
                if self.settled
                else wrongs[:1] + [w for w in wrongs if w.mistake != "not-random"]
            )
        for wrong in wrongs:
            if not wrong.mistake or wrong.mistake not in [cause.id for cause in self.causes]:
                line = evidence.line_with(wrong.look_for) if wrong.look_for else None
                self._add(Cause(wrong.mistake, wrong.sentence, line))

    def _fault(self) -> Fault | None:
        """The exception to explain, unless the slips already do."""
        outcomes = self.evidence.examination.outcomes
        crashed = [p for p in most_telling(self.evidence.failing) if outcomes[p].fault]
        unexplained = [p for p in crashed if not (self.slips and gives(p, outcomes[p], self.slips))]
        return outcomes[unexplained[0]].fault if unexplained else None

    def _crashes(self) -> None:
        fault = self._fault()
        cause = fault and crashes.certain(fault)
        if cause and cause.id == "in-place-on-integers":
            consequence = any(known.id == "changes-argument" for known in self.causes)
            self._add(None if consequence else cause)
        elif cause:
            self._add(cause)

    def _line(self) -> int | None:
        """Search for the line. The edit that mends it also names a cause that is still unnamed."""
        evidence = self.evidence
        named = [cause for cause in self.causes if cause.id]
        known = next((cause.line for cause in named if cause.line), None)
        fault = None if self.settled else self._fault()
        unexplained = fault is not None and not crashes.certain(fault)
        edit = None
        if not (known or self.settled or evidence.spec.spy):
            several = len(named) > 1 and self.slips
            edit = (
                repair.partly_mending_edit(evidence, self.slips)
                if several
                else repair.mending_edit(evidence)
            )
        if edit and not named:
            self._add(repair.cause_of(edit))
        elif fault and unexplained and not edit:
            self._add(crashes.likely(fault))
        elif not named and evidence.spec.exact:
            self._add(experiments.ignored_arguments(evidence))
        raised = next((cause.line for cause in self.causes if cause.line), None)
        return known or (edit.line if edit else raised or evidence.line_with("only-line"))

    def _symptom(self) -> Cause:
        flaws = self.evidence.examination.flaws
        if flaws and all(flaw is Flaw.NOT_FINITE for flaw in flaws.values()):
            return Cause(
                "",
                "gives NaN or infinity, as from dividing by zero or the root of a negative number",
            )
        return Cause("", "gives a wrong value, and the grader could not tell why")

    def _smallest_failure(self) -> Probe:
        """The smallest call that shows the gravest flaw, or a wrong value if that was named."""
        flaws = self.evidence.examination.flaws
        gravest = min(flaws.values(), default=None)
        wanted = [Flaw.CHANGED] if Flaw.CHANGED in flaws.values() else [gravest]
        if self.slips and Flaw.VALUE in flaws.values() and wanted == [Flaw.FAULT]:
            wanted = (
                [Flaw.FAULT]
                if len(self.causes) == 1
                and sum(f is Flaw.FAULT for f in flaws.values()) > len(flaws) / 2
                else [Flaw.VALUE]
            )
        return next(probe for probe in self.evidence.failing if flaws.get(probe) in wanted)

    def _details(self, probe: Probe) -> list[str]:
        outcome = self.evidence.examination.outcomes[probe]
        details = show.failing_call(probe, outcome)
        extra = []
        if outcome.fault:
            extra = crashes.what_the_names_held(outcome.fault)
            meaning = crashes.certain(outcome.fault) or crashes.likely(outcome.fault)
            if meaning.id and meaning not in self.causes:
                extra.append(f"There it {meaning.sentence}.")
        elif outcome.changed:
            extra = [
                f"Afterwards {self.evidence.param(outcome.changed[0])} was no longer what was passed in."
            ]
        elif descent.is_a_descent(self.evidence) and not self.settled:
            extra = descent.first_wrong_step(self.evidence, probe)
        return details + extra + show.printed(outcome)
