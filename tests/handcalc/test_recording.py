"""Hand calculations in a learner's copy, which has them only as data."""

import os
import subprocess
import sys

import pytest

from corpus import KIT
from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.handcalc import catalogue
from gradkit.handcalc.markdown import folder_files
from gradkit.handcalc.marking import mark_sheet
from gradkit.handcalc.personal import grade_sheet, personal_sheet
from gradkit.handcalc.recording import recorded_files
from gradkit.handcalc.report import report, working
from gradkit.handcalc.sheet import Sheet, blank
from gradkit.kit import open_kit
from gradkit.kit.manifest import outline_of
from gradkit.release.copies import write_learners_copy


def recorded_kit(folder, tasks):
    outline = {"recorded/outline.json": outline_of(KIT, tasks, KIT.with_needs(tasks)).encode()}
    files = recorded_files(tasks) | outline
    write_together({folder / "autograder" / name: data for name, data in files.items()})
    return open_kit(folder)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return recorded_kit(tmp_path_factory.mktemp("copy"), KIT.select())


def said(kit, text):
    sheet = Sheet(text, kit)
    marks = mark_sheet(sheet, sheet.given())
    return report(sheet, marks), [(m.status, m.off, m.cause, working(m)) for m in marks]


@pytest.mark.parametrize("name", catalogue.names(KIT))
def test_it_marks_as_the_teachers_copy_does(copy, fill_carelessly, name):
    for n in range(6):
        text = fill_carelessly(personal_sheet(KIT, name, "student01", f"seed {n}"), n)
        assert said(copy, text) == said(KIT, text)


def test_it_has_the_same_pages(copy):
    assert folder_files(copy.select()) == folder_files(KIT.select())


@pytest.mark.parametrize("name", catalogue.names(KIT))
def test_it_has_a_stock_of_practice_numbers(copy, fill, name):
    calculation = catalogue.named(copy, name)
    texts = {blank(calculation, catalogue.numbers_for(calculation, "", str(n))) for n in range(9)}
    assert len(texts) > 5
    assert all(not said(copy, fill(text))[0][1:] for text in texts)
    assert grade_sheet(KIT, name, fill(texts.pop()), "student01", "seed").share == 0


def test_a_week_with_no_example_records_none():
    assert recorded_files(KIT.select(["ex04"])) == folder_files(KIT.select(["ex04"])) == {}


def test_a_damaged_recording_is_named(tmp_path):
    kit = recorded_kit(tmp_path, KIT.select(["ex08"]))
    (kit.recorded / "worked-examples.json").write_text("{}", "utf-8")
    with pytest.raises(UnusableInput, match="is damaged"):
        catalogue.calculations(kit)


def test_the_commands_work_in_one_weeks_release(tmp_path):
    write_learners_copy(KIT.select(["ex02", "ex03"]), tmp_path)

    def handcalc(*words, status=0, typed=""):
        done = subprocess.run(
            [sys.executable, "-m", "gradkit", "handcalc", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "autograder")},
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert not [*tmp_path.glob("autograder/regression/worked*")]
    assert "Choose from plain, slope." in handcalc("show", "l2", status=2)
    assert "just as measured" in " ".join(handcalc("show", "slope").split())
    assert "slope-practice.txt" in handcalc("sheet", "slope", "--practice")
    assert "y − prediction" in handcalc("ask", "plain", typed=".5\n2.5\n3\n3.5\n.5\n5\n", status=1)
    assert "1 of 14 steps right" in handcalc("check", status=1)
    assert "Still to finish: loss, numerical_gradient" in handcalc("compare", "slope", status=1)
    for exercise in ("ex02_loss.py", "ex03_gradient.py"):
        (tmp_path / "exercises" / exercise).write_bytes((KIT.solutions / exercise).read_bytes())
    for name in ("plain", "slope"):
        assert "agrees with every quantity" in handcalc("compare", name)
