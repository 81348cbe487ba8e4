"""The learner's commands in a kit that is not ours."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from gradkit.cli import gradkit
from gradkit.kit import open_kit
from gradkit.kit.stubs import exercise_files
from small_kit import A_QUEUE, FILE, RIGHT, write_kit
from submissions import write

HELLO = """import click

@click.command()
def command():
    "Greet the class."
    click.echo("Good morning")
"""


def run(*words, status=0):
    done = CliRunner().invoke(gradkit, [*map(str, words)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture
def kit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_kit(tmp_path / "kit")


@pytest.fixture
def work(kit, monkeypatch):
    monkeypatch.chdir(kit)
    return write(kit / "exercises", exercise_files(open_kit(kit).select())) / FILE


def test_check_finds_the_kit_of_the_folder_that_is_named(kit, tmp_path):
    assert "40 of 40 points" in run("check", kit / "solutions")
    elsewhere = write(tmp_path / "elsewhere", {FILE: A_QUEUE})
    words = ("check", elsewhere, "--kit", kit, "--json", "--only")
    assert [*json.loads(run(*words, "stack banner", status=1))["functions"]] == ["banner", "Stack"]
    assert json.loads(run(*words, FILE, status=1))["max_score"] == 40


def test_a_kit_with_no_exercises_folder_is_not_written_to(kit, monkeypatch):
    said = run("check", "--kit", kit, status=1)
    assert "0 of 4 functions passed" in said and "gradkit author generate" in said
    monkeypatch.chdir(kit)
    assert "running_totals has no hints" in run("hint")
    for words in (["watch"], ["submit"], ["reset", "gaps"]):
        assert "gradkit author generate" in run(*words, status=2)
    assert [path.name for path in kit.iterdir()] == ["solutions"]


def test_a_week_gets_the_files_that_its_code_imports_and_no_others(tmp_path):
    week = '''"""A line of a lesson may start like this:

from later lessons, you will learn more.
"""
import math; import tools

def half(x):
    ### BEGIN SOLUTION
    return tools.HALF * x
    ### END SOLUTION
'''
    files = {"week.py": week, "tools.py": "HALF = 0.5", "later.py": "NOT_YET = 1"}
    write(tmp_path / "solutions", files)
    handed_out = exercise_files(open_kit(tmp_path).select())
    assert {*handed_out} == {"week.py", "tools.py", "test_week.py", "conftest.py"}


def test_reset_hint_and_submit(work):
    work.write_text(A_QUEUE)
    assert "Stack has no hints" in run("hint")
    assert "Still failing: Stack" in run("submit")
    with zipfile.ZipFile("submission.zip") as archive:
        assert {*archive.namelist()} == {FILE, "tools.py"}
    assert "gradkit hint" not in run("check", status=1)
    work.with_name("tools.py").unlink()
    run("reset", "Stack")
    assert "3 of 4 functions passed;" in run("check", status=1)
    run("reset", FILE)
    assert "0 of 4 functions passed;" in run("check", status=1)


def test_pytest_finds_the_kit_around_its_files(work, tmp_path):
    work.write_text(A_QUEUE)
    words = [sys.executable, "-m", "pytest", str(work.parent)]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "3 of 4 functions passed, 1 failed" in done.stdout, done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX terminal")
def test_watch(work):
    import pexpect

    with pexpect.spawn(sys.executable, ["-m", "gradkit", "watch"], encoding="utf-8") as watch:
        watch.expect("Next: write")
        watch.send("l")
        watch.expect("Lists and stacks")
        work.write_text(RIGHT)
        watch.expect(r"All passed. Hand in with `gradkit submit`.\x1b")
        watch.send("q")
        watch.expect(pexpect.EOF)


def test_a_kits_own_commands_join_the_bundled_kits(work):
    commands = 'hello = "greeting:command"\nlost = "nowhere:command"\nodd = "greeting:click"'
    files = {"manifest.toml": f"[kit.commands]\n{commands}", "greeting.py": HELLO}
    write(Path("autograder"), files)
    assert run("hello") == "Good morning\n"
    said = run("--help")
    assert "Greet the class." in said and "train " in said
    assert "No module named 'nowhere'" in run("lost", status=2)
    assert "not a click command" in run("odd", status=2)


def test_a_broken_kit_stops_only_the_commands_about_it(kit, tmp_path, monkeypatch):
    monkeypatch.chdir(write(write_kit(tmp_path / "broken"), {"autograder/manifest.toml": "["}))
    assert "train " in run("--help") and "--kit" in run("check", "--help")
    assert "All passed" in run("check", kit / "solutions", "--kit", kit)
    assert "manifest.toml is not TOML" in run("check", status=2)
