import sys

import click

from gradkit.kit import find_kit
from gradkit.learner.home import own_folder


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Show the model answer of a function that has passed.

    NAME is a function or an exercise.
    """
    from gradkit.learner.answer import show_answers

    kit = find_kit()
    tasks = kit.select([name])
    sys.exit(0 if show_answers(own_folder(None, kit), tasks) else 1)
