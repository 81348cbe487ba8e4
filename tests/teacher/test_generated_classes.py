"""In any platform's download, each file is its owner's or is listed, and no flag is needed."""

import random

import pytest

from corpus import KIT
from downloads import PLATFORMS, WRAPPERS, content
from gradkit.teacher.intake.options import IntakeOptions
from gradkit.teacher.intake.students import find_students
from submissions import write, zipped

CLASSES = 40
STRAYS = ["index.html", "grades.csv", "notes_2024_01_x.txt", "ex02_loss.py", "README.md"]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_file_is_its_owners(tmp_path, platform):
    for seed in range(CLASSES):
        dice = random.Random(seed)
        students = PLATFORMS[platform](dice)
        wrapper = dice.choice(["", "submissions/"] if platform == "plain" else WRAPPERS)
        strays = dice.sample(STRAYS, dice.randint(0, 2))
        if platform == "plain" and len(students) == 1:
            wrapper = ""  # with a stray exercise, it would be one person's folder
        files = {wrapper + path: content(path, one) for one in students for path in one.paths}
        files |= {wrapper + stray: "" for stray in strays}
        files = dict(dice.sample([*files.items()], len(files)))
        source = tmp_path / str(seed)
        if dice.random() < 0.5:
            source = write(source, {"c.zip": zipped(files)}) / "c.zip"
        else:
            write(source, files)

        intake = find_students(source, IntakeOptions(KIT))

        def where(upload, source=source):
            return upload.entry or upload.path.relative_to(source).as_posix()

        found = {
            one.student: (sorted(map(where, one.uploads)), one.late, one.time)
            for one in intake.submissions
        }
        expected = {
            one.id: (sorted(wrapper + path for path in one.paths), one.late, one.time)
            for one in students
        }
        assert (found, sorted(intake.strays)) == (expected, sorted(strays)), seed
