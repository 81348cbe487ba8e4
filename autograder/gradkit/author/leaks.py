"""Find what in the checks that learners get would give an answer away."""

import inspect
from collections.abc import Iterator, Sequence

from gradkit.author.computed import answer_in_the_checks
from gradkit.author.redacting import Redacted, redactor_for, with_solved_for
from gradkit.judge.mistakes import most_telling
from gradkit.judge.suite import visible_suite
from gradkit.kit import Task
from gradkit.kit.solutions import parameters_of
from gradkit.reference.calling import reference_of
from gradkit.run.performing import Function
from gradkit.standards import standard_of


def leaks(included: tuple[Task, ...], tasks: Sequence[Task]) -> Iterator[str]:
    """Where the checks of the included tasks would give away an answer, to one of `tasks` too."""
    redactor = redactor_for(included)
    yield from _answers_in_helpers(redactor.shipped, tasks)
    modules = [one.module for one in redactor.shipped]
    for task, standard in zip(included, map(standard_of, included), strict=True):
        with with_solved_for(task.kit, redactor.formulas):
            found = answer_in_the_checks(standard, modules)
        if found:
            yield (
                f"{found.file}:{found.line}: `{found.code}` computes the answer to {task.name}, "
                "and learners get the code of each check. Results are compared with your "
                "solution's already, so take this out, or test something that is true of the "
                f"result. Where you need the right result, call solved.{task.name}(…), from "
                "gradkit.judge.spec."
            )


def _answers_in_helpers(shipped: Sequence[Redacted], tasks: Sequence[Task]) -> Iterator[str]:
    """A helper of the checks may be an answer under another name."""
    named = ((one.module, name) for one in shipped for name in one.functions)
    helpers = [(m, n) for m, n in named if inspect.isfunction(getattr(m, n, None))]
    for module, name in helpers:
        for task in tasks:
            if _answers(getattr(module, name), task):
                yield (
                    f"{name} in {module.__file__} computes {task.name}, and a check needs it, so "
                    f"learners would get it. Use solved.{task.name} in its place."
                )


def _answers(function: Function, task: Task) -> bool:
    count = len(parameters_of(task.stub))
    if task.is_class or not 0 < count <= function.__code__.co_argcount <= count + 1:
        return False
    standard = standard_of(task)
    probes = most_telling([one for one in visible_suite(standard).probes if one.is_exact])
    outcomes = (
        (probe, reference_of(task.kit).outcomes(task, standard.form, [probe.call], function)[0])
        for probe in probes
    )
    return bool(probes) and not any(probe.flaw(outcome) for probe, outcome in outcomes)
