import click

from gradkit import manifest
from gradkit.learner.home import own_folder, place


@click.command()
@click.argument("name", default="", metavar="[NAME]")
def command(name: str) -> None:
    """Give the next hint: a nudge, the formula, then the outline.

    NAME is a function or an exercise. Default: the function that you are working on.
    """
    from gradkit.learner.hint import current_task, next_hint

    tasks = manifest.select([name])
    task = tasks[0] if len(tasks) == 1 else current_task(own_folder(None), tasks)
    if task is None:
        click.echo(f"All passed. For one function's hints, name it: gradkit hint {tasks[0].name}")
    else:
        click.echo(next_hint(place(), task))
