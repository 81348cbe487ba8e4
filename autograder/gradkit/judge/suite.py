"""A function's checks, ready to be taken: each case with its calls and their right results."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.judge import chance
from gradkit.judge.cases import Drawn, built_case, calls_of, stored_cases
from gradkit.judge.draw import Draw, Redraw, Style
from gradkit.judge.probe import Probe
from gradkit.judge.spec import Case, Check
from gradkit.judge.standard import Standard
from gradkit.judge.store import digest
from gradkit.run.calls import Outcome
from gradkit.values.form import as_array
from gradkit.values.kinds import Call, Value


@dataclass(frozen=True)
class Trial:
    """One case of a check, with a probe for each of its calls."""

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
        """Each subset is made once, so that it keeps its `known_right` for the next learner."""
        kept = tuple(map(is_kept, self.trials))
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
    case = built_case(check, draw)
    probes = [Probe(standard, call, draw.style, compared=False) for call in calls_of(case)]
    return Trial(check, case, probes)


def in_rows(standard: Standard, call: Call, value: Value) -> Value:
    """A repeated call's tuples arrive as columns. Where a tuple means an array, make them rows."""
    is_split = call.repeat and type(value) is tuple and len(standard.form.paths) == 1
    array = as_array(value) if is_split and not call.then else None
    return value if array is None or array.ndim < 2 else np.moveaxis(array, 0, 1)


def _verify(standard: Standard, drawn: Drawn, hidden: bool) -> Callable[..., Case | None] | None:
    if not drawn.judged_by:
        return None
    if drawn.judged_by == "chance":
        sample = chance.sample_for(drawn.calls)
        return chance.like(
            in_rows(standard, sample, standard.answers.result(sample, digest(sample)))
        )
    check = standard.written_check(standard.checks[drawn.check])
    if check is None:
        raise UnusableInput(f"The code of one of {standard.name}'s checks is missing from the kit.")
    if judge := check.judge:
        return lambda result: judge(result, drawn.calls[0])
    with standard.solving():
        return built_case(check, Redraw(drawn.style, drawn.numbers, hidden)).verify
