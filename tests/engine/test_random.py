"""Random functions: any legitimate use of rng passes, on any seed."""

import numpy as np
import pytest

from corpus import KIT, TASKS
from gradkit.judge.examination import Examination
from gradkit.judge.suite import visible_suite
from gradkit.record.hidden import hidden_suite
from gradkit.reference.calling import reference_of
from gradkit.standards import standard_of


def box_muller(n, rng):
    radius = np.sqrt(-2 * np.log(1 - rng.random(n)))
    return radius * np.cos(2 * np.pi * rng.random(n)) * np.sqrt(2 / (n + 1))


def single_precision_child(n, rng):
    return rng.spawn(1)[0].standard_normal(n, dtype=np.float32)[::-1] * np.sqrt(2 / (n + 1))


def by_sorting_keys(X, y, share, rng):
    test = np.argsort(rng.random(len(y))) < round(len(y) * share)
    return X[~test], y[~test], X[test], y[test]


def never_the_first_row(X, y, share, rng):
    test = np.r_[len(y), rng.permutation(len(y) - 1)] < round(len(y) * share)
    return X[~test], y[~test], X[test], y[test]


@pytest.mark.parametrize(
    ("name", "function", "seeds"),
    [
        ("xavier_init", box_muller, 20),
        ("xavier_init", single_precision_child, 5),
        ("split", by_sorting_keys, 100),
    ],
)
def test_a_right_answer_passes_on_every_seed(name, function, seeds):
    standard = standard_of(TASKS[name])

    def run(calls):
        return reference_of(KIT).outcomes(standard.task, standard.form, calls, function)

    for seed in range(seeds):
        assert not Examination(hidden_suite(standard, str(seed)), run).failed


def test_checks_that_follow_up_alike_share_the_draws():
    standard, repeats = standard_of(TASKS["xavier_init"]), []

    def run(calls):
        repeats.extend(call.repeat for call in calls if call.repeat >= 100)
        return reference_of(KIT).outcomes(standard.task, standard.form, calls, box_muller)

    assert not Examination(visible_suite(standard), run).failed
    assert sorted(repeats) == [100, 1200, 3000]


@pytest.mark.parametrize(
    ("name", "fair", "unfair"),
    [
        ("xavier_init", box_muller, lambda n, rng: 1.1 * box_muller(n, rng)),
        ("split", by_sorting_keys, never_the_first_row),
    ],
)
def test_the_hidden_checks_judge_chance_on_fewer_calls(name, fair, unfair):
    """What is memorised passes the visible checks, so only these can catch it."""
    standard, repeats = standard_of(TASKS[name]), []

    def failed(function):
        def run(calls):
            repeats.extend(call.repeat for call in calls)
            return reference_of(KIT).outcomes(standard.task, standard.form, calls, function)

        return [check.title for check in Examination(hidden_suite(standard, "1"), run).failed]

    assert not failed(fair)
    assert max(repeats) <= 300
    assert any("deviation" in title or "equally likely" in title for title in failed(unfair))
