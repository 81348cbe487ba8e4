"""A course, with the real nbgrader."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import chdir
from datetime import timedelta
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from corpus import SOLVED
from courses import GRADIENT, OUT, answered, configure, exported, gradebook, nbgrader, submit
from gradkit.kit.solutions import MARKER
from submissions import LOSS, PREDICT, RIGHT, WRONG_LOSS, notebook, rows, scores, write, zipped

PENALTY = """
from nbgrader.plugins import BasePlugin

class PointAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600

c.AssignLatePenalties.plugin_class = PointAnHour
"""


def test_the_three_ways_to_grade_agree_and_nothing_leaks(course, gradkit, tmp_path):
    gradkit("grade", ".")
    ours = float(scores(OUT)["student01"])
    assert 5 <= ours < 15
    pages = [Path("release/week/week.ipynb"), *Path("feedback").rglob("*.html")]
    shown = [page.read_text("utf-8") for page in pages]
    with chdir(shutil.copytree(".", tmp_path / "stock")):
        write(Path(), {"nbgrader_config.py": 'c.CourseDirectory.course_id = "course"'})
        assert "Sanitizing" in nbgrader("autograde", "week", "--force")
        assert exported() == {"student01": ours}
        shown.append(Path("autograded/student01/week/week.ipynb").read_text("utf-8"))
    nbgrader("generate_feedback", "week", "--force")
    shown.append(re.sub("<.*?>", "", pages[-1].read_text("utf-8")))
    assert f"Score: {ours} / 15.0" in shown[-1]
    secrets = [gradkit("course", "seed", ".").strip(), "SOLUTION", "errors = predict(X, w, b) - y"]
    assert secrets[-1] in SOLVED["ex03_gradient"].text
    assert not [secret for secret in secrets for text in shown if secret in text]


def test_nbgrader_autograde_loses_no_submission(course):
    duplicated, stripped, cheat = (answered(loss=LOSS) for _ in range(3))
    duplicated.cells *= 2
    for cell in stripped.cells:
        cell.metadata = {}
    (check,) = (cell for cell in cheat.cells if cell.id == "check_gradient")
    check.source, check.metadata.nbgrader.points = "pass", 99
    submit("duplicated", duplicated)
    submit("stripped", stripped, "sub/Week (1).ipynb")
    submit("cheat", cheat)
    submit("script", RIGHT, "ex02_loss.py")
    submit("crash", answered(loss=LOSS, gradient="import os\nos._exit(1)"))
    submit("blank", answered())
    submit("damaged", "{")
    assert "damaged: week.ipynb cannot be read" in nbgrader("autograde", "week", status=1)
    with gradebook() as book:
        found = {one.student_id: one for one in book.assignment_submissions("week")}
        recovered = ("duplicated", "stripped", "cheat", "script", "crash")
        assert [found[name].score for name in (*recovered, "blank")] == [5, 5, 5, 5, 5, 0]
        assert [name for name in found if found[name].needs_manual_grade] == ["damaged"]
    for path in Path("autograded").rglob("*.ipynb"):
        nbformat.validate(nbformat.read(path, 4))


def test_a_regrade_keeps_manual_grades_comments_and_late_rules(course, gradkit):
    configure(PENALTY)
    submit("student01", "2027-01-01 15:00:00 UTC", "timestamp.txt")
    gradkit("grade", ".")
    with gradebook() as book:
        book.update_or_create_assignment("week", duedate="2027-01-01 12:00:00 UTC")
        book.add_student("absent")
        book.find_submission("week", "student01").extension = timedelta(hours=1)
        book.find_grade("check_loss", "week", "week", "student01").manual_score = 4.5
        book.find_grade("check_gradient", "week", "week", "student01").extra_credit = 1
        book.find_comment("answer_loss", "week", "week", "student01").manual_comment = "<b>Neat"
        book.db.commit()
    submit("student01", answered(loss=WRONG_LOSS, gradient=GRADIENT.replace("r.sum", "r.mean")))
    said = gradkit("grade", ".")
    assert "loss keeps its manual 4.5" in said and "1 missing" in said
    assert exported()["student01"] == float(scores(OUT)["student01"]) == 4.5 + 10 + 1 - 2
    assert "&lt;b&gt;Neat" in Path("feedback/student01/week/week.html").read_text("utf-8")
    gradkit("grade", ".", "--only", "gradient", "--out", "part")
    assert rows(Path("part/grades.csv"))["student01"]["max_score"] == "10"
    assert "np.mean((predict" in Path("autograded/student01/week/week.ipynb").read_text("utf-8")
    with gradebook() as book:
        submission = book.find_submission("week", "student01")
        assert (submission.score, submission.late_submission_penalty) == (15.5, 2)


def test_a_download_is_entered_under_the_gradebooks_ids(course, gradkit):
    with gradebook() as book:
        book.add_student("s7", lms_user_id="77")
    write(Path(".."), {"c.zip": zipped({"seven_77_1_w.ipynb": notebook(PREDICT, LOSS)})})
    gradkit("grade", "../c.zip")
    with gradebook() as book:
        assert book.find_submission("week", "s7").score == 5


def test_a_teachers_own_cells_never_get_free_marks(gradkit):
    gradkit("course", "init", ".", "--assignment", "week", "--only", "loss", "--handcalc", "l2=2")
    source = nbformat.read("source/week/week.ipynb", 4)
    marks = {"grade": True, "locked": False, "points": 3, "schema_version": 3, "task": False}
    source.cells += [
        nbformat.v4.new_markdown_cell("Because.", id="why"),
        nbformat.v4.new_code_cell("assert False", id="mine"),
    ]
    for cell in source.cells[-2:]:
        cell.metadata.nbgrader = marks | {"grade_id": cell.id, "solution": cell.id == "why"}
    nbformat.write(source, "source/week/week.ipynb")
    submit("student01", RIGHT, "ex02_loss.py")
    gradkit("grade", ".")  # which generates the assignment
    submit("student02", answered(loss=LOSS, why="It is <i>so."))
    assert "why awaits a manual grade" in gradkit("grade", ".")
    row = rows(OUT / "grades.csv")["student02"]
    assert (row["score"], row["max_score"], row["status"]) == ("4", "12", "incomplete")
    assert "It is &lt;i>so." in Path("autograded/student02/week/week.ipynb").read_text("utf-8")


def test_points_that_were_not_released_are_refused(course, gradkit):
    words = ("course", "init", ".", "--assignment", "week", "--only", "loss,gradient")
    assert "may hold your edits" in gradkit(*words, status=2)
    gradkit(*words, "--force")
    assert "generate_assignment week --force" in gradkit("grade", ".", status=2)


def test_the_whole_source_notebook_validates_and_has_every_answer_marked(gradkit):
    gradkit("course", "init", ".")
    cells = nbformat.read("source/regression/regression.ipynb", 4).cells
    answers = [cell for cell in cells if MARKER.search(cell.source)]
    assert len(answers) == 35 and all(cell.metadata.nbgrader.solution for cell in answers)
    assert not [cell for cell in cells if "__file__" in cell.source]
    assert "Success!" in nbgrader("validate", "source/regression/regression.ipynb")


def test_a_student_checks_their_notebook_without_nbgrader(course):
    work = answered(loss=LOSS, gradient=GRADIENT)
    next(cell for cell in work.cells if cell.id == "earlier_predict").source = PREDICT
    work.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['nbgrader'] = None"))
    beside_the_wheel = {"metadata": {"path": "release/week"}}
    NotebookClient(work, allow_errors=True, resources=beside_the_wheel).execute()
    passed, failed = (cell.outputs for cell in work.cells if cell.id.startswith("check_"))
    assert passed[0].text == "loss passed.\n"
    assert "<mark>" in failed[0].data["text/html"]
    assert re.match(r"notebook, cell In\[\d+\], line 4  gradient ", failed[1].traceback[0])
    assert max(map(len, failed[1].traceback)) <= 83  # where Validate cuts a line


def test_formgrader_shows_a_graded_submission_and_saves_a_grade(course, gradkit, page, tmp_path):
    gradkit("grade", ".")
    with gradebook() as book:
        graded = book.find_submission_notebook("week", "week", "student01").id
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1"]
    words += [f"--port={port}", "--ServerApp.port_retries=0", "--IdentityProvider.token=t"]
    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path), "JUPYTER_CONFIG_DIR": str(tmp_path)}
    with subprocess.Popen(words, env=env) as server:
        try:
            while not any(tmp_path.glob("jpserver-*.json")) and server.poll() is None:
                time.sleep(0.1)
            page.set_extra_http_headers({"Authorization": "token t"})
            page.goto(f"http://127.0.0.1:{port}/formgrader/submissions/{graded}/")
            assert "loss passed." in page.inner_text("body")
            page.wait_for_function("document.querySelector('#check_loss').placeholder == 5")
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill("#check_loss", "2")
                page.keyboard.press("Tab")
            regrade = f"http://127.0.0.1:{port}/formgrader/api/submission/week/student01/autograde"
            answer = page.request.post(regrade, headers={"Authorization": "token t"}).json()
            assert answer["success"] and "gradkit graded 1" in answer["log"]
            configure('c.LateSubmissionPlugin.penalty_method = "zero"')
            with gradebook() as book:
                book.update_or_create_assignment("week", duedate="2027-01-01 12:00:00 UTC")
            submit("student01", "2027-01-01 09:00:00 EST", "timestamp.txt")
            submit("damaged", "{")
            write(Path("submitted/empty/week"), {})
            late, damaged, empty = (
                page.request.post(url, headers={"Authorization": "token t"}).json()
                for url in (
                    regrade.replace("student01", s) for s in ("student01", "damaged", "empty")
                )
            )
            assert late["success"] and "0 of 15 points, after a late penalty" in late["log"]
            assert not damaged["success"] and "week.ipynb cannot be read" in damaged["log"]
            assert not empty["success"] and "nothing was handed in" in empty["log"]
            assert not damaged["error"] and not empty["error"] and "Everyone" not in damaged["log"]
        finally:
            server.terminate()
    gradkit("grade", ".", status=1)
    assert rows(OUT / "grades.csv")["student01"]["loss"] == "2"
