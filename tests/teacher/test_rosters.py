"""A teacher's own class list is filled in, whatever its language and layout."""

from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.spreadsheets.grade_sheet import GradeSheet
from gradkit.teacher.standing import Standing
from submissions import RIGHT, WRONG, scores, write
from workbooks import workbook

ROSTER = "学号,姓名,成绩\n2027001,张三,{}\n2027002,张三丰,{}\n2027003,李四,{}\n2027004,李四,{}\n"


def filled(path, earned, column=None, encoding=None):
    sheet = GradeSheet(path, column, False, encoding)
    sheet.match([Submission(name, name) for name in earned])
    for name, score in earned.items():
        sheet.fill(Standing(name, "graded", {"loss": score}, 7, [], False, None))
    return sheet


def filled_text(text, earned, column=None):
    path = write(Path(), {"list.csv": text}) / "list.csv"
    return filled(path, earned, column).table.to_bytes().decode()


@pytest.mark.parametrize(
    ("name", "row"),
    [
        *(
            (name, 0)
            for name in ("2027001", "张三", "2027001_张三", "张三2027001", "２０２７００１")
        ),
        *((name, 0) for name in ("2027001-张三-作业2", "张三_作业2", "张三 作业二", "02027001")),
        ("张三丰", 1),
        ("2027004李四", 3),
        ("李四", None),
        ("2027002_张三", None),
        ("2027099_张三", None),
        ("2027001_2027002", None),
        ("张三四", None),
    ],
)
def test_a_submission_finds_its_row_or_none(name, row):
    expected = ROSTER.format(*("6.5" * (at == row) for at in range(4)))
    assert filled_text(ROSTER.format(*[""] * 4), {name: 6.5}) == expected


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "成绩单\n课程:,数学,教师:,王\n序号,学号,姓名,成绩,备注\n1,2027001,张三,{},\n",
            "张三",
        ),
        ("学号,姓名,平时,\n,,出勤,成绩\n2027001,张三,5,{}\n,,平均,\n", "2027001"),
        ("Matrikelnummer;Name;Vorname;Note\r\n007;Müller;Jörg;{}\r\n8;Müller;Eva;\r\n", "7"),
        ("Matrikelnummer;Name;Vorname;Note\n007;Müller;Jörg;{}\n8;Müller;Eva;\n", "Jorg Muller"),
        ("Student,ID,Grade\nMary Ann Lee,101,{}\nBob Roe,102,\n", "Lee Mary Ann_hw2"),
        ("Name,Email,Week 2,Notes\nAnn Lee,alee@example.org,{},\n", "alee"),
        (
            "Kurssi\nNro,Opiskelija,Tunnus,Arvosana\n1,Ann Lee,a12345,{}\n2,Bo Ek,a12346,\n",
            "A12345",
        ),
        ("Tunnus,Sukunimi,Etunimi,Arvosana\n12345,Lee,Ann,{}\n12346,Ek,Bo,\n", "ann_lee"),
        ('id,name,score\n"2,027,001",Ann,{}\n2.027002E+06,Bob,\n', "2027001"),
        ('id,name,score\n"2,027,001",Ann,\n2.027002E+06,Bob,{}\n', "2027002"),
        ("id,name,score,year,major\ns1,Ann,{},2027,CS\ns2,Bob,,2027,CS\n", "s1"),
    ],
)
def test_any_layout(text, name):
    assert filled_text(text.format(""), {name: 6}) == text.format(6)


def test_a_name_is_not_taken_for_a_longer_one():
    text = "name,score\nAnn Lee,\n"
    assert filled_text(text, {"Ann Lee-Smith": 6, "Ann Lee Smith": 5}) == text


