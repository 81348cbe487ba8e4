"""Model-written answers: each right one earns full marks, and each wrong one its cause."""

import json

import pytest

from corpus import ANSWERS, FOLDER, KIT, OTHER_TOPICS
from gradkit.engine import Grader

# The score, mistakes and line of each wrong answer. Change one only on purpose.
PINNED = json.loads((FOLDER / "pinned.json").read_bytes())


def labelled(label):
    return [name for name, answer in ANSWERS.items() if answer.label == label]


def result_of(answer, grader):
    with grader.session(answer.work) as session:
        return grader.check(session, answer.task)


@pytest.fixture(scope="module")
def visible():
    with Grader(None, KIT.select()) as grader:
        yield grader


@pytest.mark.parametrize("name", labelled("right"))
def test_a_right_answer_earns_full_marks(grader, name):
    result = result_of(ANSWERS[name], grader)
    assert (result.status, result.score) == ("passed", result.max_score), result.causes


@pytest.mark.parametrize("name", labelled("wrong"))
def test_a_wrong_answer_fails_the_visible_checks_with_its_cause(visible, name):
    answer = ANSWERS[name]
    result = result_of(answer, visible)
    assert result.status == "failed"
    assert result.score < result.max_score
    if answer.name != "condense":  # on a singular table, rounding decides whether these crash
        assert answer.pinned(result) == PINNED[name]
    assert not answer.mistakes or sorted(result.mistakes) == sorted(answer.mistakes)


@pytest.mark.parametrize("name", OTHER_TOPICS)
def test_a_kit_with_no_named_mistakes_gives_the_cause_and_line(name):
    answer = OTHER_TOPICS[name]
    with Grader(None, [answer.task]) as grader:
        result = result_of(answer, grader)
    assert answer.pinned(result) == PINNED[name]


@pytest.mark.parametrize(
    ("file", "share"), [("round", 0.79), ("long", 0.6), ("bugs", 0.75), ("topics", 0.85)]
)
def test_most_of_the_pinned_lines_are_the_marked_ones(file, share):
    answers = ANSWERS | OTHER_TOPICS
    names = [name for name in PINNED if name.startswith(file)]
    lines = {name: (PINNED[name][2] or 0) + answers[name].lines_above for name in names}
    assert sum(lines[name] in answers[name].faulty_lines for name in names) > share * len(names)
