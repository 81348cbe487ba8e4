from pathlib import Path

import click


@click.command()
@click.argument("out", type=click.Path(path_type=Path), metavar="DIR")
def command(out: Path) -> None:
    """Write the learners' copy: no solutions, hidden checks or seed."""
    from gradkit.release import write_learners_copy

    write_learners_copy(out)
    click.echo(f"Wrote the learners' copy to {out}. Its README.md says how to install and start.")
