"""Random functions are judged on many draws, whatever use they make of `rng`.

Every limit is seven standard errors or more, so a right answer fails under once in a million.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gradkit.judge.chance import draws_from_rng
from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Case, Spec, Wrong, expect, in_call, solved
from gradkit.values.kinds import Call, Rng
from regression.formulas import init
from regression.inputs import HARSH

LIMIT = 7
MANY = {1: 3000, 3: 1200, 400: 100}  # how many calls for each n_in
FEWER = {1: 300, 3: 120, 400: 100}  # in a hidden check, which only has to catch memorised draws
ONCE = (Style(1, 1),)
RARE_SEED = 4388065  # one of its first 100 normal draws is over 5 standard deviations out
CUT_TAIL = "cuts off the largest draws (a clipped or truncated normal)", "clipped-draws"
Spreads = dict[int, float]  # by n_in
XAVIER_SLIPS = [(s.id, s.sentence, {n: s.step(n) for n in MANY}) for s in init.XAVIER_SPREAD.slips]
HE_SLIPS = [(s.id, s.sentence, {n: s.step(n) for n in MANY}) for s in init.HE_SPREAD.slips]


@dataclass(frozen=True)
class Sample:
    """The draws for one n_in. `error` is their mean's standard error, in spreads."""

    n_in: int
    draws: np.ndarray
    mean: float
    spread: float
    error: float

    def has_spread(self, spreads: Spreads) -> bool:
        return math.isclose(self.spread, spreads[self.n_in], rel_tol=LIMIT * self.error + 1e-6)


def known_exactly(n_in: int, rng: Rng, draws: np.ndarray) -> Sample | None:
    """Most answers stretch the generator's standard normal draws, and then chance plays no part."""
    standard = np.random.default_rng(rng.seed).standard_normal(draws.size)
    centred = standard - standard.mean()
    spread = centred @ draws.ravel() / (centred @ centred)
    mean = draws.mean() - spread * standard.mean()
    if np.abs(mean + spread * standard - draws.ravel()).max() > 1e-9 * np.abs(draws).max():
        return None
    return Sample(n_in, draws, mean, abs(spread), 0.0)


def keeps_the_tail(draws: np.ndarray) -> None:
    """If the draws follow the generator's up to a rare one, they must hold that one too."""
    standard = np.random.default_rng(RARE_SEED).standard_normal(draws.size)
    at = np.abs(standard).argmax()
    stretch = draws[0] / standard[0]
    follows = at > 10 and np.allclose(draws[:at], stretch * standard[:at], 1e-6, 0)
    expect(not follows or np.isclose(draws[at], stretch * standard[at]), *CUT_TAIL)


def sampled(draw: Draw, judge: Callable[[list[Sample]], None]) -> Case:
    rngs = {n_in: draw.rng() for n_in in MANY}
    repeats = FEWER if draw.hidden else MANY

    def exactly(*results: np.ndarray) -> Case | None:
        samples = [
            known_exactly(*pair, got) for pair, got in zip(rngs.items(), results, strict=True)
        ]
        if None in samples:
            return Case([Call(pair, repeats[pair[0]]) for pair in rngs.items()], by_chance)
        judge(list(filter(None, samples)))
        return None

    def by_chance(*results: np.ndarray) -> None:
        judge([Sample(r.shape[1], r, r.mean(), r.std(), r.size**-0.5) for r in results])

    return Case([Call(pair, 6) for pair in rngs.items()], exactly)


def is_a_bell_about_zero(samples: list[Sample]) -> None:
    if samples[-1].error:
        expect(not np.array_equal(*samples[-1].draws[:2]), "repeats its draws from call to call")
        are_independent(samples[-1].draws)
        is_normal(samples[-1])
    if all(math.isclose(sample.spread, 1) and sample.mean > 1e-6 for sample in samples):
        raise Wrong(
            "passes the spread where the mean belongs: a normal draw takes the mean first, "
            "then the standard deviation",
            "spread-as-mean",
        )
    for sample in samples:
        centred = abs(sample.mean) <= (LIMIT * sample.error + 1e-6) * sample.spread
        around = f"draws around {sample.mean:.2g} for n_in = {sample.n_in}"
        expect(centred, f"{around}, and the mean must be 0", "not-centred")


