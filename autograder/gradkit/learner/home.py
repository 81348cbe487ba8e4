"""The learner's own copy of the course, and the state that is kept beside it."""

from pathlib import Path

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.kit import Kit
from gradkit.load.work import find_folder, holds_exercises

GENERATE = "Run `gradkit author generate` in the kit to write that folder."


def is_installed(folder: Path) -> bool:
    return folder.resolve().is_relative_to(paths.PACKAGE)


def exercises_or_here(kit: Kit) -> Path:
    """The learner's exercises, or just the working folder for one who has none."""
    folder = find_folder(kit)
    return Path.cwd() if is_installed(folder) else folder


def exercises_in(given: Path | None, kit: Kit) -> Path:
    """The folder that was named, or its exercises/, or else the nearest."""
    folder = given or find_folder(kit)
    is_above_them = folder.resolve() == kit.root or holds_exercises(folder / "exercises", kit)
    if is_above_them and not holds_exercises(folder, kit):
        return folder / "exercises"
    return folder


def is_yet_to_be_written(folder: Path, kit: Kit) -> bool:
    """A teacher's kit need not have an exercises/ folder."""
    is_the_kits = folder.resolve() == kit.root / "exercises"
    return is_the_kits and not folder.exists() and not kit.is_learners_copy


def own_folder(given: Path | None, kit: Kit) -> Path:
    """The exercises to act on, which are never those inside the installed package."""
    if is_installed(given or find_folder(kit)):
        raise UnusableInput(no_copy_here(kit))
    folder = exercises_in(given, kit)
    if is_yet_to_be_written(folder, kit):
        raise UnusableInput(f"{kit.root} has no exercises/ yet. {GENERATE}")
    if not folder.is_dir():
        raise UnusableInput(f"{folder} is not a folder. Name the one that holds the exercises.")
    return folder.resolve()


def no_copy_here(kit: Kit) -> str:
    advice = "" if kit.is_learners_copy else ", or make one: gradkit release DIR --show-answers"
    return f"There are no exercises of yours here. Go to your copy of the course{advice or '.'}"


def no_exercise_in(folder: Path, kit: Kit) -> str:
    return f"{folder} holds no exercise file, such as {kit.select()[0].file}."


def course_root(folder: Path) -> Path:
    return folder.parent if folder.name == "exercises" else folder


def state_folder(folder: Path) -> Path:
    return course_root(folder) / ".gradkit"


def sheets_folder(folder: Path) -> Path:
    return course_root(folder) / "handcalc"


def nearby(path: Path) -> str:
    """A path as short as the working folder allows."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
