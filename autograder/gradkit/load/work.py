"""A learner's work: the text of each module, by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gradkit import kit
from gradkit.errors import UnusableInput
from gradkit.manifest import EXERCISES

MAX_FILE_BYTES = 1_000_000
MAX_FILES = 200
IMPORTED = re.compile(r"^\s*(?:from|import) +(?!solutions|gradkit|autograder)(\w+)", re.M)


@dataclass(frozen=True)
class Source:
    """One file's code. Modules that share a Source share a namespace, as in a notebook."""

    file: str
    text: str
    folder: str = ""


Work = Mapping[str, Source]


def decode(content: bytes) -> str:
    """Code as text. A comment in another encoding is garbled, which changes no result."""
    return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))


def read_folder(folder: Path) -> Work:
    """The exercise files of a folder, the learner's own modules, and packages that they import."""
    if not folder.is_dir():
        raise UnusableInput(f"{folder} is not a folder. Name the one that holds the exNN files.")
    paths = _modules_in(folder)
    if len(paths) > MAX_FILES:
        raise UnusableInput(f"{folder} holds over {MAX_FILES} Python files: is it the right one?")
    paths.sort(key=lambda path: path.stem in EXERCISES)  # the exact spelling comes last, and wins
    work = {_module_name(path.relative_to(folder)): _read(path, folder) for path in paths}
    code = "\n".join(source.text for source in work.values())
    for package in sorted({*IMPORTED.findall(code)} - work.keys()):
        for path in _modules_in(folder / package, "**/")[:MAX_FILES]:
            work[_module_name(path.relative_to(folder))] = _read(path, folder)
    return work


def _modules_in(folder: Path, below: str = "") -> list[Path]:
    paths = (path for path in sorted(folder.glob(f"{below}*.[pP][yY]")) if path.is_file())
    return [p for p in paths if p.stem.isidentifier() and not re.match("test_|conftest", p.stem)]


def _module_name(path: Path) -> str:
    name = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    return name.lower() if name.lower() in EXERCISES else name


def _read(path: Path, folder: Path) -> Source:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UnusableInput(f"{path} is over {MAX_FILE_BYTES:,} bytes, too large for an exercise.")
    return Source(
        path.relative_to(folder).as_posix(), decode(path.read_bytes()), str(folder.resolve())
    )


def find_folder() -> Path:
    """The learner's exercises: here, above here, or else the kit's own."""
    here = Path.cwd()
    if any((here / exercise.file).is_file() for exercise in EXERCISES.values()):
        return here
    nearby = (folder / "exercises" for folder in (here, *here.parents))
    return next((folder for folder in nearby if any(folder.glob("ex*.py"))), kit.EXERCISES)