def are_independent(draws: np.ndarray) -> None:
    expect(
        np.ptp(draws, axis=1).all(),
        "repeats one draw for every weight, but each needs its own",
        "one-draw",
    )
    expect(
        np.diff(draws).min() < 0 < np.diff(draws).max(),
        "sorts the draws, so they are not independent",
        "sorted",
    )
    calls, n_in = draws.shape
    means_vary = draws.mean(axis=1).std() * n_in**0.5 / draws.std()
    spreads_vary = draws.std(axis=1).std() * (2 * n_in) ** 0.5 / draws.std()
    adjusted = "adjusts its draws to an exact mean or spread, so they are no longer independent"
    expect(min(means_vary, spreads_vary) > 0.1, adjusted, "adjusted-draws")
    expect(means_vary < 1 + LIMIT / calls**0.5, "gives weights that move together", "dependent")


def is_normal(sample: Sample) -> None:
    z = np.sort((sample.draws.ravel() - sample.mean) / sample.spread)
    tails = float(np.mean(np.square(z * z)))
    expect(
        np.count_nonzero(np.diff(z)) >= 0.9 * len(z)
        and (sample.draws != sample.draws.round(8)).any(),
        "rounds its draws, or picks from a few values, but they must be continuous",
        "rounded-draws",
    )
    expect(
        abs(tails - 1.8) > 0.1,
        "draws from a uniform distribution, as one variant of the rule does, but these weights "
        "are normal",
        "uniform",
    )
    expect(
        sample.draws.min() < 0 or z[0] < -2,
        "gives only positive weights, but half of all normal draws are negative",
        "only-positive",
    )
    expect(z[0] < -3 and z[-1] > 3 and z[0] < z[5] and np.abs(z).max() > 3.4, *CUT_TAIL)
    marks = np.linspace(-2, 2, 9)
    bell = [(1 + math.erf(mark / 2**0.5)) / 2 for mark in marks]
    gap = np.abs(np.searchsorted(z, marks) / len(z) - bell).max()
    fits = gap < LIMIT * sample.error / 2 and abs(tails - 3) < 8 * LIMIT * sample.error
    expect(fits, "draws from a distribution that is not the normal one", "not-normal")


def spreads_of(name: str) -> Spreads:
    """Those of the solution."""
    draws = {
        n_in: np.vstack([getattr(solved, name)(n_in, Rng(s)) for s in range(8)]) for n_in in MANY
    }
    standard = {n: [np.random.default_rng(s).standard_normal(n) for s in range(8)] for n in MANY}
    return {n_in: float(draws[n_in].std() / np.std(standard[n_in])) for n_in in MANY}


def has_the_spread(
    rule: Spreads, slips: list[tuple[str, str, Spreads]], samples: list[Sample]
) -> None:
    wrong = [sample for sample in samples if not sample.has_spread(rule)]
    if not wrong:
        return
    fitting = [slip for slip in slips if all(sample.has_spread(slip[2]) for sample in samples)]
    if len(fitting) != 1:
        is_a_bell_about_zero(samples)  # another distribution's spread says nothing more
    worst = max(wrong, key=lambda sample: abs(sample.spread / rule[sample.n_in] - 1))
    with in_call([*MANY].index(worst.n_in)):
        if len(fitting) == 1:
            raise Wrong(fitting[0][1], fitting[0][0])
        factor = wrong[-1].spread / rule[wrong[-1].n_in]
        if all(sample.has_spread({n: factor * rule[n] for n in rule}) for sample in samples):
            raise Wrong(
                f"draws with {factor:.2f} times the rule's standard deviation for every n_in: "
                "a constant factor is wrong",
                "constant-factor",
            )
        raise Wrong(
            f"draws with standard deviation {worst.spread:.3g} for n_in = {worst.n_in}, "
            f"and the rule gives {rule[worst.n_in]:.3g}"
        )


def initialiser(name: str, slips: list[tuple[str, str, Spreads]]) -> Spec:
    spec = Spec(name, examples=False, exact=False)

    @spec.check(points=0, on=ONCE)
    def uses_rng(draw: Draw) -> Case:
        """draws from rng, and from nothing else"""
        return draws_from_rng(draw, (4,))

    @spec.check(points=1, on=(*ONCE, HARSH))
    def bell(draw: Draw) -> Case:
        """gives independent normal draws with mean 0"""
        if draw.style.harsh:
            return Case([(2053, Rng(RARE_SEED))], keeps_the_tail)
        return sampled(draw, is_a_bell_about_zero)

    @spec.check(points=2, on=ONCE)
    def spread(draw: Draw) -> Case:
        """gives them the rule's standard deviation"""
        rule = spreads_of(name)
        return sampled(draw, lambda samples: has_the_spread(rule, slips, samples))

    return spec


xavier_init = initialiser("xavier_init", XAVIER_SLIPS)
he_init = initialiser("he_init", HE_SLIPS)
