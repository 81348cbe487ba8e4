import json
import sys
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.load.work import find_folder, read_folder
from gradkit.manifest import EXERCISES, Task
from gradkit.run.launcher import Launcher
from gradkit.seeds import SEED_VARIABLE, hidden_seed


@click.command()
@options.folder
@options.only
@click.option("--hidden", is_flag=True, help="Run the hidden checks too.")
@click.option("--seed", help=f"Their seed. Default: {SEED_VARIABLE}, or else a new one.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--debug",
    is_flag=True,
    help="Rerun the first failing call here, untimed, so that breakpoint() works.",
)
def command(
    folder: Path | None,
    tasks: list[Task],
    hidden: bool,
    seed: str | None,
    as_json: bool,
    debug: bool,
) -> None:
    """Check a folder of exercises (default: exercises)."""
    seed = hidden_seed(hidden, seed)
    folder = folder or find_folder()
    work = read_folder(folder)
    launcher = Launcher(tasks)  # it starts up while this process imports NumPy

    from gradkit.debug import rerun_failing_call
    from gradkit.engine import Grader
    from gradkit.views import terminal

    with Grader(seed, tasks, launcher) as grader:
        if debug and rerun_failing_call(grader, work):
            sys.exit(1)
        result = grader.grade(work)
    if not work.keys() & EXERCISES.keys():
        result.notes.append(f"{folder} holds no exercise file, such as ex01_line.py.")
    click.echo(json.dumps(result.to_json(), indent=1) if as_json else terminal.report(result))
    sys.exit(0 if result.passed else 1)
