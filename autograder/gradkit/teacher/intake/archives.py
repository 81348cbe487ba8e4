"""Open zips. Nothing is ever unpacked on to the disk."""

import contextlib
import functools
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import IO

from gradkit.errors import UnusableInput

MAX_ENTRIES = 200_000
MAX_FOLDERS_DEEP = 50
MAX_CLASS_BYTES = 8_000_000_000
ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
ENCRYPTED, NAMED_IN_UTF8 = 0x1, 0x800


def open_zip(file: Path | IO[bytes], max_bytes: int) -> zipfile.ZipFile:
    """The zip, unless it is damaged, too large or has a path that leaves its folder."""
    try:
        archive = zipfile.ZipFile(file)
    except DAMAGED as error:
        raise UnusableInput("it is not a zip, or is damaged or cut short") from error
    if cause := _refusal(archive.infolist(), max_bytes):
        archive.close()
        raise UnusableInput(cause)
    return archive


def _refusal(entries: list[zipfile.ZipInfo], max_bytes: int) -> str:
    if len(entries) > MAX_ENTRIES:
        return f"it holds over {MAX_ENTRIES:,} files"
    if sum(entry.file_size for entry in entries) > max_bytes:
        return f"it unpacks to over {max_bytes // 10**6:,} MB"
    paths = [*map(name_of, entries)]
    if any(path.count("/") > MAX_FOLDERS_DEEP for path in paths):
        return f"its folders are over {MAX_FOLDERS_DEEP} deep"
    escaping = next(filter(ESCAPES.search, paths), None)
    return f"its entry {escaping!r} points outside the zip's folder" if escaping else ""


@functools.lru_cache(maxsize=4)
def _class_zip(path: Path, version: tuple[int, int]) -> zipfile.ZipFile:
    try:
        return open_zip(path, MAX_CLASS_BYTES)
    except UnusableInput as error:
        raise UnusableInput(f"{path} is refused: {error}.") from error


def class_zip(path: Path) -> zipfile.ZipFile:
    """A whole class's zip, opened once in each process."""
    status = path.stat()
    return _class_zip(path, (status.st_mtime_ns, status.st_size))


def name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & NAMED_IN_UTF8:  # macOS and Info-ZIP write UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return printable(name.replace("\\", "/").removeprefix("./"))


def printable(name: str) -> str:
    """A file's name in one spelling on every system, and safe to show."""
    return "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & ENCRYPTED:
        raise UnusableInput("it is locked with a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnusableInput("it is not packed by the standard zip method, deflate")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # bounded, even if the stated size is a lie
    except DAMAGED as error:
        raise UnusableInput("its data in the zip is damaged") from error
