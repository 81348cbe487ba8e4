from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Task
from gradkit.learner.home import course_root, own_folder
from gradkit.run.launcher import Launcher


@click.command()
@options.folder
@options.only
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write. Default: submission.zip, beside exercises.",
)
def command(folder: Path | None, tasks: list[Task], out: Path | None) -> None:
    """Write one zip to hand in, and say what is unfinished.

    The zip always holds all of your work: --only narrows just the report.
    """
    folder = own_folder(folder, tasks[0].kit)
    launcher = Launcher(tasks)  # it starts up while this process imports NumPy

    from gradkit.engine import Grader
    from gradkit.learner.submit import submit

    out = out or course_root(folder) / "submission.zip"
    with Grader(None, tasks, launcher) as grader:
        click.echo("\n".join(submit(folder, out, grader)))
