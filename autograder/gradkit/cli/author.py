import itertools
import sys
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Kit, Task

MARKS = {"holds": ("✓", "green"), "fails": ("✗", "red"), "advice": ("!", "yellow")}


@click.group()
def command() -> None:
    """Write exercises of your own."""


@command.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@options.kit
def init(folder: Path, kit: Kit) -> None:
    """Write a copy of a kit, solutions included, for you to change."""
    from gradkit.release import write_teachers_copy

    write_teachers_copy(kit, folder)
    click.echo(f"Wrote the kit to {folder}. Work inside it, or add --kit {folder} to a command.")


@command.command()
@options.kit
def generate(kit: Kit) -> None:
    """Write the kit's exercises/ and handcalc/ again, from its solutions."""
    from gradkit.teacher.generate import regenerate

    click.echo("\n".join(regenerate(kit)) or "Nothing was out of date.")


@command.command()
@options.kit
@options.only
def verify(kit: Kit, tasks: list[Task]) -> None:
    """Say how each function is checked, and what in the kit does not agree."""
    from gradkit.author.proof import Finding, prove
    from gradkit.handcalc.verifying import disagreements
    from gradkit.pages.building import Pages

    proved = True
    on_paper = disagreements(kit) if len(tasks) == len(kit.tasks) else []
    others = itertools.chain(on_paper, Pages(kit, is_static=False).flaws())
    for finding in itertools.chain(prove(tasks), (Finding("fails", text) for text in others)):
        proved &= finding.holds
        mark, colour = MARKS.get(finding.kind, ("   ", None))
        click.echo(f"{click.style(mark, fg=colour)} {finding.text}")
    sys.exit(0 if proved else 1)
