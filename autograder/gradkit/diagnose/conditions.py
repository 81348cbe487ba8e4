"""For a function that is right on most inputs: what those that it gets wrong have in common."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.formulas.choice import Value
from gradkit.judge.probe import Probe

Test = Callable[[Value], Value]
MOSTLY = 0.6  # of the calls that meet a condition must be wrong

OF_NUMBERS: dict[str, Test] = {
    "is 0": lambda x: x == 0,
    "is 1": lambda x: x == 1,
    "is negative": lambda x: x < 0,
    "is an integer": lambda x: isinstance(x, int),
}
OF_TABLES: dict[str, Test] = {
    "has one row": lambda X: len(X) == 1,
    "has one column": lambda X: X.shape[1] == 1,
    "is square": lambda X: len(X) == X.shape[1] > 1,
    "has more columns than rows": lambda X: X.shape[1] > len(X),
    "has a constant column": lambda X: (np.ptp(X, axis=0) == 0).any(),
    "has a column of ones": lambda X: (X == 1).all(axis=0).any(),
    "has a column with no positive value": lambda X: (X <= 0).all(axis=0).any(),
    "has a column with no negative value": lambda X: (X >= 0).all(axis=0).any(),
    "has a column whose first and last values are equal, but not all": lambda X: (
        (X[0] == X[-1]) & (np.ptp(X, axis=0) > 0)
    ).any(),
}
OF_ARRAYS: dict[str, Test] = {
    "has one entry": lambda a: a.size == 1,
    "is long": lambda a: len(a) > 100,
    "holds a NaN": lambda a: np.isnan(a).any(),
    "holds a 0": lambda a: (a == 0).any(),
    "holds a 1": lambda a: (a == 1).any(),
    "holds very small values": lambda a: 0 < np.abs(a).max() < 1e-2,
    "holds very large values": lambda a: np.abs(a).max() > 1e3,
    "holds a value twice": lambda a: len(np.unique(a)) < a.size,
}


def what_they_share(
    evidence: Evidence, wrong: Collection[Probe], probes: Collection[Probe]
) -> Cause | None:
    """They all belong to a check that knows its cause, or all meet one condition."""
    suite = evidence.examination.suite
    follow_ups = evidence.examination.outcomes.keys() - {*suite.probes}
    for check in suite.spec.checks:
        own = {probe for trial in suite.trials if trial.check is check for probe in trial.probes}
        if check.cause and check in evidence.examination.failed and {*wrong} <= own | follow_ups:
            return Cause(*check.cause)
    return _narrowest(evidence, wrong, probes) if len(wrong) > 1 else None


def _narrowest(
    evidence: Evidence, wrong: Collection[Probe], probes: Collection[Probe]
) -> Cause | None:
    fitting = []
    for at, words, test in _conditions(next(iter(wrong))):
        meets = partial(_meets, at, test)
        if all(map(meets, wrong)):
            count = sum(map(meets, probes))
            if MOSTLY * count <= len(wrong) and count < len(probes) / 2:
                fitting.append((count, at, words))
    best = [(at, words) for count, at, words in fitting if count == min(fitting)[0]]
    rivals = {at for at, words in best if not words.startswith(("has one", "is long"))}
    if not best or len(rivals) > 1:
        return None
    return Cause(
        "wrong-in-one-case", f"goes wrong only when {evidence.param(best[0][0])} {best[0][1]}"
    )


def _conditions(probe: Probe) -> Iterator[tuple[int, str, Test]]:
    for at, arg in enumerate(probe.call.args):
        tests = OF_NUMBERS if isinstance(arg, int | float) else {}
        if isinstance(arg, np.ndarray):
            tests = OF_TABLES | OF_ARRAYS if arg.ndim == 2 else OF_ARRAYS
        yield from ((at, words, test) for words, test in tests.items())


def _meets(at: int, test: Test, probe: Probe) -> bool:
    with suppress(IndexError):  # the call leaves this argument to its default
        return bool(test(probe.call.args[at]))
    return False
