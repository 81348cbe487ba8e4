"""Read one student's files, zips inside zips included, within stated limits."""

import hashlib
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from gradkit.errors import UnusableInput
from gradkit.teacher.intake import archives, names
from gradkit.teacher.intake.students import Submission, Upload

MAX_BYTES = 50_000_000  # one file: a notebook's pictures can be large
MAX_STUDENT_BYTES = 200_000_000
MAX_FILES = 500
MAX_DEPTH = 3
WANTED = re.compile(rf"\.(zip|txt|md)$|{names.CODE.pattern}", re.I)
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|gz|bz2|xz)$", re.I)
KIT_FILE = re.compile(r"(^|/)(test_ex\d\d[^/]*|conftest)\.py$|(^|/)docs/[^/]*\.md$")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    attempt: int = 0


@dataclass
class Files:
    """What a student handed in."""

    files: list[File] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # the cause, by name
    others: list[str] = field(default_factory=list)  # of no use to the grader
    _bytes_read: int = 0
    _count: int = 0

    @classmethod
    def of(cls, submission: Submission) -> "Files":
        files = cls()
        for upload in submission.uploads:
            files._take(upload.name, partial(_open, upload), upload.attempt, depth=0)
        return files

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.unreadable, self.others)).encode())
        for file in self.files:
            digest.update(repr((file.name, file.attempt, len(file.content))).encode())
            digest.update(file.content)
        return digest.hexdigest()

    def _take(self, name: str, opened: "Opener", attempt: int, depth: int) -> None:
        if KIT_FILE.search(name):
            return
        if OTHER_ARCHIVE.search(name):
            self.unreadable[name] = "it is an archive, but not a zip"
        elif not WANTED.search(name):
            self.others.append(name)
        elif self._count <= MAX_FILES:
            try:
                self._keep(File(name, self._read(opened), attempt), depth)
            except UnusableInput as error:
                self.unreadable[name] = str(error)
            except OSError as error:
                self.unreadable[name] = error.strerror or str(error)

    def _read(self, opened: "Opener") -> bytes:
        self._count += 1
        if self._count > MAX_FILES:
            raise UnusableInput(f"the submission holds over {MAX_FILES} files; the rest are unread")
        size, read = opened()
        if size > MAX_BYTES:
            raise UnusableInput(f"it is over {MAX_BYTES // 10**6} MB")
        self._bytes_read += size
        if self._bytes_read > MAX_STUDENT_BYTES:
            raise UnusableInput(f"the submission is over {MAX_STUDENT_BYTES // 10**6} MB in all")
        return read()

    def _keep(self, file: File, depth: int) -> None:
        if not file.name.lower().endswith(".zip"):
            self.files.append(file)
            return
        if depth == MAX_DEPTH:
            raise UnusableInput(f"it is a zip inside {MAX_DEPTH} others")
        with archives.open_zip(io.BytesIO(file.content), MAX_STUDENT_BYTES) as archive:
            for entry in archive.infolist():
                name = archives.name_of(entry)
                if name[-1:] not in "/" and not names.has_clutter(name):
                    opened = partial(_open_entry, archive, entry)
                    self._take(f"{file.name}/{name}", opened, file.attempt, depth + 1)


Opened = tuple[int, Callable[[], bytes]]  # the size, and how to read it
Opener = Callable[[], Opened]


def _open(upload: Upload) -> Opened:
    if upload.entry is not None:
        archive = archives.class_zip(upload.path)
        return _open_entry(archive, archive.getinfo(upload.entry))
    if upload.path.is_symlink() or not upload.path.is_file():
        raise UnusableInput("it is a link, and not a file")
    return upload.path.stat().st_size, upload.path.read_bytes


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Opened:
    return entry.file_size, partial(archives.read_entry, archive, entry)
