"""Work a sheet prompt by prompt. Each right step is saved into its blank lines."""

import contextlib
import re
from pathlib import Path

import click

from gradkit.files import write_atomically
from gradkit.handcalc import report
from gradkit.handcalc.marking import StepMark, StepMarker, entries_of, mark_step
from gradkit.handcalc.numbers import parse
from gradkit.handcalc.sheet import Sheet, SheetEntry, given_lines, with_answer
from gradkit.handcalc.steps import WorkedStep
from gradkit.kit import Kit
from gradkit.load.work import decode
from gradkit.views.terminal import wrapped

HOW = "Type one number each time. ? shows the formula with your numbers. An empty line stops."


def ask(sheet: Sheet, path: Path) -> None:
    """Ask for each step that is not done yet, until the learner stops."""
    marker = StepMarker(sheet.calculation, sheet.given())
    part = None
    click.secho(sheet.calculation.title, bold=True)
    click.echo(f"{wrapped(sheet.calculation.introduction)}\n{wrapped(HOW)}")
    with contextlib.suppress(click.Abort):
        for worked in marker.steps:
            entries = entries_of(sheet, worked)
            mark = mark_step(marker, worked, entries)
            if mark.status == "blank":
                if worked.part is not part:
                    part = worked.part
                    _introduce(sheet, mark)
                _save(path, sheet.kit, worked, _until_right(marker, mark, entries))


def _introduce(sheet: Sheet, mark: StepMark) -> None:
    click.secho(f"\n[{mark.worked.part.title}]", bold=True)
    now = {name: mark.known[name] for name in mark.known["given"]}
    click.echo("\n".join(f"  {text}" for text in given_lines(sheet.calculation, now)))


def _until_right(
    marker: StepMarker, blank: StepMark, entries: list[list[SheetEntry]]
) -> dict[int, str]:
    """What the learner typed for each open entry, once none of it is wrong."""
    worked = blank.worked
    click.secho(f"\n{worked.step.title}:  {worked.step.formula}", fg="cyan")
    texts = [found[0].text if found else "" for found in entries]
    open_entries = [at for at, text in enumerate(texts) if not text]
    wanted = open_entries
    while wanted:
        for at in wanted:
            texts[at] = _number(worked.labels[at], report.working(blank)[at])
        mark = marker.mark(worked, [*map(parse, texts)])
        wanted = [at for at in mark.off if at in open_entries]
        if mark.off:
            labels = ", ".join(worked.labels[at] for at in mark.off)
            click.secho(f"  ✗ Look again at {labels}.", fg="red")
            click.echo("\n".join(wrapped(f"    {text}") for text in report.explanation(mark)))
    if mark.earned:
        click.secho("  ✓ Right.", fg="green")
    return {at: texts[at] for at in open_entries}


def _number(label: str, working: str) -> str:
    while True:
        typed: str = click.prompt(f"  {label}", "", show_default=False, prompt_suffix=" = ")
        answer = re.split("[=≈]", typed)[-1].strip()
        if typed.strip().lower() in ("", "q"):
            raise click.Abort
        if parse(answer):
            return " ".join(answer.split())
        click.echo(f"    {working if answer == '?' else 'One number, please: 6.25, 6,25 or 25/4.'}")


def _save(path: Path, kit: Kit, worked: WorkedStep, answers: dict[int, str]) -> None:
    """Read the file afresh, in case it has been edited meanwhile."""
    content = path.read_bytes()
    entries = entries_of(Sheet(decode(content), kit), worked)
    for at, answer in answers.items():
        if entries[at] and not entries[at][0].text:
            content = with_answer(content, entries[at][0].line, answer)
    write_atomically(path, content)
