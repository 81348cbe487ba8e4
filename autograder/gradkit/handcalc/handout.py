"""Write a class's personal sheets."""

import re
from collections.abc import Sequence
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.handcalc import catalogue
from gradkit.handcalc.personal import personal_sheet
from gradkit.kit import Kit


def hand_out(kit: Kit, names: Sequence[str], students: Sequence[str], seed: str, out: Path) -> int:
    """Write out/NAME-STUDENT.txt for each, or nothing if one would replace another file."""
    if not (names and seed.strip() and all(map(str.strip, students))):
        raise UnusableInput("The sheets' names, the seed and each student's id cannot be empty.")
    files: dict[Path, str] = {}
    for name in (catalogue.named(kit, name).name for name in names):
        for student in students:
            path = out / (re.sub(r"[^\w.@-]", "_", f"{name}-{student.strip().lower()}") + ".txt")
            text = personal_sheet(kit, name, student, seed)
            if files.setdefault(path, text) != text:
                raise UnusableInput(f"{student!r} and another id would share the file {path.name}.")
            if path.exists() and _content(path.read_bytes()) != _content(text.encode()):
                raise UnusableInput(f"{path} is there already, and differs. Nothing was written.")
    write_together({path: text for path, text in files.items() if not path.exists()})
    return len(files)


def _content(sheet: bytes) -> list[bytes]:
    """Without its comments, which another version may word differently."""
    return [line for line in sheet.splitlines() if not line.startswith(b"#")]
