"""Judge a random function by how its results are spread, whatever use it makes of its generator.

Each limit is over six standard errors, so a right answer fails less than once in a million.
"""

import itertools
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gradkit.judge.difference import leaves
from gradkit.judge.draw import Draw
from gradkit.judge.spec import Args, Case, expect, in_call
from gradkit.judge.store import digest
from gradkit.messages import say
from gradkit.values.form import as_array
from gradkit.values.kinds import Call, Rng, Value

SAMPLE = 1500
LIMIT = 6.5
ENTRIES = 6  # of each part that are looked at one by one


def draws_from_rng(draw: Draw, args: Args) -> Case:
    """A check that all randomness comes from the generator, which is the last argument."""
    one, another = (*args, draw.rng()), (*args, draw.rng())

    def verify(first: Value, again: Value, other: Value, twice: Value) -> None:
        expect(np.concatenate([*first], axis=None).any(), say("symptom.zeros"))
        _is_repeatable(first, again)
        expect(digest(first) != digest(other), say("cause.not-random"), "not-random", "generator")
        stacked = twice if isinstance(twice, tuple) else (twice,)
        repeats = all(part.shape[:1] == (2,) and np.array_equal(*part) for part in stacked)
        expect(not repeats, say("cause.rng-not-advanced"), "rng-not-advanced")

    return Case([one, one, another, Call(one, repeat=2)], verify)


def _is_repeatable(first: Value, again: Value) -> None:
    expect(digest(first) == digest(again), say("cause.ignores-rng"), "ignores-rng", "generator")


def calls_for(call: Call) -> list[Call]:
    return [call, replace(call), replace(call, repeat=SAMPLE)]


def sample_for(calls: list[Call]) -> Call:
    return calls[-1]


def reseeded(call: Call, seed: int) -> Call:
    def anew(arg: Value) -> Value:
        return replace(arg, seed=arg.seed + seed) if isinstance(arg, Rng) else arg

    keywords = {name: anew(arg) for name, arg in call.keywords.items()}
    steps = tuple(replace(step, args=tuple(map(anew, step.args))) for step in call.then)
    call = replace(call, args=tuple(map(anew, call.args)), keywords=keywords, then=steps)
    return call if call.seed is None else replace(call, seed=(call.seed + seed) % 2**32)


def like(sample: Value) -> Callable[[Value, Value, Value], None]:
    """A `verify` for `calls_for`, given the solution's results of the repeated call."""
    has_texts = any(isinstance(leaf, str) for _, leaf in leaves(sample))
    in_words = say("symptom.chance.items") if has_texts else ""

    def verify(first: Value, again: Value, many: Value) -> None:
        _is_repeatable(first, again)
        theirs, ours = [*_features(many)], [*_features(sample)]
        expect(len(theirs) == len(ours), say("symptom.unreadable"))
        with in_call(2):
            for (feature, got), (_, expected) in zip(theirs, ours, strict=True):
                told = {"got": _summary(got), "expected": _summary(expected)}
                sentence = say("symptom.chance", feature=say(f"feature.{feature}"), **told)
                expect(_are_spread_alike(got, expected), in_words or sentence)

    return verify


def _features(sample: Value) -> Iterator[tuple[str, np.ndarray]]:
    """Numbers that describe each call's result, with a row for each call."""
    tables = [*_tables(_without_order(sample))]
    for table in tables:
        yield from [("mean", table.mean(axis=1)), ("spread", table.std(axis=1))]
        yield from [("least", table.min(axis=1)), ("most", table.max(axis=1))]
        yield "square", np.square(table).mean(axis=1)
        yield "distinct", (np.diff(np.sort(table), axis=1) != 0).sum(axis=1) + 1.0
        some = table[:, np.linspace(0, table.shape[1] - 1, ENTRIES).astype(int)]
        yield from (("entry", column) for column in some.T)
        yield from (("step", column) for column in np.abs(np.diff(some, axis=1)).T)
    for one, other in itertools.combinations(tables[:ENTRIES], 2):
        yield "together", one[:, 0] * other[:, 0]


def _without_order(sample: Value) -> Value:
    """Groups of things that are not numbers, such as teams in pairs, may come in any order."""
    groups = sample if isinstance(sample, tuple) else ()
    if not groups or not all(type(one) is tuple and {*map(type, one)} == {list} for one in groups):
        return sample
    calls = zip(*(zip(*group, strict=True) for group in groups), strict=True)
    return [sorted(sorted(map(repr, group)) for group in call) for call in calls]


def _tables(sample: Value) -> Iterator[np.ndarray]:
    if isinstance(sample, tuple | dict):
        for part in sample.values() if isinstance(sample, dict) else sample:
            yield from _tables(part)
    elif isinstance(sample, np.ndarray):
        table = sample.reshape(SAMPLE, -1) if sample.size else np.zeros((SAMPLE, 1))
        yield np.nan_to_num(table.astype(float))
    else:  # results of several sizes, or not numbers
        rows = [[n for _, leaf in leaves(result) for n in _as_numbers(leaf)] for result in sample]
        yield np.array([[len({*row})] for row in rows], float)
        yield np.array(
            [[len(row), sum(row), *row, *[0] * ENTRIES][: ENTRIES + 2] for row in rows], float
        )


def _as_numbers(leaf: Value) -> list[float]:
    array = as_array(leaf)
    return [zlib.crc32(repr(leaf).encode())] if array is None else array.ravel().tolist()


def _are_spread_alike(got: np.ndarray, expected: np.ndarray) -> bool:
    """By the largest gap between the two distributions, and by their mean ranks."""
    both = np.concatenate([got, expected])
    order = np.argsort(both)
    is_new = np.diff(both[order], prepend=-np.inf) > 1e-6 * (np.abs(both[order]) + 1e-6)
    levels, is_theirs = np.cumsum(is_new) - 1, order < len(got)
    theirs, ours = (np.bincount(levels, side) / SAMPLE for side in (is_theirs, ~is_theirs))
    gap = np.abs(np.cumsum(theirs - ours)).max()
    shift = theirs @ (np.cumsum(ours) - ours / 2) - 0.5
    return bool(gap < LIMIT * (0.5 / SAMPLE) ** 0.5 and abs(shift) < LIMIT * (6 * SAMPLE) ** -0.5)


def _summary(values: np.ndarray) -> str:
    low, high = np.percentile(values, [5, 95])
    return say("shown.range", low=f"{low:.3g}", high=f"{high:.3g}")
