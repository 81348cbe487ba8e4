import importlib.util
import sys
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Kit
from gradkit.seeds import SEED_VARIABLE


@click.group()
def command() -> None:
    """Work examples on paper, and check each step.

    To list the examples, run: gradkit handcalc show
    """


@command.command()
@click.argument("name", required=False)
@options.kit
def show(kit: Kit, name: str | None) -> None:
    """Show a worked example, or list them all."""
    from gradkit.handcalc import catalogue, markdown

    if name is None:
        width = max(map(len, catalogue.names(kit))) + 2
        for each in catalogue.calculations(kit).values():
            click.echo(f"{each.name:{width}}{each.title}, for {catalogue.prepares_for(each)}")
        return
    for line in markdown.worked_example(catalogue.named(kit, name)).splitlines():
        click.secho(line, bold=line.startswith("#"))


@command.command()
@click.argument("sheets", nargs=-1, metavar="[NAME|FILE]...")
@options.kit
def check(kit: Kit, sheets: tuple[str, ...]) -> None:
    """Check filled sheets (default: every one that you have started)."""
    from gradkit.learner.sheets import check_sheets

    sys.exit(0 if check_sheets(kit, sheets) else 1)


@command.command()
@click.argument("sheet", metavar="NAME|FILE")
@options.kit
def ask(kit: Kit, sheet: str) -> None:
    """Work a sheet prompt by prompt, saving each right step."""
    from gradkit.learner.sheets import ask_sheet

    sys.exit(0 if ask_sheet(kit, sheet) else 1)


@command.command()
@click.argument("name")
@options.folder
@options.kit
def compare(kit: Kit, name: str, folder: Path | None) -> None:
    """Set your code beside a worked example."""
    from gradkit.handcalc import catalogue
    from gradkit.handcalc.compare import compare
    from gradkit.learner.home import own_folder
    from gradkit.load.work import read_folder

    calculation = catalogue.named(kit, name)
    lines, agrees = compare(kit, calculation, read_folder(own_folder(folder, kit), kit))
    click.echo("\n".join(lines))
    sys.exit(0 if agrees else 1)


@command.command()
@click.argument("name")
@click.option("--practice", is_flag=True, help="Use new numbers, not the worked example's.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: a new one in handcalc.",
)
@options.kit
def sheet(kit: Kit, name: str, practice: bool, out: Path | None) -> None:
    """Write a blank sheet."""
    from gradkit.learner.sheets import new_sheet

    path = new_sheet(kit, name, practice, out)
    click.echo(f"Wrote {path}. Fill it in, then run: gradkit handcalc check {path}")


@click.command()
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@click.option(
    "--sheets", metavar="NAMES", help="With commas between. Default: the kit's usual sheet."
)
@click.option(
    "--seed", envvar=SEED_VARIABLE, required=True, show_envvar=True, help="The course's seed."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write them in.",
)
@options.kit
def handout(kit: Kit, students: tuple[str, ...], sheets: str | None, seed: str, out: Path) -> None:
    """Write each student's personal sheets."""
    from gradkit.handcalc import catalogue
    from gradkit.handcalc.handout import hand_out

    names = [catalogue.usual(kit)] if sheets is None else sheets.replace(",", " ").split()
    count = hand_out(kit, names, students, seed, out)
    click.echo(f"Sheets written to {out}: {count}. Each student puts theirs in handcalc/.")


if importlib.util.find_spec("gradkit.handcalc.handout"):  # which the learners' copy lacks
    command.add_command(handout)
