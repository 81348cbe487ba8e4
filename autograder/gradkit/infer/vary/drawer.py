"""Draw whole calls: first their structure, and then the pieces in it."""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from gradkit.infer.steadiness import Steadiness
from gradkit.infer.vary.allowances import Allowance
from gradkit.infer.vary.defaults import with_another_default
from gradkit.infer.vary.pieces import Apart
from gradkit.infer.vary.structure import Structure
from gradkit.infer.vary.varier import Varier
from gradkit.infer.written import Written
from gradkit.judge import chance
from gradkit.judge.difference import leaves
from gradkit.values.kinds import Call, Value

MOST_NUMBERS = 50_000  # in an example that is varied
PLAIN_FIRST = 8  # calls that stay close to the examples, and so are easy to read
log = logging.getLogger("gradkit.infer")


@dataclass(frozen=True)
class NewCall:
    call: Call
    example: Call  # that it was made from
    allowance: Allowance | None = None


class Drawer:
    def __init__(self, written: Written, structure: Structure, steadiness: Steadiness) -> None:
        self._written, self._structure = written, structure
        examples = structure.examples
        self.varier = Varier(examples, written, steadiness, structure.names)
        self.usable = [one for one in examples if size_of([*one.pieces.values()]) <= MOST_NUMBERS]

    def like_the_examples(self, luck: random.Random, count: int) -> Iterator[NewCall]:
        for turn in range(count if self.usable else 0):
            example = self.usable[turn % len(self.usable)]
            with _sparing_the_exercise():
                if call := self._like(example, luck, is_bold=turn >= PLAIN_FIRST):
                    yield NewCall(chance.reseeded(call, luck.randrange(10**6)), example.call)

    def extremes(
        self, allowance: Allowance, clauses: Sequence[str], luck: random.Random, count: int
    ) -> Iterator[NewCall]:
        with _sparing_the_exercise():
            tries = ((clause, one.pieces) for clause in clauses for one in self.usable[:3] * 4)
            if not any(allowance.pieces(*one, self.varier, luck) for one in tries):
                return  # most kinds do not apply, and this shows it at little cost
            for turn in range(count):
                example, clause = luck.choice(self.usable), clauses[turn % len(clauses)]
                like = self._structure.reshaped(example, luck) if turn % 2 else example
                base = self.varier.vary(like.pieces, luck, turn > 0, turn % 3 < 2) or like.pieces
                if pieces := allowance.pieces(clause, base, self.varier, luck):
                    yield NewCall(like.together(pieces), example.call, allowance)

    def _like(self, example: Apart, luck: random.Random, is_bold: bool) -> Call | None:
        if is_bold and not self.varier.only_shuffles and luck.random() < 0.8:
            example = self._structure.reshaped(example, luck)
        resizes, is_round = luck.random() < 0.75, is_bold and luck.random() < 0.4
        pieces = self.varier.vary(example.pieces, luck, resizes, is_round)
        if pieces is None:
            return None
        call = example.together(pieces)
        return with_another_default(call, self._written, luck) if luck.random() < 0.25 else call


@contextmanager
def _sparing_the_exercise() -> Iterator[None]:
    """Examples may hold anything, such as numbers too large to add. That costs only a new call."""
    try:
        yield
    except (ArithmeticError, LookupError, TypeError, ValueError):
        log.info("A new call could not be drawn", exc_info=True)  # tests listen


def size_of(value: Value) -> int:
    return sum(getattr(leaf, "size", 1) for _, leaf in leaves(value))
