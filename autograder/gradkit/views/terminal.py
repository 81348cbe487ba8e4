"""A result as the lines that a learner reads in a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click

from gradkit.kit import Kit, Task
from gradkit.result import FunctionResult, Result

BAR_WIDTH = 16
MOST_PRINTOUTS = 3
DEBUG = "To stop at a breakpoint() in the first failing call: gradkit check --debug"


def progress(result: Result) -> str:
    passed, total = len(result.named("passed")), len(result.functions)
    full = BAR_WIDTH * passed // max(total, 1)
    bar = click.style("█" * full, fg="green") + "░" * (BAR_WIDTH - full)
    failures = len(result.named("failed"))
    failed = f", {failures} failed" if failures else ""
    points = f"{result.score:g} of {result.max_score:g} points"
    return f"{bar}  {passed} of {total} functions passed{failed}; {points}"


def current(result: Result) -> str | None:
    """The function to work on: the first that has not passed."""
    return next((name for name, f in result.functions.items() if f.status != "passed"), None)


def next_step(result: Result, kit: Kit) -> str:
    name = current(result)
    if name is None:
        return click.style("All passed.", fg="green", bold=True)
    function = result.functions[name]
    verb = "fix" if function.status == "failed" else "write"
    missing = "" if function.line or verb == "fix" else ", where it is missing"
    stuck = f"  Need help? gradkit hint {name}" if kit.tasks[name].hints else ""
    return f"Next: {verb} {click.style(name, bold=True)} in {function.place}{missing}.{stuck}"


def failure(name: str, function: FunctionResult, has_hints: bool = True) -> str:
    headline = f"{function.place}  {function.headline(name)}"
    lines = [click.style(wrapped(headline), fg="red", bold=True)]
    lines += [_detail(detail) for detail in function.details]
    more = [click.style(f"    More: gradkit hint {name}", dim=True)] if has_hints else []
    return "\n".join([*lines, *more])


def _detail(text: str) -> str:
    """Code must stay above its underline."""
    return f"    {text}" if getattr(text, "id", "") == "detail.code" else wrapped(f"    {text}")


def printout(function: FunctionResult) -> str:
    call, *lines = function.printout
    return "\n".join([wrapped(call), *lines])


def printouts(functions: dict[str, FunctionResult]) -> list[str]:
    """Those of the last few functions that print, since a learner works from the top down."""
    names = [name for name, function in functions.items() if function.prints]
    blocks = [printout(functions[name]) for name in names[-MOST_PRINTOUTS:]]
    if others := names[:-MOST_PRINTOUTS]:
        also = f"These print too: {', '.join(others)}. To see one: gradkit check {others[-1]}"
        blocks.append(click.style(wrapped(also), dim=True))
    return blocks


def answer_offer(result: Result, tasks: Iterable[Task]) -> list[str]:
    """For the last of these that has passed, if its model answer is in this copy."""
    passed = result.named("passed")
    names = [task.name for task in tasks if task.answer and task.name in passed]
    if not names:
        return []
    return [click.style(f"Compare with the model answer: gradkit answer {names[-1]}", dim=True)]


def remarks(result: Result) -> list[str]:
    tip = [f"Tip: {result.tip}"] if result.tip else []
    return [click.style(wrapped(text), fg="yellow") for text in (*result.notes, *tip)]


def report(result: Result, kit: Kit) -> str:
    failures = [
        failure(name, result.functions[name], bool(kit.tasks[name].hints)) + "\n"
        for name in result.named("failed")
    ]
    printed = [f"{block}\n" for block in printouts(result.functions)]
    return "\n".join([*printed, *failures, *summary(result, kit)])


def summary(result: Result, kit: Kit) -> list[str]:
    runs = (one for one in result.functions.values() if "syntax-error" not in one.mistakes)
    shows_a_call = any(function.details for function in runs)
    debug = [click.style(DEBUG, dim=True)] if shows_a_call else []
    offer = [] if result.named("failed") else answer_offer(result, kit.tasks.values())
    return [*remarks(result), *debug, *offer, progress(result), wrapped(next_step(result, kit))]


def wrapped(text: str) -> str:
    """Broken between words on a terminal, and left whole in a pipe."""
    if not sys.stdout.isatty():
        return text
    width = min(shutil.get_terminal_size().columns, 110) - 1
    indent = " " * (6 if text.startswith(" ") else 2)
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)