def test_which_column():
    text = "id,name,Week 2,Week 20\na,Ann,{},\n"
    assert filled_text(text.format(""), {"a": 6}, "week 2") == text.format(6)
    assert filled_text("id,name\na,Ann\n", {"a": 6}) == "id,name,score\na,Ann,6\n"
    assert filled_text("id,name\na,Ann\n", {"a": 6}, "=A,B") == 'id,name,"\'=A,B"\na,Ann,6\n'
    with pytest.raises(UnusableInput, match="from 'Week 2', 'Week 20'"):
        filled_text(text.format(""), {"a": 6})
    with pytest.raises(UnusableInput, match="holds the students"):
        filled_text(text.format(""), {"a": 6}, "name")


def test_a_stated_maximum_scales_the_grade():
    text = "Last Name,First Name,Username,Week 2 [Total Pts: 14 Score] |55\nLee,Ann,alee,{}\n"
    assert filled_text(text.format(""), {"alee": 6}, "Week 2") == text.format(12)


def test_another_encoding_is_asked_for_and_kept():
    path = write(Path(), {"list.csv": ROSTER.format(*[""] * 4).encode("gbk")}) / "list.csv"
    with pytest.raises(UnusableInput, match="--encoding"):
        filled(path, {"张三": 6})
    content = filled(path, {"张三": 6}, encoding="gbk").table.to_bytes()
    assert content == ROSTER.format(6, "", "", "").encode("gbk")


def test_a_workbook_keeps_all_but_its_grades(gradkit):
    header = ["学号", "姓名", "成绩", "加倍"]
    first = [["成绩单"], header, [2027001, "张三", None, "=C3*2"], [2027002, "李四", "=1+1"]]
    book = workbook(说明=[["请勿改动"]], 一班=first, 二班=[header, [7, "王五"], [8, "赵六"]])
    book["一班"].merge_cells("A1:D1")
    book["一班"]["C3"].font = Font(bold=True)
    book["二班"]["A2"].number_format = "0000"
    book.save("名单.xlsx")
    write(Path("class"), {"2027001_张三/w.py": RIGHT, "李四/w.py": RIGHT, "0007-hw/w.py": WRONG})
    said = gradkit("grade", "class", "--out", "out", "--only", "ex02", "--sheet", "名单.xlsx")
    assert "out of 7, are in the column '成绩'" in said and "1 missing" in said
    assert "李四 (graded): The sheet keeps" in said
    book = openpyxl.load_workbook("out/upload-名单.xlsx")
    assert [*book["一班"].values][2:] == [
        (2027001, "张三", 7, "=C3*2"),
        (2027002, "李四", "=1+1", None),
    ]
    assert book["一班"]["C3"].font.bold and "A1:D1" in book["一班"].merged_cells
    assert book["二班"]["C2"].value == float(scores(Path("out"))["0007-hw"])


def test_a_worksheet_for_each_week_fills_the_open_one():
    rows = [["id", "name"], ["a", "Ann"]]
    book = workbook(one=rows, two=rows)
    book.active = 1
    book.save("list.xlsx")
    book = filled(Path("list.xlsx"), {"a": 6}, "=week").table.book
    assert [*book["one"].values] == [("id", "name"), ("a", "Ann")]
    assert [*book["two"].values] == [("id", "name", "=week"), ("a", "Ann", 6)]
    assert book["two"]["C1"].data_type == "s"


@pytest.mark.parametrize("name", ["list.xlsx", "list.xls"])
def test_what_is_no_workbook_is_refused(name):
    with pytest.raises(UnusableInput, match="Save it as an Excel workbook"):
        filled(write(Path(), {name: "id,name"}) / name, {})


def test_a_manual_grade_may_go_by_the_rosters_id(gradkit):
    files = {"class/张三/w.py": RIGHT, "class/2027002-hw/w.py": RIGHT}
    files |= {"list.csv": ROSTER.format(*[""] * 4)}
    write(Path(), files | {"out/manual.csv": "student,score\n2027001,5\n2027004,3"})
    gradkit("grade", "class", "--out", "out", "--only", "ex02", "--sheet", "list.csv")
    assert Path("out/upload-list.csv").read_text("utf-8") == ROSTER.format(5, 7, "", 3)
