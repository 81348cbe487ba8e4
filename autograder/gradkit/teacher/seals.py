"""Tell whether a person has edited a table since gradkit wrote or read it, and keep the edits."""

import hashlib
import itertools
from pathlib import Path

from gradkit.files import write_together, writing


def write_keeping_edits(path: Path, content: bytes) -> Path | None:
    """Write a table. If a person has edited the last one, it is put aside: returns where to."""
    kept = {}
    with writing(path):
        last = path.read_bytes() if path.is_file() and is_edited(path) else None
    if last is not None:
        spare = (path.with_stem(f"{path.stem}.edited-{count}") for count in itertools.count(1))
        kept[next(name for name in spare if not name.exists() or name.read_bytes() == last)] = last
    write_together(kept | {path: content, seal_of(path): _digest(content)})
    return next(iter(kept), None)


def seal(path: Path, content: bytes) -> None:
    """Remember what a file held when it was used."""
    write_together({seal_of(path): _digest(content)})


def is_edited(path: Path) -> bool:
    return not (
        seal_of(path).is_file() and seal_of(path).read_bytes() == _digest(path.read_bytes())
    )


def seal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
