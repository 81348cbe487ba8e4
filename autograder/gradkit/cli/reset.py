import click

from gradkit import manifest
from gradkit.errors import UnusableInput
from gradkit.learner.home import own_folder


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def command(names: tuple[str, ...]) -> None:
    """Start an exercise or a function again, keeping a backup.

    NAME is an exercise, such as ex02, or one function, such as loss.
    """
    from gradkit.learner.reset import reset

    words = " ".join(names).replace(",", " ").split()
    if not words:
        raise UnusableInput("Name what to reset, such as ex02 or loss.")
    click.echo("\n".join(reset(own_folder(None), manifest.select(words))))
