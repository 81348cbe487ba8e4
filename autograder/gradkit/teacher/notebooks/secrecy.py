"""Keep hidden tests out of what a student reads."""

import functools
import re

from gradkit.messages import say
from gradkit.teacher.notebooks.master import Master

LITERAL = re.compile(r"""(?<=")[^"\n]{3,}(?=")|(?<=')[^'\n]{3,}(?=')|(?<![\w.])\d[\d.]{2,}""")
VALUE = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)|-?(?<![\w.])\d[\d.]+\d""")
SHORTEST_LINE = 10


@functools.lru_cache(maxsize=64)
def secrets_of(master: Master) -> list[str]:
    """The lines, texts and longer numbers that only the hidden parts have."""
    hidden = [
        line.strip()
        for cell in master.cells
        if cell.whole != cell.given
        for line in cell.whole.split("\n")
    ]
    pieces = {line for line in hidden if len(line) >= SHORTEST_LINE}
    pieces |= {literal for line in hidden for literal in LITERAL.findall(line)}
    given = "\n".join(cell.given for cell in master.cells)
    return [piece for piece in pieces if piece not in given]


def without_values(text: str, known: str) -> str:
    """A value that is not in the known text may have been computed from a hidden test's input."""

    def unless_known(value: re.Match[str]) -> str:
        if (value[2] or value[0].lstrip("-")) in known:
            return value[0]
        return say("tested.hidden-text" if value[2] else "tested.hidden-number")

    masked = VALUE.sub(unless_known, text)
    return text if masked == text else masked  # a message keeps its id


def gives_away(text: str, master: Master) -> bool:
    found = (secret for secret in secrets_of(master) if secret in text)
    return any(re.search(rf"(?<!\w){re.escape(secret)}(?!\w)", text) for secret in found)
