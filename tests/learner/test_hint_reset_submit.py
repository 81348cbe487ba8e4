import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import click
import pytest

from corpus import KIT, TASKS
from gradkit import paths
from gradkit.learner.hint import next_hint
from submissions import write


def test_hints_come_one_at_a_time(course):
    starts = [hint.split("\n")[0] for hint in TASKS["line_loss"].hints]
    for count in range(1, len(starts) + 2):
        said = course.run("hint")
        assert [start in said for start in starts] == [at < count for at in range(len(starts))]
    assert TASKS["loss"].hints[1].split("\n")[0] not in course.run("hint", "loss")


def test_a_hints_code_keeps_its_lines_on_a_narrow_terminal(tmp_path, monkeypatch):
    code = ["for row in ___:", "    total = total + ___ * ___  # a line that is too long to fit"]
    hint = "\n".join(["Fill in\nthe blanks. " + "Go on. " * 6, "", "```python", *code, "```", ""])
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    said = click.unstyle(next_hint(tmp_path, replace(TASKS["loss"], hints=(hint,))))
    assert "  1. Fill in the blanks. Go on. Go on.\n" in said
    assert "\n\n" + "".join(f"         {line}\n" for line in code) in said
    assert "```" not in said


def test_the_hint_follows_the_work(course):
    course.run("hint")
    course.solve("ex01", "ex02")
    assert course.run("hint").startswith("gradient,")
    course.break_loss()
    assert course.run("hint").startswith("loss,")
    assert course.run("hint", "ex05").startswith("decayed_rate,")
    assert "All passed" in course.run("hint", "ex01")


@pytest.mark.parametrize("damage", ["", "[]", '{"hints": {"loss": "x"}}'])
def test_a_damaged_state_file_starts_the_hints_again(course, damage):
    course.run("hint", "loss")
    (course.root / ".gradkit" / "state.json").write_text(damage, "utf-8")
    assert "Hint 1 of " in course.run("hint", "loss")


@pytest.mark.parametrize(("words", "heavy"), [([], "pandas"), (["loss"], "numpy")])
def test_hint_imports_little(course, words, heavy):
    course.solve("ex01")
    command = [sys.executable, "-X", "importtime", "-m", "gradkit", "hint", *words]
    imports = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    assert "gradkit.kit" in imports
    assert heavy not in imports
    assert "nbgrader" not in imports


def test_reset_keeps_every_version(course):
    path = course.exercises / "ex02_loss.py"
    stub = path.read_bytes()
    for version in (b"first \xe9", b"def second(:"):
        path.write_bytes(version)
        course.run("reset", "ex02")
        assert path.read_bytes() == stub
    assert "Nothing to reset" in course.run("reset", "ex02")
    backups = sorted((course.root / ".gradkit" / "backups").iterdir())
    assert [backup.read_bytes() for backup in backups] == [b"first \xe9", b"def second(:"]


def test_resetting_a_function_leaves_the_rest_of_its_file(course):
    course.solve("ex02")
    path = course.exercises / "ex02_loss.py"
    before = path.read_bytes().replace(b"\n", b"\r\n") + b"# caf\xe9\r\n"
    path.write_bytes(before)
    course.run("reset", "loss")
    after = path.read_bytes()
    assert after.partition(b"def loss")[0] == before.partition(b"def loss")[0]
    assert after.endswith(b"raise NotImplementedError\r\n    ### END SOLUTION\r\n# caf\xe9\r\n")


def test_reset_brings_back_what_was_deleted(course):
    path = course.exercises / "ex02_loss.py"
    path.write_text("import numpy as np", "utf-8")
    course.run("reset", "loss")
    assert "Next: write loss in ex02_loss.py:" in course.run("check", "--only", "loss", status=1)
    path.unlink()
    assert "was missing" in course.run("reset", "loss")


@pytest.mark.parametrize("words", [[], [" "], ["ex01", "ex99"], ["ex01", "loss"]])
def test_a_reset_that_cannot_be_done_changes_nothing(course, words):
    course.solve("ex01")
    course.append("ex02_loss.py", "def broken(:")
    path = course.exercises / "ex02_loss.py"
    path.write_bytes(path.read_bytes().replace(b"def loss", b"deff loss"))
    before = [path.read_bytes() for path in sorted(course.exercises.iterdir())]
    course.run("reset", *words, status=2)
    assert [path.read_bytes() for path in sorted(course.exercises.iterdir())] == before


