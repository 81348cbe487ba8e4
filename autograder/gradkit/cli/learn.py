import contextlib
import html
import threading
import webbrowser
from pathlib import Path

import click

from gradkit.cli import options
from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.kit import Kit
from gradkit.learner import home
from gradkit.run.launcher import Launcher


@click.command()
@options.folder
@options.kit
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(folder: Path | None, kit: Kit, port: int, no_browser: bool) -> None:
    """Open the course in your browser: lessons, an editor and the checks."""
    folder = home.own_folder(folder, kit)
    if folder == kit.solutions.resolve():
        raise UnusableInput("These are the solutions. Run gradkit learn in the folder above them.")
    with contextlib.closing(Launcher([*kit.tasks.values()])) as launcher:
        from gradkit.pages.desk import Desk
        from gradkit.pages.server import LocalPages

        pages = LocalPages(Desk(kit, folder, launcher), port)
        click.echo(f"The course is at {pages.address}")
        click.echo(f"Your code is saved in {home.nearby(folder)}. Press Ctrl+C here to stop.")
        if not no_browser:
            _open(pages.address, home.state_folder(folder) / "open.html")
        pages.server.serve_forever()


def _open(address: str, page: Path) -> None:
    """Other users can read a command's words, so the address goes in a file that they cannot."""
    link = html.escape(address)
    text = (
        f'<meta http-equiv="refresh" content="0; url={link}"><a href="{link}">Open the course</a>'
    )
    write_atomically(page, text, mode=0o600)
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
