"""Numbers as people write them, and whether one is a fair rounding of another."""

import functools
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gradkit.formulas.choice import Value

ROUNDING_RULE = "Keep at least three significant digits, or two in a number below 1."
DRIFT = Fraction(1, 1000)  # the share by which rounding inside a step may move its result
SHOWN_PLACES = 4
EXACT_PLACES = 6  # a number that ends within these is shown in full
MAX_LENGTH = 40

SYMBOLS = str.maketrans("−–—‒‐‑－,，．⁄∕÷", "-------...///")
DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?"
NUMBER = re.compile(rf"([+-]?) ?(?:(\d+) (?=\d+ ?/))?({DECIMAL})(?: ?/ ?(-?{DECIMAL}))?")


@dataclass(frozen=True)
class Written:
    """A number, and the size of its last decimal place, which is 0 for a fraction."""

    value: Fraction
    place: Fraction = Fraction(0)

    def rounds(self, exact: Fraction) -> bool:
        return abs(self.value - exact) <= self.place / 2

    def stands_for(self, exact: Fraction) -> bool:
        """Whether this is the exact number, or that number sensibly rounded."""
        enough_digits = abs(self.value) >= (100 if abs(exact) >= 1 else 10) * self.place
        drifted = abs(self.value - exact) <= DRIFT * abs(exact) and _is_long(exact)
        return self.value == exact or (enough_digits and self.rounds(exact)) or drifted


def _is_long(number: Fraction) -> bool:
    """Whether it has more than three significant digits."""
    return Fraction(f"{float(number):.3g}") != number


def parse(text: str) -> Written | None:
    """A decimal with a point or a comma, a fraction or a mixed number. None for anything else."""
    text = re.sub("[¼-¾⅐-⅞]", lambda half: " " + unicodedata.normalize("NFKC", half[0]), text)
    text = " ".join(text.translate(SYMBOLS).lower().split()).rstrip(".…; ").strip("\"'~ ")
    match = NUMBER.fullmatch(re.sub(r"^\((.*)\)$", r"\1", text).strip())
    if match is None or len(text) > MAX_LENGTH:
        return None
    sign, whole, top, bottom = match.groups()
    if bottom and not Fraction(bottom):
        return None
    size = int(whole or 0) + Fraction(top) / Fraction(bottom or 1)
    value = -size if sign == "-" else size
    digits, _, exponent = top.partition("e")
    place = Fraction(10) ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return Written(value, Fraction(0) if bottom else place)


def exactly(value: Value) -> Value:
    """As fractions. A float, which only exp and a root bring in, keeps twelve digits."""
    return shaped([n if type(n) is Fraction else _fraction(n) for n in flat(value)], value)


def _fraction(number: Value) -> Fraction:
    return Fraction(f"{number:.12g}" if isinstance(number, float) else number)


def flat(value: Value) -> list[Fraction]:
    return list(np.asarray(value, dtype=object).ravel())


def shaped(entries: list[Fraction], like: Value) -> Value:
    return np.array(entries, dtype=object).reshape(np.shape(like))[()]


def has_places(number: Fraction, places: int) -> bool:
    return bool(10**places % number.denominator == 0)


def is_shown_exactly(number: Fraction) -> bool:
    return has_places(number, EXACT_PLACES)


@functools.singledispatch
def show(number: Value) -> str:
    places = EXACT_PLACES if is_shown_exactly(Fraction(number)) else SHOWN_PLACES
    return f"{float(number):z.{places}f}".rstrip("0").rstrip(".").replace("-", "−")


@functools.singledispatch
def term(number: Value) -> str:
    """As it is written inside a formula: in brackets if negative."""
    return f"({show(number)})" if number < 0 else show(number)


def listed(value: Value, separator: str = ", ") -> str:
    return separator.join(map(show, flat(value)))


def total(values: Value, power: str = "") -> str:
    return " + ".join(term(value) + power for value in flat(values))


def products(first: Value, second: Value) -> str:
    pairs = zip(flat(first), flat(second), strict=True)
    return " + ".join(f"{term(a)}·{term(b)}" for a, b in pairs)
