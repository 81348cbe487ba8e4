"""Feedback on a teacher's own notebooks is true, and gives no answer away."""

import hashlib
import html
import re
from contextlib import chdir

import pytest

from courses import nbgrader
from gradkit.teacher.notebooks.secrecy import without_values
from own_courses import OUT, answer, asserts, hand_in, hidden, look, result, set_notebook, work

DIGEST = hashlib.md5(b"carrot").hexdigest()
HASHED = "import hashlib\nassert hashlib.md5({}.encode()).hexdigest() == " + repr(DIGEST)
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5E"
DOT += "rkJggg=="  # a PNG of one pixel
REMEMBERS = "def keep(x, seen=[]):\n    seen.append(x)\n    assert not seen[1:], seen"
REFUSES = "try:\n    top([])\nexcept ValueError:\n    pass\nassert top([1, 2]) == 2"
FUNCTIONS = {  # the parameters, the solution, the test, a right answer, and a wrong one
    "choice": ("", "'carrot'", "assert len(choice()) == 6", "'potato'", "'pea'"),
    "hashed": ("word", "word + 'rot'", HASHED.format("hashed('car')"), "f'{word}rot'", "word"),
    "table": ("q", "{9: 'carrot'}[q]", "assert len(table(9)) == 6", "'potato'", "'pea'"),
    "die": (
        "n",
        "[random.randint(1, 6) for _ in range(n)]",
        "assert min(die(200)) == 1 and max(die(200)) == 6",
        "[7 - random.randint(1, 6) for _ in range(n)]",
        "[1] * n",
    ),
    "uniq": (
        "xs",
        "sorted(set(xs))",
        "found = uniq([3, 1, 3])\nassert sorted(found) == [1, 3]",
        "list(dict.fromkeys(xs))",
        "xs",
    ),
    "leap": ("y", "y % 4 == 0", "assert leap(4)\nassert not leap(8)", "not y % 4", "False"),
    "half": (
        "x",
        "x / 2",
        "assert half(4) == 2",
        "0.5 * x",
        "warnings.warn('careful now') or x / 2",
    ),
    "top": ("xs", "max(xs)", REFUSES, "max([*xs])", "sorted(xs)[0]"),
}


def answers(which):
    return {
        name: f"def {name}({its[0]}):\n    return {its[which]}" for name, its in FUNCTIONS.items()
    }


@pytest.fixture(scope="module")
def graded(gradkit, tmp_path_factory):
    with chdir(root := tmp_path_factory.mktemp("feedback")):
        cells = [answer("imports", "import random, warnings"), answer("plot", "pass")]
        for name, (parameters, solution, test, *_) in FUNCTIONS.items():
            body = f"### BEGIN SOLUTION\n    return {solution}\n    ### END SOLUTION"
            cells += (
                answer(name, f"def {name}({parameters}):\n    {body}"),
                asserts(f"t_{name}", test),
            )
        cells.append(asserts("t_top_again", "assert top([3, 4]) == 4"))
        cells.append(answer("keep", "keep = [].append"))
        cells.append(asserts("t_secret", hidden("keep('walrus soup')")))
        cells.append(asserts("t_open", "assert keep('tea') is None"))
        set_notebook(*cells)
        nbgrader("generate_assignment", "hw")
        hand_in("right", work(**answers(3), plot=f"display({{'image/png': {DOT!r}}}, raw=True)"))
        hand_in("wrong", work(**answers(4), keep=REMEMBERS))
        return root, gradkit("grade", ".")


@pytest.fixture
def said(graded, monkeypatch):
    monkeypatch.chdir(graded[0])
    return graded[1]


def shown(student):
    return html.unescape(re.sub("<.*?>", "", (OUT / f"feedback/{student}.html").read_text("utf-8")))


def test_an_answer_that_is_a_value_is_not_shown(said):
    assert {result("wrong", f"t_{name}")["score"] for name in ("choice", "hashed", "table")} == {0}
    assert "carrot" not in shown("wrong")


def test_a_hidden_input_that_turns_up_in_an_open_test_is_not_shown(said):
    assert result("wrong", "t_open")["status"] == "failed" and "walrus" not in shown("wrong")


def test_a_sentence_still_reads_without_its_hidden_values():
    told = without_values("makes it -1.25 times as large, and looks up 'ab' and 'cd'", "cd")
    assert told == "makes it some number times as large, and looks up some text and 'cd'"


def test_no_value_is_called_wrong_where_others_are_as_right(said):
    assert "differs" not in look("right")
    for test in ("t_die", "t_uniq"):
        assert result("wrong", test)["causes"] == ["fails"]


def test_a_test_that_the_solution_fails_is_not_blamed_on_the_student(said):
    assert "gives AssertionError, at: assert not leap(8)" in said
    assert "may be right: t_leap" in look("right") and "t_leap" not in look("wrong")
    assert "Ask your teacher about leap" in shown("right") and "Fix" not in shown("right")
    assert "Fix leap" in shown("wrong")


def test_a_warning_that_costs_points_is_shown_and_flagged(said):
    assert "UserWarning: careful now" in shown("wrong")
    assert "Only a warning cost the points of these, as it does in nbgrader: t_half" in look(
        "wrong"
    )


def test_a_function_that_raises_is_not_said_to_give_a_wrong_value(said):
    assert "raises IndexError" in result("wrong", "t_top")["causes"][0]


def test_the_tests_own_except_is_not_taken_for_the_students(said):
    assert "hides an error" not in shown("wrong") and "Your top" in shown("wrong")


def test_the_class_page_names_functions_without_a_diagnosis_too(said):
    assert "<code>die</code> fails the test t_die" in (OUT / "class.html").read_text("utf-8")


def test_a_plot_is_shown(said, page):
    page.goto((OUT / "feedback/right.html").resolve().as_uri())
    assert page.get_by_alt_text("Your plot").evaluate("image => image.naturalWidth") == 1
