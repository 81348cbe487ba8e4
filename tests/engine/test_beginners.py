"""A beginner's slips get a sentence that is true of their code. The answers are model-written."""

import textwrap

import pytest

from gradkit.diagnose.pointing import Excerpt, underlined

DESCENT = """losses = []
for t in range(steps):
    losses.append(loss(X, y, w, b) + l2_penalty(w, lam))
    dw, db = gradient(X, y, w, b)
    rate = decayed_rate(lr0, k, t)
    w, b = w - rate * (dw + l2_gradient(w, lam)), b - rate * db
return w, b, losses"""
RECORDS = "losses.append(loss(X, y, w, b) + l2_penalty(w, lam))"
HIDES = "loss = loss(X, y, w, b) + l2_penalty(w, lam)\n    losses.append(loss)"
STEPS = "gradient_descent(X, y, w, b, lr0, k, steps, lam=0.0)"
# Each is the signature, the body, what must be said and what must not.
CASES = {
    "hidden function": (STEPS, DESCENT.replace(RECORDS, HIDES), "hides the function loss", ""),
    "append": (STEPS, DESCENT.replace(RECORDS, f"losses = {RECORDS}"), "None", "only on"),
    "tuple": (
        STEPS,
        DESCENT.replace("gradient(X, y, w, b)", "gradient(X, y, w, b) + l2_gradient(w, lam)"),
        "an array and a tuple",
        "packs",
    ),
    "no draw": ("he_init(n_in, rng)", "return np.sqrt(2 / n_in)", "random draw", "makes one"),
    "unused draw": (
        "split(X, y, test_share, rng)",
        "i = rng.permutation(len(y))\nn = round(len(y) * test_share)\n"
        "return X[n:], y[n:], X[:n], y[:n]",
        "its draws do not reach the result",
        "",
    ),
    "if on arrays": (
        "fit_minmax(X)",
        "lo, hi = X.min(axis=0), X.max(axis=0)\nif hi == lo:\n    return lo, 1\nreturn lo, hi - lo",
        "a whole array as one condition",
        "is removed",
    ),
    "chain": (
        "floor_bands(floor)",
        "return np.column_stack([floor <= 11, 12 <= floor <= 22, floor >= 23])",
        "join them with &",
        "",
    ),
    "star": (
        "normal_equation(X, y, lam=0.0)",
        "A = add_ones(X)\nD = np.diag(np.arange(A.shape[1]) > 0)\n"
        "theta = np.linalg.solve(A.T * A + len(A) * lam * D, A.T @ y)\nreturn theta[1:], theta[0]",
        "entry by entry",
        "another one",
    ),
    "case": ("predict(X, w, b)", "return x @ w + b", "you may mean `X`", ""),
    "lookalike": ("decayed_rate(lr0, k, t)", "return Ir0 * np.exp(-k * t)", "mean `lr0`", ""),
    "product": ("decayed_rate(lr0, k, t)", "return lr0 * np.exp(-kt)", "mean `k * t`", ""),
    "Greek": ("l2_gradient(w, lam)", "return λ * w", "mean `lam`", ""),
    "described": (
        "loss(X, y, w, b)",
        "return np.sum((X @ w + b - y) ** 2) / (2 * m)",
        "the docstring speaks of m",
        "",
    ),
    "nothing near": ("l2_gradient(w, lam)", "return qq * w", "not defined", "may mean"),
}


@pytest.mark.parametrize("title", CASES)
def test_what_is_said(check, title):
    signature, body, said, unsaid = CASES[title]
    name = signature.partition("(")[0]
    message = check(name, f"def {signature}:\n{textwrap.indent(body, '    ')}").message(name)
    assert said in message
    assert not unsaid or unsaid not in message


def test_a_long_line_is_cut_between_words():
    text = "    total = " + " + ".join(["a_long_name"] * 9 + ["here"] + ["a_long_name"] * 9)
    at = text.index("here")
    code, marks = underlined([Excerpt(1, text, at, at + 4)])
    assert {*code.split()[1:]} == {"…", "+", "a_long_name", "here"}
    assert code.count("…") == 2
    assert marks.index("^^^^") == code.index("here")
