"""What a syntax error means, for one who cannot read Python's own message."""

import re
import unicodedata

from gradkit.messages import say
from gradkit.run.calls import Spot

TEXT_OR_COMMENT = re.compile(r"\"[^\"]*\"|'[^']*'|#.*")
MEANT = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="}
MEANT |= {
    "≠": "!=",
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
    "。": ".",
    "、": ",",
    "【": "[",
    "】": "]",
}
POWERS = "²³"
# Each is a pattern for Python's message, one for the piece of the line, and a key in messages.toml.
MEANINGS = [
    ("", r"[\w)\]]'(?![^']*')", "transpose"),
    ("", r"^ *>>>", "prompt"),
    ("unexpected indent", "", "too-far-in"),
    ("expected an indented block", "", "not-indented"),
    ("unindent does not match", "", "out-of-line"),
    ("tabs and spaces", "", "tabs"),
    ("never closed", "", "not-closed"),
    ("unmatched|does not match opening", "", "not-opened"),
    ("unterminated", "", "quote"),
    ("'return' outside", "", "return-outside"),
    ("", r"\belse if\b|\belseif\b", "else-if"),
    ("", r"&&|\|\||!(?!=)", "logic"),
    ("", r"(?<=[A-Za-z_)\]] )\.[*/^]|(?<=[A-Za-z_)\]])\.[*/^]", "dot-operator"),
    ("", r"(?<=\w)(\+\+|--) *;?$", "plus-plus"),
    ("", r"=<|=>|~=|<>", "comparison"),
    ("", r"\blambda\b(?![\w, ]*:)", "lambda"),
    ("invalid .* literal", r"(?<![\w.])\d+\.?\d*[A-Za-z_]\w*", "no-times"),
    ("expected ':'", "", "colon"),
    ("Maybe you meant '=='", r"(?<![=!<>])=(?!=)", "one-equals"),
    ("follows keyword", r"where\(\w+ *=(?!=)", "one-equals"),
    ("call to 'print'", "print", "print"),
    (
        "forgot a comma|invalid syntax",
        r"(?<=[\d)]) +(?!(?:and|or|if|else|for|in|is|not)\b)\w+",
        "no-operator",
    ),
]


def explained(reason: str, line: int, source: str) -> tuple[str, Spot]:
    """The meaning, or else Python's words, and the piece of the line that it is about."""
    if opening := _open_docstring(source, line):
        return say("syntax.docstring"), Spot(opening)
    text = "".join(source.split("\n")[line - 1 : line])
    code = TEXT_OR_COMMENT.sub(lambda found: " " * len(found[0]), text)

    def spot(start: int, end: int) -> Spot:
        return Spot(line, *(len(text[:at].encode(errors="replace")) for at in (start, end)))

    for at, char in enumerate(code):
        if not char.isascii() and not f"_{char}".isidentifier() and char != "\ufffd":
            return _foreign(char), spot(at, at + 1)
    for message, piece, key in MEANINGS:
        if re.search(message, reason) and (found := re.search(piece, code)):
            return say(f"syntax.{key}", piece=found[0].strip()), spot(*found.span())
    return reason, Spot(line)


def _open_docstring(source: str, line: int) -> int | None:
    """Where the docstring around this line starts, if it is never closed."""
    lines = source.split("\n")
    starts = [at for at, text in enumerate(lines) if text.startswith(("def ", "class "))]
    first = max((at for at in starts if at < line), default=len(lines))
    block = lines[first : next((at for at in starts if at > first), None)]
    marks = [at for at, text in enumerate(block, first + 1) for _ in range(text.count('"""'))]
    return marks[0] if len(marks) % 2 else None


def _foreign(char: str) -> str:
    meant = MEANT.get(char, unicodedata.normalize("NFKC", char))
    if char in POWERS:
        return say("syntax.power", piece=char, meant=meant)
    if meant.isspace() or not char.isprintable():
        return say("syntax.space")
    return say("syntax.look-alike" if meant.isascii() else "syntax.symbol", piece=char, meant=meant)
