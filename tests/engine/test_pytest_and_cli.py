"""The learner's two ways in, run as programs."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from corpus import KIT, TASKS, with_function
from gradkit.cli import gradkit
from gradkit.kit.stubs import exercise_files

LIKE_WINDOWS = """
import os, signal, socket, sys
sys.modules["resource"] = None
del os.fork, socket.send_fds, signal.alarm, signal.setitimer, signal.SIGALRM
"""


def run(*words, cwd, stdin="", **env):
    return subprocess.run(
        [sys.executable, "-m", *map(str, words)],
        cwd=cwd,
        input=stdin,
        env=os.environ | env,
        capture_output=True,
        encoding=env.get("PYTHONIOENCODING", "utf-8"),
    )


@pytest.fixture
def fresh(tmp_path):
    return shutil.copytree(KIT.root / "exercises", tmp_path / "exercises")


@pytest.fixture
def solved(fresh):
    return shutil.copytree(KIT.solutions, fresh, dirs_exist_ok=True)


def write(folder, name, code):
    source = with_function(name, code)[TASKS[name].exercise]
    (folder / source.file).write_text(source.text, "utf-8")


def test_the_committed_exercises_are_not_stale():
    committed = {
        path.name: path.read_text("utf-8") for path in (KIT.root / "exercises").glob("*.py")
    }
    assert committed == exercise_files(KIT.select()), "run: gradkit author generate"


def test_a_fresh_clone_shows_progress_and_no_tracebacks(fresh):
    done = run("pytest", "exercises", cwd=fresh.parent)
    assert done.returncode == 1
    assert "0 of 35 functions passed; 0 of 100 points" in done.stdout
    assert "Next: write line_loss in ex01_line.py" in done.stdout
    assert "Error" not in done.stdout + done.stderr
    assert len(done.stdout.splitlines()) < 32


def test_a_solved_folder_passes_from_any_directory(solved):
    done = run("pytest", solved, "--hidden", cwd=solved.anchor)
    assert (done.returncode, "100 of 100 points" in done.stdout) == (0, True)


def test_pytest_and_check_give_one_score_and_one_message(solved):
    write(solved, "loss", "def loss(X, y, w, b):\n    return np.mean((X @ w + b - y) ** 2)")
    checked = run("gradkit", "check", "--json", "--seed", "7", cwd=solved)
    result = json.loads(checked.stdout)
    loss = result["functions"]["loss"]
    assert (checked.returncode, loss["status"], loss["mistakes"]) == (1, "failed", ["divides-by-m"])
    assert f"ex02_loss.py:{loss['line']}" in loss["message"]
    tested = run("pytest", "exercises", "--hidden", cwd=solved.parent, GRADKIT_SEED="7")
    assert loss["message"] in tested.stdout
    assert f"{result['score']:g} of 100 points" in tested.stdout
    assert tested.returncode == 1


def test_hypothesis_shrinks_a_failure_that_the_scored_checks_miss(solved):
    write(
        solved,
        "predict",
        "def predict(X, w, b):\n    return X @ w + b + (X.shape == (1, 1) and X[0, "
        "0] == w[0] == b)",
    )
    done = run("pytest", "-k", "predict", cwd=solved)
    assert done.returncode == 1
    assert "predict(X=[[1]], w=[1], b=1)" in done.stdout


@pytest.mark.parametrize(
    "words", [["pytest", "-k", "ex06"], ["gradkit", "check", "--only", "ex06"]]
)
def test_a_console_that_is_not_utf_8(solved, words):
    write(
        solved,
        "l2_penalty",
        "def l2_penalty(w, lam):\n    print('权重')  # 惩罚\n    return lam * w @ w",
    )
    done = run(*words, cwd=solved, LC_ALL="C", PYTHONUTF8="0", PYTHONIOENCODING="cp1252")
    assert done.returncode == 1
    assert "(lambda / 2)" in done.stdout
    assert "\\n" not in done.stdout


def test_without_fork_resource_or_signals(solved, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(LIKE_WINDOWS)
    write(solved, "loss", "def loss(X, y, w, b):\n    while True: pass")
    write(solved, "residuals", "def residuals(y, p):\n    import os; os._exit(1)")
    write(
        solved,
        "he_init",
        "def he_init(n, rng):\n    import os; assert not hasattr(os, "
        "'fork')\n    return rng.normal(0, (2 / n) ** 0.5, n)",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    done = run("gradkit", "check", "--hidden", "--json", cwd=solved)
    functions = json.loads(done.stdout)["functions"]
    failed = {name: f["mistakes"] for name, f in functions.items() if f["status"] != "passed"}
    assert failed == {"loss": ["never-finishes"], "residuals": ["kills-process"]}


def test_debug_stops_at_a_breakpoint_in_the_failing_call(solved):
    write(
        solved,
        "loss",
        "def loss(X, y, w, b):\n    r = predict(X, w, b) - y\n    breakpoint()\n    return r @ r",
    )
    done = run("gradkit", "check", "--debug", cwd=solved, stdin="p 'rows', len(r)\nc\n")
    assert "(Pdb) ('rows', 1)" in done.stdout
    assert "expected  " in done.stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [(["nowhere"], "nowhere is not a folder"), (["--only", "los"], "Did you mean loss?")],
)
def test_bad_usage_exits_2_with_the_cause(fresh, words, said):
    done = run("gradkit", "check", *words, cwd=fresh)
    assert (done.returncode, said in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        *(
            ([word], ["predict", "loss"])
            for word in ("ex02", "2", "ex02_loss.py", "exercises/ex02_loss.py")
        ),
        (["exercises/test_ex02_loss.py"], ["predict", "loss"]),
        (["loss"], ["loss"]),
        (["exercises", "loss", "l2_penalty"], ["loss", "l2_penalty"]),
    ],
)
def test_check_takes_a_file_an_exercise_or_a_function(solved, monkeypatch, words, names):
    monkeypatch.chdir(solved.parent)
    done = CliRunner().invoke(gradkit, ["check", "--json", *words])
    assert (done.exit_code, [*json.loads(done.stdout)["functions"]]) == (0, names)


def test_check_of_a_file_elsewhere_checks_that_file(fresh, monkeypatch):
    monkeypatch.chdir(fresh.parent)
    done = CliRunner().invoke(gradkit, ["check", str(KIT.solutions / "ex02_loss.py")])
    assert (done.exit_code, "2 of 2 functions passed" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("word", "said"),
    [("exercises/ex02_loss.py", "2 of 2 functions"), ("exercises/ex02_loss.py::loss", "1 of 1")],
)
def test_pytest_of_an_exercises_file_checks_its_functions(solved, word, said):
    done = run("pytest", word, cwd=solved.parent)
    assert (done.returncode, said in done.stdout) == (0, True)


def test_pytest_on_two_workers_keeps_the_summary(fresh):
    shutil.copy(KIT.solutions / "ex02_loss.py", fresh)
    done = run("pytest", "-n", "2", "exercises", cwd=fresh.parent)
    assert "2 of 35 functions passed; 7 of 100 points" in done.stdout
    assert "Next: write line_loss" in done.stdout


def test_pytest_shows_prints_with_s(fresh):
    write(fresh, "predict", "def predict(X, w, b):\n    print('two', X.ndim)\n    return X @ w + b")
    assert "  | two 2\n" in run("pytest", "-s", "ex02_loss.py", cwd=fresh).stdout


@pytest.mark.parametrize(
    "line", ["return r @ r", "return np.sum(r, axis=3)", "while True: r = r + 0"]
)
def test_pdb_stops_in_the_learners_code(solved, line):
    write(solved, "loss", f"def loss(X, y, w, b):\n    r = predict(X, w, b) - y\n    {line}")
    done = run("pytest", "--pdb", "ex02_loss.py", cwd=solved, stdin="p 'axes', r.ndim\nc\n")
    assert re.search(rf"> .*ex02_loss.py\(\d+\)loss\(\).*\n-> {re.escape(line)}", done.stdout)
    assert "('axes', 1)" in done.stdout and "1 failed, 1 passed" in done.stdout


def test_pdb_stops_in_each_failing_function_and_never_in_the_grader(fresh):
    stub = "def {}(X, w, b):\n    return X\n"
    (fresh / "ex02_loss.py").write_text(stub.format("predict") + "def loss(:\n")
    words = ("pytest", "--pdb", "ex01_line.py", "ex02_loss.py")
    done = run(*words, cwd=fresh, stdin="c\n" * 9)
    stopped = re.findall(r"> .*\(\d+\)(\w+)\(\)", done.stdout)
    assert stopped == ["line_loss", "line_gradient", "fit_line", "predict"]


BREAKPOINT = "def predict(X, w, b):\n    p = X @ w + b\n    breakpoint()\n    return p"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
@pytest.mark.parametrize("words", ["pytest ex02_loss.py", "gradkit check --debug"])
def test_a_breakpoint_stops_in_a_function_that_passes(solved, words):
    import pexpect

    write(solved, "predict", BREAKPOINT)
    arguments = ["-m", *words.split(), *["ex02"] * words.startswith("gradkit")]
    with pexpect.spawn(sys.executable, arguments, cwd=solved, timeout=60) as terminal:
        terminal.expect_exact("(Pdb)")
        terminal.sendline("p 40 + 2 * p.ndim")
        terminal.expect_exact("42")
        terminal.sendline("c")
        terminal.expect_exact("2 of 2 functions passed")


def test_a_forgotten_breakpoint_does_not_stop_a_run_without_a_terminal(solved):
    write(solved, "predict", BREAKPOINT)
    assert run("pytest", "ex02_loss.py", cwd=solved).returncode == 0
