import pytest

from corpus import KIT
from gradkit.handcalc import catalogue
from gradkit.handcalc.numbers import flat
from gradkit.handcalc.personal import grade_sheet
from gradkit.handcalc.sheet import Sheet
from gradkit.handcalc.steps import solve

CALCULATIONS = {name: catalogue.named(KIT, name) for name in catalogue.names(KIT)}


def test_show(course):
    assert "new w2 = −0.1 − 0.1·(−1.95) = 0.095" in course.run("handcalc", "show", "Plain")
    assert all(name in course.run("handcalc", "show") for name in CALCULATIONS)
    assert "Choose from line, plain" in course.run("handcalc", "show", "plane", status=2)


def test_check_reports_the_started_sheets(course):
    assert "No sheet is started" in course.run("handcalc", "check", status=1)
    course.write_in("plain.txt", "loss", "12,5")
    for words in ([], ["plain"], ["plain.txt"], ["handcalc/plain.txt"]):
        said = course.run("handcalc", "check", *words, status=1)
        assert "loss = 12,5 is wrong" in said
        assert "line.txt" not in said
        assert "6.25" not in said


def test_check_names_a_file_that_it_cannot_read(course):
    path = course.sheets / "plain.txt"
    path.write_bytes(path.read_text("utf-8").encode("utf-16"))
    assert "plain UTF-8" in course.run("handcalc", "check", "plain", status=2)
    assert "no file" in course.run("handcalc", "check", "gone.txt", status=2)


def test_ask_explains_saves_and_resumes(course):
    path = course.sheets / "plain.txt"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").replace(b"p1 =", b"p1 = # caf\xe9"))
    before = path.read_bytes()
    typed = "?\nhalf\n1/2\n2,5\n3\n3.5\n.5\n5\n-3.5\n-.5\n-5\n\n"
    said = course.run("handcalc", "ask", "plain", typed=typed, status=1)
    assert all(words in said for words in ("1·1 + 2·(−0.5)", "One number", "y − prediction"))
    for label, answer in {b"p1": b"1/2", b"p2": b"2,5", b"p3": b"3", b"r1": b"-3.5"}.items():
        before = before.replace(b"\n" + label + b" =", b"\n" + label + b" = " + answer, 1)
    assert path.read_bytes().partition(b"r2 =")[0] == before.partition(b"r2 =")[0]
    assert "3 of 14 steps right" in course.run("handcalc", "ask", "plain", typed="6.25\n", status=1)


def test_a_handed_out_sheet_is_checked_without_the_seed(course):
    words = ("handcalc", "handout", "student01", "--sheets", "l2", "--out", "handcalc")
    course.run(*words, "--seed", "secret")
    path = course.sheets / "l2-student01.txt"
    sheet = Sheet(path.read_text("utf-8"), KIT)
    answers = [n for line in solve(sheet.calculation, sheet.given()) for n in flat(line.value)]
    course.run("handcalc", "ask", "l2", typed="".join(f"{n}\n" for n in answers))
    assert "22 of 22" in course.run("handcalc", "check")
    assert "Nothing was written" in course.run(*words, "--seed", "secret", status=2)
    assert grade_sheet(KIT, "l2", path.read_text("utf-8"), "student01", "secret").share == 1


def test_a_new_sheet_replaces_nothing(course):
    course.write_in("plain.txt", "p1", "0.5")
    before = (course.sheets / "plain.txt").read_bytes()
    assert "plain-2.txt" in course.run("handcalc", "sheet", "plain")
    assert "plain-practice.txt" in course.run("handcalc", "sheet", "plain", "--practice")
    course.run("handcalc", "sheet", "plain", "--out", "handcalc/plain.txt", status=2)
    assert (course.sheets / "plain.txt").read_bytes() == before


@pytest.mark.parametrize("name", CALCULATIONS)
def test_right_code_agrees_with_each_example(course, name):
    course.solve("ex0")
    assert "agrees with every quantity" in course.run("handcalc", "compare", name)


def test_compare_marks_the_first_difference(course):
    assert "Still to finish: predict, loss" in course.run("handcalc", "compare", "plain", status=1)
    course.solve("ex02")
    course.break_loss()
    said = course.run("handcalc", "compare", "plain", status=1)
    (first,) = (line.split() for line in said.splitlines() if "<- first" in line)
    assert first[1:8] == ["t", "=", "0", "loss", "6.25", "12.5", "loss"]
    assert "two times too large" in said


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return (X @ w + b)[:, None]", "shape (3, 1)"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("print(X)", "gives None"),
        ("return X @ w * np.nan", "nan"),
        ("return X @ w * 1e300 + 1e300", "1e+300"),
    ],
)
def test_compare_shows_what_is_not_a_fair_result(course, body, shown):
    course.append("ex02_loss.py", f"def predict(X, w, b):\n    {body}")
    said = course.run("handcalc", "compare", "plain", status=1)
    assert shown in next(line for line in said.splitlines() if "<- first" in line)


def test_a_handed_out_sheet_with_other_comments_is_left_as_it_is(course):
    words = ("handcalc", "handout", "ann", "--sheets", "l2", "--out", "out", "--seed", "secret")
    course.run(*words)
    path = course.root / "out" / "l2-ann.txt"
    path.write_bytes(older := path.read_bytes() + b"# As another version worded it.\n")
    course.run(*words)
    assert path.read_bytes() == older
