"""What the learner reads."""

from corpus import Answer

DESCENT = """
def gradient_descent(X, y, w, b, lr0, k, steps, lam=0.0):
    losses = []
    for t in range(steps):
        losses.append(loss(X, y, w, b) + l2_penalty(w, lam))
        dw, db = gradient(X, y, w, b)
        rate = decayed_rate(lr0, k, t)
        w = w - rate * (dw + l2_gradient(w, lam))
        b = b - lr0 * db  # BUG
    return w, b, losses
"""
GRADIENT = """
def gradient(X, y, w, b):
    r = predict(X, w, b) - y
    dw = X @ r / len(y)  # BUG
    return dw, r.mean()
"""
LOSS = """
def loss(X, y, w, b):
    r = predict(X, w, b) - y
    total = np.sum(r**2)
    return total / len(y)  # BUG
"""


def diagnosed(check, name, code):
    result = check(name, code)
    assert [result.line] == Answer("wrong", name, code, (), ()).faulty_lines
    return result


def test_a_wrong_value_shows_the_smallest_call_and_both_results(check):
    *_, call, gave, expected = diagnosed(check, "loss", LOSS).details
    assert call.startswith("loss(X=[[") and call.count(",") == 3
    assert float(gave.removeprefix("gave")) == 2 * float(expected.removeprefix("expected"))


def test_an_exception_tells_the_shapes(check):
    message = diagnosed(check, "gradient", GRADIENT).message("gradient")
    assert "X has shape (2, 1), r has shape (2,)" in message
    assert "inner sizes differ" in message


def test_a_descent_tells_the_step_and_quantity_and_has_curves(check):
    result = diagnosed(check, "gradient_descent", DESCENT)
    assert "leaves the right path at step 1, counting from 0: the new b is" in result.details[-1]
    assert result.curves["yours"][:2] == result.curves["right"][:2]
    assert result.curves["yours"] != result.curves["right"]


def test_a_difference_in_a_long_result_is_pointed_at(check):
    code = "def predict(X, w, b):\n    p = X @ w + b\n    p[100:] = 0\n    return p"
    assert check("predict", code).details[-1].startswith("first difference: result[100] is 0.0")


def test_a_tiny_difference_is_shown_with_enough_digits(check):
    code = "def decayed_rate(lr0, k, t):\n    return lr0 * np.exp(-k * t) * (1 + 3e-8)"
    got, expected = check("decayed_rate", code).details[-1].split(" is ")[1].split(", expected ")
    assert got != expected


def test_an_unheard_of_mistake_gets_no_cause(check):
    code = (
        "def loss(X, y, w, b):\n    r = X @ w + b - y\n    s = np.log(np.cosh(r % 3))\n    "
        "return np.tanh(s).sum()"
    )
    result = check("loss", code)
    assert (result.status, result.mistakes) == ("failed", [])
