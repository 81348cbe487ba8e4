"""Longer sequences of an object's method calls, in other orders."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from gradkit.infer.prose import Prose
from gradkit.judge.difference import leaves
from gradkit.values.kinds import Call, Earlier, Step, Value

LENGTHS = range(4, 17)
AGAIN = r"\b(again|refit\w*|twice|second (call|time)|(each|every|later|earlier) (call|time)|repeat)"


class Sequences:
    """A method comes only after those that it follows in every example.

    It comes twice only if an example or the docstring has that, if it merely looks, or if it
    takes only numbers and texts.
    """

    def __init__(self, results: Mapping[Call, Value], prose: Prose) -> None:
        calls = [call for call in results if call.then]
        self._steps = [step for call in calls for step in call.then if _is_simple(step)]
        self._needs: dict[str, set[str]] = {}
        for call in calls:
            for at, step in enumerate(call.then):
                before = {one.name for one in call.then[:at]}
                self._needs[step.name] = self._needs.get(step.name, before) & before
        counts = [Counter(step.name for step in call.then) for call in calls]
        self._repeated = {name for one in counts for name in one if one[name] > 1}
        pairs = (zip(call.then, results[call], strict=True) for call in calls)
        answering = [s for pair in pairs for s, result in pair if _is_an_answer(result)]
        self._looking = {step.name for step in answering if not (step.args or step.keywords)}
        self._answering = {step.name for step in answering}
        self._repeated |= {
            step.name for step in self._steps if step.args and _fits_any_object(step)
        }
        self._repeated |= self._looking | ({*self._needs} if prose.allowing(AGAIN) else set())

    def reordered(self, call: Call, luck: random.Random) -> Call:
        if not call.then or not all(map(_is_simple, call.then)):
            return call
        spare = [*call.then, *(step for step in self._steps if _fits_any_object(step))]
        steps = [*call.then[: luck.choice([0, luck.randint(0, len(call.then))])]]
        for _ in range(luck.choice(LENGTHS)):
            if options := [step for step in spare if self._may_follow(step, steps)]:
                steps.append(luck.choice(options))
        last = {s.name: s for s in spare if s.name in self._answering and not s.raises}.values()
        steps += [step for step in last if self._may_follow(step, steps)]
        return replace(call, then=tuple(steps))

    def _may_follow(self, step: Step, steps: list[Step]) -> bool:
        names = [one.name for one in steps]
        if step.name in names and step.name not in self._repeated:
            return False
        is_idle = step.name in self._looking and names[-1:] == [step.name]
        needs = self._needs[step.name]
        return not is_idle and needs - self._answering <= {*names} and bool(names or not needs)


def _is_simple(step: Step) -> bool:
    """Whether it has to do with the first object alone."""
    others = (leaf for _, leaf in leaves([step.args, step.keywords]) if type(leaf) is Earlier)
    return step.action != "new" and step.on == 0 and not any(others)


def _fits_any_object(step: Step) -> bool:
    return all(isinstance(arg, int | float | str) for arg in (*step.args, *step.keywords.values()))


def _is_an_answer(result: Value) -> bool:
    return result is not None and type(result) is not Earlier
