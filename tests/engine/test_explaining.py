"""What a beginner is told about the usual kinds of trouble. The answers are model-written."""

import textwrap

import pytest

from corpus import KIT, SOLVED, with_function
from gradkit.diagnose import diagnosis
from gradkit.engine import Grader
from gradkit.load.work import Source
from gradkit.result import Result
from small_kits import kit_of

LOSS = "def loss(X, y, w, b):\n    r = X @ w + b - y\n    m = len(y)\n{}\n"


def underlined(result):
    """Each piece of code that the message underlines."""
    rows = [
        row.removeprefix("  | ")
        for row in result.details
        if getattr(row, "id", "") == "detail.code"
    ]
    return [
        code[marks.index("^") : len(marks)]
        for code, marks in zip(rows[::2], rows[1::2], strict=True)
    ]


@pytest.mark.parametrize(
    ("line", "piece", "advice"),
    [
        ("    return np.sum（r**2) / (2 * m)", "（", "type `(`"),
        ("    return np.dot(r， r) / (2 * m)", "，", "type `,`"),
        ("    return r @ r\u3000/ (2 * m)", "\u3000", "not a plain space"),
        ("    return r @ r / 2m", "2m", "write `*`"),
        ("    return np.sum(r²) / (2 * m)", "²", "write `** 2`"),
        ("    return np.sum((X @ w + b − y) ** 2) / (2 * m)", "−", "type `-`"),
        ("      return r @ r / (2 * m)", "return r @ r / (2 * m)", "starts further right"),
        ("  return r @ r / (2 * m)", "return r @ r / (2 * m)", "where the other lines"),
        ("    return r' * r / (2 * m)", "r'", "the transpose is `.T`"),
        ("    return sum(r .^ 2) / (2 * m)", ".^", "already work entry by entry"),
        ("    return np.sum(r**2 / (2 * m)", "return np.sum(r**2 / (2 * m)", "never closed"),
        ("    if m > 0\n        return r @ r / (2 * m)", "if m > 0", "needs a `:`"),
    ],
)
def test_a_syntax_error_is_shown_in_its_line_with_what_to_type(grade_ex02, line, piece, advice):
    result = grade_ex02("import numpy as np\n" + LOSS.format(line)).functions["loss"]
    place, text = result.places[0], line.split("\n")[0]
    assert (result.mistakes, result.line) == (["syntax-error"], 5)
    assert text[place["column"] - 1 : place["end_column"]] == piece
    assert advice in result.headline("loss")


