"""Part marks for a class, and zeros among the inputs. The answers are model-written."""

import pytest

from gradkit.engine import Grader
from gradkit.load.work import Source
from small_kit import unmarked
from small_kits import kit_of

SOLUTION = '''class Level:
    """
    >>> level = Level()
    >>> level.push(4.0)
    4.0
    >>> level.push(8.0)
    6.0
    >>> level.push(-3.0)
    1.5
    >>> level.reset()
    >>> level.push(2.0)
    2.0
    """

    def __init__(self):
        self.now = None

    def push(self, x):
        ### BEGIN SOLUTION
        self.now = x if self.now is None else (self.now + x) / 2
        return self.now
        ### END SOLUTION

    def reset(self):
        ### BEGIN SOLUTION
        self.now = None  # reset
        ### END SOLUTION
'''
RIGHT, RESET = unmarked(SOLUTION), "self.now = None  # reset"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    kit = kit_of(tmp_path_factory.mktemp("kit"), {"solutions/week.py": SOLUTION})
    with Grader("a seed", kit.select()) as grader:
        yield lambda text: grader.grade({"week": Source("week.py", text)}).functions["Level"]


def test_an_unwritten_method_costs_only_the_checks_that_need_it(graded):
    unwritten = graded(RIGHT.replace(RESET, "raise NotImplementedError"))
    echo = graded(RIGHT.replace(RESET, "pass").replace("return self.now", "return x"))
    (passed,) = [title for title, holds in unwritten.checks.items() if holds]
    assert "push" in passed
    assert 0 == echo.score < unwritten.score < graded(RIGHT).score == 10


def test_a_zero_that_is_taken_for_no_value_is_caught(graded):
    result = graded(RIGHT.replace("self.now is None", "not self.now"))
    assert graded(RIGHT.replace(RESET, "raise NotImplementedError")).score < result.score < 10
    assert "is True, and it should be False" in result.message("Level")


def test_a_forgotten_self_is_named_at_its_line(graded):
    result = graded(RIGHT.replace(RESET, "now = None"))
    assert result.mistakes == ["no-self"]
    assert RESET in RIGHT.split("\n")[result.line - 1]
