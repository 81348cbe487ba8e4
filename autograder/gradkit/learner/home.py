"""The learner's own copy of the course, and the state that is kept beside it."""

from pathlib import Path

from gradkit import kit
from gradkit.errors import UnusableInput
from gradkit.load.work import find_folder
from gradkit.manifest import EXERCISES, Exercise

PRISTINE = kit.PACKAGE / "pristine"  # the stubs, in a copy that has no solutions to make them from


def pristine(exercise: Exercise) -> bytes:
    """An exercise's file as it was handed out."""
    if PRISTINE.is_dir():
        return (PRISTINE / exercise.file).read_bytes()
    from gradkit.stubs import stub  # which the learners' copy lacks

    return stub(exercise).encode()


def _is_installed(folder: Path) -> bool:
    return folder.resolve().is_relative_to(kit.PACKAGE)


def place() -> Path:
    """The learner's exercises, or just the working folder for one who has none."""
    folder = find_folder()
    return Path.cwd() if _is_installed(folder) else folder


def own_folder(given: Path | None) -> Path:
    """The exercises to act on, which are never those inside the installed package."""
    folder = given or find_folder()
    if _is_installed(folder):
        advice = "" if PRISTINE.is_dir() else ", or make one with `gradkit release DIR`"
        raise UnusableInput(
            f"There are no exercises of yours here. Go to your copy of the course{advice}."
        )
    if not folder.is_dir():
        raise UnusableInput(f"{folder} is not a folder. Name the one that holds the exNN files.")
    if not _has_exercises(folder) and _has_exercises(folder / "exercises"):
        return (folder / "exercises").resolve()
    return folder.resolve()


def _has_exercises(folder: Path) -> bool:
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
