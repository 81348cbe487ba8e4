"""What an earlier version stored opens whole. See stored/README.md."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from corpus import KIT
from gradkit.teacher import gradescope
from gradkit.teacher.record import Record
from submissions import RIGHT, rows, scores, write

MARKS = Path("marks")
GRADE = ("grade", "class", "--out", MARKS, "--only", "ex02", "--handcalc", "plain")


@pytest.fixture(autouse=True)
def stored(in_an_empty_folder):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored/916216c.zip") as archive:
        archive.extractall()


def test_a_model(gradkit):
    said = gradkit("predict", "area=120.5", "age=3", "floor=24", "orientation=9", "--json")
    assert json.loads(said)["prediction"] == pytest.approx(572.1510906650279, rel=1e-12)
    assert "500 sales" in gradkit("monitor", KIT.root / "data/house_data.csv")


def test_a_personal_sheet_keeps_its_numbers(gradkit):
    seed = gradkit("course", "seed", MARKS).strip()
    gradkit("handcalc", "handout", "ann", "--seed", seed, "--out", "again")
    now, then = (Path(folder, "plain-ann.txt").read_bytes() for folder in ("again", "sheets"))
    assert re.sub(rb"(?m)^#.*\n", b"", now) == re.sub(rb"(?m)^#.*\n", b"", then)


def test_a_folder_of_results(gradkit):
    assert [Record.load(MARKS, one).score for one in ("ann", "bob", "cy")] == [12, 4.33, None]
    kept = {path: path.read_bytes() for path in (MARKS / "manual.csv", MARKS / "gradkit-seed.json")}
    said = gradkit(*GRADE, status=1)
    assert scores(MARKS) == {"ann": "12", "bob": "6.5", "cy": ""}
    assert "edited" not in said and "keeps its manual" not in said
    assert "Seen on paper" in (MARKS / "feedback/bob.html").read_text("utf-8")
    assert kept == {path: path.read_bytes() for path in kept}


def test_an_earlier_manual_total_is_flagged_by_a_resubmission(gradkit):
    write(Path("class"), {"bob/ex02_loss.py": RIGHT})
    assert "it now earns 7 of 12, and earned 4.33 of 12" in gradkit(*GRADE, status=1)


def test_a_graded_course(gradkit, monkeypatch):
    from courses import OUT, exported, nbgrader

    monkeypatch.chdir("course")
    seed, grades = gradkit("course", "seed", "."), {"ann": 7, "bob": 5.5, "cy": None, "dee": 0}
    assert exported() == grades
    nbgrader("generate_feedback", "week")
    page = Path("feedback/bob/week/week.html").read_text("utf-8")
    assert "Score: 5.5 / 7.0" in page and "Halve it." in page
    nbgrader("autograde", "week", status=1)
    assert exported() == grades
    gradkit("grade", ".", status=1)
    assert scores(OUT) == {"ann": "7", "bob": "5.5", "cy": "", "dee": "0"}
    assert rows(OUT / "grades.csv")["dee"]["late_penalty"] == "7"
    assert gradkit("course", "seed", ".") == seed


def test_a_gradescope_rubric():
    root = write(Path("autograder").resolve(), {"submission/ex02_loss.py": RIGHT})
    shutil.copytree("gradescope", root / "source")
    gradescope.run(root)
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert [(test["name"], test["score"]) for test in tests] == [("predict", 3), ("loss", 5)]


def test_a_learners_hints_go_on(gradkit, monkeypatch):
    shutil.copytree(KIT.root / "exercises", "learner/exercises")
    monkeypatch.chdir("learner")
    assert "Hint 3 of" in gradkit("hint", "loss")
