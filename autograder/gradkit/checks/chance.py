"""The check that every random function shares: its randomness comes from `rng`."""

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.draw import Draw
from gradkit.judge.spec import Args, Case, expect
from gradkit.run.calls import Call

ANOTHER_SOURCE = (
    "gives different results for the same seed: it draws from NumPy's global generator or from "
    "one of its own, and all randomness must come from `rng`"
)
SAME_FOR_ANY_SEED = (
    "gives the same result whatever the seed: it never uses a draw from `rng`, "
    "or has a fixed seed of its own"
)
SAME_AGAIN = (
    "gives the same result when called again with the same `rng`, which should have moved on"
)


def draws_from_rng(draw: Draw, args: Args) -> Case:
    one, another = (*args, draw.rng()), (*args, draw.rng())

    def verify(first: Value, again: Value, other: Value, twice: Value) -> None:
        expect(np.concatenate([*first], axis=None).any(), "gives only zeros")
        expect(_same(first, again), ANOTHER_SOURCE, "ignores-rng", "generator")
        expect(not _same(first, other), SAME_FOR_ANY_SEED, "not-random", "generator")
        stacked = twice if isinstance(twice, tuple) else (twice,)
        repeats = all(part.shape[:1] == (2,) and _same(*part) for part in stacked)
        expect(not repeats, SAME_AGAIN, "rng-not-advanced")

    return Case([one, one, another, Call(one, repeat=2)], verify)


def _same(first: Value, second: Value) -> bool:
    if isinstance(first, tuple):
        return all(map(_same, first, second))
    return np.array_equal(first, second)
