"""Write down every answer that judging or diagnosing a function may ask for."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from gradkit.infer.listening import by_position
from gradkit.judge import mistakes
from gradkit.judge.answers import SAME, Mistakes, mistake_key, working_key, wrong_values_key
from gradkit.judge.examination import Examination
from gradkit.judge.probe import Probe
from gradkit.judge.standard import Standard
from gradkit.judge.store import Store
from gradkit.judge.suite import visible_suite
from gradkit.kit import Task
from gradkit.record.on_demand import AnswersOnDemand
from gradkit.reference.calling import reference_of
from gradkit.standards import standard_of
from gradkit.values.codec import plain
from gradkit.values.kinds import Value

TEACHERS_ONLY = ("stand-ins", "problems")
MOST_REPLAYED = 1500  # calls of one prerequisite


def record(task: Task) -> dict[str, Store]:
    """Its "checks", and its "mistakes", which are read only for a wrong answer."""
    store = Store()
    store.update(standard_of(task).answers.store)
    for key in [key for key in store if key.startswith("calls ")]:
        store[key] = dict(store[key])
    answers = AnswersOnDemand(task, store, is_recording=True)
    probes = _all_probes(answers.standard)
    _record_prerequisites(answers, probes)
    others = [run for probe in probes for run in mistakes.shorter_runs(probe)]
    others += [found[0] for found in [mistakes.curve_probe(answers.standard)] if found]
    for probe in (*probes, *others):
        probe.expected_value  # noqa: B018
    wrong = Store()
    wrong.update(_wrong_results(answers, [probe for probe in probes if probe.is_exact]))
    wrong.update({working_key(probe.key): answers.working(probe) for probe in probes})
    for key in TEACHERS_ONLY:
        del store[key]
    return {"checks": store, "mistakes": wrong}


def starting_point(task: Task) -> dict[str, Value]:
    """The checks, from which the kit's code alone decides all else that `record` writes."""
    store = standard_of(task).answers.store
    return {key: store[key] for key in store if not key.startswith(("calls ", *TEACHERS_ONLY))}


def _all_probes(standard: Standard) -> list[Probe]:
    """Those of the checks, those that they follow up with, and those for diagnosing."""
    task = standard.task
    run = functools.partial(reference_of(task.kit).outcomes, task, standard.form)
    return [*Examination(visible_suite(standard), run).outcomes, *mistakes.more_probes(standard)]


def _record_prerequisites(answers: AnswersOnDemand, probes: Sequence[Probe]) -> None:
    """A right answer mostly calls them as the solution does, and then need not wait on them."""
    task = answers.task
    reference = reference_of(task.kit)
    needs = [
        one.name
        for one in task.kit.with_needs([task])
        if one.name != task.name and not one.is_class
    ]

    def noting(name: str, function: Any) -> Any:
        def noted(*args: Value, **keywords: Value) -> Value:
            if len((replay := answers.replay(name)).entries) >= MOST_REPLAYED:
                return function(*args, **keywords)
            given, named = by_position(function, args, keywords) if keywords else (args, {})
            before = plain((*given, *sorted(named.items())), repr)
            result = function(*args, **keywords)
            if _is_data(before):
                replay.add(before, plain(result))
            return result

        return noted

    reference.names(task.exercise)
    with reference.replacing(noting, needs):
        calls = [probe.call for probe in mistakes.most_telling(probes) if not probe.call.repeat]
        reference.outcomes(task, answers.standard.form, calls if needs else [])


def _is_data(args: tuple[Value, ...]) -> bool:
    """A generator or a function is known by its address only, which means nothing elsewhere."""
    return not any(isinstance(arg, str) and " at 0x" in arg for arg in args)


def _wrong_results(answers: AnswersOnDemand, probes: list[Probe]) -> Iterator[tuple[str, Value]]:
    standard = answers.standard
    yield "known", [tuple(vars(known).values()) for known in answers.known]
    singles: list[Mistakes] = [(known,) for known in answers.known]
    asked = [
        (probe, single)
        for single in singles
        for probe in probes
        if single[0].step is None or not probe.style.harsh
    ]
    asked += [
        (p, two) for two in mistakes.pairs_of(standard) for p in mistakes.probes_for(standard, two)
    ]
    for probe, made in asked:
        if (result := answers.with_mistakes(probe, made)) is not SAME:
            yield mistake_key(probe.key, made), result
    for slip in mistakes.slips_of(standard):
        for probe in mistakes.origin_probes(standard, slip):
            if values := answers.wrong_values(probe, slip):
                yield wrong_values_key(probe.key, slip), values
