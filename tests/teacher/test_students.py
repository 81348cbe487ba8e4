"""Whose files are whose, in each platform's download."""

import hashlib
from datetime import datetime
from pathlib import Path

import pytest

from corpus import KIT
from gradkit.errors import UnusableInput
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.students import find_students
from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.matching import Person, match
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
    "years": (
        ["ann_2024_01_ex02_loss.py", "bob_2024_02_ex02_loss.py"],
        ["ann_2024_01", "bob_2024_02"],
    ),
    "one year": (["a_2024_11_ex02.py", "b_2024_12_ex02.py"], ["a_2024_11", "b_2024_12"]),
    "one year in two sections": (
        ["section1/a_2024_11_ex02.py", "section2/b_2024_12_ex02.py"],
        ["a_2024_11", "b_2024_12"],
    ),
    "dates": (["a_2027_10_12_ex02.py", "b_2027_10_12_ex02.py"], ["a_2027_10_12", "b_2027_10_12"]),
    "one numbered name": (["a.py", "b.py", "c_2024_3_ex02.py"], ["a", "b", "c_2024_3"]),
    "numbered files in each folder": (
        [f"{one}/{file}" for one in "ab" for file in ("hw_1_2_x.py", "lab_2_3_y.py")],
        ["a", "b"],
    ),
    "downloaded one by one": (
        ["submission.zip", "submission (1).zip"],
        ["submission", "submission (1)"],
    ),
    "canvas groups": (
        ["team_2_201_9002_w.py", "lab_2_301_9003_w.py"],
        ["lab_2_301", "team_2_201"],
    ),
    "canvas groups in a series": (
        ["team_12_201_9002_w.py", "team_13_301_9003_w.py"],
        ["team_12_201", "team_13_301"],
    ),
    "one canvas student's numbered files": (
        ["a_101_9001_1_w.py", "a_101_9002_20270012_w.py"],
        ["a_101"],
    ),
    "a canvas id like a year": (["a_2024_9001_ex02.py", "a_2024_9002_ex03.py"], ["a_2024"]),
    "canvas, unpacked further": (["a_101_9001_w.zip", "a_101_9001_w/x.py"], ["a_101"]),
    "canvas, and work sent by mail": (["a_101_9001_w.py", "b.ipynb"], ["a_101", "b"]),
    "canvas, with a file from blackboard": (
        ["a_101_9001_hw_a_attempt_2027-01-02-10-00-00_w.py", "b_102_9002_w.py"],
        ["a_101", "b_102"],
    ),
    "a student called anon": (
        ["anon_12345_9001_w.py", "b_12346_9002_w.py"],
        ["anon_12345", "b_12346"],
    ),
    "moodle, with one name": ([". Lee_7_assignsubmission_file/w.py"], ["_ Lee_7-bb612c"]),
    "moodle, a group and a student": (
        ["Team A_3_assignsubmission_file/w.py", "Ann_3_assignsubmission_file/w.py"],
        ["Ann_3", "Team A_3"],
    ),
    "blackboard sections": (
        [
            "section1/HW A_a_attempt_2027-01-02-10-00-00_w.py",
            "section2/HW B_b_attempt_2027-01-02-10-00-00_w.py",
        ],
        ["a", "b"],
    ),
    "a course's folder": (["cs101/a/w.py", "cs101/b/w.py", "cs101/c/w.py"], ["a", "b", "c"]),
    "a course's code": (["ma20101/s10001/w.py", "ma20101/s10002/w.py"], ["s10001", "s10002"]),
    "environments": (
        ["a/w.py", "a/env/pyvenv.cfg", "tools/pyvenv.cfg", "tools/bin/x.py", "b/venv/x.py"],
        ["a", "b"],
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
    intake = find_students(source, IntakeOptions(KIT))
    assert ([one.student for one in intake.submissions], intake.strays) == (students, [])


def test_lateness_times_strays_and_empty_folders(tmp_path):
    files = {"a/w.py": "", "a/timestamp.txt": "2027-01-02 10:00:00.5 UTC", "notes.pdf": ""}
    write(tmp_path, files | {"b_LATE_1_2_w.py": "", "ex02_loss.py": ""})
    (tmp_path / "c").mkdir()
    intake = find_students(tmp_path, IntakeOptions(KIT))
    a, b, c = intake.submissions
    assert (a.time, b.late, c.uploads) == (datetime(2027, 1, 2, 10, 0, 0, 500000), True, [])
    assert intake.strays == ["ex02_loss.py", "notes.pdf"]


def test_a_wrapped_class_keeps_its_empty_folders_and_those_without_code(tmp_path):
    write(
        tmp_path,
        {"class/a/w.py": "", "class/b/w.pdf": "", "roster.csv": "", "class/ex02_loss.py": ""},
    )
    (tmp_path / "class/c").mkdir()
    intake = find_students(tmp_path, IntakeOptions(KIT))
    assert [(one.student, len(one.uploads)) for one in intake.submissions] == [
        ("a", 1),
        ("b", 1),
        ("c", 0),
    ]
    assert intake.strays == ["roster.csv", "ex02_loss.py"]


def test_a_zipped_folder_of_like_work_is_a_class(tmp_path):
    write(tmp_path, {"c.zip": zipped({"cs1/a/w.py": "", "cs1/b/x/w.py": "", "cs1/c.py": ""})})
    assert [
        one.student for one in find_students(tmp_path / "c.zip", IntakeOptions(KIT)).submissions
    ] == [
        "a",
        "b",
        "c",
    ]


def test_namesakes_in_two_sections_are_never_merged(tmp_path):
    write(tmp_path, {"sectionA/a/w.py": "", "sectionB/a/w.py": ""})
    with pytest.raises(UnusableInput, match="a is in both sectionA/ and sectionB/"):
        find_students(tmp_path, IntakeOptions(KIT))


def test_a_download_alone_in_a_folder_is_opened(tmp_path):
    write(tmp_path, {"submissions.zip": zipped({"one_11_901_w.py": ""})})
    assert [one.student for one in find_students(tmp_path, IntakeOptions(KIT)).submissions] == [
        "one_11"
    ]


def found(paths, layout=None):
    source = write(Path("class"), dict.fromkeys(paths, ""))
    return find_students(source, IntakeOptions(KIT, layout))


def students(intake):
    return [one.student for one in intake.submissions]


def test_the_downloads_of_two_sections_in_a_folder_are_opened(tmp_path):
    first = zipped({"a_11_901_w.py": "", "b_12_902_w.py": ""})
    second = zipped({"c_13_903_w.py": "", "d_14_904_w.py": ""})
    write(tmp_path, {"submissions.zip": first, "submissions (1).zip": second})
    assert students(find_students(tmp_path, IntakeOptions(KIT))) == ["a_11", "b_12", "c_13", "d_14"]


def test_one_students_zip_alone_in_a_folder_is_theirs(tmp_path):
    write(tmp_path, {"homework.zip": zipped({"x.py": "", "y.py": ""})})
    assert students(find_students(tmp_path, IntakeOptions(KIT))) == ["homework"]


TIME = "2027-01-02-10-00-00"
DOUBTS = {
    "one name and a year": (
        ["s_2024_11_ex02.py", "s_2024_12_ex02.py"],
        {"canvas": ["s_2024"], "plain": ["s_2024_11", "s_2024_12"]},
    ),
    "a pair among others": (
        ["a_101_345_ex02.py", "b_102_346_ex02.py", "s_12_3_ex02.py", "s_12_4_ex02.py"],
        {
            "canvas": ["a_101", "b_102", "s_12"],
            "plain": ["a_101_345", "b_102_346", "s_12_3", "s_12_4"],
        },
    ),
    "names after the numbers": (
        ["hw_2_1001_ann.py", "hw_2_1002_bob.py"],
        {"canvas": ["hw_2"], "plain": ["hw_2_1001_ann", "hw_2_1002_bob"]},
    ),
    "a folder of two": (
        ["cs101/ann/w.py", "cs101/bob/w.py"],
        {"folders": ["cs101"], "sections": ["ann", "bob"]},
    ),
    "a folder of two, deeper": (
        ["uni/cs101/ann/w.py", "uni/cs101/bob/w.py"],
        {"folders": ["uni"], "sections": ["ann", "bob"]},
    ),
    "a folder of three and a stray": (
        ["cs101/a/w.py", "cs101/b/w.py", "cs101/c/w.py", "ex02_loss.py"],
        {"folders": ["cs101"], "sections": ["a", "b", "c"]},
    ),
    "named sections": (
        ["class/mon/a/w.py", "class/mon/b/w.py", "class/tue/c/w.py", "class/tue/d/w.py"],
        {"folders": ["mon", "tue"], "sections": ["a", "b", "c", "d"]},
    ),
    "one id with two names": (
        ["late/b_101_9002_ex02.py", "a_101_9001_ex02.py"],
        {"canvas": ["a_101"], "plain": ["a_101_9001", "b_101_9002"]},
    ),
    "two platforms": (
        ["A_7_assignsubmission_file/w.py", f"HW_b_attempt_{TIME}_w.py"],
        {"moodle": ["A_7"], "blackboard": ["b"]},
    ),
    "times that a teacher added": (
        [f"hw_ann_lee_{TIME}_w.py", f"hw_ann_roe_{TIME}_w.py"],
        {"plain": [f"hw_ann_lee_{TIME}_w", f"hw_ann_roe_{TIME}_w"]},
    ),
    "two titles": (
        [f"ann_lee_attempt_{TIME}_w.py", f"bob_lee_attempt_{TIME}_w.py"],
        {"plain": [f"ann_lee_attempt_{TIME}_w", f"bob_lee_attempt_{TIME}_w"]},
    ),
}


@pytest.mark.parametrize("name", DOUBTS)
def test_a_doubt_names_the_flag_that_settles_it(name):
    paths, readings = DOUBTS[name]
    for layout, expected in readings.items():
        with pytest.raises(UnusableInput, match=f"--layout {layout}"):
            found(paths)
        assert students(found(paths, layout)) == expected


def test_a_layout_that_no_file_has_is_refused():
    with pytest.raises(UnusableInput, match="--layout moodle: no file"):
        found(["a/w.py"], "moodle")


def test_only_a_guessed_student_may_be_several():
    paths = ["a/w.py", "student01/w.py", "b_11_901_w.py"]
    assert [one.may_be_several for one in found(paths).submissions] == [True, False, False]
    assert not any(one.may_be_several for one in found(paths, "folders").submissions)


def test_odd_files_in_a_download_change_no_id_and_are_shown():
    odd = [f"Quiz_c_attempt_{TIME}_w.py", "x_101_9001_w.py"]
    intake = found([f"HW_a_attempt_{TIME}_w.py", f"HW_b_attempt_{TIME}_w.py", "key.py", *odd])
    assert (students(intake), intake.strays) == (["a", "b", "key"], odd)
    assert [len(one.problems) for one in intake.submissions] == [0, 0, 1]


@pytest.mark.parametrize(
    "text",
    [
        *("Mar 1, 2027 926 PM", "Mar 1, 2027 0926\u202fPM", "01 March, 2027 926PM"),
        *("1 maart 2027 2126", "1. März 2027 21.26", "1 mars 2027 21 h 26", "1 Mart 2027 2126"),
        *("1 de marzo de 2027 926 p. m.", "1 de  março de 2027 21_26", "1 marca 2027 2126"),
        *(
            "2027年3月1日 下午 926",
            "2027년 3월 1일 오후 926",
            "2027-03-01 2126",
            "1 मार्च 2027 2126",
        ),
    ],
)
def test_brightspaces_times(text):
    (one,) = found([f"10001-500001 - Ann Lee - {text}/w.py"]).submissions
    assert (one.student, one.time) == ("Ann Lee_10001", datetime(2027, 3, 1, 21, 26))


def test_brightspaces_noon_and_midnight():
    paths = [f"{id}-5 - A - Mar 1, 2027 1205 {half}/w.py" for id, half in ((1, "AM"), (2, "PM"))]
    assert [one.time.hour for one in found(paths).submissions] == [0, 12]


def test_a_time_with_two_meanings_is_not_guessed():
    (one,) = found(["1-5 - A - 01-03-2027 2126/w.py"]).submissions
    assert one.time is None and "lateness is unknown" in one.problems[0]
    with pytest.raises(UnusableInput, match="the latest attempt is unknown"):
        found(["1-5 - A - 02-03-2027 2126/w.py"])


def test_each_id_is_a_files_name_on_every_system(tmp_path):
    kept = ["li", "Bob", "console", "com10", "x" * 60, "𠀀" * 59, "张" * 60]
    changed = ["Li", "LI", "con", "NUL.x", "com¹", "a?", "a*", "b.", "𠀀" * 61, "𠀀" * 62]
    write(tmp_path, {"c.zip": zipped({f"{name}/w.py": "" for name in kept + changed})})
    ids = {
        one.name: one.student
        for one in find_students(tmp_path / "c.zip", IntakeOptions(KIT)).submissions
    }
    assert [name for name in kept + changed if ids[name] == name] == kept
    assert len({id.casefold() for id in ids.values()}) == len(kept + changed)
    assert not {id.split(".")[0].lower() for id in ids.values()} & {"con", "nul", "com¹"}
    assert max(len(id.encode()) for id in ids.values()) <= 237
    assert ids["a?"] == "a_-" + hashlib.sha256(b"a?").hexdigest()[:6]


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
        find_students(write(tmp_path, {"c.zip": content}) / "c.zip", IntakeOptions(KIT))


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
