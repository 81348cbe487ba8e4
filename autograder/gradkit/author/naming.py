"""Prove that each known mistake of a function is caught, and is given its own name."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from gradkit.diagnose import show
from gradkit.diagnose.slips import Search
from gradkit.formulas.choice import ChosenSlip
from gradkit.judge.answers import Known
from gradkit.judge.examination import Examination
from gradkit.judge.mistakes import more_probes, slips_of
from gradkit.judge.standard import Standard, spec_of
from gradkit.judge.store import digest
from gradkit.judge.suite import visible_suite
from gradkit.record.on_demand import AnswersOnDemand
from gradkit.record.wrong_results import MistakeMaker
from gradkit.run.calls import Call, Fault, Outcome
from gradkit.standards import standard_of
from gradkit.values.show import value

PASSES = "passes every visible check: add one whose inputs show it"
IS_ANOTHER = "is taken for {}: no input tells the two apart"


def naming_problems(standard: Standard) -> tuple[list[str], list[str]]:
    """The ids that are named, and what is wrong with the others."""
    maker = _maker(standard)
    found = dict([*_whole_mistakes(standard), *_slips(standard)])
    problems = [f"{known.id} {problem}" for known, problem in found.items() if problem]
    problems += stale_mistakes(standard)
    problems += _unchecked_defaults(standard)
    if probe := maker.disagreement:
        problems.append(
            f"its formula in {_home(standard)} no longer agrees with the solution, so none of its "
            f"slips is named. For {show.call(probe)[0]} the solution gives "
            + value(probe.expected_value)
        )
    return [*dict.fromkeys(known.id for known, problem in found.items() if not problem)], problems


def stale_mistakes(standard: Standard) -> list[str]:
    stale = _maker(standard).stale
    return [f"{one.id} replaces text that is no longer in the solution" for one in stale]


def _home(standard: Standard) -> str:
    assert standard.spec.formula
    path = Path(standard.spec.formula.__code__.co_filename)
    root = standard.task.kit.root
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _maker(standard: Standard) -> MistakeMaker:
    assert isinstance(standard.answers, AnswersOnDemand)
    return standard.answers.maker


def _whole_mistakes(standard: Standard) -> Iterator[tuple[Known, str]]:
    probes = [probe for probe in visible_suite(standard).probes if probe.is_exact]
    first_with: dict[str, Known] = {}
    for known in _maker(standard).functions:
        results = [standard.answers.with_mistakes(probe, (known,)) for probe in probes]
        twin = first_with.setdefault(digest(results), known)
        if all(isinstance(result, str) for result in results):
            yield known, PASSES
        else:
            yield known, IS_ANOTHER.format(twin.id) * (twin.id != known.id)


def _slips(standard: Standard) -> Iterator[tuple[Known, str]]:
    """A slip is proved with the first function that can make it, or else with a later one."""
    if not slips_of(standard):
        return
    tasks = standard.task.kit.tasks.values()
    standards = [standard_of(task) for task in tasks if spec_of(task).formula]
    at = standards.index(standard)
    earlier = {slip for one in standards[:at] for slip in _slips_made_by(one)}
    for slip, known in _slips_made_by(standard).items():
        if slip not in earlier:
            able = (one for one in standards[at:] if slip in _slips_made_by(one))
            is_named = any(known.id in (_names_given(one, slip) or ()) for one in able)
            yield known, "" if is_named else _why_not(_names_given(standard, slip))


@functools.lru_cache(maxsize=256)
def _slips_made_by(standard: Standard) -> dict[ChosenSlip, Known]:
    return {_maker(standard).slip(known): known for known in slips_of(standard)}


def _why_not(names: list[str] | None) -> str:
    if names is None:
        return PASSES
    return (
        IS_ANOTHER.format(names[0])
        if names
        else "fails, but is not named: it must return a result for some inputs"
    )


def _names_given(standard: Standard, slip: ChosenSlip) -> list[str] | None:
    """The names that the formula gets when it makes this slip; None if it passes."""

    def outcome(call: Call) -> Outcome:
        try:
            return _maker(standard).outcome(call, [slip])
        except Exception as error:
            return Outcome(fault=Fault(type(error).__name__))

    def run(calls: Sequence[Call]) -> list[Outcome]:
        return [*map(outcome, calls)]

    examination = Examination(visible_suite(standard).gentle, run)
    if not examination.failed:
        return [] if Examination(visible_suite(standard).harsh, run).failed else None
    outcomes = {p: found for p, found in examination.outcomes.items() if not p.may_overflow}
    outcomes |= {probe: outcome(probe.call) for probe in more_probes(standard) if probe.right}
    return [known.id for known in Search(standard, outcomes).single()]


def _unchecked_defaults(standard: Standard) -> list[str]:
    formula = standard.spec.formula
    fewest = min(len(probe.call.args) for probe in visible_suite(standard).probes)
    required = len(standard.params) - len(formula.__defaults__ or ()) if formula else fewest
    unchecked = standard.params[required:fewest]
    return [f"no check leaves out {name}, so any default would pass" for name in unchecked]
