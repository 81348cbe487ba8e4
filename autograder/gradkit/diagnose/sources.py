"""Where a wrong value comes from, by the values that a call computes on its way."""

import re

import numpy as np

from gradkit.diagnose.evidence import Evidence
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.working import Match, Working
from gradkit.judge.mistakes import are_equal
from gradkit.judge.probe import Probe
from gradkit.run.calls import Spot

STORES = ("Assign", "AugAssign", "AnnAssign", "Expr")
COMPUTES = ("BinOp", "Call", "Subscript", "Compare", "AugAssign")
CANCELLED = 1e-6
HANDS_ON = re.compile(
    r"\b(np\.)?((as)?array|float|int|bool|list|len|(zeros|empty|ones)\w*|copy|append)\("
    r"|\.shape(\[\d\])?"
)
WORKS = re.compile(r"^(if|elif|while) |[-+*/@<>%]|\w[(\[]")


def does_work(working: Working, event: int) -> bool:
    """Whether its line does more than convert, count, copy or make room."""
    code = HANDS_ON.sub(" (", working.code(event))
    return not code.startswith(("for ", "def ")) and bool(WORKS.search(code))


def calls_a_helper(working: Working, event: int) -> bool:
    return any(working.kind(at) == "Return" for at in working.events[event].sources)


def computes_numbers(working: Working, event: int) -> bool:
    return working.kind(event) in COMPUTES and working.events[event].numbers is not None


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
    first = trail.first
    events = trail.new_values(trail.ends) or first.behind(trail.ends)
    return next((first.spot(at) for at in events if _cancels(first, at)), None)


def _cancels(working: Working, event: int) -> bool:
    """Whether it is the tiny difference of two large values, of which one is new."""
    _, sources, numbers = working.events[event]
    sides = [side for at in sources if (side := working.events[at].numbers) is not None]
    if working.kind(event) != "BinOp" or numbers is None or not len(sides) == len(sources) == 2:
        return False
    left, right = sides
    has_a_new_one = Match.NEW in map(working.match, sources)
    if not (has_a_new_one and left.shape == right.shape == numbers.shape):
        return False
    is_tiny = (abs(numbers) < CANCELLED * abs(left)).any()
    return bool(is_tiny and np.array_equal(left * 1.0 - right, numbers))
