"""List the files of a folder or a zip, without reading them."""

import os
from collections.abc import Iterator
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import archives, clutter, spelling, unpacking
from gradkit.teacher.intake.submission import Upload

MAX_CLASS_BYTES = 8_000_000_000


def of_zip(path: Path, encoding: str | None) -> list[Upload]:
    try:
        entries = archives.entries(archives.class_zip(path), encoding)
        unpacking.refuse_past(MAX_CLASS_BYTES, entries)
    except UnusableInput as error:
        raise UnusableInput(f"{path} is refused: {error}.") from error
    return [Upload(name, path, entry.filename) for name, entry in entries]


def of_folder(root: Path, encoding: str | None, leave_out: Path | None = None) -> list[Upload]:
    found = [*_walk(root, encoding, leave_out)]
    kept = clutter.cleared([name for name, _ in found])
    return [Upload(name, path) for name, (_, path) in zip(kept, found, strict=True) if name]


def _walk(root: Path, encoding: str | None, leave_out: Path | None) -> Iterator[tuple[str, Path]]:
    for top, folders, files in os.walk(root):
        here = Path(top)
        folders[:] = sorted(name for name in folders if _is_wanted(here / name, leave_out))
        prefix = "".join(f"{_spelt(part, encoding)}/" for part in here.relative_to(root).parts)
        links = [name for name in folders if (here / name).is_symlink()]
        if not files:
            yield prefix, here
        for name in sorted((*files, *links)):
            yield prefix + _spelt(name, encoding), here / name


def _spelt(name: str, encoding: str | None) -> str:
    """On Linux, an unpacked file keeps the bytes that its name had in the zip."""
    if encoding and spelling.is_garbled(name):
        name = spelling.decoded(os.fsencode(name), encoding)
    return spelling.tidy(name)


def _is_wanted(folder: Path, leave_out: Path | None) -> bool:
    is_output = leave_out and folder.name == leave_out.name and folder.resolve() == leave_out
    return not clutter.is_clutter(folder.name) and not is_output
