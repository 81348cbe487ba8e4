"""A slip in a command, or work in a form that is not read, never gives a wrong grade in silence."""

import re
from pathlib import Path

import pytest

from submissions import GRADIENT, RIGHT, rows, scores, script, write

OUT = Path("out")
GRADE = ("grade", "class", "--out", OUT)
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Week 2 (9)
Points Possible,,,,7
"Lee, Ann",101,00771,a@example.org,
"Roe, Bob",102,00772,b@example.org,EX
"""
IGNORED = {
    "clone": "solutions/ex02_loss.py",
    "tester": "exercises/test_ex02_loss.py",
    "unsaved": "exercises/.ipynb_checkpoints/ex02_loss-checkpoint.py",
}


@pytest.fixture(scope="module")
def messy(gradkit, tmp_path_factory):
    folder, third = (
        tmp_path_factory.mktemp("messy"),
        script("from ex02_loss import predict", GRADIENT),
    )
    besides = {
        "no_ending": {"ex03_gradient": third},
        "pdf": {"ex03_gradient.pdf": "%PDF"},
        "word": {"homework.docx": "PK"},
        "rich": {"ex03_gradient.py": "{\\rtf1\\ansi\n" + third.replace("\n", "\\\n") + "}"},
        "empty": {"ex03_gradient.py": ""},
        "data": {"houses.csv": "1,2", "LICENSE": "MIT", "ex02_plot.png": "PNG"},
        "report": {"ex03_gradient.py": third, "report.pdf": "%PDF"},
    }
    for student, files in besides.items():
        write(folder / "class" / student, files | {"ex02_loss.py": RIGHT})
    write(folder / "class/spaces", {"w.py": RIGHT.replace("    ", "\xa0" * 4)})
    stub = {"exercises/ex02_loss.py": "def predict(X, w, b):\n    raise NotImplementedError\n"}
    for student, name in IGNORED.items():
        write(folder / "class" / student, stub | {name: RIGHT})
    write(folder / "class/untouched", stub | {"exercises/test_ex02_loss.py": "import ex02_loss"})
    write(folder / "class/copy", {"ex02_loss - Copy.py": RIGHT, "ex03_gradient.py": third})
    gradkit("grade", folder / "class", "--out", folder / OUT, "--only", "ex02,gradient")
    return rows(folder / OUT / "grades.csv")


@pytest.mark.parametrize(
    ("student", "cause"),
    [("pdf", "may hold gradient"), ("word", "homework.docx"), ("rich", "rich"), ("empty", "empty")],
)
def test_a_function_that_may_be_in_an_unread_file_has_no_score(messy, student, cause):
    row = messy[student]
    assert (row["status"], row["gradient"], row["score"]) == ("incomplete", "", "7")
    assert cause in row["look"]


def test_other_files_hold_no_grade_back(messy):
    assert {messy[one]["status"] + messy[one]["look"] for one in ("data", "report")} == {"graded"}
    assert messy["no_ending"]["score"] == messy["report"]["score"] == messy["report"]["max_score"]


def test_an_ignored_file_that_has_the_only_answers_is_named(messy):
    for student, name in IGNORED.items():
        assert messy[student]["score"] == "0"
        assert f"answers in ignored files: {name}." in messy[student]["look"]
    assert messy["untouched"]["look"] == "No function is started: is this the right file?"


def test_the_only_file_of_an_exercise_is_no_spare_copy(messy):
    assert (messy["copy"]["score"], messy["copy"]["look"]) == (messy["copy"]["max_score"], "")


def test_a_partial_score_is_explained(gradkit):
    doubled = "def loss(X, y, w, b):\n    return ((X @ w + b - y) ** 2).mean()\n"
    write(Path("class"), {"ann/w.py": doubled, "bob/w.py": RIGHT})
    gradkit(*GRADE, "--only", "loss")
    page = re.sub("<.*?>", "", (OUT / "feedback/ann.html").read_text("utf-8"))
    assert "passed: is 0 for a perfect fit" in page and "failed: matches the formula" in page


def test_a_zero_that_comes_only_from_syntax_errors_is_flagged(messy):
    assert "Every answer has a syntax error" in messy["spaces"]["look"]


def test_a_run_that_differs_from_the_last_says_so(gradkit):
    write(Path("class"), {"ann/w.py": RIGHT, "bob/w.py": RIGHT})
    assert "last run" not in gradkit(*GRADE, "--only", "ex02") + gradkit(*GRADE, "--only", "ex02")
    said = gradkit("grade", write(Path("late"), {"bob/w.py": RIGHT}), "--out", OUT)
    assert "also had ann" in said and "predict, loss out of 7, and this one" in said
    assert "Nobody has started ex01_line.py, ex03_gradient.py" in said
    other = ("grade", write(Path("other"), {"cy/w.py": RIGHT}), "--out", "own", "--only", "loss")
    gradkit(*GRADE[:3], "own", "--only", "predict")
    assert "other students on other exercises" in gradkit(*other, status=2)
    assert [*scores(Path("own"))] == ["ann", "bob"]
    gradkit(*other, "--force")


def test_a_late_rule_is_kept_until_it_is_lifted(gradkit):
    write(Path("class/ann"), {"w.py": RIGHT, "timestamp.txt": "2027-03-02 10:00"})
    grade = (*GRADE, "--only", "ex02")
    gradkit(*grade, "--due", "2027-03-01", "--late-penalty", "2")
    assert "Late work loses 2" in gradkit(*grade) and scores(OUT) == {"ann": "5"}
    gradkit(*grade, "--late-penalty", "0")
    assert "Late work" not in gradkit(*grade) and scores(OUT) == {"ann": "7"}


@pytest.mark.parametrize("id", ["101", "771", "A@example.org"])
def test_a_manual_grade_takes_any_id_of_the_sheet_and_settles_the_flag(gradkit, id):
    files = {"class/leeann_101_9001_w.pdf": "%PDF", "out/manual.csv": f"student,score\n{id},5"}
    write(Path(), files | {"canvas.csv": CANVAS})
    gradkit(*GRADE, "--only", "ex02", "--sheet", "canvas.csv")
    row = rows(OUT / "grades.csv")["leeann_101"]
    assert (row["score"], row["look"]) == ("5", "")


def test_the_term_counts_neither_excused_work_nor_a_namesakes_as_zero(gradkit):
    write(Path(), {"class/leeann_101_9001_w.py": RIGHT, "canvas.csv": CANVAS})
    gradkit(*GRADE, "--only", "ex02", "--sheet", "canvas.csv")
    gradkit("term", OUT)
    bob = rows(Path("term.csv"))["b@example.org"]
    assert (bob["out"], bob["max_score"]) == ("EX", "0")
    write(Path(), {"twins/Jo Day/w.py": RIGHT, "list.csv": "id,name\n7001,Jo Day\n7002,Jo Day\n"})
    gradkit("grade", "twins", "--out", "week", "--only", "ex02")
    gradkit("term", "week", "--sheet", "list.csv")
    twin = rows(Path("term.csv"))["7001"]
    assert twin["total"] == "" and "may be their week" in twin["look"]


def test_blackboards_export_is_filled_as_it_comes(gradkit):
    header = "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 70 Score] |1"
    sheet = (
        f"{header}\tWeek 2 [Total Pts: 70 Score] |2\nLee\tAnn\talee\t0\t{{}}\nRoe\tBo\tbroe\t9\t9\n"
    )
    files = {"class/Week 2_alee_attempt_2027-03-01-10-00-00_w.py": RIGHT}
    write(Path(), files | {"gc.xls": sheet.format("Needs Grading").encode("utf-16")})
    gradkit(*GRADE, "--only", "ex02", "--sheet", "gc.xls")
    assert (OUT / "upload-gc.xls").read_bytes() == sheet.format(70).encode("utf-16")


def test_moodles_drafts_and_text_entries_are_flagged(gradkit):
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade\n"
    sheet += "Participant 1,Ann,Draft (not submitted),,7"
    files = {"file/w.py": RIGHT, "onlinetext/onlinetext.html": "Sorry"}
    write(Path("class"), {f"Ann_1_assignsubmission_{name}": text for name, text in files.items()})
    write(Path(), {"m.csv": sheet})
    said = gradkit(*GRADE, "--only", "ex02", "--sheet", "m.csv")
    assert "text entry" in said and "as a draft" in said and scores(OUT) == {"Ann_1": "7"}
