"""Whose files are whose, in each platform's download."""

from datetime import datetime

import pytest

from gradkit.errors import UnusableInput
from gradkit.teacher.intake.students import Submission, find_students
from gradkit.teacher.roster import Person, match
from submissions import write, zipped

LAYOUTS = {
    "folders": (["a/x/w.py", "b c/w.ipynb", "__MACOSX/a/._w.py", ".DS_Store"], ["a", "b c"]),
    "one student": (["a/exercises/ex02_loss.py", "a/handcalc/plain.txt"], ["a"]),
    "wrapped": (["submissions/a/w.py", "submissions/b/w.py"], ["a", "b"]),
    "loose": (["a.ipynb", "a (1).ipynb", "b_ex02_loss.py", "b_ex03.py", "c.zip"], ["a", "b", "c"]),
    "numbered": (["s-1.ipynb", "s-2.ipynb", "s-2 (1).ipynb"], ["s-1", "s-2"]),
    "numbers in folders": (["s_1_2_x/w.py", "b/s_1_2_w.py"], ["b", "s_1_2_x"]),
    "canvas": (
        ["one_11_901_ex02_loss.py", "one_11_902_ex03-1.py", "two_LATE_12_903_hw_1_2_x.ipynb"],
        ["one_11", "two_12"],
    ),
    "canvas namesakes": (["one_11_901_w.py", "one_12_902_w.py"], ["one_11", "one_12"]),
    "moodle": (
        [
            "Student Één_7_assignsubmission_file_/w.py",
            "Student Één_7_assignsubmission_onlinetext_/onlinetext.html",
            "学生_8_assignsubmission_file/d/w.py",
            "S_9_assignsubmission_file_w.py",
        ],
        ["S_9", "Student Één_7", "学生_8"],
    ),
    "one moodle student": (["S_9_assignsubmission_file/a/w.py"], ["S_9"]),
    "blackboard": (
        [
            "Week_2_s_one_attempt_2027-01-02-10-00-00_w.py",
            "Week_2_s_one_attempt_2027-01-02-10-00-00.txt",
            "Week_2_two_attempt_2027-01-03-10-00-00_w.py",
        ],
        ["s_one", "two"],
    ),
    "wrapped and nested": (
        ["class/student01/week2/exercises/ex02_loss.py", "class/student02/week2/exercises/w.py"],
        ["student01", "student02"],
    ),
    "wrapped names": (["class/a/exercises/w.py", "class/b/exercises/w.py"], ["a", "b"]),
    "wrapped twice": (["Downloads/class/a/w.py", "Downloads/class/b/w.py"], ["a", "b"]),
    "wrapped by the week": (["week2/a.ipynb", "week2/b.ipynb"], ["a", "b"]),
    "wrapped by the course": (["cs1/hw/s10001/w.py", "cs1/hw/s10002/w.py"], ["s10001", "s10002"]),
    "sections": (["sectionA/a/w.py", "sectionA/b/w.py", "Section 2/c/w.py"], ["a", "b", "c"]),
    "named sections": (
        ["mon/student1/w.py", "mon/student2/w.py", "tue/student3.py", "tue/student4.py"],
        ["student1", "student2", "student3", "student4"],
    ),
    "latecomers": (["a/w.py", "b_late/w.py", "late/c/w.py"], ["a", "b_late", "c"]),
    "sections of downloads": (
        ["x/a_1_91_w.py", "x/b_2_92_w.py", "y/c_3_93_w.py", "y/a_1_94_w.py"],
        ["a_1", "b_2", "c_3"],
    ),
    "a wrapped download of one": (["hw/S_9_assignsubmission_file/w.py"], ["S_9"]),
    "one student's own modules": (["a/x.ipynb", "a/y.py", "a/z/u.py"], ["a"]),
    "one nested student": (["student01/week2/exercises/ex02_loss.py"], ["student01"]),
    "one student's attempts": (["a/attempt1/w.py", "a/attempt2/w.py"], ["a"]),
    "one student's backup": (["a/w.py", "a/old/w.py", "a/exercises copy/w.py"], ["a"]),
    "one student's parts": (["a/part1/x.py", "a/part2/y.py"], ["a"]),
    "one student's packages": (["student01/x/w.py", "student01/y/w.py"], ["student01"]),
    "subfolders each": (["a/x/w.py", "a/y/w.py", "b/submissions/x.py", "b/y.py"], ["a", "b"]),
    "numbered submissions": (
        ["submission_1/x.py", "submission_1/y.py", "b/w.py"],
        ["b", "submission_1"],
    ),
    "wrapped download": (["hw/one_11_901_w.py", "hw/two_12_902_w.py"], ["one_11", "two_12"]),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_its_students(tmp_path, name, packed):
    paths, students = LAYOUTS[name]
    files = dict.fromkeys(paths, "")
    source = (
        write(tmp_path, {"c.zip": zipped(files)}) / "c.zip" if packed else write(tmp_path, files)
    )
    intake = find_students(source)
    assert ([one.student for one in intake.submissions], intake.strays) == (students, [])


def test_lateness_times_strays_and_empty_folders(tmp_path):
    files = {"a/w.py": "", "a/timestamp.txt": "2027-01-02 10:00:00.5 UTC", "notes.pdf": ""}
    write(tmp_path, files | {"b_LATE_1_2_w.py": "", "ex02_loss.py": ""})
    (tmp_path / "c").mkdir()
    intake = find_students(tmp_path)
    a, b, c = intake.submissions
    assert (a.time, b.late, c.uploads) == (datetime(2027, 1, 2, 10, 0, 0, 500000), True, [])
    assert intake.strays == ["ex02_loss.py", "notes.pdf"]


def test_a_wrapped_class_keeps_its_empty_folders_and_those_without_code(tmp_path):
    write(
        tmp_path,
        {"class/a/w.py": "", "class/b/w.pdf": "", "roster.csv": "", "class/ex02_loss.py": ""},
    )
    (tmp_path / "class/c").mkdir()
    intake = find_students(tmp_path)
    assert [(one.student, len(one.uploads)) for one in intake.submissions] == [
        ("a", 1),
        ("b", 1),
        ("c", 0),
    ]
    assert intake.strays == ["roster.csv", "ex02_loss.py"]


def test_a_zipped_folder_of_like_work_is_a_class(tmp_path):
    write(tmp_path, {"c.zip": zipped({"cs1/a/w.py": "", "cs1/b/x/w.py": "", "cs1/c.py": ""})})
    assert [one.student for one in find_students(tmp_path / "c.zip").submissions] == ["a", "b", "c"]


def test_namesakes_in_two_sections_are_never_merged(tmp_path):
    write(tmp_path, {"sectionA/a/w.py": "", "sectionB/a/w.py": ""})
    with pytest.raises(UnusableInput, match="a is in both sectionA/ and sectionB/"):
        find_students(tmp_path)


def test_a_download_alone_in_a_folder_is_opened(tmp_path):
    write(tmp_path, {"submissions.zip": zipped({"one_11_901_w.py": ""})})
    assert [one.student for one in find_students(tmp_path).submissions] == ["one_11"]


def test_names_that_no_file_may_have_stay_distinct(tmp_path):
    write(tmp_path, {"c.zip": zipped({"a?/w.py": "", "a*/w.py": ""})})
    first, second = (one.student for one in find_students(tmp_path / "c.zip").submissions)
    assert first != second and first.startswith("a_-") and second.startswith("a_-")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            zipped({"a/w.py": "", "a/../../evil.py": ""}),
            "c.zip is refused: its entry 'a/../../evil",
        ),
        (zipped({"/etc/evil.py": ""}), "points outside"),
        (zipped({"a/" * 2000 + "w.py": ""}), "folders are over 50 deep"),
        (b"not a zip", "c.zip is refused: it is not a zip"),
        (zipped({"ex02_loss.py": ""}), "does not hold a class"),
    ],
)
def test_an_unusable_zip_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(UnusableInput, match=cause):
        find_students(write(tmp_path, {"c.zip": content}) / "c.zip")


def test_people_are_matched_only_when_it_is_certain():
    people = [
        Person("1", "One, Student", "11", ("s1@example.org",)),
        Person("2", "Twó, Student", "12"),
        Person("3", "Twin, Student", "13"),
        Person("4", "Twin, Student", "14"),
        Person("5", "Five, Student", "15"),
    ]
    submissions = [Submission(name, name) for name in ("S1", "student two", "twinstudent")]
    submissions += [Submission("x_14", "x", "14"), Submission("five_99", "fivestudent", "99")]
    matched = {student: person.key for student, person in match(submissions, people).items()}
    assert matched == {"S1": "1", "student two": "2", "x_14": "4"}
