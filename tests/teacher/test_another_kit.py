"""Class grading and a course with a kit that is not ours."""

import getpass
import json
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest

from gradkit.kit import open_kit
from gradkit.kit.stubs import stub_files
from gradkit.teacher.intake.vocabulary import vocabulary
from small_kit import A_QUEUE, ANSWERS, FILE, HEAD, RIGHT, SOLUTION, write_kit
from submissions import notebook, rows, scores, write, zipped

OUT = Path("out")
GRADE = ("grade", "class", "--out", OUT, "--kit", "kit")
NAME = "Week 2 सूची"


@pytest.fixture(autouse=True)
def kit(in_an_empty_folder):
    return write_kit(Path("kit"))


def looks():
    return {name: row["look"] for name, row in rows(OUT / "grades.csv").items() if row["look"]}


def test_a_messy_class(gradkit, kit):
    stub = stub_files(open_kit(kit))[Path(FILE).stem]
    wheel = zipped({"gradkit_week/autograder/gradkit/engine.py": SOLUTION})
    renamed = RIGHT.replace("numbers", "xs").replace("(self, item)", "(self, item=0)")
    files = {
        f"ann_{FILE}": RIGHT,
        "copy_of_lists_4_bob.py": A_QUEUE,
        "cy/any name.py": renamed,
        "cy/notes.py": "print('scratch')",
        "dee.ipynb": notebook(*ANSWERS.values()),
        "eve.ipynb": notebook(HEAD, *ANSWERS.values(), stub),
        f"fay/{FILE}": stub,
        "gus.zip": zipped({"a/work.txt": RIGHT, "gradkit_week-0.1.0-py3-none-any.whl": wheel}),
        "hal/gradkit_week-0.1.0-py3-none-any.whl": wheel,
        f"ida/{FILE}": RIGHT,
        "ida/tools.py": "def pairs(items):\n    return []",
        "jo.ipynb": notebook(RIGHT, "def banner():\n    return 'a try'", A_QUEUE),
    }
    write(Path("class"), files)
    gradkit(*GRADE, "--jobs", "2")
    found = scores(OUT)
    assert all(30 <= float(found.pop(name)) < 40 for name in ("bob", "ida"))
    right = dict.fromkeys(("ann", "cy", "dee", "eve", "gus", "jo"), "40")
    assert found == right | {"fay": "0", "hal": ""}
    assert [*looks()] == ["fay", "jo"]
    assert "<h1>kit: the class" in (OUT / "class.html").read_text("utf-8")
    assert "Lists and stacks" in (OUT / "feedback/bob.html").read_text("utf-8")


def test_a_copy_of_the_solutions_is_flagged_for_the_teacher_alone(gradkit):
    files = {"a/w.py": RIGHT, f"b/{FILE}": SOLUTION, "c.ipynb": notebook(SOLUTION)}
    write(Path("class"), files)
    gradkit(*GRADE)
    assert scores(OUT) == dict.fromkeys("abc", "40")
    assert [*looks()] == ["b", "c"] and "copy of the solutions" in looks()["b"]
    assert "copy of the solutions" not in (OUT / "feedback/b.html").read_text("utf-8")


def test_one_mistake_is_one_row_wherever_it_is(gradkit):
    wrong = RIGHT.replace("b - a", "b + a")
    files = {"a/w.py": wrong, "b/x, cell 1.py": f"\n\n{wrong}", "c.ipynb": notebook("1", wrong)}
    write(Path("class"), files)
    gradkit(*GRADE)
    page = (OUT / "class.html").read_text("utf-8")
    assert page.count('class="mistake"') == 1 and "(line " not in page
    assert "x, cell 1.py:" in (OUT / "feedback/b.html").read_text("utf-8")
    assert "c.ipynb, cell 2, line " in (OUT / "feedback/c.html").read_text("utf-8")


def test_grades_follow_a_change_in_the_kit(gradkit, kit):
    write(Path("class"), {"a/w.py": RIGHT, "b/w.py": RIGHT.replace('"hi"', '"ho"')})
    gradkit(*GRADE, "--only", "banner")
    assert "2 unchanged" in gradkit(*GRADE, "--only", "banner")
    write(kit, {f"solutions/{FILE}": SOLUTION.replace('"hi"', '"ho"').replace("'hi#", "'ho#")})
    gradkit(*GRADE, "--only", "banner")
    assert scores(OUT) == {"a": "0", "b": "10"}


