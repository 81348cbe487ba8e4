"""Late work outside a course."""

from datetime import timedelta
from pathlib import Path

import pytest

from gradkit.teacher.penalty import LatePenalty
from gradkit.teacher.spreadsheets.moodle_lateness import lateness
from gradkit.teacher.standing import Standing
from submissions import RIGHT, rows, scores, write

OUT = Path("out")
GRADE = ("grade", "class", "--out", OUT, "--only", "ex02")


@pytest.mark.parametrize(
    ("rule", "hours", "score"),
    [
        ("2", 50, 6),
        ("1,5", 1, 6.5),
        ("10%", 50, 7),
        ("10%/day", 24, 7),
        ("10 % per day", 24.01, 6),
        ("0.5/hour", 2.5, 6.5),
        ("100%", 0.01, 0),
        ("50%/day", 100, 0),
        ("2", 0, 8),
    ],
)
def test_a_rule(rule, hours, score):
    standing = Standing("a", "graded", {"f": 8}, 10, [], bool(hours), None)
    standing.delay = timedelta(hours=hours)
    LatePenalty.parse(rule).charge(standing)
    assert (standing.score, standing.penalty, standing.problems) == (score, 8 - score, [])


@pytest.mark.parametrize(
    "words",
    [
        "2 days 3 hours late",
        "2 Tage 3 Stunden später",
        "en retard de 2 jours 3 heures",
        "2 días 3 horas después",
        "'2 dias 3 horas' atrasado",
        "2 gün 3 saat sonrası",
        "Срок выполнения закончился 2 дн. 3 час. назад",
        "Muộn 2 ngày 3 giờ",
        "2 天 3 小时之后",
        "2 日 3 時間 遅く提出",
    ],
)
def test_moodles_status_in_any_language(words):
    late, delay = lateness(f"Submitted - {words} - Graded - Until 1 March 2027, 10:00")
    assert late and delay == timedelta(days=2, hours=3, seconds=1)


def test_unknown_units_are_late_by_an_unknown_time():
    assert lateness("Submitted - 2 xyz late") == (True, None)


@pytest.mark.parametrize(
    "status",
    ["Abgegeben", "Abgegeben - Bewertet", "Abgegeben - Bis 1. März 2027, 10:00", "Lab - 2"],
)
def test_a_status_that_is_not_late(status):
    assert lateness(status) == (False, None)


def test_the_penalty_reaches_every_table_and_can_be_lifted(gradkit):
    times = {"ann": "01 23:59", "bob": "03 00:30", "cy": "09 12:00", "di": "09 12:00"}
    for student, time in times.items():
        write(Path("class", student), {"w.py": RIGHT, "timestamp.txt": f"2027-03-{time}"})
    assert "Add --due" in gradkit(*GRADE, "--late-penalty", "1/day", status=2)
    assert "is not like" in gradkit(*GRADE, "--late-penalty", "1/week", status=2)
    manual = "student,score,comment,function\ncy,0,Ill,late penalty\ndi,6\nbob,3,,loss"
    write(Path(), {"out/manual.csv": manual, "list.csv": "login,grade\nbob,\n"})
    gradkit(*GRADE, "--due", "2027-03-01", "--late-penalty", "1/day", "--sheet", "list.csv")
    assert scores(OUT) == {"ann": "7", "bob": "4", "cy": "7", "di": "6"}
    assert [row["late_penalty"] for row in rows(OUT / "grades.csv").values()] == ["", "2", "", ""]
    assert rows(OUT / "upload-list.csv", "login")["bob"]["grade"] == "4"


def test_canvas_does_not_say_how_late(gradkit):
    write(Path("class"), {"ann_LATE_1_901_w.py": RIGHT, "bob_2_902_w.py": RIGHT})
    assert "charged for one day" in gradkit(*GRADE, "--late-penalty", "1/day")
    assert scores(OUT) == {"ann_1": "6", "bob_2": "7"}


def test_a_german_worksheet_says_how_late(gradkit):
    sheet = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar\n"
    sheet += "Teilnehmer/in1,Ann Lee,Abgegeben - 1 Tag  später,{},70,Ja\n"
    sheet += "Teilnehmer/in2,Bob Roe,Abgegeben - Bewertet,{},70,Ja\n"
    files = {f"class/{who}_assignsubmission_file/w.py": RIGHT for who in ("Ann Lee_1", "Bob Roe_2")}
    write(Path(), files | {"m.csv": sheet.format("", "")})
    gradkit(*GRADE, "--sheet", "m.csv", "--late-penalty", "10%/day")
    assert (OUT / "upload-m.csv").read_text("utf-8") == sheet.format(56, 70)
