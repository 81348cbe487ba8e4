"""What `gradkit watch` shows."""

from pathlib import Path

import click

from gradkit.handcalc.catalogue import calculations
from gradkit.kit import Exercise, Task
from gradkit.kit.stubs import stub_files
from gradkit.learner.home import nearby
from gradkit.learner.progress import Progress
from gradkit.result import FunctionResult, Result
from gradkit.views import terminal

SIGNS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "not_started": ("·", None)}
DONE = "All passed. Hand in with `gradkit submit`."


def verdict(folder: Path, progress: Progress) -> str:
    """How far the learner is, and the one thing to do next."""
    result, task = progress.result, progress.current
    blocks = [terminal.progress(result)]
    if task is None:
        done = f"{DONE} {progress.kit.settings.get('when_done', '')}".strip()
        blocks.append(click.style(terminal.wrapped(done), fg="green", bold=True))
    else:
        saved = dict.fromkeys(each.file for each in progress.saved)
        if saved and task.file not in saved:
            blocks.append(
                click.style(terminal.wrapped(f"✓ {', '.join(saved)}: all passed."), fg="green")
            )
        blocks.append(_exercise(progress.kit.exercises[task.exercise], result))
        blocks.append(_problem(folder, task, result.functions[task.name]))
    at_hand = [t for t in progress.tasks if t in progress.saved or (task and t.file == task.file)]
    blocks += terminal.printouts({each.name: result.functions[each.name] for each in at_hand})
    if task is None or result.functions[task.name].status != "failed":
        blocks += terminal.answer_offer(result, at_hand)
    return "\n\n".join([*blocks, *terminal.remarks(result)])


def overview(progress: Progress) -> str:
    result = progress.result
    names = dict.fromkeys(task.exercise for task in progress.tasks)
    lines = []
    for name in names:
        exercise = progress.kit.exercises[name]
        functions = _functions(exercise, result).values()
        signs = " ".join(_signed(function) for function in functions)
        lines.append(f"{exercise.name:{max(map(len, names))}}  {exercise.title:38}  {signs}")
    return "\n".join([terminal.progress(result), "", *lines])


def _functions(exercise: Exercise, result: Result) -> dict[str, FunctionResult]:
    return {t.name: result.functions[t.name] for t in exercise.tasks if t.name in result.functions}


def _signed(function: FunctionResult, name: str = "") -> str:
    sign, colour = SIGNS[function.status]
    return click.style(f"{sign} {name}".strip(), fg=colour)


def _exercise(exercise: Exercise, result: Result) -> str:
    names = [_signed(function, name) for name, function in _functions(exercise, result).items()]
    rows = ["  " + "   ".join(names[at : at + 3]) for at in range(0, len(names), 3)]
    return "\n".join([click.style(f"{exercise.name}: {exercise.title}", bold=True), *rows])


def _problem(folder: Path, task: Task, function: FunctionResult) -> str:
    if function.status == "failed":
        return terminal.failure(task.name, function, bool(task.hints))
    if not function.line:
        return terminal.wrapped(
            f"{task.name} is missing from {task.file}. To get it back: gradkit reset {task.name}"
        )
    place = f"{nearby(folder / function.file)}:{function.line}"
    lines = [f"Next: write {click.style(task.name, bold=True)} in {place}"]
    if stub_files(task.kit)[task.exercise].lstrip("rR").startswith(('"', "'")):  # a docstring
        lines.append("The lesson is at the top of that file.")
    for name, calculation in calculations(task.kit).items():
        if task.exercise in calculation.exercises:
            lines.append(f"On paper first: gradkit handcalc show {name}")
    return "\n".join(lines)
