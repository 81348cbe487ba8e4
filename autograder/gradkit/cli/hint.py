import click

from gradkit.kit import Task, find_kit
from gradkit.learner.home import exercises_or_here, is_yet_to_be_written, own_folder


@click.command()
@click.argument("name", default="", metavar="[NAME]")
def command(name: str) -> None:
    """Give the next hint.

    NAME is a function or an exercise. Default: the function that you are working on.
    """
    from gradkit.learner.hint import current_task, next_hint

    kit = find_kit()
    tasks = kit.select([name])
    folder = exercises_or_here(kit)
    task: Task | None = tasks[0]
    if len(tasks) > 1 and not is_yet_to_be_written(folder, kit):
        task = current_task(own_folder(None, kit), tasks)
    if task is None:
        click.echo(f"All passed. For one function's hints, name it: gradkit hint {tasks[0].name}")
    else:
        click.echo(next_hint(folder, task))
