"""Keep only the new calls on which any right answer must agree with the solution."""

import contextlib
from dataclasses import replace
from functools import cached_property, partial

from gradkit.infer.authored import Authored
from gradkit.infer.branches import special_exits, stated_lines
from gradkit.infer.rivals import Rival, rivals_of
from gradkit.infer.rounding import with_other_rounding
from gradkit.infer.steadiness import Steadiness, is_finite
from gradkit.infer.trying import Tried, try_call
from gradkit.infer.vary.allowances import Ground
from gradkit.infer.vary.structure import Structure
from gradkit.reference.calling import quietly
from gradkit.run.performing import Function
from gradkit.values.kinds import Call, Code, Raised, Value
from gradkit.values.leeway import without
from gradkit.values.live import live

MOST_RIVALS = 24


class Vetter:
    """A call is fair if it takes a path that is shown or stated, and no rival gets another result.

    It must also be steady, unless the docstring gives the rule for the tie that decides it.
    """

    def __init__(self, authored: Authored, structure: Structure) -> None:
        self._authored, self._task, self._structure = authored, authored.task, structure
        found = ((one, try_call(self._task, one.call)) for one in structure.examples)
        pairs = [(one, tried) for one, tried in found if tried]
        self.examples = [tried for _, tried in pairs]
        self.steadiness = Steadiness(self._task, pairs)
        results = [tried.result for tried in self.examples]
        shown = {line for tried in self.examples for line in tried.trace.lines}
        file = str(authored.file.path)
        self._lines = shown | {(file, line) for line in stated_lines(authored)}
        self._exits = {(file, line) for line in special_exits(authored)}
        self._has_brackets = all(_is_a_bracket(tried.call) for tried in self.examples)
        self._may_warn = any(tried.warned for tried in self.examples)
        self._may_be_infinite = not is_finite(results)
        self._may_be_none = any(one is None for one in results) or authored.prose.has("none")

    def tried(self, call: Call) -> Tried | None:
        """If the solution copes with it, or raises. In that case the call is marked so."""
        fuel = self.steadiness.fuel
        found = try_call(self._task, self._with_raising_steps(call) if call.then else call, fuel)
        if found is None and not call.then:
            return try_call(self._task, replace(call, raises=True), fuel)
        if found is None or (found.result is None and not self._may_be_none):
            return None
        is_sound = self._may_be_infinite or is_finite(found.result)
        return found if is_sound and (self._may_warn or not found.warned) else None

    def is_fair(self, tried: Tried, ground: Ground) -> bool:
        if tried.call.raises or ground == "refused":
            return self._leaves_as_stated(tried)
        if ground == "like" and not tried.trace.lines <= self._lines:
            return False
        if self._has_brackets and not _is_a_bracket(tried.call):
            return False
        if self._depends_on_graph_order(tried) and not self._follows_graph_order:
            return False
        rivals = (one for one in self._rivals if not one.is_ruled_out)
        rivals = (one for one in rivals if ground != "gives" or one.kind != "guard")
        if any(self._differs(one, tried) for one in rivals):
            return False
        apart = self._structure.splitter.take_apart(tried.call)
        holds = partial(self.steadiness.holds_for, may_be_at_an_end=ground == "occurs")
        is_steady = ground != "gives" and holds(apart, tried.result)
        if is_steady and not self.steadiness.on_an_edge:
            return True
        settled = (self._differs(one, tried) for one in self._rivals if one.is_ruled_out)
        is_settled = is_steady or ground == "gives" or any(settled)
        return is_settled and not self._is_decided_by_rounding(tried)

    def tells_apart(self, other: Function, tried: Tried) -> bool:
        """It gets few lines, as a loop that runs on may square a number each time."""
        found = try_call(self._task, tried.call, tried.trace.count * 5 // 4 + 8, other)
        return found is None or not self.steadiness.agree(found.result, tried.result)

    @property
    def ruled_out(self) -> list[Function]:
        return [one.function for one in self._rivals if one.is_ruled_out]

    @cached_property
    def _rivals(self) -> list[Rival]:
        """Those that agree with every example."""
        found = rivals_of(self._authored)
        fit = (one for one in found if not any(self._differs(one, t, True) for t in self.examples))
        return [*fit][:MOST_RIVALS]

    def _leaves_as_stated(self, tried: Tried) -> bool:
        return tried.trace.last in self._exits & self._lines

    def _depends_on_graph_order(self, tried: Tried) -> bool:
        """Then there are several right paths, or several right orders of its nodes."""
        others = map(self.tried, self._structure.graphs.reordered(tried.call))
        return not all(one and self.steadiness.agree(one.result, tried.result) for one in others)

    @cached_property
    def _follows_graph_order(self) -> bool:
        prose = self._authored.prose
        is_said = prose.has(r"\b(order|listed)\b") and not prose.has(r"\bany\b")
        return is_said and any(map(self._depends_on_graph_order, self.examples))

    def _differs(self, rival: Rival, tried: Tried, or_fails: bool = False) -> bool:
        """One that fails is no right answer, unless it only lacks a guard that no one asked for."""
        found = try_call(self._task, tried.call, 2 * tried.trace.count + 20, rival.function)
        if found is None or found.warned > tried.warned:
            return or_fails or rival.kind == "guard"
        leeway = [("order", None)] * (rival.kind == "search")
        theirs, ours = (without(one.result, leeway) for one in (found, tried))
        return not self.steadiness.agree(theirs, ours, 1e-6 * (rival.kind == "guard"))

    @cached_property
    def _other_rounding(self) -> Function | None:
        """None if even an example depends on rounding."""
        function = with_other_rounding(self._authored)
        return None if any(self._rounds_otherwise(function, t) for t in self.examples) else function

    def _is_decided_by_rounding(self, tried: Tried) -> bool:
        function = self._other_rounding
        return function is not None and any(self._rounds_otherwise(function, tried) for _ in "123")

    def _rounds_otherwise(self, function: Function, tried: Tried) -> bool:
        found = try_call(self._task, tried.call, 4 * self.steadiness.fuel, function)
        return found is None or not self.steadiness.agree(found.result, tried.result)

    def _with_raising_steps(self, call: Call) -> Call:
        """A step that raises stays only if an example or the docstring has its exception."""
        catching = replace(call, then=tuple(replace(step, raises=True) for step in call.then))
        found = try_call(self._task, catching, self.steadiness.fuel)
        if found is None or any(step.on for step in call.then):
            return call
        steps = (
            replace(step, raises=isinstance(result, Raised))
            for step, result in zip(call.then, found.result, strict=True)
            if not isinstance(result, Raised) or self._may_raise(step.name, result)
        )
        return replace(call, then=tuple(steps) or call.then)

    def _may_raise(self, method: str, raised: Raised) -> bool:
        shown: list[tuple[str, Value]] = [
            (step.name, result)
            for tried in self.examples
            for step, result in zip(tried.call.then, tried.result, strict=False)
            if isinstance(result, Raised)
        ]
        return (method, raised) in shown or self._authored.prose.names(raised.kinds[0])


def _is_a_bracket(call: Call) -> bool:
    """Whether it has a function and then two numbers, at which that has opposite signs."""
    match call.args:
        case (Code() as function, float() | int() as low, float() | int() as high, *_):
            with contextlib.suppress(Exception), quietly():
                return bool(live(function, {})(low) * live(function, {})(high) < 0)
    return False
