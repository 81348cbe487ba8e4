import sys
from pathlib import Path

import click

from gradkit import kit
from gradkit.cli import options
from gradkit.errors import UnusableInput
from gradkit.manifest import Task


@click.group()
@click.pass_context
def command(context: click.Context) -> None:
    """Write exercises of your own."""
    here = Path.cwd().resolve()
    another_kit = (here / "autograder" / "gradkit").is_dir() and here != kit.ROOT
    if another_kit and context.invoked_subcommand != "init":
        raise UnusableInput("The gradkit that runs is not the one in this folder: pip install -e .")


@command.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
def init(folder: Path) -> None:
    """Write a copy of the whole kit, solutions included, for you to change."""
    from gradkit.release import write_teachers_copy

    write_teachers_copy(folder)
    click.echo(f"Wrote the kit to {folder}. Make it the one that runs: pip install -e {folder}")


@command.command()
def generate() -> None:
    """Write the kit's exercises/ and handcalc/ again, from solutions/ and the formulas."""
    from gradkit.teacher.generate import regenerate

    click.echo("\n".join(regenerate()) or "Nothing was out of date.")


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
