from pathlib import Path

import click

from gradkit.cli import options
from gradkit.cli.course import points
from gradkit.files import write_atomically
from gradkit.manifest import Task
from gradkit.seeds import SEED_VARIABLE, new_seed


@click.command()
@click.option(
    "--out",
    default="autograder.zip",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write.",
)
@options.only
@points
@click.option(
    "--seed",
    envvar=SEED_VARIABLE,
    help=f"Of the hidden checks. Default: {SEED_VARIABLE}, this course's, or else a new one.",
)
def command(out: Path, tasks: list[Task], points: tuple[str, ...], seed: str | None) -> None:
    """Export an autograder to upload to Gradescope."""
    from gradkit.teacher.course.creating import course_around
    from gradkit.teacher.gradescope import autograder_zip
    from gradkit.teacher.rubric import Rubric, kept_seed, with_points

    course = course_around(Path.cwd())
    rubric = Rubric(
        with_points(tasks, points), seed or (kept_seed(course) if course else new_seed())
    )
    write_atomically(out, autograder_zip(rubric))
    total = sum(rubric.points.values())
    click.echo(f"Wrote {out}, worth {total:g} points. It holds the seed: keep it from students.")
