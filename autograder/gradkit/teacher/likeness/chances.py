"""How surprising it is, in bits, that a second student wrote something by chance."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence

Patterns = tuple[str, ...]

RING, RING_SHARE = 4, 0.2  # so many may have copied together, if they are so little of the class
# Guesses at how surprising a statement is, and how many students such a guess is worth.
TOKEN_BITS, NEW_BITS, MOST_BITS = 0.5, 1.5, 6.0
LINE_WEIGHT, STEP_WEIGHT = 100, 3


class Tally:
    """Counts how many students have each thing. A guess counts as `weight` more students."""

    def __init__(self, weight: float) -> None:
        self._weight, self._size = weight, 0
        self._holders: Counter[object] = Counter()

    def add(self, things: Iterable[object]) -> None:
        self._size += 1
        self._holders.update({*things})

    def others(self, thing: object) -> int:
        """Besides the two who are compared, and the few who may have copied with them."""
        holders = self._holders[thing]
        return 0 if holders <= min(RING, RING_SHARE * self._size) else max(holders - 2, 0)

    def bits(self, thing: object, guess: float, among: int | None = None) -> float:
        among = max(self._size - 2, 0) if among is None else among
        chance = (self.others(thing) + self._weight * 2**-guess) / (among + self._weight)
        return max(-math.log2(chance), 0)


class ClassCode:
    """What a class wrote for one function."""

    def __init__(self, answers: Sequence[Patterns], solution: Patterns) -> None:
        self._obvious = {token for line in solution for token in line.split(" ")}
        self._lines, self._steps = Tally(LINE_WEIGHT), Tally(STEP_WEIGHT)
        for answer in answers:
            self._lines.add(("", *answer))
            self._steps.add(itertools.pairwise(("", *answer)))
        self._known: dict[Patterns, dict[str, float]] = {}

    def bits(self, answer: Patterns) -> dict[str, float]:
        """For each statement, given the one before it, so that a common way counts only once."""
        if answer not in self._known:
            steps = itertools.pairwise(("", *answer))
            self._known[answer] = {line: self._after(before, line) for before, line in steps}
        return self._known[answer]

    def _after(self, before: str, line: str) -> float:
        """A statement is an obvious one if it is short, or made of the solution's own tokens."""
        tokens = line.split(" ")
        new = len({*tokens} - self._obvious)
        alone = self._lines.bits(
            line, min(TOKEN_BITS * len(tokens), NEW_BITS * (new + 1), MOST_BITS)
        )
        return self._steps.bits((before, line), alone, self._lines.others(before))
