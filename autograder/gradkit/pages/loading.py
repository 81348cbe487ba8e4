"""Take a submission.zip back in, or one file: an exercise, or a sheet."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.handcalc.sheet import Sheet
from gradkit.kit import Kit
from gradkit.kit.stubs import stub_files
from gradkit.learner.home import sheets_folder
from gradkit.learner.reset import back_up
from gradkit.load.work import (
    MAX_FILE_BYTES,
    MAX_FILES,
    NOT_OWN,
    THE_ANSWERS,
    decode,
    imported_names,
)
from gradkit.pages.editing import Text

MOST_BYTES = 4_000_000  # a browser keeps about 5 MB for a site


class Loaded(NamedTuple):
    names: list[str]
    replaced: list[str]  # those of them that took the place of other work
    left_out: list[str]


def load(name: str, content: bytes, folder: Path, kit: Kit) -> Loaded:
    """A blank stub never replaces work."""
    files = _unzipped(name, content) if content.startswith(b"PK") else {name: content}
    if max(map(len, files.values()), default=0) > MAX_FILE_BYTES:
        raise UnusableInput(f"{name} is too large to be an exercise or a sheet.")
    stubs = {folder / f"{module}.py": text.encode() for module, text in stub_files(kit).items()}
    places = _places(files, folder, kit)
    if not any(path in stubs or path.suffix == ".txt" for path in places.values()):
        example = kit.select()[0].file
        raise UnusableInput(f"{name} holds no sheet or exercise of this course, such as {example}.")
    new: dict[Path, bytes] = {}
    for inner, path in places.items():
        is_blank = path in stubs and _same(files[inner], stubs[path])
        if not is_blank and new.setdefault(path, files[inner]) != files[inner]:
            raise UnusableInput(f"{name} holds two different files for {path.name}. Keep one.")
    new = {path: data for path, data in new.items() if not _holds(path, data)}
    replaced = [path for path in new if path.exists() and not _holds(path, stubs.get(path, b""))]
    for path in replaced:
        back_up(path)
    write_together(new)
    return Loaded([p.name for p in new], [p.name for p in replaced], sorted(files.keys() - places))


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            wanted = [one for one in archive.infolist() if _may_be_work(one.filename)]
            if len(wanted) > MAX_FILES or sum(one.file_size for one in wanted) > MOST_BYTES:
                raise UnusableInput(f"{name} is too large to be a submission.zip.")
            return {one.filename.replace("\\", "/"): archive.read(one) for one in wanted}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UnusableInput(f"{name} is damaged, or has a password: {error}") from error


def _may_be_work(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    is_ours = any(NOT_OWN.match(part) or part in THE_ANSWERS for part in path.parts)
    is_ours |= path.name.startswith("test_")
    return path.suffix.lower() in (".py", ".txt", ".ipynb") and not is_ours


def _places(files: dict[str, bytes], folder: Path, kit: Kit) -> dict[str, Path]:
    """For the sheets, the exercises, and the files that those import. Folders do not count."""
    imported = imported_names(map(decode, files.values()))
    known = {name.lower(): name for name in (*filter(str.isidentifier, imported), *stub_files(kit))}
    places = {}
    for name, data in files.items():
        path = PurePosixPath(name.lower())
        if path.suffix == ".py" and (stem := known.get(path.stem.partition(" (")[0])):
            places[name] = folder / f"{stem}.py"
        elif path.suffix == ".txt" and (stem := _sheets_name(data, kit)):
            places[name] = sheets_folder(folder) / f"{stem}.txt"
    return places


def _sheets_name(data: bytes, kit: Kit) -> str:
    try:
        sheet = Sheet(decode(data), kit)
    except UnusableInput:
        return ""
    if sheet.student:
        return f"{sheet.name}-personal"
    return f"{sheet.name}-practice" if sheet.is_practice else sheet.name


def _holds(path: Path, data: bytes) -> bool:
    return path.exists() and _same(path.read_bytes(), data)


def _same(one: bytes, other: bytes) -> bool:
    return Text.of(one).body == Text.of(other).body
