"""Draw new values for one piece of a call, like those that the examples have there."""

import random
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from gradkit.infer.traits import shared_by
from gradkit.values.kinds import Value

TRIES = 12
FEW = 3  # kinds of value, which are then labels


class Pool:
    """The pieces that the examples have in one role. `words` are the solution's own strings."""

    def __init__(
        self, arrays: Sequence[np.ndarray], words: Collection[str], any_order: bool
    ) -> None:
        self.arrays, self._words = arrays, words
        self.seen: list[Value] = [item for array in arrays for item in array.ravel().tolist()]
        self.are_numbers = all(a.dtype.kind in "iuf" for a in arrays if a.size) and bool(self.seen)
        self.has_floats = any(array.dtype.kind == "f" for array in arrays if array.size)
        traits = shared_by(arrays) if any(a.ndim for a in arrays) else []
        self.traits = [
            one for one in traits if not (any_order and one.words in ("rising", "falling"))
        ]

    @cached_property
    def finite(self) -> list[Value]:
        return [value for value in self.seen if np.isfinite(value)] or [0]

    @cached_property
    def are_labels(self) -> bool:
        """Only the values that were seen may be used."""
        if not self.are_numbers:
            return True
        kinds = {*self.finite}
        if any(value % 1 for value in kinds) or not any(array.ndim for array in self.arrays):
            return False
        repeats = any(len({*a.ravel().tolist()}) < a.size for a in self.arrays if a.ndim == 1)
        return kinds <= {-1, 0, 1} or (
            repeats and (len(kinds) <= FEW or kinds == {*range(len(kinds))})
        )

    @cached_property
    def range(self) -> tuple[float, float]:
        """That of the examples. A narrow one is widened, but never across 0, 1 or −1."""
        low, high = min(self.finite), max(self.finite)
        if not self.has_floats and any(array.ndim for array in self.arrays):
            room = max(array.size for array in self.arrays if array.ndim) + 4 - (high - low)
            return (
                (low, high + max(min(room, 8), 0))
                if high > 0
                else (low - max(min(room, 8), 0), high)
            )
        if low < high:
            return low, high
        if self.has_floats:
            return min(low, low / 2), max(low, low / 2)
        return (
            (low, low) if low <= 0 else (low, low + 2) if low <= FEW else (max(low // 2, FEW), low)
        )

    def draw(self, like: np.ndarray, luck: random.Random) -> np.ndarray | None:
        """An array of the same shape and type, with all the traits, if one can be found."""
        for attempt in range(TRIES):
            array = self._values(like, luck) if attempt < TRIES - 2 else _shuffled(like, luck)
            with np.errstate(all="ignore"):
                for trait in self.traits:
                    array = trait.mend(array) if trait.mend and array.size > 1 else array
            if self.admits(array):
                return array
        return None

    def admits(self, array: np.ndarray) -> bool:
        if array.size < 2:
            return True
        always = self._always_present if self.are_labels and self.are_numbers else set()
        return always <= {*array.ravel().tolist()} and all(t.holds(array) for t in self.traits)

    @cached_property
    def _always_present(self) -> set[Value]:
        return set.intersection(*({*a.ravel().tolist()} for a in self.arrays if a.size)) & {
            *self.finite
        }

    def _values(self, like: np.ndarray, luck: random.Random) -> np.ndarray:
        if like.size > 1 and len({*like.ravel().tolist()}) == 1 and self._are_constant:
            return like
        if self.are_labels and like.ndim > 1 and self.traits and luck.random() < 0.5:
            return like[[luck.randrange(len(like)) for _ in like]]
        values = [self._value(old, like.dtype, luck) for old in like.ravel().tolist()]
        array = np.array(values, dtype=like.dtype if like.dtype.kind != "U" else None).reshape(
            like.shape
        )
        if like.ndim == 1 and len(like) > 2 and self._repeats and luck.random() < 0.7:
            array[luck.randrange(len(like))] = array[luck.randrange(len(like))]
        for at in self._special_columns if like.ndim == 2 and like.size else ():
            array[:, at] = [luck.choice(like[:, at].tolist()) for _ in like]
        return array

    def _value(self, old: Value, dtype: np.dtype, luck: random.Random) -> Value:
        if isinstance(old, str):
            return self._text(luck)
        if isinstance(old, complex):
            return complex(
                *(round(part * luck.uniform(0.5, 1), 2) for part in (old.real, old.imag))
            )
        if self.are_labels:
            return luck.choice(self.seen)
        if not np.isfinite(old):
            return old
        low, high = self.range
        seen = luck.choice(self.finite)
        if seen == 0 or (dtype.kind != "f" and luck.random() < 0.2):
            return seen if dtype.kind == "f" or not seen % 1 else old
        is_wide = high - low > 30 * abs(seen) or (0 < low * 30 < high)
        value = seen * luck.uniform(0.5, 1.5) if is_wide else luck.uniform(low, high)
        if dtype.kind == "f":
            return min(max(float(f"{value:.3g}"), low), high)
        value = round(value) if is_wide else luck.randint(int(np.ceil(low)), int(high))
        return min(max(value, int(np.ceil(low))), int(high))

    def _text(self, luck: random.Random) -> str:
        """A name, or a word that the solution knows, stays. Free text is put in another order."""
        text = luck.choice([one for one in self.seen if isinstance(one, str)])
        is_a_name = text in self._words or len({*self.seen}) < min(len(self.seen), 2)
        if is_a_name or any(array.ndim for array in self.arrays):
            return text
        lines = text.split("\n")
        if len(lines) > 3:
            return "\n".join([lines[0], *_remixed(lines[1:-1], luck), lines[-1]])
        words = text.split(" ")
        if len(words) > 2 and all(word.strip(".,!?").isalpha() for word in words):
            return " ".join([words[0], *_remixed(words[1:-1], luck), words[-1]])
        if text.isalpha() and len(text) > 2:
            return text[0] + "".join(_remixed([*text[1:]], luck))
        return text

    @cached_property
    def _are_constant(self) -> bool:
        return all(len({*array.ravel().tolist()}) <= 1 for array in self.arrays)

    @cached_property
    def _repeats(self) -> bool:
        return any(len({*array.ravel().tolist()}) < array.size for array in self.arrays)

    @cached_property
    def _special_columns(self) -> list[int]:
        """The first or last column, if it is constant or holds labels in every example."""

        def is_special(table: np.ndarray, at: int) -> bool:
            kinds = {*table[:, at].tolist()}
            return len(table) > 1 and (len(kinds) == 1 or kinds <= {-1, 0, 1})

        tables = [array for array in self.arrays if array.ndim == 2 and array.size]
        return [at for at in (0, -1) if all(is_special(table, at) for table in tables)]


def _shuffled(array: np.ndarray, luck: random.Random) -> np.ndarray:
    return array[luck.sample(range(len(array)), len(array))] if array.ndim else array


def _remixed(items: list[str], luck: random.Random) -> list[str]:
    """One is repeated only if one was."""
    if len({*items}) < len(items):
        return luck.choices(items, k=luck.randint(max(len(items) - 2, 1), len(items) + 2))
    return luck.sample(items, luck.randint(max(len(items) - 2, 1), len(items)))
