import sys

import click

from gradkit.cli import options
from gradkit.manifest import Task


@click.group()
def command() -> None:
    """Write exercises of your own."""


@command.command()
@options.only
def verify(tasks: list[Task]) -> None:
    """Prove that each stub fails, each solution passes and each mistake is named."""
    from gradkit.teacher.proof import prove

    proved = True
    for finding in prove(tasks):
        proved &= finding.holds
        mark = click.style("✓", fg="green") if finding.holds else click.style("✗", fg="red")
        click.echo(f"{mark} {finding.text}")
    sys.exit(0 if proved else 1)
