"""A row of manual.csv is applied with its true meaning, or stops the run and is named."""

from pathlib import Path

import pytest

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.manual import Entry, ManualGrades
from submissions import RIGHT, WRONG, rows, scores, write

OUT = Path("out")
GRADE = ("grade", "class", "--out", OUT, "--only", "ex02")
HEADER = "student,score,comment\n"
BY_FUNCTION = "student,score,comment,function\n"
CLASS = ["s2", "007", "08", "8", "Li", "li", "José", "张三", "123456789012", "1-2", "=c"]


def entries(content, encoding=None):
    path = write(Path(), {"manual.csv": content}) / "manual.csv"
    students = [Submission(one, one) for one in CLASS]
    return ManualGrades(path, students, [], {"predict": 3, "loss": 4}, encoding).entries


def read(content, encoding=None):
    return {student: entry for (student, _), entry in entries(content, encoding).items()}


@pytest.mark.parametrize(
    ("row", "student", "score", "comment"),
    [
        ("s2,6.5,Seen on paper", "s2", 6.5, "Seen on paper"),
        ('s2,"6,5"', "s2", 6.5, ""),
        (" S2 , .5 ,,", "s2", 0.5, ""),
        ("s2,0", "s2", 0, ""),
        ("s2,6,2 days late", "s2", 6, "2 days late"),
        ("s2,6.0,5", "s2", 6, "5"),
        ('s2,,"Good,\nbut slow"', "s2", None, "Good,\nbut slow"),
        ("s2,7+1.5", "s2", 8.5, ""),
        ("7,3", "007", 3, ""),
        ("08,3", "08", 3, ""),
        ("'8,3", "8", 3, ""),
        ("li,3", "li", 3, ""),
        ("Jose\u0301,3", "José", 3, ""),
        ("'=c,3", "=c", 3, ""),
    ],
)
def test_a_row_is_applied(row, student, score, comment):
    assert read(HEADER + row) == {student: Entry(score, comment)}


@pytest.mark.parametrize(
    ("row", "cure"),
    [
        ("s2,6,5", "Write 6.5 with a point"),
        ("s2,6,5,", "Write 6.5 with a point"),
        ("s2,6,25,Seen", "Write 6.25 with a point"),
        ("s2,,5", "Move it to the score"),
        ("s2,6,Good, but slow", "double quotes"),
        ('s2,6,"Good\nli,5,Fine', "quote is not closed"),
        *((f"s2,{score}", "has no sign") for score in ("+2", "-1", "−1")),
        *((f"s2,{s}", "out of 7") for s in ("85%", "6/7", "06-Jul", "nan", "=3+3", "5+", "A")),
        ("s2,65", "more than the maximum of 7"),
        ("s2,8", "as a sum: 7+1"),
        ("8,3", "may be 08 or 8"),
        ("LI,3", "may be Li or li"),
        ("1.23E+11,3", "rounded this id"),
        ("02-Jan,3", "no student has this id"),
        ("s22,,Well done", "perhaps s2"),
        ("s2;6", "no student has this id"),
        (",3", "student is missing"),
        ("7,4", "two rows for 007"),
    ],
)
def test_a_row_is_refused_by_its_line(row, cure):
    with pytest.raises(UnusableInput) as refusal:
        read(f"{HEADER}{'007,1' if 'two rows' in cure else '=c,1'}\n\n{row}\n")
    assert f"Line 4, '{row[:2]}" in str(refusal.value) and cure in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffStudent;Score;Comment\r\ns2;6,5;ok\r\n;;\r\n",
        "sep=;\nstudent;score;comment\ns2;6,5;ok",
        "Week 2\n\nComments\tSTUDENT\tscore\ttries\nok\ts2\t6,5\t2",
    ],
)
def test_other_layouts(text):
    assert read(text) == {"s2": Entry(6.5, "ok")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"s2,6\n{HEADER}li,5", "above the header"),
        ("s2,6", "no header"),
        ("student,score,score\ns2,6,5", "Two columns"),
        ("student,score,comment,,\ns2,6,Good, but slow,", "too many cells"),
        ("student,score,absent\n../x,6,yes", "cannot name a file"),
    ],
)
def test_a_table_in_doubt_is_refused(text, cause):
    with pytest.raises(UnusableInput, match=cause):
        read(text)


@pytest.mark.parametrize(("name", "code"), [("张三", "gbk"), ("José", "cp1252")])
def test_another_encoding_needs_the_flag_and_utf_8_works_under_it(name, code):
    text = f"{HEADER}{name},6,{name}"
    with pytest.raises(UnusableInput, match="--encoding"):
        read(text.encode(code))
    assert read(text.encode(code), code) == read(text, code) == {name: Entry(6, name)}


@pytest.fixture
def graded(gradkit):
    write(Path("class"), {"a/ex02_loss.py": RIGHT, "b/ex02_loss.py": WRONG})
    gradkit(*GRADE)


def test_a_refusal_changes_no_output(gradkit, graded):
    write(Path(), {"out/manual.csv": f"{HEADER}a,1\nb,6,5\nc,1", "class/b/ex02_loss.py": RIGHT})
    before = {path: path.read_bytes() for path in OUT.rglob("*.*")}
    said = gradkit(*GRADE, "--force", status=2)
    assert "Line 3" in said and "Line 4" in said
    assert {path: path.read_bytes() for path in OUT.rglob("*.*")} == before
    assert "no text encoding" in gradkit(*GRADE, "--encoding", "hex", status=2)


