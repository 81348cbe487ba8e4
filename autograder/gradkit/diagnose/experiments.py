"""Where no known slip fits, report a pattern that holds on every call."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from gradkit.diagnose.evidence import Cause, Evidence, Outcomes, most_telling
from gradkit.diagnose.habits import same_outcome
from gradkit.diagnose.slips import Mistakes, gives
from gradkit.judge.probe import Probe

Change = Callable[[np.ndarray], np.ndarray]
FEWEST_CALLS = 3
TRANSFORMS: list[tuple[str, Change, str]] = [
    ("sign-flipped", np.negative, "has the sign of {part} reversed"),
    ("absolute-value", np.abs, "takes the absolute value of {part}, which loses its sign"),
    ("truncated", np.trunc, "cuts {part} to a whole number, throwing away the fraction"),
    ("truncated", np.floor, "rounds {part} down to a whole number"),
    ("square-root", np.sqrt, "gives the square root of {part}"),
    ("squared", np.square, "gives the square of {part}"),
    ("reciprocal", np.reciprocal, "gives 1 over {part}: a division is upside down"),
    ("sorted", lambda a: np.sort(a, axis=0), "sorts {part}, and its entries must keep their order"),
    ("reversed", np.flip, "gives {part} in reverse order"),
    (
        "running-total",
        lambda a: np.cumsum(a, axis=0),
        "gives running totals for {part}: a sum is not reset between entries",
    ),
]
SIZES: dict[str, Callable[[int, int], float]] = {
    "m, the number of samples": lambda m, n: m,
    "n, the number of features": lambda m, n: n,
    "m − 1": lambda m, n: m - 1,
    "m²": lambda m, n: m * m,
    "m / n": lambda m, n: m / n,
    "m / (m − 1)": lambda m, n: m / max(m - 1, 1e-9),
    "m / (m + 1)": lambda m, n: m / (m + 1),
    "√m": lambda m, n: m**0.5,
}


@dataclass(frozen=True)
class Part:
    """One part of the result, on every call that gave it the right shape."""

    calls: list[tuple[Probe, np.ndarray, np.ndarray]]  # with what it gave, and what is right

    def follows(self, rule: Callable[..., np.ndarray]) -> bool:
        try:
            return all(p.agree(got, np.asarray(rule(p, right))) for p, got, right in self.calls)
        except (ValueError, ArithmeticError):
            return False

    @cached_property
    def wrong(self) -> list[tuple[Probe, np.ndarray, np.ndarray]]:
        return [(p, got, right) for p, got, right in self.calls if not p.agree(got, right)]


def patterns(outcomes: Outcomes, baseline: Mistakes = ()) -> dict[str, Cause | None]:
    """For each wrong part, how it differs from the formula's (made with these mistakes)."""
    parts: dict[str, Part] = {}
    for probe in most_telling(list(outcomes)):
        got, right = outcomes[probe].arrays or (), probe.with_mistakes(baseline) or ()
        if [a.shape for a in got] == [a.shape for a in right] == probe.shapes:
            for (name, theirs), ours in zip(
                probe.viewed(got).items(), probe.viewed(right).values(), strict=True
            ):
                parts.setdefault(name, Part([])).calls.append((probe, theirs, ours))
        elif baseline:
            return {"": None}
    enough = max(FEWEST_CALLS, len(outcomes) / 2)
    wrong = {name: part for name, part in parts.items() if len(part.calls) >= enough and part.wrong}
    with np.errstate(all="ignore"):
        return {name: next(_patterns_of(part), None) for name, part in wrong.items()}


def as_causes(found: dict[str, Cause | None]) -> list[Cause]:
    """Parts that share a pattern share a sentence."""
    names: dict[Cause, list[str]] = {}
    for name, cause in found.items():
        if cause:
            names.setdefault(cause, []).append(name)
    return [
        Cause(cause.id, cause.sentence.format(part=" and ".join(n))) for cause, n in names.items()
    ]


def misplaced(wrong: list[Probe], outcomes: Outcomes) -> Cause | None:
    """Every number of the result is right, and some stand in the wrong place."""

    def is_a_shuffle(probe: Probe) -> bool:
        both = (outcomes[probe].arrays or (np.empty(0),), probe.right)
        return probe.agree(*(np.sort(np.concatenate(parts, axis=None)) for parts in both))

    if len(wrong) < FEWEST_CALLS or not all(map(is_a_shuffle, wrong)):
        return None
    return Cause(
        "misplaced",
        "computes the right numbers but returns some in the wrong places: "
        "check the order of entries, and each index or slice",
    )


