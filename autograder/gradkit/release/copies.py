"""Write a copy of a kit into a new folder: the learners', or a teacher's."""

from collections.abc import Sequence
from pathlib import Path

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.kit import Kit, Task
from gradkit.release.contents import Files, encoded, kit_files, learners_files
from gradkit.release.project import pyproject
from gradkit.release.readme import readme

IGNORED = ("__pycache__/", ".venv/", ".hypothesis/", ".pytest_cache/", ".gradkit/", "/model/")
GITIGNORE = "\n".join([*IGNORED, "/submission.zip", ""])
COPIED = ("solutions", "autograder", "exercises", "handcalc", "data", "docs", "reading")


def write_learners_copy(tasks: Sequence[Task], out: Path) -> None:
    """It installs and runs by itself, with no solution, hidden check or seed."""
    refuse_unless_free(out, tasks[0].kit)
    files = learners_files(tasks)
    texts = {"README.md": readme(tasks, files), "pyproject.toml": pyproject(tasks, files)}
    _write(out, files | encoded(texts))


def write_teachers_copy(kit: Kit, out: Path) -> None:
    """The kit with its solutions, and no engine, so that it outlasts an upgrade of gradkit."""
    refuse_unless_free(out, kit)
    _write(out, kit_files(kit))


def _write(out: Path, files: Files) -> None:
    files = files | {".gitignore": GITIGNORE.encode()}
    write_together({out / name: content for name, content in files.items()})


def refuse_unless_free(out: Path, kit: Kit) -> None:
    if out.is_file():
        raise UnusableInput(f"{out} is a file. Name a new or empty folder.")
    if any(map(out.resolve().is_relative_to, [paths.PACKAGE, *(kit.root / n for n in COPIED)])):
        raise UnusableInput(f"{out} is inside a folder that is being copied. Name one elsewhere.")
    if taken := sorted(filter(_is_in_the_way, out.glob("*"))):
        raise UnusableInput(
            f"{out} already holds {taken[0].name}, and nothing is ever overwritten. "
            "Name a new or empty folder."
        )


def _is_in_the_way(path: Path) -> bool:
    """A failed try leaves only empty folders."""
    holds_a_file = path.is_file() or any(map(Path.is_file, path.rglob("*")))
    return (path.name[0] != "." or path.name == ".gitignore") and holds_a_file
