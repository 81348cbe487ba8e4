"""`gradkit grade` outside a course."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from corpus import KIT, SOLVED
from gradkit.handcalc.numbers import flat
from gradkit.handcalc.personal import personal_sheet
from gradkit.handcalc.sheet import Sheet
from gradkit.handcalc.steps import solve
from gradkit.kit.solutions import MARKER
from submissions import (
    GRADIENT,
    PREDICT,
    RIGHT,
    WRONG,
    notebook,
    rows,
    scores,
    script,
    write,
    zipped,
)

OUT = Path("out")
GRADE = ("grade", "class", "--out", OUT, "--only", "ex02")


def filled(text):
    sheet = Sheet(text, KIT)
    answers = (
        value for line in solve(sheet.calculation, sheet.given()) for value in flat(line.value)
    )
    return re.sub(r"(?m)^[^#\n]* =$", lambda label: f"{label[0]} {next(answers)}", text)


def result(student):
    return json.loads((OUT / "results" / f"{student}.json").read_bytes())


@pytest.fixture
def two_students():
    return write(Path("class"), {"a/ex02_loss.py": RIGHT, "b/ex02_loss.py": WRONG})


def test_the_result_is_that_of_check_with_the_kept_seed(gradkit, two_students):
    gradkit(*GRADE)
    seed = gradkit("course", "seed", OUT).strip()
    words = ("check", "class/b", "--only", "ex02", "--seed", seed, "--json")
    checked = json.loads(gradkit(*words, status=1))
    assert {key: result("b")[key] for key in checked} == checked
    assert (result("a")["score"], result("a")["max_score"]) == (7, 7)
    assert not any(seed in path.read_text("utf-8") for path in OUT.glob("*/*"))


def test_one_week_is_graded_with_its_prerequisites_supplied(gradkit):
    ex03 = script("from ex02_loss import predict", GRADIENT)
    write(Path("class"), {"a/ex03_gradient.py": ex03, "b/w.ipynb": notebook(GRADIENT)})
    gradkit("grade", "class", "--out", OUT, "--only", "ex03", "--points", "ex03=25")
    assert scores(OUT) == {"a": "15", "b": "15"} and result("a")["max_score"] == 25


def test_only_what_changed_is_regraded(gradkit, two_students):
    assert "2 checked now" in gradkit(*GRADE)
    assert "Students: 2 unchanged" in gradkit(*GRADE)
    write(two_students, {"b/ex02_loss.py": RIGHT})
    assert "1 checked now, 1 unchanged" in gradkit(*GRADE)
    assert scores(OUT) == {"a": "7", "b": "7"}
    changes = []
    for change in (("--seed", "other"), ("--points", "loss=9"), ("--only", "gradient")):
        changes += change
        assert "2 checked now" in gradkit(*GRADE, *changes)


def test_the_latest_attempt_is_graded(gradkit):
    first, second = (f"attempt_2027-01-0{day}-10-00-00_ex02_loss.py" for day in (1, 3))
    files = {f"W_a_{first}": WRONG, f"W_a_{second}": RIGHT, f"W_b_{second}": WRONG}
    files |= {f"W_b_{first}": RIGHT, f"W_c_{first}": RIGHT, f"W_c_{second}": script(PREDICT)}
    Path("c.zip").write_bytes(zipped(files))
    gradkit("grade", "c.zip", *GRADE[2:], "--due", "2027-01-02")
    table = rows(OUT / "grades.csv")
    assert [row["loss"] == "4" for row in table.values()] == [True, False, False]
    assert [row["late"] for row in table.values()] == ["yes", "yes", "yes"]
    assert [bool(row["look"]) for row in table.values()] == [False, False, True]
    assert result("b")["functions"]["loss"]["file"] == "ex02_loss.py"
    write(Path("canvas"), {"d_1_900_ex02_loss.py": WRONG, "d_1_1000_ex02_loss-1.py": RIGHT})
    gradkit("grade", "canvas", *GRADE[2:])
    assert scores(OUT) == {"d_1": "7"}


def test_unreadable_work_waits_for_a_manual_grade_which_is_kept(gradkit, two_students):
    write(two_students, {"=c/w.ipynb": "{"})
    assert "=c (unreadable): w.ipynb cannot be read" in gradkit(*GRADE, status=1)
    assert scores(OUT)["'=c"] == ""
    write(OUT, {"manual.csv": "Student;Score;Comment\n'=c;6,5;seen on paper\n"})
    gradkit(*GRADE, "--force")
    assert scores(OUT)["'=c"] == "6.5"
    assert "seen on paper" in (OUT / "feedback" / "=c.html").read_text("utf-8")


def test_edits_to_the_grades_table_are_never_overwritten(gradkit, two_students):
    gradkit(*GRADE)
    write(OUT, {"grades.csv": "my edits"})
    assert "grades.edited-1.csv" in gradkit(*GRADE)
    assert (OUT / "grades.edited-1.csv").read_text("utf-8") == "my edits"
    assert "edited" not in gradkit(*GRADE)


def test_a_submission_cannot_reach_the_seed_or_other_work(gradkit, two_students):
    targets = [OUT / "gradkit-seed.json", two_students / "a/ex02_loss.py"]
    for at, path in enumerate(targets):
        code = (
            f"def loss(X, y, w, b):\n    raise ValueError(X, open({str(path.resolve())!r}).read())"
        )
        write(two_students, {f"spy{at}/ex02_loss.py": script(PREDICT, code)})
    gradkit(*GRADE)
    assert all("not allowed" in result(f"spy{at}")["functions"]["loss"]["message"] for at in (0, 1))


def test_a_submit_zip_is_graded_with_its_personal_sheet(gradkit):
    seed = gradkit("course", "seed", OUT).strip()
    sheet = personal_sheet(KIT, "plain", "11", seed)
    work = zipped({"ex02_loss.py": RIGHT, "handcalc/plain.txt": filled(sheet)})
    write(Path("class"), {"a_11_1_submission.zip": work, "b_12_2_submission.zip": work})
    gradkit(*GRADE, "--handcalc", "plain=3")
    assert (result("a_11")["score"], result("a_11")["max_score"]) == (10, 10)
    assert result("b_12")["score"] == 7 and "made for '11'" in result("b_12")["problems"][0]


def test_a_run_with_its_own_seed_marks_the_sheets_of_either_seed(gradkit):
    for student, seed in {"a": gradkit("course", "seed", OUT).strip(), "b": "own"}.items():
        sheet = filled(personal_sheet(KIT, "plain", student, seed))
        write(Path("class", student), {"ex02_loss.py": RIGHT, "plain.txt": sheet})
    gradkit(*GRADE, "--handcalc", "plain=3", "--seed", "own")
    assert scores(OUT) == {"a": "10", "b": "10"}


def test_a_killed_run_leaves_no_process_and_resumes_without_nbgrader():
    write(Path("class"), {f"s{at:02}/ex02_loss.py": RIGHT + f"# {at}" for at in range(12)})
    write(Path("class"), {"s06/ex02_loss.py": RIGHT + "while True: pass"})
    start = "import sys; sys.modules['nbgrader'] = None; import gradkit.cli; gradkit.cli.main()"
    words = [sys.executable, "-c", start, *map(str, GRADE), "--jobs", "2"]
    with subprocess.Popen(words) as process:
        while len([*OUT.glob("results/*.json")]) < 8 and process.poll() is None:
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert len(children) >= 4
    for child in psutil.wait_procs(children, timeout=5)[1]:
        assert child.status() == psutil.STATUS_ZOMBIE
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert "unchanged" in done.stdout and set(scores(OUT).values()) == {"7"}


def test_the_pages_in_a_browser(gradkit, page):
    markup = "<img src=x onerror=alert(1)>"
    descent = SOLVED["ex07_descent"].text.replace("w - rate", "w + rate")
    assert descent != SOLVED["ex07_descent"].text
    descent = MARKER.sub("", descent)
    shouts = WRONG.replace("    return np", f"    print({markup!r})\n    return np")
    files = {f"{name}/ex02_loss.py": shouts for name in ("a & #b", "c")}
    files |= {"c/ex07_descent.py": descent, "d/w.ipynb": "{", "e_LATE_1_2_ex02_loss.py": RIGHT}
    Path("c.zip").write_bytes(zipped(files | {f"{markup}.pdf": ""}))
    gradkit("grade", "c.zip", *GRADE[2:], "--only", "ex07", status=1)
    page.goto((OUT / "class.html").resolve().as_uri())
    assert page.get_by_role("img", name="Scores").bounding_box()["height"] > 200
    assert markup in page.inner_text("body") and page.locator("img").count() == 0
    assert page.locator("#late + div").inner_text() == "e_1"
    assert "w.ipynb cannot be read" in page.locator("#look + div").inner_text()
    commonest = page.locator(".mistake").first
    assert commonest.get_by_role("link").all_inner_texts() == ["a & #b", "c"]
    commonest.get_by_role("link").first.click()
    assert markup in page.inner_text("body") and page.locator("img").count() == 0
    page.goto((OUT / "feedback" / "c.html").resolve().as_uri())
    yours, right = (chart.bounding_box() for chart in page.get_by_role("img").all())
    assert yours["y"] == right["y"] and yours["x"] + yours["width"] <= right["x"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("grade", "nowhere", "--out", OUT), "does not exist"),
        (("grade", "class"), "with --out"),
        (("grade", "class/a", "--out", OUT), "use gradkit check"),
        ((*GRADE, "--points", "gradient=2"), "name something that is graded"),
        ((*GRADE, "--points", "loss=-1"), "not a number of points"),
        ((*GRADE, "--handcalc", "plane"), "no sheet called 'plane'"),
        ((*GRADE, "--due", "01/02/2027"), "not a time such as"),
    ],
)
def test_bad_options_name_their_cause(gradkit, two_students, words, cause):
    assert cause in gradkit(*words, status=2)


def test_what_may_be_two_people_gets_no_grade_until_the_teacher_says(gradkit):
    write(Path("class"), {"ann/w.py": RIGHT, "pair/bob.py": RIGHT, "pair/eve.py": WRONG})
    gradkit(*GRADE, status=1)
    assert scores(OUT) == {"ann": "7", "pair": ""}
    gradkit(*GRADE, "--layout", "folders")
    assert scores(OUT)["pair"]


def test_a_time_inside_a_zipped_class_counts(gradkit):
    times = {"s001/timestamp.txt": "2027-03-01 09:00", "s002/timestamp.txt": "2027-03-02 09:00"}
    Path("c.zip").write_bytes(zipped(times | {"s001/w.py": RIGHT, "s002/w.py": RIGHT}))
    gradkit("grade", "c.zip", *GRADE[2:], "--due", "2027-03-01")
    assert [row["late"] for row in rows(OUT / "grades.csv").values()] == ["", "yes"]
