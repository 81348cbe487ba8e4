"""nbgrader's own commands in a course: the exchange, late rules, feedback and export."""

import getpass
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI

from courses import OUT, answered, configure, exported, gradebook, nbgrader, submit
from gradkit.teacher.course.configuration import configuration
from gradkit.teacher.locks import locked
from submissions import GRADIENT, LOSS, rows, scores, write

ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
PLUGIN = """
from nbgrader.plugins import BasePlugin

class PointAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""


def formgrader():
    return NbGraderAPI(config=configuration(Path.cwd()))


def penalty():
    with gradebook() as book:
        return book.find_submission("week", "student01").late_submission_penalty


def give(student, **points):
    with gradebook() as book:
        for name, score in points.items():
            book.find_grade(f"check_{name}", "week", "week", student).manual_score = score
        book.db.commit()


def text_of(page):
    return re.sub("<.*?>", "", Path(page).read_text("utf-8"))


@pytest.fixture
def late(course):
    """Right work, two hours late."""
    submit("student01", answered(loss=LOSS, gradient=GRADIENT))
    submit("student01", "2027-01-01 09:00:00 EST", "timestamp.txt")
    with gradebook() as book:
        book.update_or_create_assignment("week", duedate="2027-01-01 12:00:00 UTC")


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_the_whole_exchange(gradkit, tmp_path):
    exchange, me = write(tmp_path / "exchange", {}), getpass.getuser()
    exchange.chmod(0o777)
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    home = write(tmp_path / "home", {"nbgrader_config.py": shared})
    root = tmp_path / "course"
    gradkit("course", "init", root, "--assignment", "week", "--only", "loss", "--points", "loss=5")

    def as_a_student(command):
        with chdir(home):
            nbgrader(command, "week", "--course", "course")

    def fetched():
        nbgrader("release_feedback", "week")
        as_a_student("fetch_feedback")
        return text_of(*home.glob("week/feedback/*/week.html"))

    with chdir(root):
        configure(shared)
        nbgrader("generate_assignment", "week")
        nbgrader("release_assignment", "week")
        as_a_student("fetch_assignment")
        work = nbformat.read(home / "week/week.ipynb", 4)
        next(cell for cell in work.cells if cell.id == "answer_loss").source = LOSS
        nbformat.write(work, home / "week/week.ipynb")
        as_a_student("submit")
        nbgrader("collect", "week")
        assert f"{me}: 5 of 5 points" in nbgrader("autograde", "week")
        assert "1 unchanged" in gradkit("grade", ".")
        assert "5 of 5 points" in fetched()
        give(me, loss=3.5)
        nbgrader("generate_feedback", "week")
        assert "Score: 3.5 / 5.0" in fetched()
        assert exported() == {me: 3.5}


def test_a_late_rule_holds_through_every_route(late, gradkit, tmp_path):
    configure(ZERO)
    root = Path.cwd()
    with chdir(tmp_path):
        nbgrader("autograde", "week", f"--CourseDirectory.root={root}")
    assert penalty() == 15
    nbgrader("autograde", "week", "--force")
    assert exported() == {"student01": 0}
    assert formgrader().autograde("week", "student01")["success"] and penalty() == 15
    gradkit("grade", ".", "--force")
    assert scores(OUT) == {"student01": "0"}


def test_a_rule_on_the_command_line_is_not_erased_by_a_run_without_it(late, gradkit):
    nbgrader("autograde", "week", "--LateSubmissionPlugin.penalty_method=zero")
    assert "penalty of 15 stays" in gradkit("grade", ".") and penalty() == 15
    gradkit("grade", ".", "--force")
    assert penalty() == 0


def test_a_plugin_beside_the_course_is_found_from_anywhere(late, gradkit, tmp_path, monkeypatch):
    rule = {"AssignLatePenalties": {"plugin_class": "hourly.PointAnHour"}}
    write(Path(), {"hourly.py": PLUGIN, "../jupyter/nbgrader_config.json": json.dumps(rule)})
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter"))
    with chdir(tmp_path):
        gradkit("grade", "course")
    assert penalty() == 2
    with chdir(shutil.copytree(".", tmp_path / "stock")):
        write(Path(), {"nbgrader_config.py": 'c.CourseDirectory.course_id = "course"'})
        assert "Sanitizing" in nbgrader("autograde", "week", "--force") and penalty() == 2
    submit("student01", "{")
    gradkit("grade", ".", status=1)
    assert penalty() == 2
    configure('c.AssignLatePenalties.plugin_class = "hourly.Misspelt"')
    assert "late rule cannot be used" in gradkit("grade", ".", status=2)


def test_export_is_nbgraders_own_but_for_work_that_awaits_a_grade(late, gradkit):
    configure(ZERO)
    for student in ("damaged", "mended"):
        submit(student, "{")
    submit("blank", answered())
    write(Path("submitted/empty/week"), {})
    with gradebook() as book:
        book.add_student("absent", last_name="Roe", email="roe@example.org")
        book.add_student("new")
    gradkit("grade", ".", status=1)
    submit("new", answered())
    give("mended", loss=1, gradient=2)
    give("damaged", loss=1)
    waiting = dict.fromkeys(("damaged", "empty", "new"))
    assert exported() == {"student01": 0, "mended": 3, "blank": 0, "absent": 0} | waiting
    Path("taken").mkdir()
    said = nbgrader("export", "--to", "taken", status=1)
    assert "taken: cannot be written" in said and "Traceback" not in said
    write(Path(), {"nbgrader_config.py": 'c.CourseDirectory.course_id = "course"'})
    nbgrader("export", "--to", "stock.csv")
    ours, stock = (rows(Path(name), "student_id") for name in ("grades.csv", "stock.csv"))
    assert [student for student in stock if ours[student] != stock[student]] == [
        student for student in stock if student in waiting
    ]


def test_feedback_follows_the_gradebook(course, gradkit):
    def generated(student="student01"):
        assert formgrader().generate_feedback("week", force=False)["success"]
        return text_of(f"feedback/{student}/week/week.html")

    submit("student01", answered(loss=LOSS))
    gradkit("grade", ".")
    assert "5 of 15 points" in generated()  # gradkit's own page stays while it is true
    gradkit("grade", ".", "--only", "loss")
    assert "Score: 5.0 / 15.0" in generated()
    with gradebook() as book:
        book.find_comment("answer_loss", "week", "week", "student01").manual_comment = "Neat."
        book.db.commit()
    assert "Neat." in generated()
    submit("student01", answered(loss=LOSS, gradient=GRADIENT))
    submit("damaged", "{")
    nbgrader("autograde", "week", status=1)
    assert "Score: 15.0 / 15.0" in generated()
    assert "week (Not fully graded yet)" in generated("damaged")


def test_an_emptied_folder_erases_no_grade(course, gradkit):
    submit("student01", answered(loss=LOSS))
    gradkit("grade", ".")
    Path("submitted/student01/week/week.ipynb").unlink()
    assert "keeps its last grade" in gradkit("grade", ".")
    assert exported() == {"student01": 5}


def test_a_course_refuses_manual_csv_and_a_damaged_gradebook(course, gradkit):
    write(OUT, {"manual.csv": "student,score\nstudent01,1"})
    assert "formgrader" in gradkit("grade", ".", status=2)
    write(Path(), {"gradebook.db": "not a database" * 99})
    assert "gradebook.db cannot be used" in gradkit("grade", ".", status=2)


def test_a_resubmitted_second_notebook_is_run_again_after_gradkit_grade(course, gradkit):
    marks = {"solution": False, "grade": False, "locked": False, "schema_version": 3}
    cells = [nbformat.v4.new_code_cell(code) for code in ("x = 1", "assert x == 1")]
    cells[0].metadata.nbgrader = marks | {"grade_id": "x", "solution": True}
    cells[1].metadata.nbgrader = marks | {"grade_id": "test", "grade": True, "points": 2}
    extra = nbformat.v4.new_notebook(cells=cells)
    nbformat.write(extra, "source/week/extra.ipynb")
    nbgrader("generate_assignment", "week", "--force")
    submit("student01", answered(loss=LOSS))
    for day in (2, 3):
        extra.cells[0].source = f"x = {day - 2}"
        submit("student01", extra, "extra.ipynb")
        submit("student01", f"2027-01-0{day} 10:00:00 UTC", "timestamp.txt")
        gradkit("grade", ".")
        nbgrader("autograde", "week")
    assert exported() == {"student01": 5 + 2}


def test_commands_wait_for_each_other_and_the_button_is_refused(course):
    gradkit = [sys.executable, "-m", "gradkit"]
    commands = (
        [*gradkit, "grade", ".", "--assignment", "week", "--out", "../elsewhere"],
        ["nbgrader", "autograde", "week"],
        [*gradkit, "course", "init", ".", "--assignment", "next", "--only", "loss"],
    )
    with locked(Path()):
        runs = [subprocess.Popen(words, stderr=subprocess.PIPE, text=True) for words in commands]
        assert all("Waiting for it" in run.stderr.readline() for run in runs)
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(formgrader().autograde, "week", "student01").result()
    assert not answer["success"] and "Another run" in answer["log"] and not answer["error"]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0, 0]
    assert exported()["student01"] == float(scores(Path("../elsewhere"))["student01"])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
def test_an_interrupted_autograde_keeps_nothing_and_goes_on(course, tmp_path):
    waits = "import threading\nopen('running', 'w').close()\nthreading.Event().wait(60)\n"
    submit("student01", answered(loss=waits + LOSS))
    scratch = write(tmp_path / "scratch", {})
    run = subprocess.Popen(
        ["nbgrader", "autograde", "week"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(scratch.glob("*/running")):
        assert run.poll() is None
        time.sleep(0.01)
    run.send_signal(signal.SIGINT)
    said = run.communicate()[1]
    assert run.returncode == 1 and "was interrupted" in said and "Traceback" not in said
    assert not [*OUT.glob("results/*")]
    submit("student01", answered(loss=LOSS))
    assert "5 of 15 points" in formgrader().autograde("week", "student01", force=False)["log"]
