"""Where a wrong value comes from, by the values that a call computes on its way."""

import itertools
import re

import numpy as np

from gradkit.diagnose.evidence import Evidence
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.working import Mark, Working
from gradkit.judge.mistakes import are_equal
from gradkit.judge.probe import Probe
from gradkit.run.calls import Spot

STORES = ("Assign", "AugAssign", "AnnAssign", "Expr")
CANCELLED = 1e-6
HANDS_ON = re.compile(
    r"\b(np\.)?((as)?array|float|int|bool|list|len|(zeros|empty|ones)\w*|copy|append)\("
    r"|\.shape(\[\d\])?"
)
WORKS = re.compile(r"^(if|elif|while) |[-+*/@<>%]|\w[(\[]")


def of_the_trail(trail: Trail) -> tuple[Spot, ...]:
    """For each culprit, or else for the result: where its value starts to go wrong, and is made."""
    first, found = trail.first, list[int]()
    for end in [culprit.event for culprit in trail.culprits] or trail.ends[-1:]:
        made, new = maker(first, end), trail.new_values([end])
        start = [*itertools.islice((at for at in new if _is_a_start(first, at)), 1)]
        if trail.culprits and start and first.spot(start[0]).line == first.spot(made).line:
            start = _unproved_sources(first, made)[-1:] or [made]
        is_sure = trail.culprits or not trail.probe.call.then  # any of many calls may be at fault
        found += [*start, *_past_a_bare_return(first, made)] if is_sure else start
    return tuple(first.spot(at) for at in found if not first.is_an_input(at))


def _is_a_start(working: Working, event: int) -> bool:
    is_computed = working.kind(event) != "Name" and "empty" not in working.code(event)
    return is_computed and not working.is_nearly_right(event)


def _unproved_sources(working: Working, event: int) -> list[int]:
    """Where its line's variables are worked out, if no value of the solution vouches for them."""
    line = working.spot(event).line
    names = (
        at
        for at in working.behind([event])
        if working.kind(at) == "Name" and working.spot(at).line == line
        if working.mark(at) is Mark.PLAIN and not working.is_an_input(at)
        if not (
            working.theirs[working.events[at].site] and working.is_known(working.events[at].site)
        )
    )
    return sorted(at for at in (maker(working, name) for name in names) if _does_work(working, at))


def _past_a_bare_return(working: Working, event: int) -> list[int]:
    """A `return` that only hands values on comes after the last line that does some work."""
    if _does_work(working, event) or not working.code(event).startswith("return"):
        return [event]
    working_lines = (at for at in working.behind([event]) if _does_work(working, at))
    return [*sorted(working_lines, key=lambda at: (working.spot(at).line, at))[-1:], event]


def _does_work(working: Working, event: int) -> bool:
    """Whether its line does more than convert, count, copy or make room."""
    code = HANDS_ON.sub(" (", working.code(event))
    return not code.startswith(("for ", "def ")) and bool(WORKS.search(code))


def made_at(working: Working, event: int) -> tuple[Spot, ...]:
    return (working.spot(maker(working, event)),)


def maker(working: Working, event: int) -> int:
    """The event that made this one's value, past those that only hand it on."""
    while True:
        sources, kind = working.events[event].sources, working.kind(event)
        values = [at for at in sources if working.kind(at) not in ("If", "While", "For")]
        same = [at for at in values if _holds_the_same(working, event, at)]
        if kind == "Name" and values and working.kind(values[-1]) in STORES[1:]:
            return values[-1]
        if kind in ("Name", "Return", "Assign") and values:
            if kind == "Name" and len(values) > 1:
                return values[-1]
            inner = values[-1] if kind == "Name" else values[0]
        elif kind == "Call" and values and (same or working.kind(values[-1]) == "Return"):
            inner = (same or values)[-1]
        else:
            return event
        if working.is_an_input(inner):
            return event
        event = inner


def _holds_the_same(working: Working, event: int, other: int) -> bool:
    one, two = working.events[event].numbers, working.events[other].numbers
    return (
        one is not None
        and two is not None
        and one.shape == two.shape
        and are_equal(one * 1.0, two * 1.0)
    )


def where_set(working: Working, line: int | None, is_a_number: bool) -> tuple[Spot, ...]:
    """The statement that gave a name on this line its value: one number, or else no numbers."""
    for at in working.ends[::-1]:
        _, sources, numbers = working.events[at]
        fits = numbers is not None and not numbers.ndim if is_a_number else numbers is None
        is_there = working.kind(at) == "Name" and working.spot(at).line == line
        if is_there and fits and sources and working.kind(sources[0]) == "Assign":
            return (working.spot(sources[0]),)
    return ()


def where_they_part(evidence: Evidence, probe: Probe, twin: Probe) -> tuple[Spot, ...]:
    """Two calls with equal values should compute the same: the first place where they do not."""
    one, other = Working(evidence, probe), Working(evidence, twin)
    for at, (ours, theirs) in enumerate(zip(one.events, other.events, strict=False)):
        if ours.site != theirs.site:
            break
        if (
            ours.numbers is not None
            and theirs.numbers is not None
            and not np.allclose(ours.numbers * 1.0, theirs.numbers * 1.0, 1e-12, 0, True)
        ):
            return (one.spot(maker(one, at)),)
    return ()


def where_digits_cancel(trail: Trail) -> Spot | None:
    """A new value that is the tiny difference of two large ones, which are not both inputs."""
    first = trail.first
    for at in trail.new_values(trail.ends) or first.behind(trail.ends):
        _, sources, numbers = first.events[at]
        sides = [first.events[one].numbers for one in sources]
        if first.kind(at) != "BinOp" or len(sides) != 2 or Mark.NEW not in map(first.mark, sources):
            continue
        left, right = sides
        if (
            numbers is None
            or left is None
            or right is None
            or not left.shape == right.shape == numbers.shape
        ):
            continue
        if (
            np.array_equal(left * 1.0 - right, numbers)
            and (abs(numbers) < CANCELLED * abs(left)).any()
        ):
            return first.spot(at)
    return None
