"""Keep text readable on a console that lacks Greek letters and maths symbols."""

import codecs
import io
import sys

SPELLINGS = {
    **{"λ": "lambda", "Σ": "sum ", "θ": "theta", "√": "sqrt", "²": "^2", "ᵀ": "^T", "≈": "~"},
    **{"−": "-", "–": "-", "·": "*", "×": "x", "±": "+/-", "→": "->", "…": "...", "½": "1/2"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "∂": "d", "█": "#", "░": "-", "✓": "ok", "✗": "x"},
}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end]
    return "".join(SPELLINGS.get(letter, ascii(letter)[1:-1]) for letter in missing), error.end


codecs.register_error("spell_out", _spell_out)


def tolerate_any_console() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")


def printable(text: str, encoding: str) -> str:
    return text.encode(encoding, "spell_out").decode(encoding)
