"""Keep a copy of what gradkit did not write itself, before it is replaced: it may hold notes."""

import re
import zlib
from pathlib import Path

from gradkit.files import write_atomically

FOLDER = "replaced"  # among an assignment's results
SEAL = re.compile(rb"\n<!-- page (\d+) -->\Z")


def sealed(page: bytes) -> bytes:
    """By its last line, a page is known to be gradkit's and unedited."""
    return page + b"\n<!-- page %d -->" % zlib.crc32(page)


def keep_unless_sealed(page: Path, folder: Path) -> None:
    if page.is_file():
        content = page.read_bytes()
        seal = SEAL.search(content[-40:])
        if not seal or sealed(content.removesuffix(seal[0])) != content:
            keep(page, folder / page.name)


def keep(path: Path, copy: Path) -> None:
    """An earlier copy is never overwritten."""
    content = path.read_bytes()
    if copy.exists() and copy.read_bytes() != content:
        copy = copy.with_stem(f"{copy.stem}-{zlib.crc32(content):x}")
    write_atomically(copy, content)
