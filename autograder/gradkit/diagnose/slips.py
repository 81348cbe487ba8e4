"""Find the fewest wrong choices of the formula that give the learner's result on every call."""

import functools
import itertools
from collections.abc import Iterable

import numpy as np

from gradkit.diagnose.evidence import Outcomes, most_telling
from gradkit.formulas.choice import Mistake, choices_made
from gradkit.judge.draw import Draw, Style
from gradkit.judge.probe import Arrays, Probe
from gradkit.judge.spec import Spec
from gradkit.judge.suite import visible_suite
from gradkit.run.calls import Call, Outcome

MAX_PAIRS = 6000
MAX_PAIRS_OF_A_DESCENT = 800  # each takes many times as long
VARIED_CALLS = 150
ODD_STYLES = [  # each shares one trait with a check's input, so that traits can be told apart
    *(
        Style(110, 3),
        Style(5, 2, sign=1),
        Style(3, 3, sign=-1),
        Style(2, 6),
        Style(1, 2),
        Style(3, 1),
    ),
    *(Style(5, 2, "d", zeros=True), Style(4, 3, "s"), Style(4, 2, "1ddd"), Style(4, 2, "dd1d")),
]
Mistakes = tuple[Mistake, ...]


@functools.cache
def known_mistakes(spec: Spec) -> list[Mistake]:
    """Every slip of the choices that the formula comes to, its own before its prerequisites'."""
    calls = [probe.call for probe in visible_suite(spec).probes[:8]]
    with np.errstate(all="ignore"):
        made = choices_made(lambda: [spec.formula(*call.arguments()) for call in calls])
    own = spec.formula.__module__
    choices = sorted(made, key=lambda choice: (choice.home == own, choice.home))[::-1]
    return [(choice, slip) for choice in choices for slip in choice.slips]


@functools.cache
def more_evidence(spec: Spec) -> list[Probe]:
    """Calls beyond the checks': many for a yes or no, which says little, and odd ones otherwise."""
    build = spec.varied or spec.inputs
    if build is None or "steps" in spec.params:
        return []
    styles = [Style(4, 3)] * VARIED_CALLS if spec.varied else ODD_STYLES
    draws = [Draw(style, f"more {number}") for number, style in enumerate(styles)]
    return [Probe(spec, Call(build(draw)), draw) for draw in draws]


def gives(probe: Probe, outcome: Outcome, mistakes: Mistakes) -> bool:
    """Whether the formula, making these mistakes, does what the learner's function did."""
    predicted = probe.with_mistakes(mistakes)
    if outcome.fault:
        return predicted is None or not all(np.isfinite(part).all() for part in predicted)
    return predicted is not None and _alike(probe, outcome.arrays or (), predicted)


def _alike(probe: Probe, got: Arrays, predicted: Arrays) -> bool:
    shapes = [part.shape for part in got]
    if shapes != [part.shape for part in predicted]:
        return False
    if probe.spec.view:
        if shapes != probe.shapes:
            return True
        got, predicted = (tuple(probe.viewed(parts).values()) for parts in (got, predicted))
    return all(map(probe.agree, got, predicted))


class Search:
    def __init__(self, spec: Spec, outcomes: Outcomes) -> None:
        self._spec, self._known = spec, known_mistakes(spec)
        self._homes = list(dict.fromkeys(choice.home for choice, _ in self._known))
        self._outcomes = outcomes
        answered = most_telling([probe for probe, outcome in outcomes.items() if not outcome.fault])
        self._right = [probe for probe in answered if gives(probe, outcomes[probe], ())]
        self._wrong = [probe for probe in answered if probe not in self._right]
        self._order = self._wrong[:2] + self._right[:4] + self._wrong[2:] + self._right[4:]

    def single(self) -> Mistakes:
        return self._best((mistake,) for mistake in self._known)

    def for_one_part(self, name: str) -> Mistakes:
        """A slip that explains this part of the result, and touches no other."""
        at = self._spec.parts.index(name)

        def explains(mistakes: Mistakes, probe: Probe) -> bool:
            got = (self._outcomes[probe].arrays or ())[at : at + 1]
            return gives(
                probe, Outcome((*probe.right[:at], *got, *probe.right[at + 1 :])), mistakes
            )

        singles = ((mistake,) for mistake in self._known)
        return next((one for one in singles if all(explains(one, p) for p in self._order)), ())

    def pair(self) -> Mistakes:
        possible = [mistake for mistake in self._known if self._wrong and self._may_be_one(mistake)]
        rarity = {mistake[1]: self._rarity(mistake) for mistake in possible}
        pairs = [(a, b) for a, b in itertools.combinations(possible, 2) if a[0] is not b[0]]
        pairs.sort(key=lambda pair: rarity[pair[0][1]] + rarity[pair[1][1]])
        return self._best(
            pairs[: MAX_PAIRS_OF_A_DESCENT if "steps" in self._spec.params else MAX_PAIRS]
        )

    def _rarity(self, mistake: Mistake) -> int:
        """Learners mostly call a prerequisite, and so cannot make its slips."""
        choice, slip = mistake
        kinds = [*dict.fromkeys(each.id.partition("-in-")[0] for each in choice.slips)]
        rarity = kinds.index(slip.id.partition("-in-")[0]) + 2 * min(
            self._homes.index(choice.home), 2
        )
        return (
            rarity - 100 if any(self._fits_a_part(p, mistake) for p in self._isolating) else rarity
        )

    @functools.cached_property
    def _isolating(self) -> list[Probe]:
        """Wrong calls with different settings at 0, in which one mistake may act alone."""
        by_zeros = {}
        for probe in reversed(self._wrong):
            settings = [arg for arg in probe.call.args if isinstance(arg, int | float)]
            by_zeros[tuple(arg == 0 for arg in settings)] = probe
        return list(by_zeros.values())[:4]

    def _fits_a_part(self, probe: Probe, mistake: Mistake) -> bool:
        got, predicted = self._outcomes[probe].arrays or (), probe.with_mistakes((mistake,)) or ()
        parts = zip(got, predicted, probe.right, strict=False)
        return any(probe.agree(g, p) and not probe.agree(g, right) for g, p, right in parts)

    def _best(self, candidates: Iterable[Mistakes]) -> Mistakes:
        """The first that explains every result, or better, the first that explains crashes too."""
        crashed = [probe for probe, outcome in self._outcomes.items() if outcome.fault]
        best: Mistakes = ()
        for mistakes in candidates if self._wrong else ():
            if self._explains(mistakes, self._order):
                if self._explains(mistakes, crashed):
                    return mistakes
                best = best or mistakes
        return best

    def _explains(self, mistakes: Mistakes, probes: list[Probe]) -> bool:
        return all(gives(probe, self._outcomes[probe], mistakes) for probe in probes)

    def _may_be_one(self, mistake: Mistake) -> bool:
        """One of two mistakes leaves alone each part that the learner always has right."""
        if self._spec.view:
            return True
        probe = self._wrong[0]
        predicted = probe.with_mistakes((mistake,)) or probe.right
        spoilt = (not probe.agree(*pair) for pair in zip(predicted, probe.right, strict=False))
        return not any(bad and at in self._sound_parts for at, bad in enumerate(spoilt))

    @functools.cached_property
    def _sound_parts(self) -> set[int]:
        sound = set(range(len(self._spec.parts)))
        for probe in self._wrong:
            pairs = zip(self._outcomes[probe].arrays or (), probe.right, strict=False)
            sound &= {at for at, pair in enumerate(pairs) if probe.agree(*pair)}
        return sound
