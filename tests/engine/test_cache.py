"""What is kept between runs is what would be made anew."""

import pytest

from gradkit.author import handing_out
from gradkit.author.recording import record
from gradkit.judge.store import digest
from gradkit.judge.suite import visible_suite
from gradkit.kit import find_kit, finding, open_kit
from gradkit.record.hidden import hidden_suite
from gradkit.record.on_demand import AnswersOnDemand
from gradkit.seeds import OneOff
from gradkit.standards import standard_of
from small_kits import kit_of

SOLUTION = """
def {name}(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("gradkit.cache.cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def hidden_calls(standard, seed):
    trials = hidden_suite.__wrapped__(standard, seed).trials
    return digest([[(p.key, p.call, p.expected_value) for p in trial.probes] for trial in trials])


@pytest.mark.parametrize("name", ["gradient", "split"])
def test_hidden_checks_are_kept_only_for_a_seed_that_was_given(name, request):
    standard = standard_of(find_kit().tasks[name])
    cache, visible = request.getfixturevalue("cache"), [*standard.answers.store]
    fresh = hidden_calls(standard, OneOff("a"))
    assert not cache.exists()
    assert hidden_calls(standard, "a") == fresh
    assert cache.exists()
    assert hidden_calls(standard, "a") == fresh != hidden_calls(standard, "b")
    assert [*standard.answers.store] == visible


def test_the_outline_follows_a_changed_or_renamed_solution(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(finding, "_opened", finding._opened.__wrapped__)

    def outline():
        return [(task.file, task.name) for task in open_kit(tmp_path).select()]

    (tmp_path / "solutions").mkdir()
    path = tmp_path / "solutions" / "one.py"
    for name in ("double", "twice"):
        path.write_text(SOLUTION.format(name=name))
        assert outline() == outline() == [("one.py", name)]
    path.rename(path.with_name("two.py"))
    assert outline() == [("two.py", "twice")]


def test_workers_record_what_one_process_does(tmp_path, cache, monkeypatch, capsys):
    tasks = find_kit().select(["ex05"])
    alone = [*handing_out._all_recordings(tasks)]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "workers"))
    monkeypatch.setattr(handing_out, "SECONDS_ALONE", 0)
    monkeypatch.setattr(handing_out, "cores", lambda: 2)
    assert [*handing_out._all_recordings(tasks)] == alone
    assert handing_out.TAKES_A_WHILE in capsys.readouterr().err


def test_what_mistakes_give_is_the_same_in_the_next_run(monkeypatch, request):
    standard, at_exit = standard_of(find_kit().tasks["gradient"]), []
    probe = visible_suite(standard).probes[3]
    request.getfixturevalue("cache")
    monkeypatch.setattr("atexit.register", at_exit.append)

    def one_run():
        answers = AnswersOnDemand(standard.task, standard.answers.store)
        results = [answers.with_mistakes(probe, (known,)) for known in answers.known]
        return digest([results, answers.working(probe)]), "maker" in vars(answers)

    first, was_worked_out = one_run()
    at_exit.pop()()
    assert was_worked_out and one_run() == (first, False)


LESSON = '''"""A lesson."""


def double(x):
    """
    >>> double(2), double(5), double(-1)
    """
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
'''


@pytest.mark.parametrize(
    ("old", "new", "is_recorded_again"),
    [
        ("A lesson.", "A lesson\n\nof more lines.", False),
        ("double(5)", "double(7.5)", True),
        ("2 * x", "x + x", True),
    ],
)
def test_what_learners_get_is_recorded_again_only_for_other_code_or_examples(
    tmp_path, cache, monkeypatch, old, new, is_recorded_again
):
    recorded = []
    monkeypatch.setattr(handing_out, "record", lambda task: recorded.append(task) or record(task))

    def released(folder, text):
        kit = kit_of(tmp_path / folder, {"solutions/one.py": text})
        return handing_out._recordings([], kit.tasks["double"])

    first, second = released("first", LESSON), released("second", LESSON.replace(old, new))
    assert (len(recorded) == 2) == (first != second) == is_recorded_again
