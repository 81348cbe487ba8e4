"""The folder in which a student's notebooks run: their files, and over them the teacher's."""

import contextlib
import fnmatch
import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nbgrader.utils import remove, rmtree

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.submission import Submission, Upload
from gradkit.teacher.intake.unpacking import File, open_upload

MOST_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Handout:
    """The teacher's files that are copied, and the names that are not, as nbgrader decides."""

    source: Path
    files: Sequence[Path]
    ignored: Sequence[str]

    def copy_to(self, folder: Path) -> None:
        for path in self.files:
            shutil.copy(path, cleared(folder, path.relative_to(self.source).as_posix()))


@dataclass
class StudentFolder:
    student: str
    path: Path
    handout: Handout
    uploads: Sequence[Upload]
    beside: Sequence[File]  # what lay beside a notebook that was in a folder or a zip

    def lay(self) -> list[str]:
        """Returns a remark on each file that is left out."""
        self.path.mkdir(parents=True, exist_ok=True)
        remarks, room = [], MOST_BYTES
        for upload in self.uploads:
            try:
                if target := self._target(upload.name):
                    size, stream = open_upload(upload)
                    if (room := room - size) < 0:
                        raise UnusableInput(f"the files are over {MOST_BYTES // 10**9} GB in all")
                    with stream() as original, target.open("wb") as copy:
                        shutil.copyfileobj(original, copy)
                    if upload.entry is None:
                        target.chmod(upload.path.stat().st_mode & 0o777 | 0o600)
            except UnusableInput as error:
                remarks.append(f"{upload.name} was left out: {error}.")
        for file in self.beside:
            if target := self._target(file.name):
                target.write_bytes(file.content)
        self.handout.copy_to(self.path)
        return remarks

    def not_laid(self) -> list[Path]:
        """The notebooks that are here now, and the files that `lay` would not bring back."""
        names = [one.name for one in self.uploads] + [one.name for one in self.beside]
        laid = {name for name in names if not name.endswith(".ipynb")}
        laid |= {path.relative_to(self.handout.source).as_posix() for path in self.handout.files}
        files = (path for path in self.path.rglob("*") if path.is_file() and not path.is_symlink())
        return [
            path
            for path in files
            if path.suffix != ".pyc" and path.relative_to(self.path).as_posix() not in laid
        ]

    def put(self, name: str, notebook: str) -> None:
        cleared(self.path, name).write_text(notebook, "utf-8")

    def restorer(self) -> Callable[[], None]:
        """A way back to the present files."""
        before = {*self.path.rglob("*")}

        def restore() -> None:
            for path in sorted({*self.path.rglob("*")} - before):
                delete(path)
            self.lay()

        return restore

    def _target(self, name: str) -> Path | None:
        parts = PurePosixPath(name).parts
        is_ignored = any(fnmatch.filter(parts, pattern) for pattern in self.handout.ignored)
        return None if is_ignored or {"..", "/"} & {*parts} else cleared(self.path, name)


def cleared(folder: Path, name: str) -> Path:
    """A place for a new file, whatever a notebook has put in its way."""
    path = folder / name
    for parent in reversed(path.relative_to(folder).parents[:-1]):
        if (folder / parent).is_symlink() or not (folder / parent).is_dir():
            delete(folder / parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    delete(path)
    return path


def delete(path: Path) -> None:
    if path.is_symlink():
        path.unlink()
    elif path.is_dir():
        rmtree(str(path))
    elif path.exists():
        remove(str(path))


def digest(submission: Submission) -> str:
    found = hashlib.sha256()
    for upload in submission.uploads:
        found.update(repr((upload.name, upload.attempt)).encode())
        with contextlib.suppress(UnusableInput, OSError), open_upload(upload)[1]() as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                found.update(block)
    return found.hexdigest()


@contextlib.contextmanager
def for_a_while(folder: Path) -> Iterator[Path]:
    made = [parent for parent in folder.parents if not parent.exists()]
    delete(folder)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        delete(folder)
        for parent in made:
            with contextlib.suppress(OSError):
                parent.rmdir()
