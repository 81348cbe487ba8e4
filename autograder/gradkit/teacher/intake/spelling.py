"""Turn the bytes of a name into text. A byte that is no character stays, as a lone surrogate."""

import re
import unicodedata
from collections.abc import Iterable

from gradkit.errors import UnusableInput

BYTES = re.compile("[\udc80-\udcff]+")
ADVICE = "such as --encoding gbk (Chinese), cp932 (Japanese) or cp850 (Western Europe)"


def codec(texts: Iterable[bytes], encoding: str | None) -> str:
    """One --encoding serves every file of a run, so it counts only for those not in UTF-8."""
    if not encoding or not any(is_garbled(decoded(text, "utf-8")) for text in texts):
        return "utf-8"
    return encoding


def decoded(text: bytes, encoding: str) -> str:
    try:
        return text.decode(encoding, "surrogateescape")
    except (LookupError, UnicodeError) as error:
        raise UnusableInput(f"--encoding {encoding} does not fit: {error}") from error


def is_garbled(text: str) -> bool:
    return bool(BYTES.search(text))


def is_legible(name: str) -> bool:
    """A spreadsheet saves a `?` for each letter that its encoding lacks."""
    return bool(name) and "?" not in name and not is_garbled(name)


def tidy(name: str) -> str:
    """A name in one spelling on every system."""
    name = unicodedata.normalize("NFC", name)
    if name.isprintable():
        return name
    return "".join(c if c.isprintable() or is_garbled(c) else "_" for c in name)


def shown(name: str) -> str:
    """Safe to print and store. Unknown bytes get the letters that the zip standard gives them."""
    return BYTES.sub(lambda run: run[0].encode(errors="surrogateescape").decode("cp437"), name)


def marked(text: str) -> str:
    """The same for text that is not from a zip: each unknown byte becomes a mark."""
    return BYTES.sub(lambda run: "\ufffd" * len(run[0]), text)
