"""What a docstring allows in words is checked, and what it does not allow is not."""

import textwrap

import pytest

from gradkit.engine import Grader
from gradkit.load.work import Source
from small_kits import kit_of

TOTAL = "total(items)", "total([2.5, 1.0, 4.0])", "return sum(items)"
HALVES = "halves(x)", "halves(np.array([2.5, 1.0, 7.0]))", "return x / 2"
SHARES = (
    "shares(z)",
    "shares(np.array([2.5, -1.0, 0.5]))",
    "e = np.exp(z - z.max())\nreturn e / e.sum()",
)
LOWEST = "lowest(x)", "lowest(np.array([2.5, 1.0, 7.0, 4.0]))", "return int(np.argmin(x))"
POWER = "power(x, times)", "power(1.5, 3)", "return x**times"
IN_PLACE = "x /= 2\nreturn x"
LAST_LOWEST = "return len(x) - 1 - int(np.argmin(x[::-1]))"

# Each is the exercise, an answer, words that make it wrong, and words that leave it right.
CASES = {
    "empty": (
        TOTAL,
        "return items[0] + sum(items[1:])",
        "The list may be empty.",
        "It is never an empty list.",
    ),
    "integers": (
        HALVES,
        "y = x.copy()\ny[:] = x / 2\nreturn y",
        "x may hold integers.",
        "x cannot be integers.",
    ),
    "large": (
        SHARES,
        "return np.exp(z) / np.exp(z).sum()",
        "It works for ±1000.",
        "It need not work for ±1000.",
    ),
    "ties": (LOWEST, LAST_LOWEST, "A tie goes to the first.", "A tie may go to any of them."),
    "zero": (POWER, "return x * x ** max(times - 1, 0)", "`times` may be 0.", "x may be 0.5."),
    "zero entry": (HALVES, "return x * x / x / 2", "Some values may be 0.", "No value is 0."),
    "negative": (HALVES, "return abs(x) / 2", "Values may be negative.", "None can be negative."),
    "integer": (
        ("thirds(x)", "thirds(1.5)", "return np.full(2, x / 3)"),
        "y = np.full(2, x)\ny[:] = x / 3\nreturn y",
        "x may be an integer.",
        "x is a float.",
    ),
    "one entry": (
        ("ends(x)", "ends([2.5, 1.0, 4.0])", "return x[0] + x[-1]"),
        "first, *_, last = x\nreturn first + last",
        "x is not empty.",
        "x is long.",
    ),
    "a limit": (
        POWER,
        "return x * x * x ** abs(times - 2)",
        "Here times >= 1.",
        "Here times >= 2.",
    ),
    "an end": (
        ("rest(p)", "rest(0.25)", "return 1 - p"),
        "return (1 - p) ** 2 / (1 - p)",
        "Here 0 <= p <= 1.",
        "Here 0 < p < 1.",
    ),
    "larger": (
        ("hour(n)", "hour(7)", "return n % 12"),
        "return n if n < 12 else n - 12",
        "n may be larger than 12.",
        "n is never larger than 12.",
    ),
    "one of": (
        ("gaps(xs, x)", "gaps([1.5, 4.0, 9.0], 0.25)", "return [x - a for a in xs]"),
        "return [(x - a) ** 2 / (x - a) for a in xs]",
        "x may be one of the xs.",
        "x cannot be one of the xs.",
    ),
    "a capital": (
        ("halves(A)", *HALVES[1:2], "return A / 2"),
        IN_PLACE.replace("x", "A"),
        "Do not modify A.",
        "A copy need not be made.",
    ),
    "classes": (
        ("kinds(y)", "kinds(np.array([0, 1, 1, 0, 1]))", "return len(set(y))"),
        "return int(0 in y) + int(1 in y)",
        "There is any number of classes.",
        "There are two classes.",
    ),
    "spaces": (
        ("words(text)", "words('to be or not')", "return text.split()"),
        "return text.split(' ')",
        "Split on any whitespace.",
        "Split on spaces.",
    ),
    "any order": (
        ("top(x)", "top([1.5, 2.0, 4.5, 7.0])", "return max(x)"),
        "return x[-1]",
        "The largest.",
        "The largest of a sorted list.",
    ),
    "unchanged": (HALVES, IN_PLACE, "Leave x unchanged.", "The order is unchanged."),
}


def passes(folder, exercise, words, answer):
    signature, example, solution = exercise

    def file_of(body):
        return f"import numpy as np\ndef {signature}:\n{textwrap.indent(body, '    ')}\n"

    marked = f'"""{words}\n\n>>> {example}\n"""\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION'
    kit = kit_of(folder, {"solutions/task.py": file_of(marked)})
    with Grader(None, kit.select()) as grader:
        return grader.grade({"task": Source("task.py", file_of(answer))}).passed


@pytest.mark.parametrize("title", CASES)
def test_an_answer_fails_only_where_the_words_ask_for_it(title, tmp_path):
    exercise, answer, asking, not_asking = CASES[title]
    assert not passes(tmp_path / "asked", exercise, asking, answer)
    assert passes(tmp_path / "not-asked", exercise, not_asking, answer)


# Each is the words, the example, the solution, and a right answer that relies on the words.
SIZES = {
    "odd": ("The length is odd.", "[2.5, 1.0, 4.0]", "x[len(x) // 2]", "x[(len(x) - 1) // 2]"),
    "by twos": ("Adds up.", "[2.5, 1.0, 4.0, 3.0]", "sum(x[::2])", "sum(x[-2::-2])"),
    "a power": (
        "The length is a power of two.",
        "[2.5, 1.0, 4.0, 3.0]",
        "sum(x) / len(x)",
        "sum(x) / 2 ** round(np.log2(len(x)))",
    ),
    "a multiple": (
        "The length is a multiple of 3.",
        "[2.5, 1.0, 4.0, 3.0, 0.5, 6.0]",
        "sum(x)",
        "np.reshape(x, (-1, 3)).sum()",
    ),
    "a divisor": (
        "k divides the length.",
        "[2.5, 1.0, 4.0, 3.0, 0.5, 6.0], 2",
        "sum(x) / k",
        "np.reshape(x, (-1, k)).mean(axis=1).sum()",
    ),
}


@pytest.mark.parametrize("title", SIZES)
def test_sizes_keep_to_a_rule_that_the_author_meant(title, tmp_path):
    words, args, solution, answer = SIZES[title]
    exercise = "f(x, k=1)", f"f({args})", f"return {solution}"
    assert passes(tmp_path / "right", exercise, words, f"return {answer}")
    assert not passes(
        tmp_path / "wrong", exercise, words, f"x = {args.split(']')[0]}]\nreturn {answer}"
    )
