"""Prove an exercise: its stub earns nothing, its solution everything, and each slip is named."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gradkit import kit, stubs
from gradkit.checks import spec_of
from gradkit.diagnose.slips import Search, known_mistakes, more_evidence
from gradkit.engine import Grader
from gradkit.formulas.choice import Mistake, slipping
from gradkit.judge.spec import Spec
from gradkit.judge.suite import Examination, visible_suite
from gradkit.load.work import Source, read_folder
from gradkit.manifest import EXERCISES, TASKS, Task
from gradkit.run.calls import Call, Fault, Outcome
from gradkit.run.results import Observer
from gradkit.seeds import new_seed


@dataclass(frozen=True)
class Finding:
    holds: bool
    text: str


def prove(tasks: Sequence[Task]) -> Iterator[Finding]:
    exercises = [EXERCISES[name] for name in dict.fromkeys(task.exercise for task in tasks)]
    unwritten = {each.name: Source(each.file, stubs.stub(each)) for each in exercises}
    with Grader(new_seed(), tasks) as grader:
        stubbed = grader.grade(unwritten).functions
        solved = grader.grade(read_folder(kit.SOLUTIONS)).functions
    for task in tasks:
        name, solution = task.name, solved[task.name]
        blank = stubbed[name].status == "not_started"
        yield Finding(blank, f"{name}: the stub {'earns 0' if blank else 'is not blank'}")
        passes = solution.status == "passed"
        verdict = f"earns {task.points:g}" if passes else f"fails\n{solution.message(name)}"
        yield Finding(passes, f"{name}: the solution {verdict}")
        yield from _defaults_are_checked(spec_of(task))
        yield from _slips_are_named(task)


def _defaults_are_checked(spec: Spec) -> Iterator[Finding]:
    fewest = min(len(probe.call.args) for probe in visible_suite(spec).probes)
    required = len(spec.params) - len(spec.formula.__defaults__ or ())
    for name in spec.params[required:fewest]:
        yield Finding(False, f"{spec.name}: no check leaves out {name}, so any default would pass")


def _slips_are_named(task: Task) -> Iterator[Finding]:
    """A slip is proved with the first function that can make it, or else with a later one."""
    specs = [spec_of(each) for each in TASKS.values()]
    at = specs.index(spec_of(task))
    earlier = {mistake for spec in specs[:at] for mistake in known_mistakes(spec)}
    named = []
    for mistake in (each for each in known_mistakes(specs[at]) if each not in earlier):
        able = [spec for spec in specs[at:] if mistake in known_mistakes(spec)]
        slip = mistake[1]
        if any(slip.id in (_names_given(spec, mistake) or ()) for spec in able):
            named.append(slip.id)
        else:
            yield Finding(False, f"{task.name}: {slip.id} {_why_not(specs[at], mistake)}")
    if ids := list(dict.fromkeys(named)):
        listed = ", ".join(ids) if len(ids) <= 4 else f"{len(ids)} kinds"
        yield Finding(True, f"{task.name}: mistakes caught and named: {listed}")


def _why_not(spec: Spec, mistake: Mistake) -> str:
    names = _names_given(spec, mistake)
    if names is None:
        return "passes every visible check: add one whose inputs show it"
    if names:
        return f"is taken for {names[0]}: no input tells the two apart"
    return "fails, but is not named: it must return a result for some inputs"


def _names_given(spec: Spec, mistake: Mistake) -> list[str] | None:
    """The names that the formula gets when it makes this mistake; None if it passes."""

    def run(calls: Sequence[Call]) -> list[Outcome]:
        return [_outcome(spec, mistake, call) for call in calls]

    examination = Examination(visible_suite(spec), run)
    if not examination.failed:
        return None
    if not spec.exact:
        return [wrong.mistake for _, wrong in examination.wrongs if wrong.mistake]
    outcomes = {p: outcome for p, outcome in examination.outcomes.items() if not p.may_overflow}
    outcomes |= {probe: run([probe.call])[0] for probe in more_evidence(spec)}
    return [slip.id for _, slip in Search(spec, outcomes).single()]


def _outcome(spec: Spec, mistake: Mistake, call: Call) -> Outcome:
    observer = Observer(len(spec.parts))
    try:
        with slipping([mistake]), warnings.catch_warnings(action="ignore"):
            return Outcome(observer.observe(spec.formula, call.arguments(), call.repeat)[1])
    except Exception as error:
        return Outcome(fault=Fault(type(error).__name__))
