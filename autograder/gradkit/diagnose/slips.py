"""Find the fewest wrong choices of the formula that give the learner's result on every call."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gradkit.diagnose.evidence import Outcomes
from gradkit.judge.answers import Arrays, Known, Mistakes
from gradkit.judge.mistakes import most_telling, pairs_of, probes_for, slips_of, with_mistakes
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.run.calls import NO_VALUE, Outcome

MOST_PAIRED = 160  # slips
MOST_TRIED, MOST_TRIED_WITH_A_LOOP = 800, 330  # pairs
MOST_COMPARED = 3  # pairs that fit


def gives(probe: Probe, outcome: Outcome, mistakes: Mistakes) -> bool:
    """Whether the formula, making these mistakes, does what the learner's function did."""
    if not probe.right and outcome.value is not NO_VALUE:  # it is not numbers
        return not probe.flaw(replace(outcome, changed=[]))
    predicted = with_mistakes(probe, mistakes)
    if predicted is not None and not predicted:  # all that is known is that it is wrong
        return bool(mistakes) and not gives(probe, outcome, ())
    if outcome.fault:
        return predicted is None or not all(np.isfinite(part).all() for part in predicted)
    return predicted is not None and _alike(probe, outcome.arrays or (), predicted)


def commonest(standard: Standard, count: int) -> list[Known]:
    """In their own order. A rare slip together with another mistake is too rare to look for."""
    kept = {*sorted(slips_of(standard), key=lambda slip: slip.rarity)[:count]}
    return [slip for slip in slips_of(standard) if slip in kept]


def _alike(probe: Probe, got: Arrays, predicted: Arrays) -> bool:
    shapes = [part.shape for part in got]
    if shapes != [part.shape for part in predicted]:
        return False
    if probe.standard.view:
        if shapes != probe.shapes:
            return True
        got, predicted = (tuple(probe.viewed(parts).values()) for parts in (got, predicted))
    return all(map(probe.agree, got, predicted))


class Search:
    def __init__(self, standard: Standard, outcomes: Outcomes) -> None:
        self._standard, self._known = standard, slips_of(standard)
        self._outcomes = outcomes
        answered = most_telling([probe for probe, outcome in outcomes.items() if not outcome.fault])
        self._right = [probe for probe in answered if gives(probe, outcomes[probe], ())]
        self._wrong = [probe for probe in answered if probe not in self._right]
        self._order = self._wrong[:2] + self._right[:4] + self._wrong[2:] + self._right[4:]

    def single(self) -> Mistakes:
        found = self._best((mistake,) for mistake in self._known)
        if found or not self._standard.view:
            return found
        # Where many results are right, rounding decides between them on a call with few rows.
        tall = {p: o for p, o in self._outcomes.items() if p.style.m > p.style.n + 1}
        return Search(self._standard, tall).single() if len(tall) < len(self._outcomes) else ()

    def for_one_part(self, name: str) -> Mistakes:
        """A slip that explains this part of the result, and touches no other."""
        at = self._standard.parts.index(name)

        def explains(mistakes: Mistakes, probe: Probe) -> bool:
            got = (self._outcomes[probe].arrays or ())[at : at + 1]
            return gives(
                probe, Outcome((*probe.right[:at], *got, *probe.right[at + 1 :])), mistakes
            )

        singles = ((mistake,) for mistake in self._known)
        return next((one for one in singles if all(explains(one, p) for p in self._order)), ())

    def pair(self) -> Mistakes:
        """A slip that fits one part by itself makes its pairs the likeliest."""
        common = commonest(self._standard, MOST_PAIRED) if self._wrong else []
        possible = {*filter(self._may_be_one, common)}
        fitting = {
            one for one in possible if any(self._fits_a_part(p, one) for p in self._isolating)
        }
        pairs = [pair for pair in pairs_of(self._standard) if possible.issuperset(pair)]
        pairs.sort(key=lambda pair: -len(fitting.intersection(pair)))
        has_a_loop = self._standard.settings.counts is not None
        found = filter(self._fits, pairs[: MOST_TRIED_WITH_A_LOOP if has_a_loop else MOST_TRIED])
        return min(itertools.islice(found, MOST_COMPARED), key=self._surprises, default=())

    def _fits(self, pair: Mistakes) -> bool:
        """On each call where its result is known, and each slip has a part in one of those."""
        seen = []
        for probe in probes_for(self._standard, pair):
            if probe in self._outcomes:
                outcome = self._outcomes[probe]
                if not (outcome.fault or gives(probe, outcome, pair)):
                    return False
                seen += [] if outcome.fault else [probe]
        if len(seen) < 2 or not {*seen} & {*self._wrong}:
            return False
        if any(self._explains((one,), seen) for one in pair):
            return False
        # Where many results are right, a call shows less, and a pair may fit it by chance.
        return not self._standard.view or all(self._felt(pair, probe) for probe in self._wrong)

    def _felt(self, pair: Mistakes, probe: Probe) -> Mistakes:
        return tuple(one for one in pair if with_mistakes(probe, (one,)) is not probe.right)

    def _surprises(self, pair: Mistakes) -> int:
        """On how many calls only one of the two is felt, and does not explain the result."""
        count = 0
        for probe in self._order:
            felt = self._felt(pair, probe)
            count += len(felt) < 2 and not gives(probe, self._outcomes[probe], felt)
        return count

    @functools.cached_property
    def _isolating(self) -> list[Probe]:
        """Wrong calls with different settings at 0, in which one mistake may act alone."""
        by_zeros = {}
        for probe in reversed(self._wrong):
            settings = [arg for arg in probe.call.args if isinstance(arg, int | float)]
            by_zeros[tuple(arg == 0 for arg in settings)] = probe
        return list(by_zeros.values())[:4]

    def _fits_a_part(self, probe: Probe, mistake: Known) -> bool:
        got, predicted = self._outcomes[probe].arrays or (), with_mistakes(probe, (mistake,)) or ()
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

    def _may_be_one(self, mistake: Known) -> bool:
        """One of two mistakes leaves alone each part that the learner always has right."""
        if self._standard.view:
            return True
        probe = self._wrong[0]
        predicted = with_mistakes(probe, (mistake,)) or probe.right
        spoilt = (not probe.agree(*pair) for pair in zip(predicted, probe.right, strict=False))
        return not any(bad and at in self._sound_parts for at, bad in enumerate(spoilt))

    @functools.cached_property
    def _sound_parts(self) -> set[int]:
        sound = set(range(len(self._standard.parts)))
        for probe in self._wrong:
            pairs = zip(self._outcomes[probe].arrays or (), probe.right, strict=False)
            sound &= {at for at, pair in enumerate(pairs) if probe.agree(*pair)}
        return sound
