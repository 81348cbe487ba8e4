"""An exercise's file as the page edits it, and saving that never overwrites a newer change."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.learner.reset import back_up
from gradkit.load.work import MAX_FILE_BYTES

LESSON = re.compile(
    r"""\ufeff?(?:\s*#.*\n)*+\s*[rRuU]?("{3}|'{3})(?:\\(?s:.)|(?!\1)[^\\])*+\1 *\n+"""
)


@dataclass(frozen=True)
class Text:
    head: str  # the lesson, which the page shows typeset and does not edit
    body: str
    version: str

    @classmethod
    def of(cls, content: bytes) -> Self:
        """A byte that is not UTF-8 is kept, so that saving puts it back."""
        text = re.sub(r"\r\n?", "\n", content.decode(errors="surrogateescape"))
        cut = lesson.end() if (lesson := LESSON.match(text)) else 0
        return cls(text[:cut], text[cut:], hashlib.sha256(content).hexdigest()[:16])


def opened(path: Path, stub: str) -> Text:
    if path.exists() and path.stat().st_size > MAX_FILE_BYTES:
        raise UnusableInput(
            f"{path.name} is over {MAX_FILE_BYTES:,} bytes, too large to open here."
        )
    return Text.of(path.read_bytes() if path.exists() else stub.encode())


def save(path: Path, stub: str, text: str, version: str, keeps_backup: bool) -> tuple[bool, Text]:
    """Whether it was saved, and what the file now holds. `version` is the one that was edited."""
    if (now := opened(path, stub)).version != version:
        return False, now
    has_returns = path.exists() and b"\r\n" in path.read_bytes()
    content = as_bytes(text.replace("\n", "\r\n") if has_returns else text)
    if len(content) > MAX_FILE_BYTES:
        raise UnusableInput(
            f"The code is over {MAX_FILE_BYTES:,} bytes, too large for an exercise."
        )
    if keeps_backup and path.exists():
        back_up(path)
    write_atomically(path, content, path.stat().st_mode & 0o777 if path.exists() else 0o666)
    return True, Text.of(content)


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
