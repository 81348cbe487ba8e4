"""The order in which the methods are tried. Each may put its own fault right for the next."""

from gradkit.diagnose import compound, crashes, descent, experiments, habits, layout, repair, source
from gradkit.diagnose.conditions import what_they_share
from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, most_telling
from gradkit.diagnose.house import house_causes
from gradkit.diagnose.origin import line_of_origin
from gradkit.diagnose.slips import Mistakes, Search, gives, more_evidence
from gradkit.judge.probe import Probe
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
    def _wrong(self) -> list[Probe]:
        """The calls that still return something wrong."""
        return [
            p
            for p, outcome in self.outcomes.items()
            if not (outcome.fault or gives(p, outcome, ()))
        ]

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
        self._add(crashes.not_finite(evidence, self._wrong, self.outcomes))
        self._part_by_part()
        if not self._named:
            self._add(
                experiments.arguments_swapped(evidence, self.outcomes)
                or experiments.misplaced(self._wrong, self.outcomes)
            )

    def _part_by_part(self) -> None:
        spec, found = self.evidence.spec, experiments.patterns(self.outcomes)
        for name in list(found) if len(found) > 1 and not spec.view else ():
            if slips := Search(spec, self.outcomes).for_one_part(name):
                self._use(self.slips + slips)
                del found[name]
        self._add(*experiments.as_causes(found))

    def _one_slip_or_none(self) -> bool:
        return not self._wrong or self._use(Search(self.evidence.spec, self.outcomes).single())

    def _use(self, slips: Mistakes) -> bool:
        self.slips = slips
        return self._add(*(Cause(slip.id, slip.sentence) for _, slip in reversed(slips)))

    def _verdicts(self) -> None:
        """For a function with many right answers, its checks say what is wrong."""
        evidence = self.evidence
        wrongs = [wrong for _, wrong in evidence.examination.wrongs]
        if evidence.spec.spy and self._add(*house_causes(evidence)):
            leak_told = any("leak" in cause.id or "test-rows" in cause.id for cause in self.causes)
            apart = ("test-size", "ignores-rng", "not-random", *(() if leak_told else ("leak",)))
            wrongs = [wrong for wrong in wrongs if wrong.mistake in apart]
        else:
            self._add(layout.straighten(evidence, self.outcomes)[0])
            self._add(None if any(w.mistake for w in wrongs) else layout.varying_size(evidence))
        if wrongs and wrongs[0].mistake in ("not-random", "rng-not-advanced"):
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

    def _line(self) -> int | None:
        """Search for the line. The edit that mends it also helps with a cause still unnamed."""
        known = next((cause.line for cause in self._named if cause.line), None)
        edit = None if known or self._is_final or self.evidence.spec.spy else self._edit()
        if not self._named:
            self._last_resorts(edit)
            edit = edit or (self._edit() if self.slips else None)
        elif not edit and (fault := self._fault()) and not crashes.certain(fault):
            self._add(crashes.likely(fault))
        lines = (cause.line for cause in self.causes)
        found = known or (edit.line if edit else next(filter(None, lines), None))
        found = found or self.evidence.line_with("only-line")
        return found or (line_of_origin(self.evidence, self.slips) if self.slips else None)

    def _edit(self) -> Edit | None:
        if len(self._named) > 1 and self.slips:
            return repair.partly_mending_edit(self.evidence, self.slips)
        budget = repair.EDITS_FOR_A_LINE if self._named else repair.EDITS_FOR_A_CAUSE
        return repair.mending_edit(self.evidence, budget)

    def _last_resorts(self, edit: Edit | None) -> None:
        evidence, fault = self.evidence, self._fault()
        if edit and edit.kind not in repair.OFTEN_BY_CHANCE:
            self._add(repair.cause_of(edit))
        elif fault:
            self._add(crashes.likely(fault))
        elif evidence.spec.exact:
            self._by_behaviour(several=edit is None or edit.kind == "special-case")
        if edit and not self._named:
            self._add(repair.cause_of(edit))

    def _by_behaviour(self, several: bool) -> None:
        evidence, outcomes, wrong = self.evidence, self.outcomes, self._wrong
        if wrong and self._add(what_they_share(evidence, wrong, outcomes)):
            return
        slips, others = compound.slip_and_more(evidence, outcomes) if several else ((), [])
        self._use(slips)
        self._add(*others or [experiments.ignored_arguments(evidence)])