# Each is a function, its body, the mistake, what is underlined first, and some of the message.
CASES = {
    "a shape for a count": (
        "loss(X, y, w, b)",
        "m = y.shape\nreturn np.sum((X @ w + b - y) ** 2) / (2 * m)",
        "shape-for-size",
        "y.shape",
        "whole shape",
    ),
    "updates after the loop": (
        "fit_line(x, y, lr, steps)",
        "w = b = dw = db = 0.0\nfor _ in range(steps):\n    dw, db = line_gradient(x, y, w, b)\n"
        "w = w - lr * dw\nb = b - lr * db\nreturn w, b",
        "single-step",
        "w = w - lr * dw",
        "indent",
    ),
    "a spread above a right return": (
        "he_init(n_in, rng)",
        "spread = 2 / n_in\nreturn rng.normal(0, spread, n_in)",
        "variance-for-spread",
        "2 / n_in",
        "square root",
    ),
    "an endless loop": (
        "decayed_rate(lr0, k, t)",
        "while True:\n    rate = lr0 * np.exp(-k * t)\nreturn rate",
        "never-finishes",
        "while True:",
        "keeps repeating",
    ),
    "a swallowed exception": (
        "predict(X, w, b)",
        "try:\n    return np.c_[np.ones(len(X)), X] @ w\nexcept ValueError:\n    return None",
        "hides-error",
        "np.c_[np.ones(len(X)), X] @ w",
        "inner sizes differ",
    ),
    "an explicit None": (
        "predict(X, w, b)",
        "if w.ndim != 2:\n    return None\nreturn np.tanh(X)",
        "returns-none",
        "return None",
        "stops on a valid input",
    ),
    "columns, as in another course": (
        "loss(X, y, w, b)",
        "r = X @ w + b - y\nreturn (r.T @ r)[0, 0] / (2 * y.shape[0] * y.shape[1])",
        "expects-column",
        "(r.T @ r)[0, 0]",
        "as a column",
    ),
    "a variance in one pass": (
        "fit_zscore(X)",
        "mean = X.mean(axis=0)\nvariance = (X * X).mean(axis=0) - mean**2\n"
        "return mean, np.where(np.ptp(X, axis=0) == 0, 1, np.sqrt(abs(variance)))",
        "loses-digits",
        "(X * X).mean(axis=0) - mean**2",
        "nearly equal",
    ),
    "a limit on the steps": (
        "fit_line(x, y, lr, steps)",
        "w = b = 0.0\nfor _ in range(min(steps, 10**4)):\n    dw, db = line_gradient(x, y, w, b)\n"
        "    w, b = w - lr * dw, b - lr * db\nreturn w, b",
        "stops-early",
        "for _ in range(min(steps, 10**4)):",
        "stops early",
    ),
    "the example's data": (
        "line_loss(x, y, w, b)",
        "x, y = np.array([1, 2]), np.array([3, 7])\nr = w * x + b - y\nreturn np.mean(r**2) / 2",
        "replaces-argument",
        "x, y = np.array([1, 2]), np.array([3, 7])",
        "comes from the caller",
    ),
    "a decimal comma": (
        "line_loss(x, y, w, b)",
        "return 0,5 * np.mean((w * x + b - y) ** 2)",
        "decimal-comma",
        "0,5 * np.mean((w * x + b - y) ** 2)",
        "with a point",
    ),
    "an arrow": (
        "fit_line(x, y, lr, steps)",
        "w = b = 0\nfor _ in range(steps):\n    dw, db = line_gradient(x, y, w, b)\n"
        "    w <- w - lr * dw\n    b <- b - lr * db\nreturn w, b",
        "never-updates",
        "w <- w - lr * dw",
        "`=` stores a value",
    ),
    "a loop over a number": (
        "fit_line(x, y, lr, steps)",
        "w = b = 0\nfor _ in steps:\n    dw, db = line_gradient(x, y, w, b)\n"
        "    w, b = w - lr * dw, b - lr * db\nreturn w, b",
        "loops-over-number",
        "for _ in steps:",
        "range(steps)",
    ),
    "a dot for times": (
        "line_loss(x, y, w, b)",
        "return np.mean((w·x + b - y) ** 2) / 2",
        "dot-for-times",
        "w·x",
        "write `*`",
    ),
    "a function as a method": (
        "fit_medians(X)",
        "return X.nanmedian(axis=0)",
        "no-such-method",
        "X.nanmedian",
        "np.nanmedian(",
    ),
    "two returns": (
        "line_gradient(x, y, w, b)",
        "r = w * x + b - y\nreturn np.mean(r * x)\nreturn np.mean(r)",
        "wrong-count",
        "return np.mean(r * x)",
        "must return 2",
    ),
    "a crash on most calls, and a slip on the rest": (
        "fit_minmax(X)",
        "low = min(X)\nreturn low, max(X) - low",
        "array-as-condition",
        "min(X)",
        "constant column",
    ),
    "a spread that is wrong for some sizes": (
        "he_init(n_in, rng)",
        "return rng.normal(0, np.sqrt(2) / n_in, n_in)",
        "root-of-top-only",
        "np.sqrt(2) / n_in",
        "he_init(n_in=400",
    ),
    "a docstring that is never closed": (
        "line_loss(x, y, w, b)",
        '"""Half the mean of (w·x + b − y)².\n\nreturn 0',
        "syntax-error",
        '"""Half the mean of (w·x + b − y)².',
        "never closed",
    ),
    "one list for every row": (
        "add_ones(X)",
        "blank = [1.0] * (X.shape[1] + 1)\ngrid = [blank] * len(X)\nfor i in range(len(X)):\n"
        "    grid[i][1:] = X[i]\nreturn np.array(grid)",
        "shared-rows",
        "[blank] * len(X)",
        "the same list",
    ),
    "a change that is put back": (
        "l2_penalty(w, lam)",
        "w *= -1\ntotal = w @ w\nw *= -1\nreturn lam / 2 * total",
        "memory-layout",
        "w *= -1",
        "read-only",
    ),
}


