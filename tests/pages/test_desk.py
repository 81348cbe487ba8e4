"""What the pages ask for, with no browser between."""

import base64
import contextlib
import io
import zipfile

import pytest

from corpus import KIT
from gradkit.figures.finding import figures_of
from gradkit.kit.lessons import lessons_of
from gradkit.pages.desk import Desk
from gradkit.run.launcher import Launcher
from submissions import LOSS, PREDICT, WRONG_LOSS, zipped

UPHILL = """
def line_gradient(x, y, w, b):
    errors = y - (w * x + b)
    return np.mean(errors * x), np.mean(errors)
"""


@pytest.fixture(scope="module")
def launcher():
    with contextlib.closing(Launcher(KIT.select())) as launcher:
        yield launcher


@pytest.fixture
def ask(folder, launcher):
    return lambda request, **given: Desk(KIT, folder, launcher).answer(request, given)


def add(folder, lesson, code):
    with (folder / f"{lesson}.py").open("a", encoding="utf-8") as file:
        file.write(f"\n{code}\n")


def zip_of(files):
    return base64.b64encode(zipped(files)).decode()


def test_saving_changes_only_what_was_typed(ask, folder):
    path = folder / "ex02_loss.py"
    content = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"# caf\xe9\r\n"
    path.write_bytes(content)
    file = ask("open", lesson="ex02_loss")
    assert file["body"].startswith("import numpy")
    text = file["head"] + file["body"] + "a = 1\n"
    assert ask("save", lesson="ex02_loss", text=text, version=file["version"])["saved"]
    assert path.read_bytes() == content + b"a = 1\r\n"


def test_a_lesson_that_has_lost_its_end_is_shown_whole(ask, folder):
    (folder / "ex02_loss.py").write_text(text := '"""' + "\\a" * 5000)
    assert ask("open", lesson="ex02_loss")["body"] == text


def test_a_newer_change_is_never_overwritten(ask, folder):
    old = ask("open", lesson="ex02_loss")
    add(folder, "ex02_loss", "# newer")
    now = ask("save", lesson="ex02_loss", text="mine", version=old["version"])
    assert not now["saved"] and now["body"].endswith("# newer\n")
    assert ask("save", lesson="ex02_loss", text="mine", version=now["version"], backup=True)[
        "saved"
    ]
    (backup,) = (folder.parent / ".gradkit" / "backups").iterdir()
    assert backup.read_text("utf-8").endswith("# newer\n")


@pytest.mark.parametrize("lesson", ["../conftest", "conftest", "syllabus", ""])
def test_only_an_exercise_can_be_opened(ask, lesson):
    assert "error" in ask("open", lesson=lesson)


def test_a_verdict_underlines_the_fault_and_keeps_prints_as_text(ask, folder):
    add(folder, "ex01_line", UPHILL.replace("    return", "    print('<b>')\n    return"))
    found = ask("check", lesson="ex01_line")["functions"]["line_gradient"]
    assert "<mark>y - (w * x + b)</mark>" in found["html"]
    assert "| " not in found["html"] and "&lt;b&gt;" in found["html"]


def test_the_model_answer_shows_only_after_passing(ask, folder):
    add(folder, "ex02_loss", f"{PREDICT}\n{WRONG_LOSS}")
    functions = ask("check", lesson="ex02_loss")["functions"]
    assert ["model answer" in one["html"] for one in functions.values()] == [True, False]


def test_progress_follows_the_files(ask, folder):
    add(folder, "ex02_loss", f"{PREDICT}\n{LOSS}")
    assert ask("progress")["done"]["exercises/ex02_loss.py"] == (2, 2)
    add(folder, "ex02_loss", WRONG_LOSS)
    assert ask("progress")["done"]["exercises/ex02_loss.py"] == (1, 2)


