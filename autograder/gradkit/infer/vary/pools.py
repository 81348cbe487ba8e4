"""Draw new values for one piece of a call, like those that the examples have there."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gradkit.infer.vary.formats import FormattedTexts, form_of
from gradkit.infer.vary.texts import FreeTexts
from gradkit.infer.vary.traits import EACH_LABEL, NO_VALUE_TWICE, shared_by
from gradkit.values.kinds import Value

TRIES = 12
FEW = 3  # kinds of value, which are then labels
MORE_TURNS = 8  # than the examples have, for a loop


@dataclass
class Pool:
    """The pieces that the examples have in one role."""

    arrays: Sequence[np.ndarray]
    texts: FreeTexts | FormattedTexts | None = None  # or else its texts are names
    by_chance: Collection[str] = ()  # traits that need not be kept
    is_an_index: bool = False
    is_described: bool = False
    may_be_labels: bool = True
    counts_turns: bool = False
    ends: tuple[float | None, float | None] = (None, None)  # that the docstring states

    def __post_init__(self) -> None:
        filled = [array for array in self.arrays if array.size]
        self.seen: list[Value] = [item for array in filled for item in array.ravel().tolist()]
        self.are_numbers = bool(filled) and all(array.dtype.kind in "iuf" for array in filled)
        self.has_floats = any(array.dtype.kind == "f" for array in filled)
        self.has_arrays = any(array.ndim for array in self.arrays)
        traits = shared_by(self.arrays) if self.has_arrays else []
        self.traits = [one for one in traits if one.words not in self.by_chance]
        self.are_different = any(one.words == NO_VALUE_TWICE for one in self.traits)

    @property
    def is_a_formula(self) -> bool:
        """Whether it is tokens of several kinds, each of which must stay in its place."""
        return (
            isinstance(self.texts, FormattedTexts) and len({*map(form_of, map(str, self.seen))}) > 1
        )

    @cached_property
    def finite(self) -> list[Value]:
        return [v for v in self.seen if type(v) in (int, float) and math.isfinite(v)] or [0]

    @cached_property
    def are_labels(self) -> bool:
        """Only the values that were seen may be used."""
        if not self.are_numbers:
            return True
        kinds = {*self.finite}
        if any(value % 1 for value in kinds) or not (self.has_arrays and self.may_be_labels):
            return False
        repeats = any(len({*a.tolist()}) < a.size for a in self.arrays if a.ndim == 1)
        return kinds <= {-1, 0, 1} or (repeats and kinds <= {*range(-1, max(len(kinds), FEW) + 1)})

    def range(self, count: int = 0) -> tuple[float, float]:
        """That of the examples. A narrow one is widened, but never across 0, 1 or −1.

        It has room for `count` whole numbers.
        """
        low, high = min(self.finite), max(self.finite)
        if self.has_floats:
            if len({*self.finite}) <= (FEW if self.is_described and self.has_arrays else 1):
                low, high = min(low, low / 2), max(high, high / 2)
        elif self.has_arrays:
            size = max(array.size for array in self.arrays)
            room = max(min(size + 4 - (high - low), 8), 2 * count - (high - low), 0)
            low, high = (low, high + room) if high > 0 else (low - room, high)
        elif self.is_an_index and self.is_described and low >= 0:
            low, high = 0, high + 2
        elif self.counts_turns and 0 < high < MORE_TURNS:
            high += MORE_TURNS
        elif low == high > 0:
            low, high = (low, low + 2) if low <= FEW else (max(low // 2, FEW), low)
        least, most = self.ends
        return low if least is None else max(low, least), high if most is None else min(high, most)

    def draw(
        self, like: np.ndarray, luck: random.Random, is_round: bool, others: Sequence[str] = ()
    ) -> np.ndarray | None:
        """An array of the same shape and type, with all the traits, if one can be found."""
        for attempt in range(TRIES):
            if attempt >= TRIES - 2:
                array = shuffled(like, luck)
            elif like.dtype.kind in "OU" and all(isinstance(one, str) for one in like.flat):
                array = self._words(like, luck, others)
            else:
                array = self._numbers(like, luck, is_round and attempt < TRIES // 2)
            if (mended := self.mended(array)) is not None and self._has_each_label(mended):
                return mended
        return None

    def mended(self, array: np.ndarray, without: Collection[str] = ()) -> np.ndarray | None:
        """With all the traits but those, if it can be given them."""
        traits = [one for one in self.traits if one.words not in without and array.size > 1]
        with np.errstate(all="ignore"):
            for trait in traits:
                array = trait.mended(array)
        return array if all(trait.holds(array) for trait in traits) else None

    def with_columns_of(self, old: np.ndarray, array: np.ndarray) -> np.ndarray:
        """A column of ones, or of labels, stays as it was."""
        if self.special_columns and array.shape == old.shape and array.ndim == 2:
            array = array.copy()
            array[:, self.special_columns] = old[:, self.special_columns]
        return array

    def admits(self, array: np.ndarray) -> bool:
        traits = self.traits if array.size > 1 else ()
        return self._has_each_label(array) and all(trait.holds(array) for trait in traits)

    def _has_each_label(self, array: np.ndarray) -> bool:
        return array.size < 2 or self._always_present <= {*array.ravel().tolist()}

    @cached_property
    def _always_present(self) -> set[Value]:
        if not (self.are_labels and self.are_numbers) or EACH_LABEL in self.by_chance:
            return set()
        kinds = ({*array.ravel().tolist()} for array in self.arrays if array.size)
        return {*self.finite}.intersection(*kinds)

    def _numbers(self, like: np.ndarray, luck: random.Random, is_round: bool) -> np.ndarray:
        if like.size > 1 and self._are_constant:
            return like
        if self.are_labels and like.ndim > 1 and self.traits and luck.random() < 0.5:
            return like[[luck.randrange(len(like)) for _ in like]]
        low, high = self.range(like.size * self.are_different)
        values = [self._number(old, low, high, luck) for old in like.ravel().tolist()]
        if (
            is_round
            and like.dtype.kind in "if"
            and not self.are_labels
            and (like.ndim or self.has_floats)
        ):
            rounded = [
                _rounded(value, low, high, like.size * self.are_different) for value in values
            ]
            values = [
                new if new or 0 in self.finite else old
                for new, old in zip(rounded, values, strict=True)
            ]
        array = np.array(values, like.dtype).reshape(like.shape)
        if like.ndim == 1 and len(like) > 2 and self._repeats:
            for _ in range(luck.randint(0, len(like) // 3 + is_round)):
                at = luck.randrange(len(like))
                array[at] = array[luck.choice([at - 1, luck.randrange(len(like))])]
        for at in self.special_columns if like.ndim == 2 else ():
            array[:, at] = [luck.choice(like[:, at].tolist()) for _ in like]
        return array

    def _number(self, old: Value, low: float, high: float, luck: random.Random) -> Value:
        if isinstance(old, complex):
            return complex(*(round(x * luck.uniform(0.5, 1), 2) for x in (old.real, old.imag)))
        if self.are_labels:
            return luck.choice([one for one in self.seen if type(one) is type(old)] or [old])
        if not math.isfinite(old):
            return old
        seen, is_whole = luck.choice(self.finite), type(old) is int
        if luck.random() < (0.5 if seen == 0 else 0.2 * is_whole):
            return old if is_whole and seen % 1 else seen
        seen = seen or luck.uniform(low, high)
        is_wide = high - low > 30 * abs(seen) or 0 < low * 30 < high
        if is_whole:
            low, high = math.ceil(low), max(math.floor(high), math.ceil(low))
            value = round(seen * luck.uniform(0.5, 1.5)) if is_wide else luck.randint(low, high)
        else:
            value = seen * luck.uniform(0.5, 1.5) if is_wide else luck.uniform(low, high)
            value = float(f"{value:.3g}")
        return min(max(value, low), high)

    def _words(self, like: np.ndarray, luck: random.Random, others: Sequence[str]) -> np.ndarray:
        if self.texts and not like.ndim:
            return np.array(self.texts.draw(luck, others), object)
        words = [*dict.fromkeys(one for one in self.seen if isinstance(one, str))]
        if isinstance(self.texts, FormattedTexts):  # each stays the kind of token that it is
            alike = ([w for w in words if form_of(w) == form_of(old)] for old in like.flat)
            drawn = [luck.choice(some or words) for some in alike]
        else:
            words = luck.sample(words, luck.randint(min(2, len(words)), len(words)))
            made_up = self.texts.vocabulary if self.texts else []
            words += luck.sample(made_up, min(luck.randint(0, like.size), len(made_up)))
            words += [
                word[:-1] for word in words[-1:] if self.texts and self.texts.admits(word[:-1])
            ]
            words = [*dict.fromkeys(words)]
            is_enough = self.are_different and len(words) >= like.size
            drawn = (luck.sample if is_enough else luck.choices)(words, k=like.size)
        return np.array(drawn, object if like.dtype == object else None).reshape(like.shape)

    @cached_property
    def _are_constant(self) -> bool:
        is_shown = all(len({*array.ravel().tolist()}) <= 1 for array in self.arrays)
        return is_shown and len({*self.seen}) < 2

    @cached_property
    def _repeats(self) -> bool:
        is_shown = any(len({*array.ravel().tolist()}) < array.size for array in self.arrays)
        return is_shown or (NO_VALUE_TWICE in self.by_chance and not self.has_floats)

    @cached_property
    def special_columns(self) -> list[int]:
        """The first or last column, if it is constant or holds labels in every example."""

        def is_special(table: np.ndarray, at: int) -> bool:
            kinds = {*table[:, at].tolist()}
            return min(table.shape) > 1 and (
                len(kinds) == 1 or (len(table) > 2 and kinds <= {-1, 0, 1})
            )

        tables = [array for array in self.arrays if array.ndim == 2 and array.size]
        return [at for at in (0, -1) if tables and all(is_special(t, at) for t in tables)]


def shuffled(array: np.ndarray, luck: random.Random) -> np.ndarray:
    return array[luck.sample(range(len(array)), len(array))] if array.ndim else array


def _rounded(value: float, low: float, high: float, count: int) -> float:
    """To one of a few numbers on which arithmetic is exact, so that sums and distances can tie."""
    if not (math.isfinite(value) and low < high):
        return value
    step = max(
        2.0 ** math.floor(math.log2((high - low) / max(count + 2, 4))),
        1 if type(value) is int else 0.25,
    )
    near = (round(value / step) * step + 0.0, math.ceil(low / step) * step + 0.0)
    return next((one for one in near if low <= one <= high), value)
