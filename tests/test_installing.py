"""Each way of installing gives a gradkit that runs outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from gradkit import kit

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths and commands")
README = (kit.ROOT / "README.md").read_text("utf-8")


def run(*words, cwd, status=0):
    done = subprocess.run([*map(str, words)], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """The project's files, in a repository of their own."""
    folder = tmp_path / "clone"
    shutil.copytree(kit.ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-qm.",
        cwd=folder,
    )
    return folder


@pytest.fixture
def environment(tmp_path):
    """An environment without gradkit, which borrows this one's libraries to spare a download."""
    venv.create(tmp_path / "env", with_pip=True)
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return tmp_path / "env" / "bin"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_kit_checks_and_trains(clone, environment, tmp_path, route):
    pip = (environment / "pip", "-q")
    alone = ("--no-deps", "--no-build-isolation")
    source = f"git+{clone.as_uri()}"
    if route == "wheel":
        run(*pip, "wheel", *alone, clone, cwd=tmp_path)
        source = next(tmp_path.glob("*.whl"))
    run(*pip, "install", *alone, "--ignore-installed", source, cwd=tmp_path)
    answers = shutil.move(clone / "solutions", tmp_path / "answers")
    shutil.rmtree(clone)
    gradkit = environment / "gradkit"
    assert Path(
        run(environment / "python", "-c", "import gradkit; print(gradkit.__file__)", cwd=tmp_path)
    ).is_relative_to(tmp_path)
    assert "0 of 100 points" in run(gradkit, "check", cwd=tmp_path, status=1)
    assert "100 of 100 points" in run(gradkit, "check", answers, "--hidden", cwd=tmp_path)
    assert json.loads(run(gradkit, "train", "--json", cwd=tmp_path))["converged"]


def test_the_readmes_first_command_installs_and_runs_the_exercises(clone):
    command = re.search(r"^python3 -m venv .*pytest exercises$", README, re.M)[0]
    assert "Next: write line_loss" in run("bash", "-c", command, cwd=clone, status=1)


def test_ci_calls_the_readmes_test_command():
    command = re.search(r"^python3 -m venv .*/tox$", README, re.M)[0]
    assert command in (kit.ROOT / ".ci" / "run").read_text("utf-8").splitlines()
