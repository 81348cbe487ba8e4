"""Make a function's visible checks: draw their inputs, and run the solution on them."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gradkit.errors import UnusableInput
from gradkit.infer.capturing import Capturer
from gradkit.infer.checks import Inferred, inferred_for
from gradkit.infer.results import counting_parameter, labels_in, part_names
from gradkit.judge import draw as styles
from gradkit.judge.cases import Drawn, store_cases
from gradkit.judge.draw import Draw, Style
from gradkit.judge.examination import Examination
from gradkit.judge.spec import Check, Spec, inexact
from gradkit.judge.standard import Settings, Standard, solving, spec_of
from gradkit.judge.store import Store, digest
from gradkit.judge.suite import Suite
from gradkit.kit import Task
from gradkit.kit.code import running
from gradkit.kit.solutions import parameters_of
from gradkit.kit.stubs import solutions_of
from gradkit.record.auditing import audit, audit_checks
from gradkit.record.hardening import handled_otherwise, with_room
from gradkit.record.on_demand import AnswersOnDemand
from gradkit.record.prerequisites import stand_ins_for
from gradkit.reference.calling import reference_of
from gradkit.values import show
from gradkit.values.form import Form
from gradkit.values.kinds import Call, Raised, Value

JUDGED_CALLS = 12
VARIED_CALLS = 150


def make(task: Task) -> Store:
    """A case that the solution itself fails is left out, and noted under "problems"."""
    audit(task.kit)
    audit_checks(task.kit, task.exercise)
    spec, store = spec_of(task), Store()
    answers = AnswersOnDemand(task, store, is_recording=True)
    problems: list[str] = []
    inferred = inferred_for(task) if spec.uses_examples else None
    checks = all_checks(spec, inferred)
    with running(task.kit), solving(answers, parameters(task), None):
        cases = [*drawn_cases(spec, inferred, seed=None)]
        store.update(_extra_calls(spec))
    results = _results(answers, cases, problems)
    settings = _settings(task, spec, inferred, results)
    store["stand-ins"] = stand_ins_for(task)
    store["checks"] = {at: (str(c.title), c.points, c.cause) for at, c in enumerate(checks)}
    store["settings"] = vars(settings)
    cases = [case for case in cases if all(call in results for call in case.calls)]
    if settings.unchanged_arguments and _changes_an_argument(task, cases, problems):
        store["settings"] = vars(replace(settings, unchanged_arguments=False))
    standard = Standard(task, answers)
    cases = [with_room(standard, c) for c in passed_by_the_solution(standard, cases, problems)]
    cases += handled_otherwise(standard, cases)
    _results(answers, cases, problems)
    store["checks"] = {at: c for at, c in store["checks"].items() if at in {c.check for c in cases}}
    store["problems"] = [*dict.fromkeys(problems)]
    store_cases(store, cases)
    if not sum(points for _, points, _ in store["checks"].values()):
        why = problems[0] if problems else "no check is worth any points. Add one with must"
        raise UnusableInput(f"{task.name} in solutions/{task.file} cannot be graded: {why}.")
    return store


def all_checks(spec: Spec, inferred: Inferred | None) -> list[Check]:
    return [*spec.checks, *(inferred.checks if inferred else ())]


def drawn_cases(spec: Spec, inferred: Inferred | None, seed: str | None) -> Iterator[Drawn]:
    """The visible cases or, with a seed, the hidden ones."""
    cases = [
        _as_data(Drawn.by(at, check, draw))
        for at, check in enumerate(spec.checks)
        for draw in _draws(spec.name, at, check, seed)
    ]
    cases += inferred.cases(len(spec.checks), seed) if inferred else []
    yield from cases
    judging = [at for at, check in enumerate(spec.checks) if check.judge]
    gentle = (one for one in cases if judging and not one.style.harsh)
    plain = {
        digest(c): (c, one.style) for one in gentle for c in one.calls if not (c.repeat or c.raises)
    }
    some = [*plain.values()][:: len(plain) // JUDGED_CALLS + 1]
    for at in judging:
        yield from (Drawn(at, style, [call], judged_by="judge") for call, style in some)


def _as_data(case: Drawn) -> Drawn:
    return replace(case, calls=[*map(Capturer(), case.calls)])


def _draws(name: str, at: int, check: Check, seed: str | None) -> list[Draw]:
    if seed is not None:
        secret = f"hidden {seed} {name}"
        luck = random.Random(f"{secret} {at}")  # it picks one of the gentle styles
        gentle = [style for style in check.styles if not style.harsh]
        chosen = sorted(gentle, key=lambda _: luck.random())[:1]
        return [Draw(style, f"{secret} {style}", hidden=True) for style in chosen]
    keys = (  # checks that name the same style get the same numbers, and so share a call
        f"{name} {style} {check.styles[:n].count(style)}" for n, style in enumerate(check.styles)
    )
    return [*map(Draw, check.styles, keys)]


def passed_by_the_solution(
    standard: Standard, cases: list[Drawn], problems: list[str], hidden: bool = False
) -> list[Drawn]:
    """Only the cases with code of their own can fail it."""
    judged = [case for case in cases if case.judged_by]
    suite, task = Suite.of(standard, judged, hidden), standard.task
    outcomes = partial(reference_of(task.kit).outcomes, task, standard.form)
    examination = Examination(
        suite, lambda calls: [replace(o, changed=[]) for o in outcomes(calls)]
    )
    failed = [trial in examination.failed_trials for trial in suite.trials]
    for trial in examination.failed_trials:
        said = [wrong.sentence for probe, wrong in examination.wrongs if probe in trial.probes]
        problems.append(
            f"it fails the check {trial.check.title!r}" + "".join(f": it {s}" for s in said[:1])
        )
    dropped = {id(case) for case, fails in zip(judged, failed, strict=True) if fails}
    return [case for case in cases if id(case) not in dropped]


def parameters(task: Task) -> dict[str, list[str]]:
    """Of the functions up to the end of its file, and of its prerequisites."""
    tasks = [*task.kit.tasks.values()]
    last = max(at for at, each in enumerate(tasks) if each.exercise == task.exercise)
    return {each.name: parameters_of(each.stub) for each in task.kit.with_needs(tasks[: last + 1])}


def _results(
    answers: AnswersOnDemand, cases: list[Drawn], problems: list[str]
) -> dict[Call, Value]:
    task, found = answers.task, {}
    for call in (call for case in cases for call in case.calls):
        once = replace(call, repeat=0)
        try:
            found[call] = answers.result(once, digest(once))
        except LookupError as error:
            shown = f"{task.name}({', '.join(map(show.value, call.args))})"
            problems.append(f"{shown} raises {error.__cause__!r}")
    return found


def _changes_an_argument(task: Task, cases: list[Drawn], problems: list[str]) -> bool:
    quick = (case for case in cases if not case.style.limits)
    calls = [call for case in quick for call in case.calls if not call.repeat]
    changes = any(o.changed for o in reference_of(task.kit).outcomes(task, Form(), calls))
    if changes:
        problems.append("it changes an argument, which its docstring or the kit's rules forbid")
    return changes


def _settings(
    task: Task, spec: Spec, inferred: Inferred | None, results: dict[Call, Value]
) -> Settings:
    values = [value for value in results.values() if not isinstance(value, Raised)]
    form = Form.of_a_tuple(len(spec.parts)) if spec.parts else Form.of(values)
    if any(call.then for call in results):
        form = Form()
    names = parameters(task)
    definition = solutions_of(task.kit)[task.exercise].graded[task.name]
    counts = spec.counts or (counting_parameter(definition, [*results]) if inferred else "")
    is_said = task.kit.rules.unchanged_arguments or bool(inferred and inferred.keeps_arguments)
    unchanged = is_said if spec.unchanged_arguments is None else spec.unchanged_arguments
    return Settings(
        parameters=names,
        parts=spec.parts or part_names(definition, form),
        paths=form.paths,
        labels=labels_in(task, definition, results),
        exact=spec.exact and not (inferred and inferred.by_chance),
        fixed_shapes=spec.fixed_shapes and not (inferred and inferred.sizes_are_random),
        tolerance=spec.tolerance or (inferred.tolerance if inferred else Settings.tolerance),
        returns_copy=spec.returns_copy,
        unchanged_arguments=unchanged,
        loops=spec.loops if spec.inputs else None,
        yes_or_no=bool(spec.varied),
        counts=names[task.name].index(counts) if counts in names[task.name] else None,
        has_view=bool(spec.view),
        has_explain=bool(spec.explain),
    )


def _extra_calls(spec: Spec) -> dict[str, Value]:
    """Calls that earn no points: to tell mistakes apart, and to draw a curve."""
    build = None if spec.counts or not spec.exact else spec.varied or spec.inputs
    kinds = [Style(4, 3)] * VARIED_CALLS if spec.varied else styles.ODD
    draws = [Draw(style, f"more {number}") for number, style in enumerate(kinds)]
    more = [(Capturer()(Call(build(draw))), vars(draw.style)) for draw in draws] if build else []
    curve = (Call(tuple(map(inexact, spec.curve[0]))), spec.curve[1]) if spec.curve else None
    return {"more": more, "curve": curve}
