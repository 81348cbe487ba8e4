"""New calls: like the examples, or of a kind that the docstring allows."""

import functools
import itertools
import math
import random
import re
from collections.abc import Iterator

from gradkit.infer.graphs import Rewirer
from gradkit.infer.pieces import Apart, Place, take_apart
from gradkit.infer.shown import Shown, is_random
from gradkit.infer.stated import allowed_calls
from gradkit.infer.varying import Varier, with_other_defaults
from gradkit.infer.vetting import Vetter
from gradkit.infer.zeros import with_zeros
from gradkit.judge import chance
from gradkit.judge.difference import leaves
from gradkit.judge.standard import spec_of
from gradkit.judge.store import digest
from gradkit.kit.solutions import Definition, parameters_of
from gradkit.kit.stubs import solutions_of
from gradkit.values.codec import plain
from gradkit.values.kinds import Call, Value

# Where the file has none of these words, examples that are in order are so by chance.
OF_ORDER = r"(?<![.a-z])(sort|order|(as|des)cend|(in|de)creas|rising|monoton|binary|bisect|rank)"
MOST_STATED = 6
MOST_VARIED, FEWEST_VARIED = 36, 4
LINES = 60_000  # that the new calls may cost together
MOST_NUMBERS = 50_000  # in an example that is varied


class NewCalls:
    def __init__(self, shown: Shown, definition: Definition) -> None:
        self.task, self._definition, self._shown = shown.task, definition, shown
        params = parameters_of(self.task.stub)
        self.examples = [take_apart(call, params) for call in shown.calls if not call.raises]
        self.vetter = Vetter(self.task, self.examples, params)
        speaks_of_order = re.search(
            OF_ORDER, solutions_of(self.task.kit)[self.task.exercise].text, re.I
        )
        self.varier = Varier(
            self.examples, definition, () if speaks_of_order else self.vetter.orderless
        )
        self._rewirer = Rewirer([one.call for one in self.examples], self.vetter.results)

    @functools.cached_property
    def stated(self) -> list[tuple[Call, str]]:
        """Calls that the docstring allows in words, each with a name for what it allows."""
        luck, found = random.Random(self.task.name), list[tuple[Call, str]]()
        usable = [one for one in self.examples if size_of([*one.pieces.values()]) <= MOST_NUMBERS]
        for example in usable[:2] if not self._shown.is_random and spec_of(self.task).exact else ():
            for allowance, tries in allowed_calls(self._definition, self.varier, example, luck):
                calls = {digest(call): call for call in map(plain, map(example.together, tries))}
                fair = (
                    c for c in calls.values() if self.vetter.accepts(c, True, allowance.is_exact)
                )
                found += [(call, allowance.words) for call in itertools.islice(fair, MOST_STATED)]
        return found

    @functools.cached_property
    def zeros(self) -> list[tuple[Call, Place]]:
        usable = [one for one in self.examples if size_of([*one.pieces.values()]) <= MOST_NUMBERS]
        is_quick = self.vetter.cost * MOST_VARIED <= LINES
        if self._shown.is_random or not spec_of(self.task).exact or not (usable and is_quick):
            return []
        found = with_zeros(usable[0], self.varier, self.vetter, self._definition)
        return [(call, place) for call, place in found if not is_random(self.task, call)]

    def like(self, at: int, seed: str) -> list[Call]:
        example = next((one for one in self.examples if one.call is self._shown.calls[at]), None)
        if example is None or size_of([*example.pieces.values()]) > MOST_NUMBERS:
            return []
        total = min(max(LINES // self.vetter.cost, FEWEST_VARIED), MOST_VARIED)
        wanted = math.ceil((total // 2 if seed else total) / len(self.examples))
        seen, found = {*map(digest, self._shown.calls)}, list[Call]()
        for call in self._varied(example, wanted, f"{seed} {self.task.name} {at}"):
            if digest(call) not in seen and self._is_fair(call):
                seen.add(digest(call))
                found.append(call)
            if len(found) == wanted:
                break
        return found

    def _is_fair(self, call: Call) -> bool:
        """Chance may decide a new call only if it decides an example."""
        return self.vetter.accepts(call) and (
            self._shown.is_random or not is_random(self.task, call)
        )

    def _varied(self, example: Apart, wanted: int, key: str) -> Iterator[Call]:
        luck = random.Random(key)
        for attempt in range(4 * wanted):
            call = self.varier.vary(example, luck, resizes=attempt % 3 > 0)
            if call and attempt % 4 == 3:
                call = with_other_defaults(call, self._definition, luck) or call
            if call:
                call = self._rewirer.rewired(call, luck) if attempt % 2 else call
                yield plain(chance.reseeded(call, luck.randrange(10**6)))


def size_of(value: Value) -> int:
    return sum(getattr(leaf, "size", 1) for _, leaf in leaves(value))
