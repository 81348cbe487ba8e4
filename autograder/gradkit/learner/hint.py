"""Hints, one stage further each time."""

import itertools
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from gradkit.kit import Task
from gradkit.kit.stubs import stub_files
from gradkit.learner.state import State, remember, remembered
from gradkit.load.work import Work, read_folder
from gradkit.run.launcher import Launcher
from gradkit.views.terminal import wrapped

FENCED = re.compile(r"^ *```.*\n((?:.*\n)*?) *``` *$", re.M)


def next_hint(folder: Path, task: Task) -> str:
    """The hints that this function has had, and one more."""
    if not task.hints:
        return f"{task.name} has no hints. Read {task.file}, and try the examples there by hand."
    state = State.read(folder)
    count = min(state.hints.get(task.name, 0) + 1, len(task.hints))
    state.hints[task.name] = count
    state.write(folder)
    lines = [click.style(f"{task.name}, in {task.file}", bold=True)]
    for at, hint in enumerate(task.hints[:count]):
        lines.append(click.style("\n".join(_blocks(at + 1, hint)), dim=at < count - 1))
    if count < len(task.hints):
        return "\n".join([*lines, f"Hint {count} of {len(task.hints)}. Ask again for the next."])
    return "\n".join([*lines, f"There are no more hints. The lesson is at the top of {task.file}."])


def _blocks(number: int, hint: str) -> Iterator[str]:
    """A hint is Markdown. Its sentences are wrapped, and its code keeps its lines."""
    label = f"  {number}. "
    for at, piece in enumerate(FENCED.split(hint)):
        if at % 2:  # text and code take turns
            yield "\n" + textwrap.indent(textwrap.dedent(piece), " " * 9)
            continue
        for paragraph in re.split(r"\n\s*\n", piece.strip()):
            if paragraph or not at:
                yield wrapped(label + re.sub(r" *\n *", " ", paragraph))
                label = " " * len(label)


def current_task(folder: Path, tasks: list[Task]) -> Task | None:
    """The one that `gradkit watch` shows, or else the first that has not passed."""
    kit = tasks[0].kit
    work = read_folder(folder, kit)
    task = kit.tasks.get(remembered(folder, work))
    if task in tasks:
        return task
    task = _first_not_passed(work, tasks)
    if task and tasks == kit.select():
        remember(folder, work, task.name)
    return task


def _first_not_passed(work: Work, tasks: list[Task]) -> Task | None:
    begun = list(itertools.takewhile(lambda task: _is_begun(work, task), tasks))
    quick = list(itertools.takewhile(lambda task: not task.pandas, begun))
    for batch in (quick, begun[len(quick) :]):  # pandas is slow to import, and may not be needed
        if batch and (task := _first_unfinished(work, batch)):
            return task
    return tasks[len(begun)] if len(begun) < len(tasks) else None


def _is_begun(work: Work, task: Task) -> bool:
    source = work.get(task.exercise)
    return source is not None and source.text != stub_files(task.kit)[task.exercise]


def _first_unfinished(work: Work, tasks: list[Task]) -> Task | None:
    launcher = Launcher(tasks)  # it starts up while this process imports NumPy

    from gradkit.diagnose.source import is_not_started
    from gradkit.engine import Grader

    with Grader(None, tasks, launcher) as grader, grader.session(work) as session:
        for task in tasks:
            if is_not_started(session, task.name) or grader.attempt(session, task).failed:
                return task
    return None
