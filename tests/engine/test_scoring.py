import json
import textwrap
from dataclasses import replace

import numpy as np
import pytest

from corpus import KIT, SOLVED, TASKS, with_function
from gradkit.engine import Grader
from gradkit.judge.suite import visible_suite
from gradkit.load.work import read_folder
from gradkit.result import Result
from gradkit.standards import standard_of
from gradkit.values.live import live
from regression.formulas import stepping, worked

WRONG_GRADIENT = "def gradient(X, y, w, b):\n    r = y - X @ w - b\n    return X.T @ r, r.sum()"


@pytest.mark.parametrize("seed", range(12))
def test_the_solutions_score_100_on_any_seed(seed):
    with Grader(f"seed {seed}", KIT.select()) as grader:
        result = grader.grade(SOLVED)
    assert (result.score, result.max_score, result.notes, result.tip) == (100, 100, [], "")


@pytest.mark.parametrize(
    "work", [read_folder(KIT.root / "exercises", KIT), {}], ids=["stubs", "no files"]
)
def test_unwritten_work_scores_0(grader, work):
    result = grader.grade(work)
    assert (result.score, result.named("not_started")) == (0, list(TASKS))


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("name", TASKS)
def test_a_constant_of_the_right_shape_earns_nothing(grader, name, value):
    code = f"""
        def constant(result):
            is_several = isinstance(result, tuple)
            return (*map(constant, result),) if is_several else np.full(np.shape(result), {value})

        {name} = lambda *args, right={name}: constant(right(*args))
    """
    exercise = TASKS[name].exercise
    text = SOLVED[exercise].text + textwrap.dedent(code)
    with grader.session(SOLVED | {exercise: replace(SOLVED[exercise], text=text)}) as session:
        attempt = grader.attempt(session, TASKS[name])
    assert not any(outcome.fault for outcome in attempt.failures)
    assert attempt.share == 0


@pytest.mark.parametrize("name", ["loss", "gradient", "decayed_rate", "gradient_descent"])
def test_memorised_answers_pass_the_visible_checks_and_earn_nothing(check, name):
    probes = visible_suite(standard_of(TASKS[name])).probes
    answers = {repr(p.call.args): [part.tolist() for part in p.right] for p in probes}
    code = f"""
        inf, nan = float("inf"), float("nan")
        def {name}(*args):
            parts = {answers!r}[repr(args)]
            return parts if len(parts) > 1 else parts[0]
    """
    with Grader(None, [TASKS[name]]) as visible:
        assert visible.grade(with_function(name, code.replace("\n        ", "\n"))).passed
    result = check(name, code)
    assert (result.status, result.score, result.details) == ("failed", 0, [])


def test_a_wrong_divisor_earns_partial_credit(check):
    result = check("loss", "def loss(X, y, w, b):\n    return np.mean((X @ w + b - y) ** 2)")
    assert 0 < result.score < result.max_score / 2
    assert result.checks["doubling every miss makes the loss four times as large"]


@pytest.mark.parametrize(
    "body",
    ["return (X @ w + b)[:, None]", "p = X @ w + b; X += 1; return p"],
    ids=["shape", "changed"],
)
def test_shape_and_untouched_arguments_are_gates(check, body):
    assert check("predict", f"def predict(X, w, b):\n    {body}").score == 0


@pytest.mark.parametrize(
    "code",
    [WRONG_GRADIENT, "def gradient(X, y, w, b):\n    raise NotImplementedError", "def gradient(X:"],
)
def test_a_mistake_is_charged_once(grader, code):
    result = grader.grade(with_function("gradient", code))
    assert set(TASKS) - set(result.named("passed")) == {"gradient"}


def test_prerequisites_are_supplied_when_their_files_are_missing():
    with Grader(None, KIT.select(["ex07"])) as grader:
        assert grader.grade({"ex07_descent": SOLVED["ex07_descent"]}).passed


def test_only_the_manifests_prerequisites_are_stood_in_for(check):
    unwritten = with_function("predict", "def predict(X, w, b):\n    raise NotImplementedError")
    code = """
        from ex02_loss import predict
        def line_loss(x, y, w, b):
            return np.mean((predict(x[:, None], np.array([w]), b) - y) ** 2) / 2
    """
    assert check("line_loss", code).status == "passed"
    assert check("line_loss", code, unwritten).mistakes == ["calls-unwritten"]


def test_a_stand_in_answers_to_the_learners_own_parameter_names(check):
    renamed = with_function(
        "predict", "def predict(rows, weights, bias, loud=False):\n    return 0"
    )
    code = """
        def loss(X, y, w, b):
            return np.mean((predict(bias=b, rows=X, weights=w, loud=True) - y) ** 2) / 2
    """
    assert check("loss", code, renamed).status == "passed"


def test_code_that_is_right_with_its_own_prerequisite_is_right(check):
    column = with_function("predict", "def predict(X, w, b):\n    return (X @ w + b)[:, None]")
    code = "def loss(X, y, w, b):\n    return np.mean((predict(X, w, b)[:, 0] - y) ** 2) / 2"
    assert check("loss", code, column).status == "passed"


def test_the_same_seed_gives_the_same_result():
    flaky = "def xavier_init(n, rng):\n    return np.random.normal(size=n)"
    work = with_function("xavier_init", flaky, with_function("gradient", WRONG_GRADIENT))
    results = []
    for _ in range(2):
        with Grader("one seed", KIT.select()) as grader:
            results.append(grader.grade(work))
    assert (
        results[0] == results[1] == Result.from_json(json.loads(json.dumps(results[0].to_json())))
    )


def test_the_oracle_gives_the_known_values():
    first, second = worked.iterate(worked.PLAIN)
    assert (first.loss, [*first.dw], first.db) == (6.25, [-6.5, -4], -3)
    assert [str(value) for value in (second.loss, *second.new_w)] == [
        "653/400",
        "187/100",
        "19/200",
    ]
    line = stepping.fit_line(np.arange(1, 6), np.array([3, 5, 6, 10, 11]), 0.01, 1000)
    assert line == pytest.approx((2.1056062480285425, 0.6797596657640954), rel=1e-12)


def test_each_call_gets_a_generator_of_its_own():
    probes = visible_suite(standard_of(TASKS["xavier_init"])).probes
    first, second = (live(probe.call.args, {})[1] for probe in probes[:2])
    assert first is not second
    assert first.random() == second.random()


def test_a_python_loop_gets_full_marks_and_one_tip(grader):
    predict = (
        "def predict(X, w, b):\n    return [sum(a * c for a, c in zip(row, w)) + b for row in X]"
    )
    residuals = "def residuals(y, p):\n    return [a - b for a, b in zip(y, p)]"
    result = grader.grade(with_function("predict", predict, with_function("residuals", residuals)))
    assert result.score == 100
    assert result.tip.startswith("predict is right, but it uses a Python loop")
    assert "times as long" in result.tip
