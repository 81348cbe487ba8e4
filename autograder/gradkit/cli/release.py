from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Kit, Task


@click.command()
@click.argument("out", type=click.Path(path_type=Path), metavar="DIR")
@options.kit
@options.only
@options.show_answers
def command(out: Path, kit: Kit, tasks: list[Task]) -> None:
    """Write the learners' copy: no solutions, hidden checks or seed."""
    from gradkit.release import notices, write_learners_copy

    write_learners_copy(tasks, out)
    click.echo(
        f"Wrote the learners' copy of {kit.title} to {out}. "
        "Its README.md says how to install and start."
    )
    for notice in notices(tasks):
        click.echo(notice)
