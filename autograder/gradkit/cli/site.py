from pathlib import Path

import click

from gradkit.cli import options
from gradkit.kit import Kit, Task


@click.command()
@click.argument("out", type=click.Path(path_type=Path), metavar="OUT")
@options.kit
@options.only
@options.show_answers
def command(out: Path, kit: Kit, tasks: list[Task]) -> None:
    """Write the course as a static site, which checks work in the browser."""
    from gradkit.pages.libraries import lacking_in_a_browser
    from gradkit.release import notices
    from gradkit.release.site import write_site

    size, flaws = write_site(tasks, out)
    click.echo(f"Wrote the site of {kit.title} to {out} ({size / 1e6:.0f} MB).")
    for flaw in flaws:
        click.echo(f"Warning: {flaw}")
    for notice in notices(tasks):
        click.echo(notice)
    for task in tasks:
        if lacking := lacking_in_a_browser(task):
            click.echo(f"{task.name} needs {', '.join(lacking)}, so the site cannot check it.")
    click.echo(f'Put it on any web host. To try it: python -m http.server -b 127.0.0.1 -d "{out}"')