def test_a_changed_automatic_score_is_flagged_until_the_row_is_edited(gradkit, graded):
    def look(**files):
        write(Path(), {"out/manual.csv": HEADER + files["manual"]})
        gradkit(*GRADE)
        return rows(OUT / "grades.csv")["b"]["look"]

    assert not look(manual="b,5")
    write(Path("class"), {"b/ex02_loss.py": RIGHT})
    assert "keeps its manual 5; it now earns 7 of 7" in look(manual="b,5")
    assert "keeps its manual 5" in look(manual="a,1\nb,5.0")
    assert not look(manual="b,5,The second try came too late") and scores(OUT)["b"] == "5"


def test_a_row_and_a_resubmission_between_two_runs_are_flagged(gradkit, graded):
    write(Path(), {"out/manual.csv": f"{HEADER}b,5", "class/b/ex02_loss.py": RIGHT})
    assert "keeps its manual 5" in gradkit(*GRADE)


def test_a_grade_for_someone_who_handed_in_nothing(gradkit, graded):
    write(Path("class/c"), {})
    sheet = "Student,ID,SIS Login ID,Week (1)\nPoints Possible,,,14\n"
    sheet += 'A,1,a,\nB,2,b,\nC,3,c,\n"Doe, Di",4,di,\n'
    manual = "student,score,absent\nc,1\ndi,2\ne,3,yes"
    write(Path(), {"sheet.csv": sheet, "out/manual.csv": manual, "out/manual.xlsx": ""})
    assert "Line 3" in gradkit(*GRADE, status=2)
    assert "manual.xlsx is not read" in gradkit(*GRADE, "--sheet", "sheet.csv")
    assert [scores(OUT)[one] for one in ("c", "di", "e")] == ["1", "2", "3"]
    assert [rows(OUT / "upload-sheet.csv", "ID")[id]["Week (1)"] for id in "34"] == ["2", "4"]


def test_a_member_of_a_group_that_handed_in_is_not_taken_for_absent(gradkit):
    write(Path("class"), {"Team A_3_assignsubmission_file/ex02_loss.py": RIGHT})
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 8,Ann Lee,Team A,,7\n"
    write(Path(), {"sheet.csv": sheet, "out/manual.csv": f"{HEADER}Ann Lee,2"})
    assert "no student has this id" in gradkit(*GRADE, "--sheet", "sheet.csv", status=2)


def test_rows_for_functions():
    rows = "s2,3.5,Close,Loss()\ns2,3+1,,predict\ns2,,Well done\ns2,0,Ill,Late_penalty"
    assert entries(BY_FUNCTION + rows) == {
        ("s2", "loss"): Entry(3.5, "Close"),
        ("s2", "predict"): Entry(4, ""),
        ("s2", ""): Entry(None, "Well done"),
        ("s2", "late penalty"): Entry(0, "Ill"),
    }


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (f"{BY_FUNCTION}s2,5,,loss", "more than the maximum of 4"),
        (f"{BY_FUNCTION}s2,3,,los", "perhaps loss"),
        (f"{BY_FUNCTION}s2,6,Good, but slow", "double quotes"),
        (f"{BY_FUNCTION}s2,3,5,loss", "Write 3.5 with a point"),
        (f"{BY_FUNCTION}s2,3,,loss\ns2,2,,loss", "two rows for s2 loss"),
        (f"{BY_FUNCTION}s2,3,,loss\ns2,6", "score for loss would not count"),
        (f"{BY_FUNCTION}s2,6\ns2,1,,late penalty", "score for late penalty would not count"),
        (f"{HEADER}s2,3,Close,loss", "add a fourth title"),
    ],
)
def test_a_functions_row_in_doubt_is_refused(text, cure):
    with pytest.raises(UnusableInput, match=cure):
        entries(text)


def test_a_functions_points_count_everywhere_and_are_flagged_when_the_work_changes(gradkit, graded):
    with (OUT / "manual.csv").open("a") as manual:
        manual.write("b,3.5,Only the half is missing,loss\n")
    write(Path(), {"list.csv": "id,name,score\na,Ann,\nb,Bob,\n"})
    assert "keeps" not in gradkit(*GRADE, "--sheet", "list.csv")
    row = rows(OUT / "grades.csv")["b"]
    assert (row["score"], row["predict"], row["loss"]) == ("6.5", "3", "3.5")
    assert rows(OUT / "upload-list.csv", "id")["b"]["score"] == "6.5"
    assert "Only the half is missing" in (OUT / "feedback/b.html").read_text("utf-8")
    write(Path("class"), {"b/ex02_loss.py": WRONG.replace("X @ w", "X @ -w")})
    assert "keeps" not in gradkit(*GRADE) and float(scores(OUT)["b"]) < 6.5
    write(Path("class"), {"b/ex02_loss.py": RIGHT})
    assert "loss keeps its manual 3.5; it now earns 4 of 4" in gradkit(*GRADE)


def test_utf_16_says_what_it_is():
    assert read(f"{HEADER}张三,6,好".encode("utf-16")) == {"张三": Entry(6, "好")}
