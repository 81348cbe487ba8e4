"""Arguments that several commands share."""

from pathlib import Path

import click

from gradkit import manifest


def _tasks(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[manifest.Task]:
    return manifest.select(name for names in given for name in names.replace(",", " ").split())


only = click.option(
    "--only",
    "tasks",
    multiple=True,
    callback=_tasks,
    metavar="NAMES",
    help="Just these exercises or functions, such as ex02,ex03 or loss.",
)
folder = click.argument("folder", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
