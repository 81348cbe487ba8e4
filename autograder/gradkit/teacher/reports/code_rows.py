"""Code and messages as the rows that a page shows."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gradkit.teacher.likeness.patterns import DOCSTRING

UNDERLINE = re.compile(r"[\s|│]*[\^~][\^~\s]*")
SHORT_DOCSTRING = 3  # lines
MOST_INDENT = 16  # of a line that is carried over


@dataclass(frozen=True)
class CodeRow:
    number: int | None  # None stands for lines that are left out
    pieces: list[tuple[str, bool]]  # its text, with whether each piece is marked
    is_marked: bool = False

    @property
    def indent(self) -> int:
        text = "".join(piece for piece, _ in self.pieces).expandtabs(4)
        return min(len(text) - len(text.lstrip()), MOST_INDENT)


def listing(
    code: str,
    first: int = 1,
    marked: Collection[int] = (),
    columns: Mapping[int, Sequence[range]] | None = None,
) -> Iterator[CodeRow]:
    """`marked` and `columns` count lines from 1. A long docstring shows only its first line."""
    folded: set[int] = set()
    for found in DOCSTRING.finditer(code):
        start, more = code.count("\n", 0, found.start()) + 1, found[0].count("\n")
        lines = range(start + 1, start + more + 1)
        if more >= SHORT_DOCSTRING and {*lines}.isdisjoint(marked):
            folded.update(lines)
    for at, line in enumerate(code.rstrip().split("\n"), 1):
        if at not in folded:
            yield CodeRow(first + at - 1, _pieces(line, (columns or {}).get(at, ())), at in marked)
        elif at - 1 not in folded:
            yield CodeRow(
                None, [(re.sub(r"\S.*|$", '… """', code.split("\n")[at - 2], count=1), False)]
            )


def _pieces(line: str, spans: Sequence[range]) -> list[tuple[str, bool]]:
    cuts = sorted({0, len(line), *(at for span in spans for at in (span.start, span.stop))})
    return [
        (line[start:stop], any(start in span for span in spans))
        for start, stop in itertools.pairwise(cuts)
    ]


def under_the_headline(message: str) -> list[tuple[str, bool]]:
    """Its other lines, with whether each may wrap: a line and its underline must stay together."""
    blocks: list[tuple[str, bool]] = []
    for line in (line.removeprefix("    ") for line in message.split("\n")[1:]):
        if blocks and UNDERLINE.fullmatch(line):
            blocks[-1] = (f"{blocks[-1][0]}\n{line}", False)
        else:
            blocks.append((line, True))
    return blocks
