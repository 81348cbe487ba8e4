"""A function's checks with their inputs, and what happens when a learner's function takes them."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.judge import chance
from gradkit.judge.difference import Flaw
from gradkit.judge.draw import Draw, Redraw, Style
from gradkit.judge.probe import Probe, key_of
from gradkit.judge.spec import Case, Check, Wrong
from gradkit.judge.standard import Own, Standard
from gradkit.judge.store import Store, digest
from gradkit.messages import say
from gradkit.run.calls import NO_VALUE, Outcome
from gradkit.values.form import as_array
from gradkit.values.kinds import Call, Value

Run = Callable[[Sequence[Call]], Sequence[Outcome]]
MAX_REMEMBERED = 32
PATIENCE = 10  # a right answer may be slow on thousands of rows


@dataclass(frozen=True)
class Drawn:
    """One case of one check, as data.

    `judged_by` says where the code is, if more is asked than the solution's results: the check's
    `build`, which is given the same `numbers` again; its `judge`; or chance.py.
    """

    check: int
    style: Style
    calls: list[Call]
    parts: tuple[str, ...] = ()
    may_overflow: bool = False
    judged_by: Literal["", "build", "judge", "chance"] = ""
    numbers: list[np.ndarray] = field(default_factory=list)
    keys: Sequence[str] = ()  # of the calls, once they are final
    room: float = 0.0  # the tolerance that rounding needs here, if that is more than usual

    @classmethod
    def by(cls, at: int, check: Check, draw: Draw) -> "Drawn":
        case = _built(check, draw)
        calls = _calls(case)
        calls = [replace(c, patience=PATIENCE) for c in calls] if draw.style.harsh else calls
        drawn = cls(at, draw.style, calls, case.parts, case.may_overflow)
        return replace(drawn, judged_by="build", numbers=draw.given) if case.verify else drawn

    def with_keys(self) -> "Drawn":
        return self if self.keys else replace(self, keys=[*map(key_of, self.calls)])


def store_cases(store: Store, cases: Iterable[Drawn]) -> None:
    """A call or a style that several cases share is stored once."""
    rows, styles = [], dict[Style, int]()
    for case in map(Drawn.with_keys, cases):
        for key, call in zip(case.keys, case.calls, strict=True):
            store.setdefault(f"call {key}", replace(call, repeat=0))
        style, repeats = styles.setdefault(case.style, len(styles)), [c.repeat for c in case.calls]
        rows.append((*(vars(case) | {"style": style, "calls": repeats}).values(),))
    store["cases"], store["styles"] = rows, [vars(style) for style in styles]


def stored_cases(store: Store) -> Iterator[Drawn]:
    styles = [Style(**fields) for fields in store["styles"]]
    for check, style, repeats, parts, may_overflow, judged_by, numbers, keys, room in store[
        "cases"
    ]:
        pairs = zip(keys, repeats, strict=True)
        once = ((store[f"call {key}"], repeat) for key, repeat in pairs)
        calls = [replace(call, repeat=repeat) if repeat else call for call, repeat in once]
        yield Drawn(
            check, styles[style], calls, parts, may_overflow, judged_by, numbers, keys, room
        )


@dataclass(frozen=True)
class Trial:
    check: Check
    case: Case
    probes: list[Probe]

    @property
    def style(self) -> Style:
        return self.probes[0].style


class Suite:
    def __init__(self, standard: Standard, trials: Iterable[Trial]) -> None:
        self.standard, self.trials = standard, list(trials)
        self.known_right: set[tuple[Outcome, ...]] = set()  # what passed for earlier learners
        self.probes = list(dict.fromkeys(p for trial in self.trials for p in trial.probes))
        self._subsets: dict[tuple[bool, ...], Suite] = {}

    @functools.cached_property
    def gentle(self) -> "Suite":
        return self._only(lambda trial: not trial.style.harsh)

    @functools.cached_property
    def harsh(self) -> "Suite":
        return self._only(lambda trial: trial.style.harsh)

    def without(self, checks: frozenset[Check]) -> "Suite":
        return self._only(lambda trial: trial.check not in checks) if checks else self

    def for_code_with(self, numbers: Sequence[float]) -> "Suite":
        """Without the slow cases that code with only these numbers cannot get wrong."""
        felt = [(low, high) for low, high in self.limits if any(low <= n < high for n in numbers)]
        return self._only(lambda trial: trial.style.limits in (None, *felt))

    def _only(self, is_kept: Callable[[Trial], bool]) -> "Suite":
        kept = (*map(is_kept, self.trials),)
        if kept not in self._subsets:
            self._subsets[kept] = Suite(self.standard, itertools.compress(self.trials, kept))
        return self._subsets[kept]

    @functools.cached_property
    def limits(self) -> set[tuple[int, int]]:
        return {probe.style.limits for probe in self.probes if probe.style.limits}

    @classmethod
    def of(cls, standard: Standard, cases: Iterable[Drawn], hidden: bool = False) -> "Suite":
        trials, known = [], dict[tuple[str, int], Probe]()
        for drawn in map(Drawn.with_keys, cases):
            probes = [
                Probe(standard, c, drawn.style, hidden, drawn.may_overflow, room=drawn.room)
                for c in drawn.calls
            ]
            for probe, key in zip(probes, drawn.keys, strict=True):
                probe.key = key
            keys = [(probe.key, probe.call.repeat) for probe in probes]
            if len(set(keys)) == len(keys):  # a call that two checks share is made once
                probes = [known.setdefault(*pair) for pair in zip(keys, probes, strict=True)]
            case = Case(drawn.calls, _verify(standard, drawn, hidden), drawn.parts)
            trials.append(Trial(standard.checks[drawn.check], case, probes))
        return cls(standard, trials)


@functools.lru_cache(maxsize=256)
def visible_suite(standard: Standard) -> Suite:
    return Suite.of(standard, stored_cases(standard.answers.store))


def unrecorded_trial(standard: Standard, check: Check, draw: Draw) -> Trial:
    """A case on new inputs, for which no result is known: only its own `verify` can fail it."""
    case = _built(check, draw)
    probes = [Probe(standard, call, draw.style, compared=False) for call in _calls(case)]
    return Trial(check, case, probes)


def _built(check: Check, draw: Draw) -> Case:
    assert check.build
    built = check.build(draw)
    if not isinstance(built, Case | tuple):
        raise TypeError(f"the check {check.title!r} must return a tuple of arguments, or a Case")
    return built if isinstance(built, Case) else Case([built])


def _calls(case: Case) -> list[Call]:
    return [call if isinstance(call, Call) else Call(tuple(call)) for call in case.calls]


def _in_rows(standard: Standard, call: Call, value: Value) -> Value:
    """Repeated results that are tuples come part by part, though a tuple may stand for an array."""
    is_split = call.repeat and type(value) is tuple and len(standard.form.paths) == 1
    array = as_array(value) if is_split and not call.then else None
    return value if array is None or array.ndim < 2 else np.moveaxis(array, 0, 1)


def _verify(standard: Standard, drawn: Drawn, hidden: bool) -> Callable[..., Case | None] | None:
    if not drawn.judged_by:
        return None
    if drawn.judged_by == "chance":
        sample = chance.sample_for(drawn.calls)
        return chance.like(
            _in_rows(standard, sample, standard.answers.result(sample, digest(sample)))
        )
    check = standard.written_check(standard.checks[drawn.check])
    if check is None:
        raise UnusableInput(f"The code of one of {standard.name}'s checks is missing from the kit.")
    if judge := check.judge:
        return lambda result: judge(result, drawn.calls[0])
    with standard.solving():
        return _built(check, Redraw(drawn.style, drawn.numbers, hidden)).verify


@dataclass
class Examination:
    """The outcomes of a suite's calls, and the checks that they fail."""

    suite: Suite
    run: Run
    own: Own | None = None
    goes_on: bool = False  # with the checks that an earlier one has left standing
    outcomes: dict[Probe, Outcome] = field(default_factory=dict)
    flaws: dict[Probe, Flaw] = field(default_factory=dict)
    wrongs: list[tuple[Probe, Wrong]] = field(default_factory=list)
    failed_trials: list[Trial] = field(default_factory=list)
    failed: set[Check] = field(default_factory=set)
    _followed: dict[tuple[Style, bool, str], list[Probe]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        suite = self.suite
        outcomes = tuple(self.run([probe.call for probe in suite.probes]))
        if outcomes in suite.known_right:
            self.outcomes = dict(zip(suite.probes, outcomes, strict=True))
            return
        self._note(suite.probes, outcomes)
        with suite.standard.solving(self.own):
            self._judge()
        may_keep = len(suite.known_right) < MAX_REMEMBERED
        if may_keep and not (self.failed or self._followed):
            suite.known_right.add(outcomes)

    @property
    def failures(self) -> list[Outcome]:
        return [self.outcomes[probe] for probe in (*self.flaws, *dict(self.wrongs))]

    def _judge(self) -> None:
        trials = self.suite.trials
        self.failed_trials = [one for one in trials if not self._passes(one.case, one.probes)]
        is_first_to_fail = bool(self.flaws) and not self.goes_on
        if is_first_to_fail and self._is_constant():
            self.failed_trials = trials
        elif (
            is_first_to_fail and not self.failed_trials
        ):  # only a call that a property made is wrong
            self.failed_trials = [one for one in trials if self.flaws.keys() & set(one.probes)]
        self.failed = {trial.check for trial in self.failed_trials}

    def _note(self, probes: list[Probe], outcomes: Sequence[Outcome]) -> None:
        for probe, outcome in zip(probes, outcomes, strict=True):
            if (rows := _in_rows(probe.standard, probe.call, outcome.value)) is not outcome.value:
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
        standard, style, calls = first.standard, first.style, _calls(case)
        key = style, case.may_overflow, digest(calls)
        if key not in self._followed:
            compared = standard.exact or standard.settings.fixed_shapes
            self._followed[key] = [
                Probe(standard, c, style, first.hidden, case.may_overflow, compared) for c in calls
            ]
            self._note(self._followed[key], self.run(calls))
        return self._followed[key]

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
