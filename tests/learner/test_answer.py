"""Model answers: shown after passing, and handed out only where the teacher allows it."""

import ast
import pickle

import pytest
from click.testing import CliRunner

from corpus import KIT
from gradkit.cli import gradkit
from gradkit.kit import open_kit
from small_kits import contents, leaks
from submissions import write

SOLUTION = '''### BEGIN SOLUTION
import math

def _squared(x):
    return math.pow(x, 2)

def _for_twice(x):
    return x + x + 0
### END SOLUTION


def square(x):
    """The square.

    >>> square(3.0)
    9.0
    """
    ### BEGIN SOLUTION
    # A comment stays.
    return _squared(x)
    ### END SOLUTION


def twice(x):
    """Two times x.

    >>> twice(3.0)
    6.0
    """
    ### BEGIN SOLUTION
    return _for_twice(x)
    ### END SOLUTION
'''
SQUARE = """import math


def _squared(x):
    return math.pow(x, 2)


def square(x):
    # A comment stays.
    return _squared(x)"""
TELLING = {"square": "returnmath.pow(x,2)", "twice": "returnx+x+0"}


def run(*words):
    done = CliRunner().invoke(gradkit, [*map(str, words)], catch_exceptions=False)
    return done.exit_code, done.output


def small_kit(root, manifest=""):
    return write(root, {"solutions/one.py": SOLUTION, "autograder/manifest.toml": manifest})


def test_an_answer_has_its_own_helpers_and_no_docstring_or_marker(tmp_path):
    assert open_kit(small_kit(tmp_path)).tasks["square"].answer == SQUARE


def test_each_of_our_answers_is_python_and_none_reaches_the_child():
    for task in KIT.tasks.values():
        definition = ast.parse(task.answer).body[-1]
        assert (definition.name, ast.get_docstring(definition)) == (task.name, None)
        assert task.answer.split("\n")[-1].encode() not in pickle.dumps(KIT.slots)


def test_a_clone_shows_the_answer_only_after_passing(course):
    last_line = KIT.tasks["loss"].answer.split("\n")[-1]
    said = course.run("answer", "loss", status=1)
    assert "loss is not started" in said and last_line not in said
    course.solve("ex02")
    assert KIT.tasks["loss"].answer in course.run("answer", "loss")
    assert "gradkit answer loss" in course.run("check", "--only", "ex02")
    course.break_loss()
    said = course.run("answer", "ex02", status=1)
    assert "loss has not passed" in said and last_line not in said
    assert KIT.tasks["predict"].answer in said


@pytest.mark.parametrize("command", [["release"], ["course", "init"]])
@pytest.mark.parametrize(
    ("manifest", "flags", "allowed"),
    [
        ("", [], set()),
        ("", ["--show-answers"], {"square", "twice"}),
        ("[kit]\nshow_answers = true", [], {"square", "twice"}),
        ("[one.twice]\nshow_answers = true", [], {"twice"}),
        ("[kit]\nshow_answers = true\n[one.twice]\nshow_answers = false", [], {"square"}),
        ("[one.twice]\nshow_answers = false", ["--show-answers"], {"square"}),
    ],
)
def test_a_copy_holds_just_the_allowed_answers(tmp_path, command, manifest, flags, allowed):
    kit, out = small_kit(tmp_path / "kit", manifest), tmp_path / "out"
    status, said = run(*command, out, "--kit", kit, *flags)
    assert (status, "Model answers included" in said) == (0, bool(allowed))
    files = {name: data for name, data in contents(out).items() if not name.endswith(".ipynb")}
    assert {name for name, line in TELLING.items() if leaks(files, {line})} == allowed


def test_a_learners_copy_shows_an_allowed_answer_and_explains_a_missing_one(tmp_path, monkeypatch):
    kit = small_kit(tmp_path / "kit", "[one.square]\nshow_answers = true")
    run("release", tmp_path / "out", "--kit", kit)
    monkeypatch.chdir(write(tmp_path / "out", {"exercises/one.py": SOLUTION}))
    status, said = run("answer", "square")
    assert (status, SQUARE in said) == (0, True)
    status, said = run("answer", "twice")
    assert (status, "has not put the model answer of twice" in said) == (1, True)
    assert "gradkit answer square" in run("check")[1]
