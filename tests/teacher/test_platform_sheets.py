"""The teacher's exported sheet comes back with only its grades changed."""

import re
from pathlib import Path

import pytest

from corpus import KIT
from gradkit.errors import UnusableInput
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.students import find_students
from gradkit.teacher.spreadsheets.cells import number
from gradkit.teacher.spreadsheets.grade_sheet import GradeSheet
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
IN_DOUBT = "ID,Naam,A,B,Status,Cijfer,Max,Open\nDeelnemer 1,Ann,,5,Klaar,,10,Ja"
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
    "like formulas": CANVAS.replace("80", "- see me").replace(",A,", ",=A1,").encode(),
    "all quoted": re.sub(
        r'"[^"]*"|[^,\n]+|(?<=,)(?=,)', lambda cell: '"' + cell[0].strip('"') + '"', CANVAS
    ).encode(),
    "lines in a cell": CANVAS.replace("s1,A", 's1,"A,\r\n""B"" "').encode(),
    "a mark and no last line end": f"\ufeff{CANVAS}".rstrip().encode(),
    "old line ends": CANVAS.replace("\n", "\r").encode(),
    "capitals": CANVAS.upper().encode(),
    "windows": CANVAS.replace("One", "Één").encode("cp1252"),
}


def filled(content, scores, column=None, encoding=None):
    """Fill a sheet for a download that has these files, with these scores out of 7."""
    write(Path(), {"c.csv": content, "c.zip": zipped(dict.fromkeys(scores, ""))})
    sheet = GradeSheet(Path("c.csv"), column, False, encoding)
    found = find_students(
        Path("c.zip"), IntakeOptions(KIT, canvas_ids=sheet.canvas_ids)
    ).submissions
    sheet.match(found)
    problems = []
    for one in found:
        score = scores[one.uploads[0].entry]
        sheet.fill(Standing(one.student, "graded", {"loss": score}, 7, problems, False, None))
    return sheet, problems


def grades(sheet, column):
    return [row[column] for row in sheet.table.rows[1:]]


@pytest.mark.parametrize("name", SAVED)
def test_only_the_grade_changes_however_the_sheet_was_saved(name):
    sheet, _ = filled(SAVED[name], {"one_11_901_w.py": 1.75}, "Week 2")
    written, count = re.subn(rb'(\b4\.00"?[,;\t]"?)', rb"\g<1>3.5", SAVED[name])
    assert (count, sheet.table.to_bytes()) == (1, written)


def test_names_in_an_unknown_encoding_are_not_guessed():
    sheet, _ = filled(SAVED["windows"], {"three_13_9_w.py": 7}, "Week 2")
    assert "--encoding" in sheet.notes(7)[0] and "\ufffd\ufffdn" in "".join(sheet.missing)
    sheet, _ = filled(SAVED["windows"], {"three_13_9_w.py": 7}, "Week 2", "cp1252")
    assert not sheet.notes(7) and "Één" in "".join(sheet.missing)


def test_a_row_that_ends_early_is_filled():
    sheet, _ = filled(CANVAS.replace("s3,A,,,", "s3"), {"three_13_9_w.py": 7}, "Week 2")
    assert sheet.table.to_bytes().decode() == CANVAS.replace("s3,A,,,", "s3,,,14")


@pytest.mark.parametrize(
    ("separator", "other", "quiz", "written"),
    [
        (";", "85,5", "", "4,29"),
        (";", "", "1.000,50", "4,29"),
        (";", "", "", "4,29"),
        (";", "", "85.5", "4.29"),
        (";", "8.5", "1,5", "4.29"),
        (",", "", '"85,5"', '"4,29"'),
        (",", "", '"1,000"', "4.29"),
        ("\t", "", "85,5%", "4,29"),
    ],
)
def test_a_grade_has_the_sheets_decimal_mark(separator, other, quiz, written):
    lines = "Student|ID|Section|Week 2 (77)|Score\nPoints Possible|||10|\n"
    lines += f"Ann|11|1.1|{{}}|\nBob|12|1.2|{other}|{quiz}\n"
    lines = lines.replace("|", separator)
    sheet, _ = filled(lines.format(""), {"ann_11_901_w.py": 3})
    assert sheet.table.to_bytes().decode() == lines.format(written)


def test_canvas_names_in_two_columns(gradkit):
    sheet = "LastName,FirstName,ID,Section,Week 2 (77)\n    Points Possible,,,,7\n"
    sheet += "Lee,Ann,101,A,{}\nRoe,Bob,102,A,\nKim,Cy,103,A,{}\nStudent,Test,9,A,\n"
    files = {"leeann_101_9001_w.py": RIGHT, "roebob_102_text.html": "<p>", "Cy Kim/w.py": RIGHT}
    write(Path(), {"c.zip": zipped(files), "c.csv": sheet.format("", "")})
    said = gradkit("grade", "c.zip", "--out", OUT, "--only", "ex02", "--sheet", "c.csv", status=1)
    assert (OUT / "upload-c.csv").read_text() == sheet.format(7, 7)
    assert "roebob_102 (unreadable): This is a text entry" in said and "missing" not in said


def test_the_sheet_says_which_number_is_the_users():
    for name in ("room_101_12_9001_w.py", "two_12_9001_20270012_w.py"):
        sheet, problems = filled(CANVAS, {name: 7}, "Quiz")
        assert grades(sheet, 5)[2:5] == ["4.00", "5", ""]
        assert ["group's work" in one for one in problems] == [True] * name.startswith("room")


