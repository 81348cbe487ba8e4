"""Rerun a failing call in this process, with no time limit, so that `breakpoint()` works."""

import pickle
import traceback

import click

from gradkit.diagnose import show
from gradkit.diagnose.diagnosis import diagnose
from gradkit.engine import Grader, target_of
from gradkit.judge.probe import Probe
from gradkit.load.work import Work
from gradkit.manifest import Task
from gradkit.run.calls import packed
from gradkit.run.modules import Modules
from gradkit.run.results import to_parts


def rerun_failing_call(grader: Grader, work: Work) -> bool:
    """Rerun the call that the first failing function is shown with. False if there is none."""
    with grader.session(work) as session:
        for task in grader.tasks:
            if session.facts[task.name].state in ("stub", "missing"):
                continue
            attempt = grader.attempt(session, task)
            if attempt.failed and attempt.evidence.failing:
                skipped = {(fault.file, fault.line) for fault in session.faults}
                _call_here(work, task, diagnose(attempt.evidence).probe, skipped)
                return True
    return False


def _call_here(work: Work, task: Task, probe: Probe, skipped: set[tuple[str, int | None]]) -> None:
    args = pickle.loads(packed(probe.call))[0][0]
    modules = Modules(work, lambda file, statement: (file, statement.lineno) not in skipped)
    function = modules.function(task)
    modules.stand_ins.active = dict(target_of(task).stand_ins)
    click.echo(f"Calling {show.call(probe)}")
    try:
        click.echo(f"gave      {show.result(to_parts(function(*args), len(probe.spec.parts)))}")
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename in modules.sources]
        click.echo(
            "".join([*traceback.format_list(own), *traceback.format_exception_only(error)]),
            nl=False,
        )
    if probe.spec.exact and not probe.spec.view:
        click.echo(f"expected  {show.result(probe.right)}")
