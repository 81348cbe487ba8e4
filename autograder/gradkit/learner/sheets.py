"""What `gradkit handcalc` does with the learner's own sheets."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import click

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.handcalc import catalogue, report
from gradkit.handcalc.ask import ask
from gradkit.handcalc.folder import MarkedSheet, preferred, read_sheet, read_sheets
from gradkit.handcalc.sheet import blank
from gradkit.kit import Kit
from gradkit.learner.home import exercises_or_here, nearby, sheets_folder
from gradkit.seeds import new_seed
from gradkit.views.terminal import wrapped


def _folder(kit: Kit) -> Path:
    here = Path.cwd()
    return here if here.name == "handcalc" else sheets_folder(exercises_or_here(kit))


def _find(kit: Kit, word: str) -> MarkedSheet | None:
    """The sheet meant by a file or an example's name. None if there is no sheet of that name."""
    for path in (Path(word), _folder(kit) / word):
        if path.is_file():
            return read_sheet(path, kit)
    if Path(word).suffix or Path(word).parent != Path():
        raise UnusableInput(f"There is no file {word}.")
    name = catalogue.named(kit, word).name
    sheets, problems = read_sheets(_folder(kit), kit)
    for path, problem in problems.items():
        if path.stem.startswith(name):
            raise UnusableInput(problem)
    return preferred(sheets).get(name)


def describe(marked: MarkedSheet) -> str:
    tally, *details = report.report(marked.sheet, marked.marks)
    headline = wrapped(f"{nearby(marked.path)}: {tally}")
    lines = [click.style(headline, fg="green" if marked.is_right else None, bold=True)]
    if report.faulty(marked.marks):
        lines.append(click.style(wrapped(details.pop(0)), fg="red", bold=True))
    return "\n".join([*lines, *map(wrapped, details)])


def check_sheets(kit: Kit, words: Sequence[str]) -> bool:
    """Print a report for each sheet, and return whether all are right."""
    first = catalogue.names(kit)[0]
    if words:
        sheets = [_existing(kit, word) for word in words]
        problems = []
    else:
        found, unread = read_sheets(_folder(kit), kit)
        sheets = [each for each in found if each.filled]
        problems = list(unread.values())
    reports = [*map(describe, sheets)]
    if reports:
        click.echo("\n\n".join(reports))
    if problems:
        raise UnusableInput("\n".join(problems))
    if not sheets:
        click.echo(
            f"No sheet is started. Fill in one in handcalc/, or try: gradkit handcalc ask {first}"
        )
    return bool(sheets) and all(each.is_right for each in sheets)


def _existing(kit: Kit, name: str) -> MarkedSheet:
    if marked := _find(kit, name):
        return marked
    raise UnusableInput(f"You have no sheet for {name}. Make one: gradkit handcalc sheet {name}")


def ask_sheet(kit: Kit, word: str) -> bool:
    marked = _find(kit, word)
    if marked is None:
        marked = read_sheet(Path(new_sheet(kit, word, practice=False, out=None)), kit)
    ask(marked.sheet, marked.path)
    marked = read_sheet(marked.path, kit)
    click.echo(f"\n{describe(marked)}")
    return marked.is_right


def new_sheet(kit: Kit, name: str, practice: bool, out: Path | None) -> str:
    """Write a blank sheet in a file that is not there yet, and return where."""
    calculation = catalogue.named(kit, name)
    given = catalogue.numbers_for(calculation, "", new_seed()) if practice else calculation.example
    stem = f"{calculation.name}-practice" if practice else calculation.name
    names = itertools.chain([stem], (f"{stem}-{count}" for count in itertools.count(2)))
    paths = (_folder(kit) / f"{each}.txt" for each in names)
    path = out or next(path for path in paths if not path.exists())
    if path.exists():
        raise UnusableInput(f"{path} already exists. Choose another --out.")
    write_atomically(path, blank(calculation, given, practice=practice))
    return nearby(path)