@pytest.mark.parametrize("title", CASES)
def test_the_cause_is_named_and_its_expression_underlined(check, title):
    signature, body, mistake, piece, words = CASES[title]
    name = signature.partition("(")[0]
    result = check(name, f"def {signature}:\n{textwrap.indent(body, '    ')}")
    assert (result.mistakes[:1], underlined(result)[:1]) == ([mistake], [piece])
    assert words in result.message(name)


def test_with_no_known_cause_it_says_what_is_wrong_and_what_is_still_right(check):
    code = """
    def squash(errors):
        return np.log(np.cosh(errors)) + errors % 3

    def loss(X, y, w, b):
        errors = X @ w + b - y
        return np.sum(squash(errors)) / (2 * len(y))
    """
    result = check("loss", code)
    assert result.mistakes == []
    assert underlined(result)[0] in "np.log(np.cosh(errors)) + errors % 3"
    assert "Still right: `errors`." in result.details
    assert any(row.startswith("There `") and "it should be" in row for row in result.details)


def test_a_value_that_mends_one_part_is_not_called_right(check):
    code = "def line_gradient(x, y, w, b):\n    r = line_loss(x, y, w, b)\n    "
    message = check("line_gradient", code + "return np.mean(r * x), np.mean(r)").message("f")
    assert "db is right" in message
    assert "should be" not in message


def test_two_mistakes_get_two_places(check):
    code = """
    def unscale(w, b, offset, scale):
        real = np.cbrt(w) / scale
        bias = b - np.sum(np.tan(w / scale) * offset)
        return real, bias
    """
    result = check("unscale", code)
    assert [place["line"] - result.line for place in result.places] in ([0, 1], [0, -1])
    assert Result.from_json(Result({"f": result}).to_json()).functions["f"].places == result.places


def test_the_underline_keeps_its_place_after_wide_letters(check):
    code = "def residuals(y, y_pred):\n    误差 = y + y_pred\n    return 误差"
    code_row, marks = check("residuals", code).details[:2]
    assert (code_row, marks) == ("  | 误差 = y + y_pred", "  |        ^^^^^^^^^^")


def test_the_headline_and_the_example_tell_of_one_call(check):
    result = check("predict", "def predict(X, w, b):\n    return (X @ w + b).reshape(-1, 1) * 1.5")
    shown = next(row for row in result.details if getattr(row, "id", "") == "detail.shape")
    assert shown.params["got"] in result.causes[-1] + result.causes[0]


def test_a_diagnosis_that_runs_out_of_time_leaves_the_score(check, monkeypatch):
    code = "def loss(X, y, w, b):\n    return np.tanh(X @ w + b - y).sum()"
    usual = check("loss", code)
    monkeypatch.setattr(diagnosis, "MAX_SECONDS", 0)
    hurried = check("loss", code)
    assert (hurried.score, hurried.checks) == (usual.score, usual.checks)
    assert hurried.causes[0].id == "symptom.too-slow"


def test_the_experiments_on_one_function_cannot_cost_another_its_grade():
    counting = "CALLS = []\ndef predict(X, w, b):\n    CALLS.append(1)\n    return np.tanh(X) @ w"
    fragile = LOSS.format("    assert len(CALLS) < 100\n    return r @ r / (2 * m)")
    work = with_function("loss", fragile, with_function("predict", counting, SOLVED))
    with Grader(None, KIT.select(["ex02"])) as grader:
        assert grader.grade(work).functions["loss"].status == "passed"
        with grader.session(work) as session:
            assert [grader.check(session, task).status for task in grader.tasks] == [
                "failed",
                "passed",
            ]


def test_a_length_in_place_of_a_parameter_is_not_called_off_by_one(tmp_path):
    start = "def means(xs, k):\n"
    body = "    return [sum(xs[i : i + k]) / {} for i in range(len(xs) - k + 1)]\n"
    examples = '    """\n    >>> means([1, 2, 6, 4], 2)\n    >>> means([3, 9, 0], 2)\n    """\n'
    marked = f"    ### BEGIN SOLUTION\n{body.format('k')}    ### END SOLUTION\n"
    kit = kit_of(tmp_path, {"solutions/task.py": start + examples + marked})
    with Grader(None, kit.select()) as grader:
        work = {"task": Source("task.py", start + body.format("len(xs)"))}
        result = grader.grade(work).functions["means"]
    assert (result.mistakes, underlined(result)) == (["name"], ["len(xs)"])
