"""Make a suite's calls, and decide which of its checks they fail."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gradkit.judge.cases import calls_of
from gradkit.judge.difference import Flaw
from gradkit.judge.draw import Style
from gradkit.judge.probe import Probe
from gradkit.judge.spec import Case, Wrong
from gradkit.judge.standard import Own
from gradkit.judge.store import digest
from gradkit.judge.suite import Suite, Trial, in_rows
from gradkit.messages import say
from gradkit.run.calls import NO_VALUE, Outcome
from gradkit.values.kinds import Call, Value

MakeCalls = Callable[[Sequence[Call]], Sequence[Outcome]]
MAX_REMEMBERED = 32


class Examination:
    """It makes the calls and judges them as it is made.

    `own` serves a check that needs another of the learner's functions. `has_failed_before` says
    that an earlier examination of this function has already found a mistake.
    """

    def __init__(
        self, suite: Suite, run: MakeCalls, own: Own | None = None, has_failed_before: bool = False
    ) -> None:
        self.suite, self.run, self.own = suite, run, own
        self.outcomes: dict[Probe, Outcome] = {}
        self.flaws: dict[Probe, Flaw] = {}  # of the calls that went wrong by themselves
        self.wrongs: list[tuple[Probe, Wrong]] = []  # what the checks' own code objected to
        self.failed_trials: list[Trial] = []
        self._follow_ups: dict[tuple[Style, bool, str], list[Probe]] = {}

        outcomes = tuple(run([probe.call for probe in suite.probes]))
        if outcomes in suite.known_right:
            self.outcomes = dict(zip(suite.probes, outcomes, strict=True))
        else:
            self._note(suite.probes, outcomes)
            with suite.standard.solving(own):
                self.failed_trials = self._failed_trials(has_failed_before)
            has_room = len(suite.known_right) < MAX_REMEMBERED
            if has_room and not (self.flaws or self.failed_trials or self._follow_ups):
                suite.known_right.add(outcomes)
        self.failed = {trial.check for trial in self.failed_trials}

    @property
    def failures(self) -> list[Outcome]:
        return [self.outcomes[probe] for probe in (*self.flaws, *dict(self.wrongs))]

    def _failed_trials(self, has_failed_before: bool) -> list[Trial]:
        """A wrong result always costs something, even in a case whose property still holds."""
        trials = self.suite.trials
        failed = [trial for trial in trials if not self._passes(trial.case, trial.probes)]
        if has_failed_before or not self.flaws:
            return failed
        if self._is_constant():
            return trials
        return failed or [trial for trial in trials if self.flaws.keys() & set(trial.probes)]

    def _note(self, probes: list[Probe], outcomes: Sequence[Outcome]) -> None:
        for probe, outcome in zip(probes, outcomes, strict=True):
            if (rows := in_rows(probe.standard, probe.call, outcome.value)) is not outcome.value:
                outcome = replace(outcome, parts=probe.standard.form.parts(rows), value=rows)
            self.outcomes[probe] = outcome
            if flaw := probe.flaw(outcome):
                self.flaws[probe] = flaw

    def _passes(self, case: Case, probes: list[Probe]) -> bool:
        if any(self.flaws.get(probe, Flaw.VALUE) < Flaw.VALUE for probe in probes):
            return False
        if case.verify:
            return self._verify(case, probes)
        flawed = [probe for probe in probes if probe in self.flaws]
        return all(case.parts and p.is_right_in(self.outcomes[p], case.parts) for p in flawed)

    def _verify(self, case: Case, probes: list[Probe]) -> bool:
        assert case.verify
        try:
            with np.errstate(all="ignore"):
                then = case.verify(*(as_verified(probe, self.outcomes[probe]) for probe in probes))
        except Wrong as wrong:
            self.wrongs.append((probes[wrong.call], wrong.with_traceback(None)))
            return False
        except (ValueError, LookupError, ArithmeticError, TypeError, AttributeError):
            self.wrongs.append((probes[0], Wrong(say("symptom.unreadable"))))
            return False
        if then is None:
            return True
        return self._passes(then, self._follow_up(probes[0], then))

    def _follow_up(self, first: Probe, case: Case) -> list[Probe]:
        """Checks that follow up with the same calls share them, as those may be thousands."""
        standard, style, calls = first.standard, first.style, calls_of(case)
        key = style, case.may_overflow, digest(calls)
        if key not in self._follow_ups:
            compared = standard.exact or standard.settings.fixed_shapes
            self._follow_ups[key] = [
                Probe(standard, c, style, first.hidden, case.may_overflow, compared) for c in calls
            ]
            self._note(self._follow_ups[key], self.run(calls))
        return self._follow_ups[key]

    def _is_constant(self) -> bool:
        """Whether each part always holds one and the same value, which some checks would allow."""
        answered = [outcome for outcome in self.outcomes.values() if not outcome.fault]
        if not any(outcome.arrays for outcome in answered):
            return len({digest(outcome.value) for outcome in answered}) <= 1
        parts = zip(*(outcome.arrays for outcome in answered if outcome.arrays), strict=False)
        return all(len(np.unique(np.concatenate(part, axis=None))) <= 1 for part in parts)


def as_verified(probe: Probe, outcome: Outcome) -> Value:
    """A result of numbers comes as arrays of floats, and any other as it is."""
    expected, arrays = probe.expected_value, outcome.arrays
    is_numbers = expected is NO_VALUE or isinstance(expected, tuple | float | np.ndarray)
    is_flat = all(len(path) < 2 for path in probe.standard.form.paths)
    if arrays is None or probe.call.then or not (is_numbers and is_flat):
        return outcome.value
    return arrays[0] if len(arrays) == 1 else arrays
