"""Take a submission.zip back in, or one file: an exercise, or a sheet."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.handcalc.sheet import Sheet
from gradkit.kit import Kit
from gradkit.kit.stubs import stub_files
from gradkit.learner.home import sheets_folder
from gradkit.learner.reset import back_up
from gradkit.load.work import MAX_FILE_BYTES, MAX_FILES, NOT_OWN, decode
from gradkit.pages.editing import Text

MOST_BYTES = 4_000_000  # a browser keeps about 5 MB for a site


def load(name: str, content: bytes, folder: Path, kit: Kit) -> tuple[list[str], list[str]]:
    """The files that were loaded, and those of them that took the place of other work."""
    files = _unzipped(name, content) if content.startswith(b"PK") else {name: content}
    stubs = {folder / f"{module}.py": text for module, text in stub_files(kit).items()}
    placed: dict[Path, bytes] = {}
    for inner, data in files.items():
        path = _place(PurePosixPath(inner.replace("\\", "/")), data, folder, kit)
        if path and placed.setdefault(path, data) != data:
            raise UnusableInput(f"{name} holds two different files for {path.name}. Keep one.")
    if not any(path in stubs or path.suffix == ".txt" for path in placed):
        raise UnusableInput(
            f"{name} holds no sheet or exercise of this course, such as {kit.select()[0].file}."
        )
    blank = [path for path in placed if path in stubs and _same(placed[path], stubs[path].encode())]
    new = {p: data for p, data in placed.items() if p not in blank and not _holds(p, data)}
    replaced = [p for p in new if p.exists() and not _holds(p, stubs.get(p, "").encode())]
    for path in replaced:
        back_up(path)
    write_together(new)
    return [path.name for path in new], [path.name for path in replaced]


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            wanted = [one for one in archive.infolist() if _may_be_work(one.filename)]
            sizes = [one.file_size for one in wanted]
            if (
                len(sizes) > MAX_FILES
                or sum(sizes) > MOST_BYTES
                or max([0, *sizes]) > MAX_FILE_BYTES
            ):
                raise UnusableInput(f"{name} holds too much to be a submission.zip.")
            return {one.filename: archive.read(one) for one in wanted}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UnusableInput(f"{name} is damaged, or has a password: {error}") from error


def _may_be_work(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    is_ours = any(map(NOT_OWN.match, path.parts)) or {"autograder", "solutions"} & {*path.parts}
    return path.suffix.lower() in (".py", ".txt") and not is_ours


def _place(inner: PurePosixPath, data: bytes, folder: Path, kit: Kit) -> Path | None:
    """Only the file's own name counts, so that nothing can land outside the two folders."""
    if inner.suffix.lower() == ".txt":
        try:
            sheet = Sheet(decode(data), kit)
        except UnusableInput:
            return None
        kind = "-personal" if sheet.student else "-practice" * sheet.is_practice
        return sheets_folder(folder) / f"{sheet.name}{kind}.txt"
    known = (
        name for name in stub_files(kit) if name.lower() == inner.stem.partition(" (")[0].lower()
    )
    stem = next(known, inner.stem)
    is_code = inner.suffix.lower() == ".py" and not stem.startswith("test_")
    return (
        folder / f"{stem}.py"
        if is_code and (stem.isidentifier() or stem in kit.exercises)
        else None
    )


def _holds(path: Path, data: bytes) -> bool:
    return path.exists() and _same(path.read_bytes(), data)


def _same(one: bytes, other: bytes) -> bool:
    return Text.of(one).body == Text.of(other).body
