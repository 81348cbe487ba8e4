import marshal

import pytest

from corpus import KIT
from gradkit.record.prerequisites import stand_ins_for


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("from sklearn.metrics import mean_squared_error as f", "sklearn"),
        ("import scipy.linalg as f", "scipy"),
        ("import importlib; f = importlib.import_module('statsmodels')", "statsmodels"),
        ("f = __import__('torch')", "torch"),
        ("from regression.formulas.loss import loss as f", "the grader"),
        ("from solutions.ex02_loss import loss as f", "the solutions"),
        (f"f = open({str(KIT.solutions / 'ex02_loss.py')!r}).read()", "reads the file"),
        ("f = predict.__globals__", "looks inside the grader"),
    ],
)
@pytest.mark.parametrize("inside", [False, True])
def test_forbidden_imports_are_named(check, code, said, inside):
    layout = (
        "def loss(X, y, w, b):\n    {}\n    return f"
        if inside
        else "{}\ndef loss(X, y, w, b):\n    return f"
    )
    result = check("loss", layout.format(code))
    assert (result.score, result.mistakes) == (0, ["not-allowed"])
    assert said in result.causes[0]
    assert "not allowed" in result.causes[0]


@pytest.mark.parametrize("names", ["loss", "*"])
def test_importing_the_answer_itself_fails(check, names):
    result = check("loss", f"from solutions.ex02_loss import {names}")
    assert (result.status, result.mistakes) == ("failed", ["not-allowed"])


@pytest.mark.parametrize(
    "call",
    [
        "np.polyfit(x, y, 1)",
        "np.linalg.lstsq(A, y)",
        "np.linalg.pinv(A)",
        "getattr(np.linalg, 'sol' + 've')(A.T @ A, y[:2])",
        "np.matrix(A.T @ A).I",
        "np.polynomial.Polynomial.fit(x, y, 1)",
    ],
)
def test_solvers_are_refused_where_descent_is_asked_for(check, call):
    result = check(
        "fit_line",
        f"def fit_line(x, y, lr, steps):\n    A = np.c_[x, x * 0 + 1]\n    return {call}",
    )
    assert (result.score, result.mistakes) == (0, ["not-allowed"])


def test_a_helper_may_be_called_solve_and_a_comparison_may_use_one(check):
    code = """
        def solve(w, lam):
            return lam * w
        def l2_gradient(w, lam):
            return solve(w, lam)
        print(np.linalg.inv(np.eye(2)))
    """
    assert check("l2_gradient", code).status == "passed"


@pytest.mark.parametrize("task", KIT.select(), ids=lambda task: task.name)
def test_the_stand_ins_that_reach_an_answer_hold_its_needs_and_not_its_solution(task):
    modules = map(marshal.loads, stand_ins_for(task)[1].values())
    defined = {getattr(one, "co_name", "") for module in modules for one in module.co_consts}
    assert task.name not in defined
    assert defined >= {*task.needs}
