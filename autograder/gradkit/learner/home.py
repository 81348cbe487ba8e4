"""The learner's own copy of the course, and the state that is kept beside it."""

from pathlib import Path

from gradkit import kit
from gradkit.errors import UnusableInput
from gradkit.load.work import find_folder
from gradkit.manifest import EXERCISES


def is_installed(folder: Path) -> bool:
    return folder.resolve().is_relative_to(kit.PACKAGE)


def own_folder(given: Path | None) -> Path:
    """The exercises to act on, which are never the installed package's or the reference's."""
    folder = given or find_folder()
    if is_installed(folder):
        raise UnusableInput(
            "There are no exercises of yours here. Go to your copy of the course, or make one "
            "with `gradkit release DIR` and work in DIR."
        )
    if not folder.is_dir():
        raise UnusableInput(f"{folder} is not a folder. Name the one that holds the exNN files.")
    if not has_exercises(folder) and has_exercises(folder / "exercises"):
        return (folder / "exercises").resolve()
    return folder.resolve()


def has_exercises(folder: Path) -> bool:
    return any((folder / exercise.file).is_file() for exercise in EXERCISES.values())


def course_root(folder: Path) -> Path:
    return folder.parent if folder.name == "exercises" else folder


def state_folder(folder: Path) -> Path:
    return course_root(folder) / ".gradkit"


def sheets_folder(folder: Path) -> Path:
    return course_root(folder) / "handcalc"


def nearby(path: Path) -> str:
    """A path as short as the working folder allows."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
