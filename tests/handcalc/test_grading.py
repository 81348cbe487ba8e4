import hashlib
import itertools
import re

import pytest

from corpus import KIT
from gradkit.handcalc import catalogue
from gradkit.handcalc.personal import grade_sheet, personal_sheet, sheet_name
from gradkit.handcalc.sheet import Sheet, blank, given_lines

CALCULATIONS = {name: catalogue.named(KIT, name) for name in catalogue.names(KIT)}

SEED = "0123456789abcdef0123456789abcdef"


def given(name, student, seed=SEED):
    sheet = Sheet(personal_sheet(KIT, name, student, seed), KIT)
    return "\n".join(given_lines(sheet.calculation, sheet.given()))


@pytest.mark.parametrize("name", CALCULATIONS)
def test_numbers_differ_by_student_and_by_course(name):
    sheets = {given(name, f"student{n:02}") for n in range(40)}
    assert len(sheets | {given(name, "student01", "another seed")}) == 41
    assert given(name, " Student01") in sheets
    assert SEED not in personal_sheet(KIT, name, "student01", SEED)


def test_sheets_that_are_out_keep_their_numbers():
    text = "".join(given(name, f"student{n:02}") for name in CALCULATIONS for n in range(5))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "71ff035caff1"


@pytest.mark.parametrize("name", CALCULATIONS)
def test_only_the_students_own_sheet_counts(fill, name):
    own = fill(personal_sheet(KIT, name, "student01", SEED))
    shared = fill(blank(CALCULATIONS[name], CALCULATIONS[name].example))
    assert sheet_name(KIT, own) == name
    assert grade_sheet(KIT, name, own, "student01", SEED).share == 1
    assert grade_sheet(KIT, name, shared, "student01", None).share == 1
    for text in (own, own.replace("student01", "student02"), shared):
        grade = grade_sheet(KIT, name, text, "student02", SEED)
        assert (grade.share, grade.needs_a_look) == (0, True)
        assert "student02" in grade.message


@pytest.mark.parametrize("name", CALCULATIONS)
def test_answers_copied_onto_ones_own_sheet_are_not_carried_forward(fill, name):
    theirs = fill(personal_sheet(KIT, name, "student00", SEED))
    first_part, grades = f"[{CALCULATIONS[name].parts[0].title}]", []
    for student in (f"student{n:02}" for n in range(1, 21)):
        own = personal_sheet(KIT, name, student, SEED)
        copied = own.partition(first_part)[0] + "".join(theirs.partition(first_part)[1:])
        grades.append(grade_sheet(KIT, name, copied, student, SEED))
    assert sum(grade.share for grade in grades) / len(grades) < 0.25  # some numbers coincide
    assert sum(grade.needs_a_look for grade in grades) >= 16


def test_many_slips_of_arithmetic_are_still_carried_forward(fill):
    def careless(line, known):
        value = line.step.value(known)
        if line.step.reads_data:
            value[0] += 17
        return value

    text = fill(personal_sheet(KIT, "plain", "student01", SEED), slip=careless)
    assert grade_sheet(KIT, "plain", text, "student01", SEED).share == 8 / 14


def test_one_slip_costs_one_step(fill):
    def flipped(line, known):
        return -line.value if (line.part.title, line.step.name) == ("t = 0", "r") else None

    text = fill(personal_sheet(KIT, "plain", "student01", SEED), slip=flipped)
    grade = grade_sheet(KIT, "plain", text, "student01", SEED)
    assert (grade.share, grade.needs_a_look) == (13 / 14, False)
    assert "y − prediction" in grade.message


@pytest.mark.parametrize("damage", ["rate = 0.2", "rate = 0.1x", ""])
def test_a_given_number_changed_by_accident_costs_nothing(fill, damage):
    text = fill(personal_sheet(KIT, "plain", "student01", SEED))
    assert "rate = 0.1" in text
    text = text.replace("rate = 0.1", damage)
    assert grade_sheet(KIT, "plain", text, "student01", SEED).share == 1


@pytest.mark.parametrize("text", ["", "\0\xff", "gradkit sheet = l2", "gradkit sheet = nothing"])
def test_what_is_not_the_sheet_needs_a_look(text):
    grade = grade_sheet(KIT, "plain", text, "student01", SEED)
    assert (grade.share, grade.needs_a_look) == (0, True)


def test_sheets_and_their_marks_are_those_of_the_first_release(fill_carelessly):
    digest = hashlib.sha256()
    for name, n in itertools.product(CALCULATIONS, range(12)):
        text = personal_sheet(KIT, name, "student01", f"seed {n}")
        grade = grade_sheet(KIT, name, fill_carelessly(text, n), "student01", f"seed {n}")
        without_comments = re.sub(r"(?m)^#.*\n", "", text)
        marks = {key: value for key, value in vars(grade).items() if key != "message"}
        faulty_steps = re.findall(r"line \d+  (\[.*)", grade.message)
        digest.update(f"{without_comments} {marks} {faulty_steps}".encode())
    assert digest.hexdigest()[:12] == "09c943ee50aa"
