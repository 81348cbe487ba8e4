from pathlib import Path

import click

from gradkit.cli import options
from gradkit.cli.grade import MOST_LISTED


@click.command()
@click.argument(
    "folders",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--sheet",
    "roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A roster (CSV or xlsx), which gives the rows their ids, names and order.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="term.csv",
    help="The table to write, as .csv or .xlsx. Default: term.csv.",
)
@options.encoding
def command(
    folders: tuple[Path, ...], roster: Path | None, out: Path, encoding: str | None
) -> None:
    """Write one table of every assignment, by student and name.

    Each of FOLDERS is an nbgrader course, the --out of a grading, or a folder of those.
    """
    from gradkit.files import refuse_to_overwrite
    from gradkit.teacher.reports.grades import GRADES_FILE
    from gradkit.teacher.seals import write_keeping_edits
    from gradkit.teacher.spreadsheets.cells import figure
    from gradkit.teacher.spreadsheets.grade_sheet import ClassList
    from gradkit.teacher.term.joining import Term, read_assignments
    from gradkit.teacher.term.marks import are_results

    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise click.BadParameter("it must end in .csv or .xlsx.", param_hint="--out")
    in_use = (
        [out.with_name(GRADES_FILE), out.with_name("manual.csv")] if are_results(out.parent) else []
    )
    if roster:
        in_use.append(roster)
    refuse_to_overwrite([out], in_use)
    assignments = read_assignments(folders)
    people = ClassList(roster, None, encoding).people if roster else []
    term = Term(assignments, people)
    edited = write_keeping_edits(out, term.to_bytes(out.suffix))

    for marks in term.assignments:
        click.echo(
            f"{marks.name} ({figure(marks.max_score)} points): {len(marks.scores)} in the table."
        )
    doubtful = [row for row in term.rows if term.look(row)]
    for row in doubtful[:MOST_LISTED]:
        click.echo(f"{row.student or row.person.name}: {term.look(row)}")
    click.echo(f"Students: {len(term.rows)}, with {len(doubtful)} to look at.")
    if edited:
        click.echo(f"Your edits to the last table are kept in {edited}, and do not count.")
    click.echo(f"Wrote {out}")
