"""The order in which the methods are tried. Each may put its own fault right for the next."""

from gradkit.diagnose import crashes, descent, experiments, habits, layout, repair, source
from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, most_telling
from gradkit.diagnose.house import house_causes
from gradkit.diagnose.slips import Mistakes, Search, gives, more_evidence
from gradkit.run.calls import Fault
from gradkit.run.session import Edit

# After one of these, the function's results say nothing more about its formula.
FINAL = ("keeps-state", "signature-changed", "uses-randomness", "uninitialised")
UNKNOWN = Cause("", "gives a wrong result, and the grader could not tell why")


class Inquiry:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.causes: list[Cause] = []
        self.slips: Mistakes = ()
        self.outcomes: Outcomes = {
            probe: outcome
            for probe, outcome in evidence.examination.outcomes.items()
            if not probe.call.repeat and not probe.may_overflow
        }

    def conclude(self) -> tuple[list[Cause], int | None]:
        results = self._values if self.evidence.spec.exact else self._verdicts
        for step in (self._signature, self._conduct, results, self._exceptions):
            if not self._is_final:
                step()
        line = self._line()
        return self._named or self.causes[:1] or [UNKNOWN], line

    @property
    def _named(self) -> list[Cause]:
        return [cause for cause in self.causes if cause.id]

    @property
    def _is_final(self) -> bool:
        return any(cause.id in FINAL for cause in self.causes)

    def _has(self, mistake: str) -> bool:
        return any(cause.id == mistake for cause in self.causes)

    def _add(self, *causes: Cause | None) -> bool:
        found = [cause for cause in causes if cause]
        self.causes += [cause for cause in found if cause not in self.causes]
        return bool(found)

    def _signature(self) -> None:
        self._add(source.reordered_parameters(self.evidence))

    def _conduct(self) -> None:
        self._add(habits.overwritten_result(self.evidence))
        if not self._add(habits.changed_argument(self.evidence)):
            self._add(habits.not_a_copy(self.evidence))

    def _values(self) -> None:
        evidence = self.evidence
        if more := more_evidence(evidence.spec):
            self.outcomes |= zip(more, evidence.call(more), strict=True)
        if self._add(descent.stops_early(evidence)) or self._one_slip_or_none():
            return
        if self._add(habits.not_repeatable(evidence)):
            return
        for put_right in (habits.with_floats, layout.straighten):
            cause, self.outcomes = put_right(evidence, self.outcomes)
            self._add(cause)
        if self._one_slip_or_none() or self._use(Search(evidence.spec, self.outcomes).pair()):
            return
        self._add(crashes.not_finite(evidence), *experiments.patterns(evidence, self.outcomes))

    def _one_slip_or_none(self) -> bool:
        if all(
            outcome.fault or gives(probe, outcome, ()) for probe, outcome in self.outcomes.items()
        ):
            return True
        return self._use(Search(self.evidence.spec, self.outcomes).single())

    def _use(self, slips: Mistakes) -> bool:
        self.slips = slips
        return self._add(*(Cause(slip.id, slip.sentence) for _, slip in reversed(slips)))

    def _verdicts(self) -> None:
        """For a function with many right answers, its checks say what is wrong."""
        evidence = self.evidence
        wrongs = [wrong for _, wrong in evidence.examination.wrongs]
        if evidence.spec.spy and self._add(*house_causes(evidence)):
            wrongs = [wrong for wrong in wrongs if wrong.mistake in ("test-size", "ignores-rng")]
        else:
            self._add(layout.straighten(evidence, self.outcomes)[0])
            self._add(None if any(w.mistake for w in wrongs) else layout.varying_size(evidence))
        if wrongs and wrongs[0].mistake == "not-random":
            wrongs = [
                wrong for wrong in wrongs if wrong.mistake != "adjusted-draws"
            ]  # follows from it
            if self._add(habits.not_repeatable(evidence)):
                return
        for wrong in wrongs:
            if not wrong.mistake or not self._has(wrong.mistake):
                self._add(Cause(wrong.mistake, wrong.sentence, evidence.line_with(wrong.look_for)))

    def _fault(self) -> Fault | None:
        """The exception to explain, unless the slips already do."""
        outcomes = self.evidence.examination.outcomes
        crashed = [p for p in most_telling(self.evidence.failing) if outcomes[p].fault]
        unexplained = [p for p in crashed if not (self.slips and gives(p, outcomes[p], self.slips))]
        return outcomes[unexplained[0]].fault if unexplained and not self._is_final else None

    def _exceptions(self) -> None:
        fault = self._fault()
        cause = crashes.certain(fault) if fault else None
        if cause and not (cause.id == "in-place-on-integers" and self._has("changes-argument")):
            self._add(cause)

    def _edit(self) -> Edit | None:
        if len(self._named) > 1 and self.slips:
            return repair.partly_mending_edit(self.evidence, self.slips)
        budget = repair.EDITS_FOR_A_LINE if self._named else repair.EDITS_FOR_A_CAUSE
        return repair.mending_edit(self.evidence, budget)

    def _line(self) -> int | None:
        """Search for the line. The edit that mends it also names a cause that is still unnamed."""
        evidence, named, fault = self.evidence, self._named, self._fault()
        known = next((cause.line for cause in named if cause.line), None)
        edit = None
        if not (known or self._is_final or evidence.spec.spy):
            edit = self._edit()
        if edit:
            self._add(None if named else repair.cause_of(edit))
            return edit.line
        if fault and not crashes.certain(fault):
            self._add(crashes.likely(fault))
        elif not named and evidence.spec.exact:
            self._add(experiments.ignored_arguments(evidence) or _only_failed_check(evidence))
        lines = (cause.line for cause in self.causes)
        return known or next(filter(None, lines), None) or evidence.line_with("only-line")


def _only_failed_check(evidence: Evidence) -> Cause | None:
    first, *others = evidence.examination.failed
    return Cause(*first.cause) if first.cause and not others else None
