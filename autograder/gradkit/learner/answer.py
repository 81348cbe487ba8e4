"""The model answer, for a learner whose own has passed."""

from pathlib import Path

import click
from rich.console import Console
from rich.syntax import Syntax

from gradkit.diagnose.source import is_not_started
from gradkit.engine import Grader
from gradkit.judge.answers import Waiting
from gradkit.kit import Task
from gradkit.load.work import read_folder
from gradkit.run.session import Session

NOT_ALLOWED = "Your teacher has not put the model answer of {name} in this copy."
NOT_STARTED = "{name} is not started. Write it first: you see the model answer after it passes."
NOT_PASSED = (
    "{name} has not passed yet, so its model answer is not shown. See: gradkit check {name}"
)


def show_answers(folder: Path, tasks: list[Task]) -> bool:
    """Print each answer, or why it is not shown. True if all were shown."""
    work = read_folder(folder, tasks[0].kit)
    with Grader(None, tasks) as grader, grader.session(work) as session:
        refusals = [_refusal(grader, session, task) for task in tasks]
    for at, (task, refusal) in enumerate(zip(tasks, refusals, strict=True)):
        if at:
            click.echo()
        if refusal:
            click.echo(refusal.format(name=task.name))
        else:
            _show(task)
    return not any(refusals)


def _refusal(grader: Grader, session: Session, task: Task) -> str:
    if not task.answer:
        return NOT_ALLOWED
    if is_not_started(session, task.name):
        return NOT_STARTED
    try:
        return NOT_PASSED if grader.attempt(session, task).failed else ""
    except Waiting:
        return NOT_PASSED


def _show(task: Task) -> None:
    click.secho(f"# Your {task.name} has passed. This is one way to write it.", dim=True)
    code = Syntax("", "python", theme="ansi_dark").highlight(task.answer)
    code.rstrip()
    Console().print(code, soft_wrap=True)
