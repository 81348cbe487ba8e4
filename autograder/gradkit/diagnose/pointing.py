"""Show a piece of the learner's code, underlined."""

import io
import re
import tokenize
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from gradkit.messages import LineNumber, say
from gradkit.run.calls import Spot

MOST_PLACES = 4
WIDEST = 90


class Excerpt(NamedTuple):
    """A spot, counted in characters."""

    line: int
    text: str  # the whole line
    start: int
    end: int

    @property
    def marked(self) -> str:
        return self.text[self.start : self.end]

    @property
    def columns(self) -> dict[str, int]:
        """As editors count them: from 1, with both ends included."""
        return {"line": self.line, "column": self.start + 1, "end_column": self.end}


def place_of(spot: Spot, source: str) -> Excerpt:
    text = "".join(source.split("\n")[spot.line - 1 : spot.line]).rstrip()
    start, end = (len(text.encode(errors="replace")[:n].decode(errors="ignore")) for n in spot[1:])
    if start >= len(text):
        start = end = 0
    start = start or len(text) - len(text.lstrip())
    return Excerpt(spot.line, text, start, end if end > start else len(_without_comment(text)))


def _without_comment(text: str) -> str:
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                return text[: token.start[1]].rstrip() or text
    return text


def places_of(spots: Iterable[Spot], source: str) -> list[Excerpt]:
    """The first on each line."""
    by_line: dict[int, Excerpt] = {}
    for spot in spots:
        by_line.setdefault(spot.line, place_of(spot, source))
    return [place for place in by_line.values() if place.marked][:MOST_PLACES]


def underlined(places: list[Excerpt]) -> Iterator[str]:
    for number, place in enumerate(places):
        yield from [say("detail.also-see", line=LineNumber(place.line))] * (number > 0)
        start, end = _shown_part(place)
        lead = "… " * bool(place.text[:start].strip())
        text = lead + place.text[start:end] + " …" * (end < len(place.text))
        before = lead + place.text[start : place.start]
        marked = place.text[place.start : min(place.end, end)]
        yield say("detail.code", code=text.replace("\t", " "))
        yield say("detail.code", code=" " * width_of(before) + "^" * width_of(marked))


def _shown_part(place: Excerpt) -> tuple[int, int]:
    """A long line is cut between words."""
    indent = min(len(place.text) - len(place.text.lstrip()), place.start)
    if len(place.text) - indent <= WIDEST:
        return indent, len(place.text)
    words = [found.span() for found in re.finditer(r"\w+|\S", place.text)]
    first = max(indent, place.start - WIDEST // 2)
    start = min([place.start, *(at for at, _ in words if at >= first)])
    ends = (end for _, end in words if place.start < end <= start + WIDEST)
    return start, max(ends, default=start + WIDEST)


def width_of(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
