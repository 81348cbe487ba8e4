import json
import sys
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Kit, Task
from gradkit.kit.stubs import stub_files
from gradkit.learner import home
from gradkit.load.work import Source, Work, read_folder
from gradkit.run.launcher import Launcher
from gradkit.seeds import SEED_VARIABLE, hidden_seed


@click.command()
@options.kit
@options.what_to_check
@click.option("--hidden", is_flag=True, help="Run the hidden checks too.")
@click.option("--seed", help=f"Their seed. Default: {SEED_VARIABLE}, or else a new one.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--debug",
    is_flag=True,
    help="Run the first failing call again with no time limit, so that breakpoint() works.",
)
def command(
    folder: Path | None,
    kit: Kit,
    tasks: list[Task],
    hidden: bool,
    seed: str | None,
    as_json: bool,
    debug: bool,
) -> None:
    """Check a folder of exercises (default: exercises).

    WHAT is a folder, a file, an exercise's name or number, or a function.
    """
    seed = hidden_seed(hidden, seed, kit)
    work, notes = _work(home.exercises_in(folder, kit), kit)
    launcher = Launcher(tasks)  # it starts up while this process imports NumPy

    from gradkit.engine import Grader
    from gradkit.views import terminal

    with Grader(seed, tasks, launcher) as grader:
        if debug:
            from gradkit.debug import rerun_first

            rerun = rerun_first(grader, work)
            if rerun and rerun.has_failed:
                sys.exit(1)
        result = grader.grade(work)
    result.notes += notes
    click.echo(json.dumps(result.to_json(), indent=1) if as_json else terminal.report(result, kit))
    sys.exit(0 if result.passed else 1)


def _work(folder: Path, kit: Kit) -> tuple[Work, list[str]]:
    """The work to check, and notes about it."""
    if home.is_yet_to_be_written(folder, kit):
        note = (
            f"The kit has no exercises/ yet, so these are the blank stubs. {home.GENERATE} "
            f"To check your own answers, name their folder: {home.nearby(kit.solutions)}"
        )
        return {name: Source(f"{name}.py", text) for name, text in stub_files(kit).items()}, [note]
    work = read_folder(folder, kit)
    if work.keys() & kit.exercises.keys():
        are_our_stubs = home.is_installed(folder) and folder.name == "exercises"
        return work, [home.no_copy_here(kit)] * are_our_stubs
    return work, [home.no_exercise_in(folder, kit)]
