"""Arguments that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from gradkit.errors import UnusableInput
from gradkit.kit import Kit, Task, find_kit
from gradkit.kit.choosing import selected

Command = Callable[..., None]
NEAR = "gradkit.near"

kit_folder = click.option(
    "--kit",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder that holds solutions/. Default: the kit that you are in, or the bundled one.",
)
only_names = click.option(
    "--only",
    multiple=True,
    metavar="NAMES",
    help="Just these exercises or functions, with commas between them.",
)
points = click.option(
    "--points",
    multiple=True,
    metavar="NAME=N",
    help="What a function or an exercise is worth. Put commas between several.",
)
handcalc = click.option(
    "--handcalc",
    multiple=True,
    metavar="NAME[=N]",
    help="Count these personal hand-calculation sheets, each worth N points or 5.",
)


def _encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise click.BadParameter(f"{name!r} is no text encoding. Try gbk or cp1252.") from error
    return name or None


encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=_encoding,
    help="Such as gbk or cp1252, for tables and names in a zip that are not UTF-8.",
)


def look_near(context: click.Context, argument: click.Parameter, path: Path | None) -> Path | None:
    """Marks the argument around which the kit is looked for first."""
    context.meta[NEAR] = path
    return path


folder = click.argument(
    "folder", required=False, type=click.Path(path_type=Path), callback=look_near, metavar="[DIR]"
)


def kit(command: Command) -> Command:
    """Adds --kit, and gives the command `kit`."""

    @functools.wraps(command)
    def with_the_kit(**given: Any) -> None:
        command(**given | {"kit": _chosen_kit()})

    return kit_folder(with_the_kit)


def only(command: Command) -> Command:
    """Adds --only, and gives the command `tasks`."""

    @functools.wraps(command)
    def with_the_tasks(only: tuple[str, ...], **given: Any) -> None:
        command(tasks=selected(_chosen_kit(), only), **given)

    return only_names(with_the_tasks)


def what_to_check(command: Command) -> Command:
    """Adds --only and arguments that name a folder, files, exercises or functions.

    It gives the command `folder` and `tasks`.
    """

    @functools.wraps(command)
    def with_both(what: tuple[Path, ...], only: tuple[str, ...], **given: Any) -> None:
        kit = _chosen_kit()
        folders = _folders_of(what)
        if len({folder.resolve() for folder in folders}) > 1:
            raise UnusableInput("Name one folder, or files that are in one folder.")
        names = [_name_in(path, kit) for path in what if not path.is_dir()]
        folder = folders[-1] if folders else None
        command(folder=folder, tasks=selected(kit, [*names, *only]), **given)

    return click.argument(
        "what", nargs=-1, type=click.Path(path_type=Path), callback=_near_first, metavar="[WHAT]..."
    )(only_names(with_both))


def _near_first(
    context: click.Context, argument: click.Parameter, paths: tuple[Path, ...]
) -> tuple[Path, ...]:
    folders = _folders_of(paths)
    look_near(context, argument, folders[0] if folders else None)
    return paths


def _folders_of(paths: tuple[Path, ...]) -> list[Path]:
    """A bare word that is no file names an exercise or a function, and so gives no folder."""
    folders = []
    for path in paths:
        if path.is_dir():
            folders.append(path)
        elif path.is_file() or path.parent != Path():
            folders.append(path.parent)
    return folders


def _name_in(path: Path, kit: Kit) -> str:
    """The exercise or function that a word means. A test file stands for its exercise."""
    if path.stem in kit.exercises:
        return path.stem
    name = path.stem.removeprefix("test_") if path.suffix == ".py" else path.name
    try:
        selected(kit, [name])
    except UnusableInput as error:
        raise UnusableInput(f"{path} is not a folder. {error}") from error
    return name


def show_answers(command: Command) -> Command:
    """Adds --show-answers, which allows the answers of `tasks`. Put it under `only`."""

    @functools.wraps(command)
    def with_the_answers(show_answers: bool, tasks: list[Task], **given: Any) -> None:
        if show_answers:
            tasks = [replace(task, show_answers=task.show_answers is not False) for task in tasks]
        command(tasks=tasks, **given)

    return click.option(
        "--show-answers",
        is_flag=True,
        help="Include the model answers, to compare with after passing. Learners can read them.",
    )(with_the_answers)


def _chosen_kit() -> Kit:
    context = click.get_current_context()
    return find_kit(context.params.get("kit"), context.meta.get(NEAR))
