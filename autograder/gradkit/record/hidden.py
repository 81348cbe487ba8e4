"""The hidden checks: a second recording, on inputs drawn from a seed that the teacher keeps."""

import functools
import itertools

from gradkit.judge.cases import store_cases, stored_cases
from gradkit.judge.standard import Standard
from gradkit.judge.store import Store
from gradkit.judge.suite import Suite
from gradkit.kit.code import running
from gradkit.record.keeping import cached
from gradkit.record.on_demand import AnswersOnDemand
from gradkit.run.calls import NO_VALUE
from gradkit.seeds import OneOff


@functools.lru_cache(maxsize=128)
def hidden_suite(visible: Standard, seed: str) -> Suite:
    record = functools.partial(_record, visible, seed)
    if not isinstance(seed, OneOff):
        store = cached(visible.task.kit, f"hidden {visible.name} {seed!r}", record)
    elif visible.task.pandas:  # it is slow to import, so the first random seed serves from then on
        store = cached(visible.task.kit, f"hidden {visible.name}", record)
    else:
        store = record()
    standard = visible.answered_by(AnswersOnDemand(visible.task, store))
    return Suite.of(standard, stored_cases(store), hidden=True)


def _record(visible: Standard, seed: str) -> Store:
    """It has a store of its own, as the visible one goes to learners."""
    from gradkit.infer.checks import inferred_for  # slow to import
    from gradkit.record.visible import drawn_cases, passed_by_the_solution

    task, spec = visible.task, visible.spec
    answers = AnswersOnDemand(task, Store(), is_recording=True)
    standard = visible.answered_by(answers)
    inferred = inferred_for(task) if spec.uses_examples else None
    with running(task.kit), standard.solving():
        drawn = drawn_cases(spec, inferred, seed)
        cases = [case.with_keys() for case in drawn if case.check in standard.checks]
    cases = passed_by_the_solution(standard, cases, [], hidden=True)
    trials = Suite.of(standard, cases, hidden=True).trials
    answered = (all(p.expected_value is not NO_VALUE for p in trial.probes) for trial in trials)
    store_cases(answers.store, itertools.compress(cases, answered))
    return answers.store
