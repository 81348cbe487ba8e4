"""Make a Spec's known mistakes, to see what they give."""

import contextlib
import functools
import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from gradkit.formulas.choice import Choice, ChosenSlip, Slip, choices_made, slipping
from gradkit.judge import spec as specs
from gradkit.judge.answers import SAME, Known, Mistakes
from gradkit.judge.mistakes import DIFFERENT, are_equal
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.judge.suite import visible_suite
from gradkit.kit import Task
from gradkit.kit.stubs import solutions_of
from gradkit.reference.calling import Reference, reference_of
from gradkit.reference.fuel import fuelled
from gradkit.run.calls import Outcome
from gradkit.run.performing import Function
from gradkit.values.codec import plain
from gradkit.values.kinds import Call, Value
from gradkit.values.live import live

MAX_KEPT = 64  # numbers in a wrong result
MAX_ON_THE_WAY = 6
LARGE = 5000  # the size of a call on which a slip that swells could fill the memory
RAISES = (ArithmeticError, ValueError, TypeError, LookupError, AttributeError)


class MistakeMaker:
    def __init__(self, standard: Standard) -> None:
        self._standard, self._spec = standard, standard.spec
        self._made: dict[Known, ChosenSlip] = {}
        self._swelling: dict[ChosenSlip, bool] = {}
        self.functions: dict[Known, Function] = {}
        self.stale: list[specs.Mistake] = []  # their text is no longer in the solution
        self.known: list[Known] = []
        for mistake in self._spec.mistakes:
            if function := mistake.function or rewritten(standard.task, mistake):
                self.functions[self._add(mistake.id, mistake.sentence, None)] = function
            else:
                self.stale.append(mistake)
        if self._spec.formula and not self.disagreement:
            self._add_slips(self._spec.formula)

    @functools.cached_property
    def disagreement(self) -> Probe | None:
        """A call on which the formula is not the solution, so that its slips would mislead."""
        probes = visible_suite(self._standard).gentle.probes if self._spec.formula else []
        exact = [probe for probe in probes if probe.is_exact and not probe.may_overflow]
        return next((one for one in exact if self.with_slips(one, ()) is not SAME), None)

    def result(self, probe: Probe, mistakes: Mistakes) -> Value:
        if mistakes[0] not in self.functions:
            return self.with_slips(probe, [self._made[known] for known in mistakes])
        task = self._standard.task
        try:
            with fuelled(task.kit):
                value = reference_of(task.kit).result(task, probe.call, self.functions[mistakes[0]])
        except Exception:
            return None
        return [value] if probe.comparer.first(value, probe.expected_value) else SAME

    def with_slips(self, probe: Probe, slips: Sequence[ChosenSlip]) -> Value:
        if probe.size > LARGE and any(map(self._swells, slips)):
            return DIFFERENT
        try:
            arrays = self.outcome(probe.call, slips).arrays
        except RAISES:
            return None
        if arrays is None:
            return None
        if [part.shape for part in arrays] == probe.shapes and not probe.wrong_parts(arrays):
            return SAME
        return arrays if sum(part.size for part in arrays) <= MAX_KEPT else DIFFERENT

    def outcome(self, call: Call, slips: Sequence[ChosenSlip]) -> Outcome:
        assert self._spec.formula
        with slipping(slips), warnings.catch_warnings(action="ignore"):
            value = self._spec.formula(*live(call.args, {}), **live(dict(call.keywords), {}))
        return Outcome(self._standard.form.parts(value))

    def slip(self, known: Known) -> ChosenSlip:
        return self._made[known]

    def on_the_way(self, probe: Probe, known: Known) -> list[np.ndarray]:
        """What the slipped step gives, where the right step would give something else."""
        choice, slip = self._made[known]
        found: list[np.ndarray] = []

        def step(*args: Value) -> Value:
            result = slip.step(*args)
            innocent = [*_arrays(choice.right(*args)), *_arrays(args)]
            new = [a for a in _arrays(result) if not any(are_equal(a, b) for b in innocent)]
            found.extend(a for a in new if np.isfinite(a).all() and a.any() and a.size <= MAX_KEPT)
            return result

        with contextlib.suppress(*RAISES):
            self.outcome(probe.call, [(choice, Slip(slip.id, step, slip.sentence))])
            return [*plain(found[:MAX_ON_THE_WAY])]
        return []

    def _swells(self, slip: ChosenSlip) -> bool:
        """Whether it gives far too many numbers, such as one for each pair of rows."""
        if slip not in self._swelling:
            probes = visible_suite(self._standard).gentle.probes
            modest = [one for one in probes if one.is_exact and one.size <= LARGE]
            self._swelling[slip] = False
            with contextlib.suppress(*RAISES):
                probe = max(modest, key=lambda one: one.size)
                count = sum(part.size for part in self.outcome(probe.call, [slip]).arrays or ())
                right = sum(part.size for part in probe.right)
                self._swelling[slip] = count > max(MAX_KEPT, probe.size, 2 * right)
        return self._swelling[slip]

    def _add_slips(self, formula: Function) -> None:
        """The formula's own before its prerequisites', which learners mostly call."""
        calls = [probe.call for probe in visible_suite(self._standard).probes[:8]]
        made = choices_made(lambda: [self.outcome(call, ()) for call in calls])
        choices = sorted(made, key=lambda one: (one.home == formula.__module__, one.home))[::-1]
        homes = [*dict.fromkeys(choice.home for choice in choices)]
        for step, choice in enumerate(choices):
            for slip in choice.slips:
                rarity = _place_of(slip, choice) + 2 * min(homes.index(choice.home), 2)
                self._made[self._add(slip.id, slip.sentence, step, rarity)] = choice, slip

    def _add(self, id: str, sentence: str, step: int | None, rarity: int = 0) -> Known:
        self.known.append(Known(len(self.known), id, sentence, step, rarity))
        return self.known[-1]


def rewritten(task: Task, mistake: specs.Mistake) -> Function | None:
    """The solution with the mistake's pieces replaced, if they are all in its answers."""
    solution = solutions_of(task.kit)[task.exercise]
    definition, lines = solution.graded[task.name], solution.text.split("\n")
    regions = [
        r for r in solution.regions if definition.lineno < r.first <= (definition.end_lineno or 0)
    ]
    first, last = regions[0].first, regions[-1].last
    text = "\n".join(lines[first:last])
    for old, new in mistake.replace.items():
        if old not in text:
            return None
        text = text.replace(old, new, 1)
    code = compile("\n".join([*lines[:first], text, *lines[last:]]), str(solution.path), "exec")
    return Reference(task.kit, {task.exercise: code}).function(task)


def _place_of(slip: Slip, choice: Choice) -> int:
    """The same slip on one half of a pair is as common as on both: see `on_either`."""
    kinds = [*dict.fromkeys(each.kind or each.id for each in choice.slips)]
    return kinds.index(slip.kind or slip.id)


def _arrays(value: Value) -> Iterator[np.ndarray]:
    if isinstance(value, tuple):
        for part in value:
            yield from _arrays(part)
    elif isinstance(value, float | np.ndarray | np.floating):
        yield np.asarray(value, dtype=float)
