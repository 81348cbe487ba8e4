"""What a function prints reaches the learner, whatever its status."""

import pytest

from corpus import KIT
from gradkit.result import FunctionResult, Result
from gradkit.run.session import Session
from gradkit.views import cells, terminal

HEAD = "def loss(X, y, w, b):\n    print('rows', len(y))\n    "
RIGHT = "return np.mean((X @ w + b - y) ** 2) / 2"


@pytest.mark.parametrize(
    ("ending", "status"), [(RIGHT, "passed"), ("raise NotImplementedError", "not_started")]
)
def test_prints_come_with_their_call_in_each_view(check, ending, status):
    loss = check("loss", HEAD.replace("'rows', len(y)", "y.tolist()") + ending)
    assert (loss.status, loss.details) == (status, [])
    y = [int(value) for value in eval(loss.prints)]
    assert 1 < len(y) < 10
    assert loss.printed_in.startswith("loss(X=") and f"y={y}" in loss.printed_in
    for shown in (terminal.report(Result({"loss": loss}), KIT), cells.verdict("loss", loss)):
        assert f"  | {loss.prints}" in shown + "\n"


@pytest.mark.parametrize(
    "ending",
    [
        "return 1.0",
        "r = X @ w\n    raise NotImplementedError",
        "print(X.shap)\n    raise NotImplementedError",
        "import sklearn",
        "while True: pass",
    ],
)
def test_a_failed_function_shows_its_prints_once_in_its_details(check, ending):
    loss = check("loss", HEAD + ending)
    assert (loss.status, loss.prints) == ("failed", "")
    assert sum(line.startswith("  | rows ") for line in loss.details) == 1


def test_a_print_that_the_failing_call_does_not_reach_is_shown_with_its_own_call(check):
    code = f"def loss(X, y, w, b):\n    if len(y) == 1: return -1\n    print('here')\n    {RIGHT}"
    call, printed = check("loss", code).details[-2:]
    assert (call.startswith("In loss(X="), printed) == (True, "  | here")


def test_prints_cannot_drive_the_terminal(check):
    loss = check("loss", HEAD.replace("'rows', len(y)", r"'\x1b[2Ja\nb'") + RIGHT)
    assert loss.prints == "[2Ja\nb\n"


def test_prints_cost_no_call_in_a_stub_or_an_answer_and_one_in_a_stub_that_prints(
    check, monkeypatch
):
    made, call = [], Session.call

    def counting(self, target, calls, trap=""):
        made.extend(calls)
        return call(self, target, calls, trap)

    def calls_for(code):
        made.clear()
        check("loss", code)
        return len(made)

    monkeypatch.setattr(Session, "call", counting)
    silent = "def loss(X, y, w, b):\n    "
    assert calls_for(silent + "raise NotImplementedError") == 0
    assert calls_for(HEAD + "raise NotImplementedError") == 1
    assert calls_for(HEAD + RIGHT) == calls_for(silent + RIGHT)


def test_a_result_that_was_stored_without_prints_opens():
    stored = Result({"loss": FunctionResult("passed", 4, 4, "ex02_loss.py")}).to_json()
    del stored["functions"]["loss"]["prints"], stored["functions"]["loss"]["printed_in"]
    assert Result.from_json(stored).functions["loss"].printout == []