@pytest.mark.parametrize("end", ['"""\n    return (1', "return 1", '"""\n    r = (1\nreturn r'])
def test_a_function_with_a_syntax_error_is_reset_alone(course, end):
    path = course.exercises / "ex01_line.py"
    own = "# Mine\nRATE = 0.1\n\n\ndef line_gradient"
    before = path.read_text("utf-8").replace("def line_gradient", own)
    body = '"""\n    # YOUR CODE HERE\n    raise NotImplementedError'
    path.write_text(before.replace(body, end, 1), "utf-8")
    assert "Reset line_loss" in course.run("reset", "line_loss")
    assert path.read_text("utf-8") == before


def test_the_reference_solutions_are_never_reset(course, monkeypatch):
    monkeypatch.chdir(shutil.copytree(KIT.solutions, course.root / "kit/solutions"))
    assert "reference solutions" in course.run("reset", "ex01", status=2)


def test_submit_zips_the_code_and_the_started_sheets(course):
    course.solve("ex01", "ex02")
    course.break_loss()
    (course.exercises / "helpers.py").write_text("HALF = 0.5", "utf-8")
    course.run("handcalc", "handout", "student01", "--seed", "secret", "--out", "handcalc")
    course.run("handcalc", "sheet", "l2", "--practice")
    for sheet in ("plain.txt", "plain-student01.txt", "line.txt", "l2-practice.txt"):
        course.write_in(sheet, "p1", "0")
    said = course.run("submit")
    assert "Still failing: loss" in said
    assert "Not started: ex03_gradient.py" in said
    assert "plain.txt is left out" in said
    with zipfile.ZipFile("submission.zip") as archive:
        code = {task.file for task in TASKS.values()} | {"helpers.py"}
        assert {*archive.namelist()} == code | {"handcalc/plain.txt", "handcalc/line.txt"}
        assert b"student01" in archive.read("handcalc/plain.txt")
        assert archive.read("ex02_loss.py") == (course.exercises / "ex02_loss.py").read_bytes()


def test_submit_leaves_out_no_code_and_names_what_it_does_not_check(course):
    course.solve("ex02")
    course.append("ex02_loss.py", "import numpy as np, mine.tools, test_utils")
    used = ["mine/tools.py", "test_utils.py"]
    unused = ["ex02_loss (1).py", "my-helpers.py", "old/work.ipynb"]
    ignored = ["env/pyvenv.cfg", "env/lib/x.py", ".hidden.py", "__pycache__/x.py", "plot.png"]
    write(course.exercises, dict.fromkeys(used + unused + ignored, ""))
    said = course.run("submit", "--only", "ex02")
    with zipfile.ZipFile("submission.zip") as archive:
        assert {*archive.namelist()} == {*used, *unused, *(task.file for task in TASKS.values())}
    assert f"not checked here: {', '.join(unused)}." in said
    assert "only code is graded: plot.png." in said


def test_submit_hands_in_a_sheet_that_it_cannot_read(course):
    (course.sheets / "plain.txt").write_bytes(b"\xff\xfe")
    assert "cannot be read" in course.run("submit", "--only", "ex01")
    with zipfile.ZipFile("submission.zip") as archive:
        assert archive.read("handcalc/plain.txt") == b"\xff\xfe"


def test_submit_replaces_only_an_earlier_submission(course):
    for _ in range(2):
        course.run("submit", "--only", "ex01")
    path = course.exercises / "ex01_line.py"
    before = path.read_bytes()
    course.run("submit", "--only", "ex01", "--out", path, status=2)
    assert path.read_bytes() == before


@pytest.mark.parametrize("words", [["watch"], ["submit"], ["reset", "ex01"], ["hint"]])
def test_the_installed_package_is_left_alone(course, tmp_path_factory, monkeypatch, words):
    monkeypatch.setattr(paths, "PACKAGE", KIT.root)
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert "gradkit release DIR" in course.run(*words, status=2)


def test_one_who_checks_without_a_copy_is_told_to_make_one(course, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(paths, "PACKAGE", KIT.root)
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert "no exercises of yours here" in course.run("check", "line_loss", status=1)
