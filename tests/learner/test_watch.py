import contextlib
import sys

import pexpect
import pytest

from corpus import KIT
from gradkit.engine import Grader
from gradkit.learner.progress import Progress
from gradkit.load.work import read_folder
from gradkit.run.launcher import Launcher


def test_rechecking_part_gives_the_result_of_checking_all(course):
    tasks = KIT.select(["ex01", "ex02", "ex03"])
    helper = course.exercises / "mine.py"
    gradient = (
        "def gradient(X, y, w, b):\n    r = X @ w + b - y\n    return X.T @ r / len(r), mean(r)"
    )
    saves = [
        (lambda: None, "line_loss"),
        (lambda: course.solve("ex02"), "line_loss"),
        (course.break_loss, "loss"),
        (
            lambda: course.append("ex03_gradient.py", f"from mine import mean\n{gradient}"),
            "gradient",
        ),
        (lambda: helper.write_text("from numpy import mean", "utf-8"), "numerical_gradient"),
        (lambda: helper.write_text("from numpy import sum as mean", "utf-8"), "gradient"),
        (helper.unlink, "gradient"),
        ((course.exercises / "ex02_loss.py").unlink, "predict"),
    ]
    with contextlib.closing(Launcher(tasks)) as launcher:
        progress = Progress(tasks, launcher)
        for save, current in saves:
            save()
            work = read_folder(course.exercises, KIT)
            for _ in progress.update(work):
                pass
            assert progress.current.name == current
            assert progress.result.functions == Grader(None, tasks, launcher).grade(work).functions


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_session_in_a_terminal(course):
    words = ["-m", "gradkit", "watch", "--only", "ex01,ex02"]
    with pexpect.spawn(sys.executable, words, encoding="utf-8", dimensions=(40, 200)) as watch:
        watch.expect("Next: write .*line_loss")
        course.solve("ex02")
        course.break_loss()
        watch.expect("divides the squared errors by m")
        course.append("ex02_loss.py", "def loss(X, y, w, b):\n    while True:\n        pass")
        watch.expect("Checking")
        course.break_loss()
        watch.expect("divides the squared errors by m")
        watch.send("h")
        watch.expect("Hint 1 of ")
        assert "Hint 2 of " in course.run("hint")
        watch.send("l")
        watch.expect("Fit a line")
        course.write_in("plain.txt", "db", "3")
        watch.expect("db = 3 is wrong")
        course.solve("ex01", "ex02")
        watch.expect("All passed")
        watch.send("q")
        watch.expect(pexpect.EOF)
    assert watch.exitstatus == 0
