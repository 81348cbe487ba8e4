import contextlib
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Task
from gradkit.learner.home import own_folder
from gradkit.run.launcher import Launcher


@click.command()
@options.what_to_check
def command(folder: Path | None, tasks: list[Task]) -> None:
    """Recheck on every save, and show one problem at a time.

    WHAT is a folder, a file, an exercise's name or number, or a function.
    """
    folder = own_folder(folder, tasks[0].kit)
    with contextlib.closing(Launcher(tasks, ahead=True)) as launcher:
        from gradkit.learner.progress import Progress
        from gradkit.learner.watch import WatchLoop

        WatchLoop(folder, Progress(tasks, launcher)).run()
