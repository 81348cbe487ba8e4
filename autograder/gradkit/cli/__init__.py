"""The command line. Each command is a module here, which imports what it needs when it runs."""

import contextlib
import functools
import importlib.util
import os
import sys
from typing import Any

import click

from gradkit import paths
from gradkit.errors import CannotStart, UnusableInput
from gradkit.kit import Kit, find_kit
from gradkit.kit.code import kit_object
from gradkit.run.garbage import collect_seldom
from gradkit.views.console import tolerate_any_console

FOR_LEARNERS = ("learn", "check", "watch", "hint", "answer", "reset", "handcalc", "submit")
FOR_TEACHERS = ("release", "site", "course", "grade", "term", "gradescope", "author")


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = [*_present(FOR_LEARNERS), *_of_kits(ctx), *_present(FOR_TEACHERS)]
        return [*dict.fromkeys(names)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _present(FOR_LEARNERS + FOR_TEACHERS):
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            return command
        kit = _of_kits(ctx).get(cmd_name)
        return _command_of(kit, cmd_name) if kit else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """A kit's command that does not load is listed, and gives its error when it is run."""
        names = self.list_commands(ctx)
        width = formatter.width - 6 - max(map(len, names))
        with formatter.section("Commands"):
            formatter.write_dl([(name, self._summary(ctx, name, width)) for name in names])

    def _summary(self, ctx: click.Context, name: str, width: int) -> str:
        try:
            command = self.get_command(ctx, name)
        except UnusableInput:
            command = None
        return command.get_short_help_str(width) if command else "Broken: run it to see why."

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UnusableInput, CannotStart) as error:
            raise Refusal(str(error)) from error
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # click ends quietly, as after `| head`
                raise
            place = f"{error.filename}: " if error.filename else _failed_output()
            raise Refusal(f"{place}{error.strerror or error}") from error


def _present(names: tuple[str, ...]) -> list[str]:
    """Those that this copy has: a learners' copy lacks the teacher's commands."""
    return [name for name in names if importlib.util.find_spec(f"{__name__}.{name}")]


@functools.lru_cache(maxsize=1)
def _of_kits(this_run: click.Context) -> dict[str, Kit]:
    """The kit behind each command. The kit that we are in wins over the bundled one.

    The context is only the cache's key, so that each run looks once.
    """
    found: dict[str, Kit] = {}
    for given in (paths.BUNDLED, None):
        with contextlib.suppress(UnusableInput, OSError):
            kit = find_kit(given)
            found |= dict.fromkeys(kit.settings.get("commands", ()), kit)
    return found


def _command_of(kit: Kit, name: str) -> click.Command:
    place = kit.settings["commands"][name]
    command = kit_object(kit, str(place))
    if not isinstance(command, click.Command):
        raise UnusableInput(
            f"{kit.root}: {name} in [kit.commands] is {place}, not a click command."
        )
    return command


def _failed_output() -> str:
    """Words to start the message with, if it is standard output that cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            sys.stdout.close()  # or Python would try to write it again at exit
        return "The output cannot be written: "
    return ""


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gradkit")
def gradkit() -> None:
    """Check Python exercises, name the mistakes, and grade a class."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # or its idle threads spin for 0.1 s
    collect_seldom()
    tolerate_any_console()
    gradkit(prog_name="gradkit")
