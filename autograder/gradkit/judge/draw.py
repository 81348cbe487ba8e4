"""Inputs that tell mistakes apart: arrays of many shapes, types and sizes."""

import hashlib
import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gradkit.values.kinds import Rng


@dataclass(frozen=True)
class Style:
    """A kind of input. `m` and `n` are its rows and columns.

    Each array or number that is drawn takes the next letter of `kinds`, round and round. So
    with "iid", the first two arguments hold integers and the third holds decimals.

    s   integers up to 5            f   floats with all their digits
    i   integers up to 30           r   a few repeated values, and the last row repeats the first
    d   numbers with one decimal    0   all zeros, and 1 all ones
    """

    m: int
    n: int
    kinds: str = "f"
    size: float = 1.0  # multiplies every f
    sign: int = 0  # 1 or -1 gives every value that sign
    zeros: bool = False
    offset: float = field(default=0.0, repr=False)  # is added to every f
    harsh: bool = field(default=False, repr=False)  # most wrong answers fail on gentler inputs
    # A slow case is tried only on code with a number in this range, which could be a limit.
    limits: tuple[int, int] | None = field(default=None, repr=False)


SMALL = (Style(1, 1, "s"), Style(2, 1, "s"), Style(3, 2, "s"), Style(2, 2, "d"), Style(3, 2, "d"))
INTEGERS = (  # alone, and beside decimals in each way
    Style(7, 3, "i"),
    Style(4, 2, "iiddd"),
    Style(4, 3, "ddiii"),
    Style(5, 2, "idi"),
    Style(5, 2, "did"),
)
DECIMALS = (Style(5, 3), Style(5, 3), Style(4, 4), Style(3, 5), Style(130, 2, sign=1))
EDGES = (Style(1, 3), Style(6, 1), Style(4, 3, "d", zeros=True), Style(6, 2, sign=-1))
ONES = (Style(3, 2, "1ddd"), Style(3, 2, "d1dd"), Style(3, 2, "dd1d"))
EXTREMES = (Style(5, 2, size=1e-5), Style(6, 3, size=1e5))
TIES = (Style(6, 3, "r", harsh=True), Style(7, 4, "r", harsh=True))
ZEROS = tuple(Style(3, 2, kinds, harsh=True) for kinds in ("0ddd", "d01d", "dd0d", "ddd0"))
LONG = (Style(2053, 1, harsh=True),)
FAR_OUT = (
    Style(4, 2, size=1e-18, harsh=True),
    Style(4, 2, size=1e13, harsh=True),
    Style(7, 2, offset=1e8, harsh=True),
)
CHANGING = Style(5, 4, harsh=True)  # calls that differ in one argument each
ODD = (  # each shares one trait with a check's input, so that a diagnosis can tell traits apart
    *(Style(110, 3), Style(5, 2, sign=1), Style(3, 3, sign=-1), Style(2, 6), Style(1, 2)),
    *(Style(3, 1), Style(5, 2, "d", zeros=True), Style(4, 3, "s")),
    *(Style(4, 2, "1ddd"), Style(4, 2, "dd1d")),
)
TYPICAL = (Style(3, 2, "d"), Style(5, 3))


class Draw:
    """Makes the values of one case, in one style. All of them come from `integers`."""

    def __init__(self, style: Style, key: str, hidden: bool = False) -> None:
        self.style, self.m, self.n = style, style.m, style.n
        self.hidden = hidden
        self.given: list[np.ndarray] = []  # what `integers` has given
        self._kinds = itertools.cycle(style.kinds)
        self._rng = np.random.default_rng(list(hashlib.sha256(key.encode()).digest()))

    def integers(self, low: int, high: int, shape: tuple[int, ...] = ()) -> np.ndarray:
        """From low to high, both included."""
        self.given.append(np.asarray(self._rng.integers(low, high, shape, endpoint=True)))
        return self.given[-1].copy()

    def integer(self, low: int, high: int) -> int:
        return int(self.integers(low, high))

    def uniform(self, low: float, high: float, *shape: int) -> np.ndarray:
        return np.asarray(low + (high - low) * self.integers(0, 10**12, shape) / 10**12)

    def array(self, *shape: int) -> np.ndarray:
        """Values of the style's next type, none of them 0 unless the style asks for zeros."""
        kind = next(self._kinds)
        if kind in "01":
            return np.full(shape, float(kind))
        if kind == "r":
            values = self.integers(-2, 2, shape) * 1.5
            return np.concatenate([values[:-1], values[:1]]) if shape else np.asarray(values)
        if kind == "f":
            values = self.uniform(0.05, 6, *shape) * self.style.size
        else:
            values = self.integers(1, {"s": 5, "i": 30, "d": 49}[kind], shape)
            values = values / 10 if kind == "d" else values
        values = values * (self.style.sign or 1 - 2 * self.integers(0, 1, shape))
        if self.style.zeros:
            values = np.where(np.arange(np.size(values)).reshape(shape) % 3, values, 0)
        return np.asarray(values + self.style.offset if self.style.offset else values)

    def table(self, m: int | None = None) -> np.ndarray:
        """An (m, n) array. With full decimals its columns have unequal scales."""
        values = self.array(m or self.m, self.n)
        return values * np.resize([1, 8, 0.1], self.n) if self.style.kinds == "f" else values

    def number(self) -> Any:
        return self.array().item()

    def between(self, low: float, high: float) -> float:
        """A setting such as a rate: a float, with few digits unless the style has many."""
        value = float(self.uniform(low, high))
        return value if self.style.kinds == "f" else float(f"{value:.1g}")

    def rng(self) -> Rng:
        return Rng(self.integer(0, 10**9))


class Redraw(Draw):
    """Gives what an earlier Draw gave: another version of NumPy may draw other numbers."""

    def __init__(self, style: Style, given: list[np.ndarray], hidden: bool) -> None:
        super().__init__(style, "", hidden)
        self._left = iter(given)

    def integers(self, low: int, high: int, shape: tuple[int, ...] = ()) -> np.ndarray:
        return next(self._left).copy()