def test_a_wrong_sign_is_drawn_somewhere_else(ask, folder):
    def drawn():
        figures = ask("draw", lesson="ex01_line")["figures"]
        name = next(
            n for n, f in figures_of(KIT, "ex01_line").items() if "line_gradient" in f.functions
        )
        return figures[name]["drawn"]

    assert drawn() is None
    add(folder, "ex01_line", UPHILL.replace("y - (w * x + b)", "w * x + b - y"))
    right = drawn()
    add(folder, "ex01_line", UPHILL)
    assert drawn()["pieces"] != right["pieces"] and "<path" in "".join(right["pieces"])
    add(folder, "ex01_line", "def line_gradient(x, y, w, b):\n    return x, y")
    assert "wrong shape" in str(ask("draw", lesson="ex01_line"))


@pytest.mark.parametrize("lesson", lessons_of(KIT).values(), ids=lambda lesson: lesson.name)
def test_every_experiment_and_figure_runs_with_the_solutions(lesson, launcher, tmp_path):
    desk = Desk(KIT, KIT.solutions, launcher)
    for number, one in enumerate(lesson.experiments):
        ran = desk.experiment(lesson.name, number, one.code)
        assert ran == {"prints": one.prints, "problem": ""}
    for name, found in desk.draw(lesson.name)["figures"].items():
        assert "can run" not in found["note"], name


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("loss(1, 2, 3, 4)", "have not written yet: predict, loss"),
        ("1 +", "SyntaxError"),
        ("input()", "input()"),
        ("import socket; socket.socket()", "network"),
    ],
)
def test_an_experiment_that_fails_says_why(ask, code, said):
    assert said in ask("experiment", lesson="ex02_loss", number=0, code=code)["problem"]


def test_a_sheet_is_checked_step_by_step_in_its_own_file(ask, folder):
    def enter(answer, was, entry=0):
        return ask("enter", name="plain", step=0, entry=entry, answer=answer, was=was)

    assert enter("7", "")["marks"][0]["status"] == "wrong"
    assert not enter("8", "")["saved"]  # a page that has not seen the 7
    enter("1 - 1 + 0.5 = 0,5\n[given]", "7")
    enter("0,5", "0,5 [given]")
    enter("5/2", "", entry=1)
    assert enter("3", "", entry=2)["marks"][0]["status"] == "right"
    assert "\np1 = 0,5\np2 = 5/2\np3 = 3\n" in (folder.parent / "handcalc/plain.txt").read_text(
        "utf-8"
    )


def test_loading_gives_back_the_work_that_it_replaces(ask, folder):
    add(folder, "ex02_loss", "# mine")
    stub = (folder / "ex03_gradient.py").read_text("utf-8")
    add(folder, "ex03_gradient", "# kept")
    files = {
        "a/EX02_loss.PY": "import tools\n",
        "ex03_gradient.py": stub,
        "/a/tools.py": "",
        "__MACOSX/x.py": "",
    }
    answer = ask("load", name="submission (1).zip", content=zip_of(files))
    assert answer["said"].startswith("Loaded: ex02_loss.py, tools.py.")
    assert (folder / "ex02_loss.py").read_text() == "import tools\n" and (
        folder / "tools.py"
    ).exists()
    assert (folder / "ex03_gradient.py").read_text("utf-8").endswith("# kept\n")
    before = zipfile.ZipFile(io.BytesIO(base64.b64decode(answer["zip"])))
    assert before.read("ex02_loss.py").endswith(b"# mine\n")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zip_of({"notes.py": ""}), "holds no sheet or exercise"),
        (zip_of({"ex02_loss.py": "#" * 2_000_000}), "too large"),
        (zip_of({"a/ex02_loss.py": "a = 1", "b/ex02_loss.py": "a = 2"}), "two different files"),
        (zip_of({"ex02_loss.py": LOSS})[:80], "damaged"),
    ],
    ids=["other", "large", "twice", "cut"],
)
def test_a_zip_that_cannot_be_used_changes_nothing(ask, folder, content, said):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert said in ask("load", name="a.zip", content=content)["error"]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
