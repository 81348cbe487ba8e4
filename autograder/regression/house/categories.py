"""A column of words as a feature: one term for each common value, and one for the rare ones."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regression.house.tables.cells import is_missing
from regression.house.tables.dialect import key

OTHER = "(other)"
UNKNOWN = -1  # the level of a value that is not given or was not seen
NOTHING = {"none", "无"}  # a missing number, but a real answer to "which kind of garage?"
MAX_LEVELS = 600  # of all categories together
MAX_CELLS = 10**8  # rows × levels
MAX_WORK = 2 * 10**10  # rows × levels²


class Words(NamedTuple):
    """A column of text. A value that is not given is ""."""

    texts: list[str]
    codes: np.ndarray  # for each row, its place in `texts`

    def only(self, rows: np.ndarray) -> "Words":
        return Words(self.texts, self.codes[rows])


def given(text: str) -> str:
    return "" if is_missing(text) and key(text) not in NOTHING else " ".join(text.split())


def value_key(text: str) -> str:
    """The same for "Old Town" and "old town", and for 20, 020 and 20.0."""
    with suppress(ValueError):
        if text.replace(".", "").isdecimal():
            return f"{float(text):.16g}"
    return key(text) or text


@dataclass(frozen=True)
class Category:
    name: str
    shares: dict[str, float]  # of the training rows, by level. Some rows may have had none
    rare: tuple[str, ...] = ()  # the values that make up the level OTHER

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.shares]

    @cached_property
    def mix(self) -> np.ndarray:
        """Each level's share among the rows that had one."""
        return np.array([share / sum(self.shares.values()) for share in self.shares.values()])

    @cached_property
    def _levels(self) -> dict[str, int]:
        pooled = dict.fromkeys(map(value_key, self.rare), len(self.shares) - 1)
        return pooled | {value_key(level): at for at, level in enumerate(self.shares)}

    def level(self, text: str) -> int:
        return self._levels.get(value_key(text), UNKNOWN)

    def levels(self, words: Words) -> np.ndarray:
        return np.asarray(np.array([*map(self.level, words.texts)])[words.codes])

    def one_hot(self, words: Words) -> np.ndarray:
        """With the mix subtracted, so that the zeros of an unknown value stand for the average."""
        rows = np.vstack([np.eye(len(self.mix)) - self.mix, np.zeros(len(self.mix))])
        return np.asarray(rows[self.levels(words)])


def learn(columns: Mapping[str, Words], m: int) -> list[Category]:
    """From the `m` training rows. A column with fewer than two levels makes no category."""
    counts = {name: _counts(words) for name, words in columns.items()}
    fewest = min(max(round(math.sqrt(m) / 5), 2), 10)
    sizes = sorted((size for found in counts.values() for size in found.values()), reverse=True)
    room = min(MAX_LEVELS, MAX_CELLS // m, math.isqrt(MAX_WORK // m))
    if len(sizes) > room:
        fewest = max(fewest, sizes[room] + 1)
    categories = []
    for name, found in counts.items():
        rare = {v: size for v, size in found.items() if size < fewest or key(v) == OTHER}
        shares = {value: size / m for value, size in found.most_common() if value not in rare}
        is_pooled = sum(rare.values()) >= fewest
        if is_pooled:
            shares[OTHER] = sum(rare.values()) / m
        if len(shares) > 1:
            categories.append(Category(name, shares, tuple(sorted(rare)) if is_pooled else ()))
    return categories


def _counts(words: Words) -> Counter[str]:
    """The rows of each value, under its commonest spelling."""
    sizes = np.bincount(words.codes, minlength=len(words.texts)).tolist()
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for size, text in sorted(zip(sizes, words.texts, strict=True), key=lambda p: (-p[0], p[1])):
        if size and text:
            counts[spellings.setdefault(value_key(text), text)] += size
    return counts
