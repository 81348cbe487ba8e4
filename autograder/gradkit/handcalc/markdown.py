"""The worked examples as Markdown, and the whole of the handcalc/ folder."""

import itertools
import textwrap
from collections.abc import Sequence

from gradkit.handcalc import catalogue, sheet
from gradkit.handcalc.numbers import flat, is_shown_exactly, show
from gradkit.handcalc.steps import Calculation, WorkedStep, apply, solve
from gradkit.kit import Task

WIDTH = 79
INDEX = """\
# On paper first

{advice} Then you know what each number should be.

| Worked example | Blank sheet | Before |
| --- | --- | --- |
{rows}

Cover the worked example, fill in its sheet with any text editor, and run
`gradkit handcalc check`. It names the first wrong step and its likely cause. Once you have written
the code, `gradkit handcalc compare {usual}` shows its numbers beside the example's.

These files are generated from the exact arithmetic that checks your code.
"""


def steps_shown(calculation: Calculation) -> str:
    given = calculation.example
    solution = solve(calculation, given)
    blocks = ["## Given", _indented(sheet.given_lines(calculation, given))]
    for title, steps in itertools.groupby(solution, lambda worked: worked.part.title):
        blocks.append(f"## {title}")
        for worked in steps:
            blocks += [
                f"{_capital(worked.step.title)}: {worked.step.formula}",
                _indented(_sums(worked)),
            ]
    blocks += ["## Result", textwrap.fill(calculation.conclusion(), WIDTH)]
    return "\n\n".join(blocks)


def worked_example(calculation: Calculation) -> str:
    name = calculation.name
    blocks = [
        f"# {calculation.title}",
        textwrap.fill(calculation.introduction, WIDTH),
        steps_shown(calculation),
        "Your turn:",
        _indented(
            [
                f"gradkit handcalc ask {name}      # one step at a time",
                f"gradkit handcalc check {name}    # or fill in handcalc/{name}.txt, then this",
                f"gradkit handcalc compare {name}  # your code beside these numbers",
            ]
        ),
    ]
    return "\n\n".join(blocks) + "\n"


def _sums(worked: WorkedStep) -> list[str]:
    rows = zip(
        worked.labels, apply(worked.step.working, worked.known), flat(worked.value), strict=True
    )
    return [
        f"{label} = {working} {'=' if is_shown_exactly(value) else '≈'} {show(value)}"
        for label, working, value in rows
    ]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _indented(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")


def folder_files(tasks: Sequence[Task]) -> dict[str, str]:
    """The whole of handcalc/ for these tasks, by file name. It is empty if they have no example."""
    examples = catalogue.for_tasks(tasks)
    if not examples.calculations:
        return {}
    files, rows = {}, []
    for calculation in examples.calculations:
        name = calculation.name
        files[f"{name}.md"] = worked_example(calculation)
        files[f"{name}.txt"] = sheet.blank(calculation, calculation.example)
        links = f"[{calculation.title}]({name}.md) | [{name}.txt]({name}.txt)"
        rows.append(f"| {links} | {catalogue.prepares_for(calculation)} |")
    index = INDEX.format(rows="\n".join(rows), advice=examples.advice, usual=examples.usual)
    return files | {"README.md": index}
