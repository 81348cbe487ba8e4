"""The teacher's exported sheet comes back with only its grades changed."""

from pathlib import Path

import pytest

from gradkit.errors import UnusableInput
from gradkit.teacher.reports.platforms import PlatformSheet
from gradkit.teacher.reports.tables import number
from gradkit.teacher.standing import Standing
from submissions import RIGHT, WRONG, rows, write, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (76),Week 2 (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,14.00,(read only)
"One, Student",11,007,s1,A,4.00,,80
"Two, Student",12,008,s2,A,,9.00,
"Three, Student",13,009,s3,A,,,
"Four, Student",14,010,s4,A,,,
"Student, Test",99,,abc,A,,,
"""
MOODLE = """\
\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,"Grade can be changed","Last modified (grade)"
"Participant 7","Student Één","Submitted for grading - 2 hours late",,"100,00",Yes,-
"Participant 8","Student Two","Submitted for grading",,"100,00",No,-
"""
OUT = Path("out")


def test_a_canvas_sheet(gradkit):
    files = {"one_11_1_ex02_loss.py": RIGHT, "two_12_2_ex02_loss.py": RIGHT}
    files |= {"three_13_3_ex02_loss.py": RIGHT.encode("utf-16"), "x_50_4_ex02_loss.py": RIGHT}
    write(Path(), {"c.zip": zipped(files), "c.csv": CANVAS})
    words = ("grade", "c.zip", "--out", OUT, "--only", "ex02", "--sheet", "c.csv")
    assert "'Quiz (76)', 'Week 2 (77)'" in gradkit(*words, status=2)
    said = gradkit(*words, "--column", "week 2", status=1)
    assert (OUT / "upload-c.csv").read_text("utf-8") == CANVAS.replace("4.00,,80", "4.00,14,80")
    assert "keeps the grade 9.00" in said and "1 missing, 1 unmatched" in said
    gradkit(*words, "--column", "77", "--replace-grades", status=1)
    assert rows(OUT / "upload-c.csv", "ID")["12"]["Week 2 (77)"] == "14"


def test_a_moodle_sheet(gradkit):
    files = {
        "Student Één_7_assignsubmission_file_/ex02_loss.py": WRONG.replace("def loss", "def x")
    }
    files |= {"Student Two_8_assignsubmission_file/ex02_loss.py": RIGHT}
    write(Path(), {"m.zip": zipped(files), "m.csv": MOODLE})
    said = gradkit("grade", "m.zip", "--out", OUT, "--only", "ex02", "--sheet", "m.csv")
    filled = rows(OUT / "upload-m.csv", "Identifier").values()
    assert [(row["Grade"], row["Last modified (grade)"]) for row in filled] == [
        ("42,86", "-"),
        ("", "-"),
    ]
    assert "locked the grade" in said
    assert rows(OUT / "grades.csv")["Student Één_7"]["late"] == "yes"


def test_an_excused_student_stays_excused_and_the_flag_says_what_changes_that(gradkit):
    sheet = CANVAS.replace("9.00", "EX")
    write(Path(), {"c.zip": zipped({"two_12_2_ex02_loss.py": RIGHT}), "c.csv": sheet})
    words = ("grade", "c.zip", "--out", OUT, "--only", "ex02", "--sheet", "c.csv", "--column", "77")
    said = gradkit(*words, "--replace-grades")
    assert rows(OUT / "upload-c.csv", "ID")["12"]["Week 2 (77)"] == "EX"
    assert "empty the cell" in said and "--replace-grades" not in said


def test_numbers_as_platforms_write_them():
    written = ["7", "7.5", "7,5", "1,000.00", "1.000,50", "100.00000", "1,000", "EX", "-1", "nan"]
    assert [*map(number, written)] == [7, 7.5, 7.5, 1000, 1000.5, 100, None, None, None, None]


SAVED = {
    "semicolons": CANVAS.replace(",", ";").encode(),
    "tabs": CANVAS.replace(",", "\t").encode(),
    "a title": f"Grades\n\n{CANVAS}".encode(),
    "empty rows": CANVAS.replace("\n", "\r\n,,,\r\n").encode(),
    "capitals": CANVAS.upper().encode(),
    "windows": CANVAS.replace("One", "Één").encode("cp1252"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path, name):
    sheet = PlatformSheet(write(tmp_path, {"c.csv": SAVED[name]}) / "c.csv", "Week 2", False)
    sheet.fill(sheet.people[0], Standing("one", "graded", {"loss": 1}, 4, [], False, None))
    assert [(row[1], row[6]) for row in sheet.table.rows[3:5]] == [("11", "3.5"), ("12", "9.00")]
    assert ("Één".encode("cp1252") in sheet.table.to_bytes()) == (name == "windows")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.encode("utf-16"), "saved as CSV UTF-8"),
        ("name,mark\na,1", "has no header"),
        (CANVAS.replace("14.00", ""), "Points Possible"),
        (CANVAS.replace('"One, Student"', "One, Student"), "more cells than columns"),
    ],
)
def test_an_unusable_sheet_names_its_cause(tmp_path, content, cause):
    with pytest.raises(UnusableInput, match=cause):
        PlatformSheet(write(tmp_path, {"c.csv": content}) / "c.csv", "Week 2", False)