def test_what_cannot_be_graded_stops_each_command_before_it_writes(gradkit, kit):
    bare = "def lone(x):\n    ### BEGIN SOLUTION\n    return x\n    ### END SOLUTION\n"
    write(kit, {"solutions/more.py": bare})
    write(Path("class"), {"a/w.py": RIGHT, "b/w.py": RIGHT})
    for words in (GRADE[:-2], ("course", "init", "course"), ("gradescope",)):
        assert "lone" in gradkit(*words, "--kit", kit, status=2)
    write(kit, {f"solutions/{FILE}": SOLUTION.replace("'hi###'", "'hi'")})
    assert "hi###" in gradkit("course", "init", "c", "--kit", kit, "--only", "banner", status=2)
    lacking = {
        f"solutions/{FILE}": SOLUTION,
        "autograder/manifest.toml": '[kit]\nhanded_out = ["x"]',
    }
    write(kit, lacking)
    assert "handed_out" in gradkit(
        "course", "init", "c", "--kit", kit, "--only", "banner", status=2
    )
    assert {path.name for path in Path().iterdir()} == {"kit", "class"}


@pytest.mark.parametrize(
    ("path", "exercise"),
    [
        ("ann_Sorting (1).py", "sorting"),
        ("sorting-advanced.py", "sorting_advanced"),
        ("Week04.ipynb", "week4_trees"),
        ("week-4.py", "week4_trees"),
        ("week41.py", None),
        ("resorting.py", None),
        ("sorting_tools.py", None),
        ("week4_and_sorting.py", None),
    ],
)
def test_which_exercise_a_file_is_named_after(path, exercise, tmp_path):
    names = ("sorting", "sorting_advanced", "week4_trees")
    body = "():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n"
    files = {f"{name}.py": f"def student_{name}{body}" for name in names}
    write(tmp_path / "solutions", files | {"sorting_tools.py": ""})
    words = vocabulary(open_kit(tmp_path))
    assert words.exercise_named(path) == exercise
    assert words.owner("student01_sorting_trees.py") == "student01"


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_a_course_remembers_its_kit_through_the_exchange_and_a_move(gradkit, kit, tmp_path):
    from courses import configure, exported, nbgrader

    exchange, me = write(tmp_path / "exchange", {}), getpass.getuser()
    exchange.chmod(0o777)
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    home = write(tmp_path / "home", {"nbgrader_config.py": shared})
    term = write(tmp_path / "term", {})
    kit = kit.rename(term / "kit")
    said = gradkit("course", "init", term / "course", "--kit", kit, "--assignment", NAME)
    assert f'generate_assignment "{NAME}"' in said
    with chdir(term / "course"):
        configure(shared)
        nbgrader("generate_assignment", NAME)
        nbgrader("release_assignment", NAME)
    with chdir(home):
        nbgrader("fetch_assignment", NAME, "--course", "course")
        assert {path.suffix for path in Path(NAME).iterdir()} == {".ipynb", ".whl"}
        work = nbformat.read(path := f"{NAME}/{NAME}.ipynb", 4)
        assert str(term) not in json.dumps(work)
        for cell in work.cells:
            cell.source = ANSWERS.get(cell.id.removeprefix("answer_"), cell.source)
        nbformat.write(work, path)
        nbgrader("submit", NAME, "--course", "course")

    course = term.rename(tmp_path / "moved") / "course"
    with chdir(course):
        nbgrader("collect", NAME)
        assert f"{me}: 40 of 40 points" in nbgrader("autograde", NAME)
        assert "Students: 1 unchanged." in gradkit("grade", ".")
        nbgrader("release_feedback", NAME)
        shutil.move("../kit", tmp_path / "new place")
        said = nbgrader("autograde", NAME, status=1)
        assert f'gradkit grade . --assignment "{NAME}" --kit DIR' in said
        assert "Traceback" not in said and exported() == {me: 40}
        other = write(tmp_path / "other", {"solutions/x.py": SOLUTION.replace("gaps", "holes")})
        assert "asks for gaps" in gradkit("grade", ".", "--kit", other, status=2)
        gradkit("grade", ".", "--kit", tmp_path / "new place")
        assert "40 of 40 points" in nbgrader("autograde", NAME, "--force")
    with chdir(home):
        nbgrader("fetch_feedback", NAME, "--course", "course")
        assert [*Path(NAME).glob(f"feedback/*/{NAME}.html")]


@pytest.mark.parametrize("name", ["", "a+b", "a/b", "..", "week*", " week", "-x"])
def test_a_name_that_nbgrader_cannot_take_is_refused(gradkit, name):
    assert "cannot name" in gradkit("course", "init", "c", f"--assignment={name}", status=2)