def test_an_anonymous_id_is_never_taken_for_a_users():
    sheet, _ = filled(CANVAS.replace(",13,", ",12345,"), {"anon_12345_9001_w.py": 7}, "Week 2")
    assert "anonymous" in sheet.unmatched[0] and not sheet.table.edits


def test_another_platforms_id_is_not_used():
    sheet, _ = filled(CANVAS, {"11-5 - Student Three - Mar 1, 2027 926 PM/w.py": 7}, "Week 2")
    assert grades(sheet, 6)[2:5] == ["", "9.00", "14"]


GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed
Participant 1,Ann Lee,Submitted,Team A,,7.00,Yes
Participant 2,Bob Roe,Submitted,Team A,,7.00,Yes
Participant 3,Cy Team,Submitted,R&D: b_2,,7.00,Yes
Participant 4,Di Fox,Submitted,Default group,,7.00,Yes
"""
GERMAN = """\
ID,Vollständiger Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden
Teilnehmer/in1,Ann Lee,a@example.org,Abgegeben,Team A,,"7,00",Ja
Teilnehmer/in2,Bob Roe,b@example.org,Abgegeben,Team A,,"7,00",Ja
Teilnehmer/in3,Cy Team,c@example.org,Abgegeben,R&D: b_2,,"7,00",Ja
Teilnehmer/in4,Di Fox,d@example.org,Abgegeben,Default group,,"7,00",Ja
"""
NAMED = {
    "one group": ({"Team A_3": 7}, ["7", "7", "", ""]),
    "all groups": ({"Team A_3": 7, "Ramp;D b 2_1": 3, "Default group": 5}, ["7", "7", "3", "5"]),
    "a group that is not listed": ({"Team A_9": 7, "Team_3": 5}, ["7", "7", "", ""]),
    "only a renamed group": ({"Team C_1": 7}, ["", "", "", ""]),
    "two groups of one name": ({"Team A_3": 7, "Team A_4": 3}, ["", "", "", ""]),
    "a copy for each member": ({"Team A-Ann Lee_1": 7, "Team A-Bob Roe_2": 6}, ["7", "6", "", ""]),
    "single students": ({"Ann Lee_1": 7, "Bob Roe_2": 6, "Di Renamed_3": 5}, ["7", "6", "5", ""]),
    "blind": ({"Participant_2": 7, "Participant_3": 6}, ["", "7", "6", ""]),
}


@pytest.mark.parametrize(("content", "column"), [(GROUPS, 4), (GERMAN, 5)])
@pytest.mark.parametrize("name", NAMED)
def test_a_moodle_groups_grade_goes_to_its_members_only(content, column, name):
    scores, expected = NAMED[name]
    files = {f"{who}_assignsubmission_file/w.py": score for who, score in scores.items()}
    assert grades(filled(content, files)[0], column) == expected


def test_a_groups_number_fills_no_row_of_a_sheet_without_groups():
    sheet, _ = filled(MOODLE, {"Team A_7_assignsubmission_file/w.py": 7})
    assert "Group column" in sheet.unmatched[0] and not sheet.table.edits


def test_a_moodle_group_from_the_command(gradkit):
    files = {"Team A_3_assignsubmission_file/ex02_loss.py": RIGHT}
    write(Path(), {"m.zip": zipped(files), "m.csv": GROUPS})
    said = gradkit("grade", "m.zip", "--out", OUT, "--only", "ex02", "--sheet", "m.csv")
    assert (OUT / "upload-m.csv").read_text() == GROUPS.replace("Team A,", "Team A,7")
    assert "2 missing" in said and "unmatched" not in said


def test_a_blind_worksheet_in_another_language_with_a_locked_grade():
    content = "识别码,状态,成绩,最高成绩,成绩可更改\n"
    content += "参与者5,已提交,{},10.00,是\n参与者6,已提交,,10.00,否\n"
    files = {f"参与者_{id}_assignsubmission_file/w.py": 7 for id in (5, 6)}
    sheet, problems = filled(content.format("").encode("gbk"), files, encoding="gbk")
    assert sheet.table.to_bytes() == content.format(10).encode("gbk")
    assert problems == ["Moodle has locked the grade, so 10 is not entered."]


def test_a_worksheet_in_doubt_is_settled_by_its_column():
    sheet, _ = filled(IN_DOUBT, {"Ann_1_assignsubmission_file/w.py": 7}, "cijfer")
    assert grades(sheet, 5) == ["10"]


def test_an_encoding_that_the_zip_needs_leaves_a_utf8_sheet_alone():
    sheet, _ = filled(MOODLE, {"Student Één_7_assignsubmission_file/w.py": 7}, encoding="gbk")
    assert sheet.table.to_bytes().decode() == MOODLE.replace('late",', 'late",100')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.encode("utf-16-le"), "saved as CSV UTF-8"),
        ("2027001,Ann Lee\n2027002,Bob Roe", "has no header"),
        ('ID,Naam,Status,Cijfer,Schaal\nDeelnemer1,Ann,Klaar,,"A\nB"', "has a scale"),
        (IN_DOUBT, "--column, from 'A', 'Cijfer'"),
        (CANVAS.replace("14.00", ""), "Points Possible"),
        (CANVAS.replace('"One, Student"', "One, Student"), "more cells than columns"),
    ],
)
def test_an_unusable_sheet_names_its_cause(tmp_path, content, cause):
    with pytest.raises(UnusableInput, match=cause):
        GradeSheet(write(tmp_path, {"c.csv": content}) / "c.csv", "Week 2", False, None)