def _patterns_of(part: Part) -> Iterator[Cause]:
    values = np.concatenate([got for _, got, _ in part.calls], axis=None)
    if len(np.unique(values)) == 1 and np.isfinite(values).all():
        yield Cause("constant", f"gives {values[0]:g} for {{part}}, whatever the arguments are")
    for mistake, change, sentence in TRANSFORMS:
        if part.follows(lambda _, right, change=change: change(right)):
            yield Cause(mistake, sentence)
    for digits in range(13) if np.array_equal(values, values.round(12)) else ():
        if part.follows(lambda _, right, digits=digits: right.round(digits)):
            yield Cause(
                "rounded",
                f"rounds {{part}} to {digits} decimals: round for printing, never in a result",
            )
    yield from _clipped(part, values)
    yield from _factor(part)
    if np.array_equal(values, values.astype(np.float32)) and not np.array_equal(
        values, values.round(3)
    ):
        yield Cause(
            "single-precision", "computes {part} in 32-bit floats, which keep only about 7 digits"
        )


def _clipped(part: Part, values: np.ndarray) -> Iterator[Cause]:
    low, high = values.min(), values.max()
    rights = np.concatenate([right for _, _, right in part.wrong], axis=None)
    limits = {"below": low} if rights.min() < low else {}
    limits |= {"above": high} if rights.max() > high else {}
    typed = all(float(f"{limit:.3g}") == limit for limit in limits.values())  # by a person
    if limits and typed and part.follows(lambda _, right: right.clip(low, high)):
        beyond = " or ".join(f"{side} {limit:g}" for side, limit in limits.items())
        yield Cause(
            "clipped",
            f"clips {{part}} so that it never goes {beyond}, and the formula has no such limit",
        )


def _factor(part: Part) -> Iterator[Cause]:
    if len(part.wrong) < FEWEST_CALLS:
        return
    probe, got, right = max(part.wrong[:4], key=lambda call: np.abs(call[2]).max())
    at = np.abs(right).argmax()
    factor, offset = got.flat[at] / right.flat[at], got.flat[at] - right.flat[at]
    if part.follows(lambda _, right: factor * right):
        yield Cause(
            "constant-factor",
            f"gives {{part}} {_times(factor)} the right value: "
            "a constant factor or divisor is wrong",
        )
    if part.follows(lambda _, right: right + offset):
        yield Cause(
            "constant-offset",
            f"adds {offset:.3g} to {{part}}: a stray constant, or a total that does not start at 0",
        )
    for (name, size), power in itertools.product(SIZES.items(), (1, -1)):
        rest = factor / np.float64(size(*_sizes(probe))) ** power
        if part.follows(
            lambda p, right, s=size, k=power, c=rest: c * np.float64(s(*_sizes(p))) ** k * right
        ):
            also = "" if np.isclose(rest, 1) else f", and then {_times(rest)} that"
            yield Cause(
                "size-factor",
                f"gives {{part}} {'multiplied' if power > 0 else 'divided'} by {name}{also}",
            )


def _sizes(probe: Probe) -> tuple[int, int]:
    first = np.shape(probe.call.args[0])
    if probe.spec.params[0] == "w":
        return 1, first[0]
    return (*first, 1, 1)[0], (*first, 1, 1)[1]


def _times(factor: float) -> str:
    simple = Fraction(factor).limit_denominator(12) if np.isfinite(factor) else 0
    return (
        f"{simple if np.isclose(float(simple), factor, 1e-9, 0) else format(factor, '.9g')} times"
    )


def arguments_swapped(evidence: Evidence, outcomes: Outcomes) -> Cause | None:
    probes = most_telling([probe for probe, outcome in outcomes.items() if outcome.arrays])
    count = min((len(probe.call.args) for probe in probes), default=0)
    for i, j in itertools.combinations(range(count), 2):
        if all(gives(_swap(probe, i, j), outcomes[probe], ()) for probe in probes):
            return Cause(
                "arguments-swapped",
                f"uses {evidence.param(i)} where {evidence.param(j)} belongs, "
                "and the other way round",
            )
    return None


def _swap(probe: Probe, i: int, j: int) -> Probe:
    args = list(probe.call.args)
    args[i], args[j] = args[j], args[i]
    return probe.with_args(*args)


def ignored_arguments(evidence: Evidence) -> Cause | None:
    """Change one argument at a time, and see whether the result moves when it should."""
    outcomes = evidence.examination.outcomes
    probes = [probe for probe in most_telling(evidence.failing) if outcomes[probe].arrays][:3]
    if not probes or any(np.isin(part, (0, 1)).all() for part in probes[0].right):
        return None
    ignored = []
    for at, arg in enumerate(probes[0].call.args):
        if isinstance(arg, np.ndarray | int | float) and _ignores(evidence, probes, at):
            ignored.append(evidence.param(at))
    if not ignored:
        return None
    return Cause(
        "ignores-argument",
        f"ignores {' and '.join(ignored)}: changing that does not change its result",
    )


def _ignores(evidence: Evidence, probes: list[Probe], at: int) -> bool:
    probes = [probe for probe in probes if at < len(probe.call.args)]
    changed = [
        p.with_args(*p.call.args[:at], 2 * p.call.args[at] + 1, *p.call.args[at + 1 :])
        for p in probes
    ]
    before = [evidence.examination.outcomes[probe] for probe in probes]
    finite = all(np.isfinite(part).all() for outcome in before for part in outcome.arrays or ())
    return finite and all(map(same_outcome, before, evidence.call(changed)))
