"""A course of the teacher's own notebooks gets nbgrader's scores, and damaged work is recovered."""

import html
import re
import shutil
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from courses import answered, configure, exported, nbgrader, submit
from own_courses import (
    OUT,
    answer,
    asserts,
    cell,
    entered,
    hand_in,
    hidden,
    look,
    result,
    set_notebook,
    work,
)
from submissions import LOSS, PREDICT, rows, write, zipped

MEAN = """def mean(xs):
    ### BEGIN SOLUTION
    return teachers_sum(xs) / len(xs)
    ### END SOLUTION"""
WRONG_MEAN = "def mean(xs):\n    total = sum(xs)\n    return total / (len(xs) - 1)"
COUNTER = """class Counter:
    def __init__(self):
        self.count = 0

    def add(self, step):
        ### BEGIN SOLUTION
        self.count += step
        ### END SOLUTION
        return self.count"""
SECRET = "assert mean([7301, 11, 3, 5]) == 1830, 'the secret case'"
KERNEL_WAYS = {
    "magics": "%time x = 1\nsaid = !cat table.csv\n!echo a > made\nassert said == ['1,2']",
    "cell_magic": "%%capture kept\nimport sys; print('quiet', file=sys.stderr)",
    "plot": "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "plot_closed": "assert not plt.get_fignums()",
    "warning": "import warnings; warnings.warn('costs the point')",
    "cleared": "import IPython\nprint(1, file=sys.stderr)\nIPython.display.clear_output()",
    "unknown_magic": "%no_such_magic",
    "part": "print('so far')\n0.25",
    "text": "'done'",
    "silenced": "0.25;",
    "keyboard": "input()",
    "leaves": "sys.exit(0)",
    "awaits": "import asyncio\nawait asyncio.sleep(0)\nassert asyncio.get_running_loop()",
    "history": "import inspect, os\nassert 'def mean' in inspect.getsource(mean) and len(In) > 5",
    "place": "assert os.environ['NBGRADER_EXECUTION'] == 'autograde' and open('hw.ipynb')",
    "shared_data": "assert open('../../../data/all.csv').read() == '3'",
    "pool": "from multiprocessing import Pool\nwith Pool(1) as p: assert p.map(mean, [[1, 1]])",
    "in_a_notebook": "assert type(get_ipython()).__name__ == 'ZMQInteractiveShell'",
    "own_module": "import mine\nassert mine.VALUE == 1",
    "moves": "%cd .",
}


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    with chdir(root := tmp_path_factory.mktemp("own")):
        set_notebook(
            cell("", "# Homework", "markdown"),
            cell("imports", "from tools import teachers_sum", locked=True),
            answer("mean", MEAN),
            asserts("mean_test", "assert mean([1, 2, 6]) == 3" + hidden(SECRET), 2),
            cell("", "Now a class.", "markdown"),
            answer("counter", COUNTER),
            asserts("counter_test", "c = Counter()\nassert c.add(2) == 2\nassert c.add(5) == 7"),
            cell("why", "Because.", "markdown", solution=True, grade=True, points=3),
            cell("talk", "Give a talk.", "markdown", task=True, locked=True, points=4),
        )
        write(Path("source/hw"), {"tools.py": "teachers_sum = sum"})
        write(Path(), {"nbgrader_config.py": "c.ExecutePreprocessor.timeout = 20\n"})
        nbgrader("generate_assignment", "hw")
    return root


@pytest.fixture
def own(generated, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(generated, tmp_path / "own"))


def points(student):
    return [entered()[student][name] for name in ("mean_test", "counter_test")]


def shown(path):
    return html.unescape(re.sub("<.*?>", "", Path(path).read_text("utf-8")))


def test_the_gradebook_and_the_folders_are_nbgraders(own, gradkit, tmp_path):
    source = nbformat.read("source/hw/hw.ipynb", 4)
    set_notebook(*source.cells, *(asserts(*way) for way in KERNEL_WAYS.items()))
    set_notebook(asserts("made", "assert open('made').read() == 'a\\n'"), name="later")
    write(Path("source/hw"), {"table.csv": "1,2", "mine.py": "VALUE = 1"})
    write(Path("data"), {"all.csv": "3"})
    configure('c.Autograde.exclude_overwriting = {"hw": ["mine.py"]}')
    configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    nbgrader("generate_assignment", "hw", "--force")
    with Gradebook("sqlite:///gradebook.db") as book:
        book.update_or_create_assignment("hw", duedate="2027-01-01 12:00:00 UTC")
    hand_in("ann", work())
    hand_in("ann", work("later"), "later.ipynb")
    hand_in("ann", "VALUE = 1", "mine.py")
    edited = work(mean=WRONG_MEAN, counter=None, why=None)
    edited.cells[3].source, edited.cells[3].metadata.nbgrader.points = "pass", 9
    hand_in("bob", edited)
    files = {"tools.py": "1/0", "mine.py": "VALUE = 2", "timestamp.txt": "2027-01-02 10:00:00 UTC"}
    write(Path("submitted/bob/hw"), files)
    stock = shutil.copytree(".", tmp_path / "stock")
    gradkit("grade", ".")
    ours, written = entered(), {*Path("autograded").rglob("*.*")}
    with chdir(stock):
        nbgrader("autograde", "hw")
        assert ours == entered()
        assert written == {p for p in Path("autograded").rglob("*.*") if p.suffix != ".pyc"}
    assert [ours["ann"][name] for name in ("pool", "warning", "part", "why")] == [1, 0, 0.25, None]
    assert ours["bob"]["hw", "penalty"] > 0 and ours["bob"]["why", "said"] == "No response."
    graded, theirs = (nbformat.read(p / "autograded/ann/hw/hw.ipynb", 4) for p in (Path(), stock))
    nbformat.validate(graded)
    assert [one.source for one in graded.cells] == [one.source for one in theirs.cells]
    assert any("image/png" in o.get("data", ()) for c in graded.cells for o in c.get("outputs", ()))


def test_damaged_work_is_recovered(own, gradkit):
    right = {"mean": "def mean(values):\n    return sum(values) / len(values)", "why": "So."}
    stripped, doubled, deleted, skipping = (work(**right) for _ in range(4))
    for one in stripped.cells:
        one.metadata = {}
        del one["id"]
    stripped.cells.insert(2, cell("", "print('a trial')"))
    doubled.cells.insert(3, work(mean=None).cells[2])
    del deleted.cells[3], deleted.cells[1]
    doubled.cells[-3].source = "pass"
    skipping.cells[2].source = WRONG_MEAN
    skipping.cells[3].metadata.tags = ["skip-execution"]
    works = {"stripped": stripped, "doubled": doubled, "deleted": deleted, "skipping": skipping}
    for student, notebook in works.items():
        hand_in(student, notebook)
    hand_in("renamed", work(**right), "sub/Homework (1).ipynb")
    hand_in("copied", work(mean=None, counter=None, why=None))
    hand_in("copied", work(**right), "hw-Copy1.ipynb")
    hand_in("zipped", zipped({"all/hw.ipynb": nbformat.writes(work(**right))}), "all.zip")
    hand_in("cut", "{")
    hand_in("other", "%PDF", "hw.pdf")
    gradkit("grade", ".", status=1)
    for student in ("stripped", "doubled", "deleted", "renamed", "copied", "zipped"):
        assert points(student) == [2, 1], student
    assert points("skipping") == [0, 1] and points("cut") == points("other") == [None, None]
    assert "without their metadata" in look("stripped") and "mean_test" in look("deleted")
    assert "in place of tests, which were put back: counter_test" in look("doubled")
    assert "hw-Copy1.ipynb was graded" in look("copied") and "hw.pdf" in look("other")
    assert "So." in Path("autograded/stripped/hw/hw.ipynb").read_text("utf-8")
    hand_in("cut", work())
    hand_in("other", work())
    assert "2 checked now, 7 unchanged" in gradkit("grade", ".")


def test_a_hang_or_a_crash_costs_only_the_tests_that_it_touches(own, gradkit):
    configure("c.ExecutePreprocessor.timeout = 1")
    deaf = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
    hand_in("hangs", work(mean=deaf + "def mean(xs):\n    while True: pass"))
    hand_in("crashes", work(counter="def Counter():\n    import os; os._exit(1)"))
    hand_in("after", work(mean=f"import os\nos.mkdir('new')\n{MEAN}\nos.abort()"))
    gradkit("grade", ".")
    assert [*map(points, ("hangs", "crashes", "after"))] == [[0, 1], [2, 0], [2, 1]]
    assert "cell 4 runs for too long" in look("hangs") and "cell 3 crashes" in look("after")


def test_a_mistake_is_named_and_no_hidden_test_or_solution_is_shown(own, gradkit):
    hand_in("ann", work(mean=WRONG_MEAN, counter=COUNTER.replace("+=", "=")))
    hand_in("bob", work(mean="def mean(xs):\n    return {(1, 2, 6): 3}[tuple(xs)]"))
    hand_in("floor", work(mean="def mean(xs):\n    return sum(xs) // len(xs)"))
    hand_in("right", work(mean="def mean(xs):\n    return sum(x / len(xs) for x in xs)"))
    hand_in("syntax", work(mean="def mean(xs):\n    return (1"))
    hand_in("peeked", nbformat.read("source/hw/hw.ipynb", 4))
    gradkit("grade", ".")
    assert "copy of the solutions" in look("peeked")
    mean, counter = result("ann", "mean_test"), result("ann", "counter_test")
    assert (mean["file"], mean["line"]) == ("hw.ipynb, cell 3", 3) and mean["mistakes"]
    assert "Your Counter" in counter["message"] and counter["file"].startswith("hw.ipynb")
    assert result("syntax", "mean_test")["line"] == 2
    assert points("floor") == [2, 1] and "mean passes its tests, but differs" in look("floor")
    assert not look("right") and "differs" not in shown("feedback/floor/hw/hw.html")
    pages = [shown(f"feedback/{student}/hw/hw.html") for student in ("ann", "bob")]
    assert "assert mean([1, 2, 6]) == 3" in pages[0] and "teachers_sum(xs)" not in "".join(pages)
    said = gradkit("course", "init", ".")
    assert "Added these lines" in said and [*Path("source").iterdir()] == [Path("source/hw")]
    nbgrader("generate_feedback", "hw", "--force", "--student", "ann")
    pages.append(shown("feedback/ann/hw/hw.html"))
    assert not re.search("7301|1830|secret", "".join(pages)) and "Grade cell" in pages[-1]


def test_each_wrong_function_of_a_test_is_named_without_a_piece_of_its_hidden_input(own, gradkit):
    solved = "def {}(text):\n    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
    test = "assert size('ab') == 2" + hidden("assert tally('Quux zed Quux')['zed'] == 1")
    set_notebook(
        answer("size", solved.format("size", "len(text)")),
        answer("tally", solved.format("tally", "{w: text.count(w) for w in text.split()}")),
        asserts("both", test),
        assignment="words",
    )
    nbgrader("generate_assignment", "words")
    notebook = nbformat.read("release/words/hw.ipynb", 4)
    notebook.cells[0].source = "def size(text):\n    return len(text) + 1"
    notebook.cells[1].source = "def tally(text):\n    return {w: {}[w] for w in text.split()}"
    write(Path("submitted/ann/words"), {"hw.ipynb": nbformat.writes(notebook)})
    gradkit("grade", ".", "--assignment", "words")
    page = shown("feedback/ann/words/hw.html")
    assert "Your size" in page and "your tally" in page and not re.search("Quux|zed", page)


def test_manual_grades_count_and_every_submitted_assignment_is_graded(own, gradkit):
    set_notebook(asserts("only", "assert True"), asserts("free", "1 / 0", 0), assignment="next")
    set_notebook(asserts("only", "assert True"), assignment="not yet")
    shutil.copytree("source/next", "submitted/ann/next")
    hand_in("ann", work())
    gradkit("grade", ".")
    assert rows(Path("graded/next/grades.csv"))["ann"]["score"] == "1"
    assert "ZeroDivisionError" in shown("feedback/ann/next/hw.html")
    with Gradebook("sqlite:///gradebook.db") as book:
        book.find_grade("why", "hw", "hw", "ann").manual_score = 2.5
        book.find_grade("talk", "hw", "hw", "ann").manual_score = 4
        book.find_comment("mean", "hw", "hw", "ann").manual_comment = "Well named"
        book.db.commit()
    gradkit("grade", ".", "--assignment", "hw")
    row = rows(OUT / "grades.csv")["ann"]
    assert (row["score"], row["max_score"], row["status"]) == ("9.5", "10", "graded")
    page = shown("feedback/ann/hw/hw.html")
    assert "Well named" in page and "not started" not in page


def test_a_download_is_graded_and_the_teacher_hears_of_a_failing_solution(own, gradkit):
    files = {
        f"{n}_{at}_9_hw-1.ipynb": nbformat.writes(work()) for at, n in enumerate(("ann", "bo"), 101)
    }
    write(Path(".."), {"class.zip": zipped(files)})
    write(Path("source/hw"), {"tools.py": "teachers_sum = max"})
    assert "Your own hw.ipynb does not pass 1 of its tests" in gradkit("grade", "../class.zip")
    assert [points(student) for student in entered()] == [[0, 1], [0, 1]]


def test_a_teachers_own_test_in_a_kits_notebook_runs(gradkit):
    gradkit("course", "init", ".", "--assignment", "week", "--only", "predict,loss")
    source = nbformat.read("source/week/week.ipynb", 4)
    source.cells.append(
        asserts("mine", hidden("assert loss(np.eye(1), np.ones(1), np.ones(1), 4096) == 2**23"), 3)
    )
    nbformat.write(source, "source/week/week.ipynb")
    nbgrader("generate_assignment", "week")
    submit("ann", answered(predict=PREDICT, loss=LOSS))
    submit("bob", answered(predict=PREDICT))
    gradkit("grade", ".")
    table = rows(Path("graded/week/grades.csv"))
    assert [(row["mine"], row["status"]) for row in table.values()] == [
        ("3", "graded"),
        ("0", "graded"),
    ]
    assert exported()["ann"] == float(table["ann"]["max_score"]) == 10
    assert "4096" in Path("autograded/bob/week/week.ipynb").read_text("utf-8")
    assert "4096" not in shown("feedback/bob/week/week.html")


def test_the_class_page_names_the_function_and_a_written_answer_is_started(own, gradkit):
    source = nbformat.read("source/hw/hw.ipynb", 4)
    set_notebook(*source.cells, asserts("second_test", "assert mean([2, 4]) == 3"))
    nbgrader("generate_assignment", "hw", "--force")
    hand_in("ann", work(mean=WRONG_MEAN, why="So."))
    hand_in("bob", work(why=None))
    gradkit("grade", ".")
    table = shown(OUT / "class.html").partition("commonest mistakes")[2].partition("Similar")[0]
    assert table.split()[1:3] == ["1", "mean"] and table.count("ann") == 1
    assert "_test" not in table
    why = result("ann", "why")
    assert (why["status"], why["mistakes"]) == ("answered", [])
    assert result("bob", "why")["status"] == "not_started"
    assert 'id="why"' not in (OUT / "feedback/ann.html").read_text("utf-8")
    assert "So." in shown(OUT / "feedback/ann.html")
    assert "Fix mean, which cost 2 points in the test mean_test" in shown(OUT / "feedback/ann.html")
    assert "0 graded and 2 partly graded, so far with a mean" in shown(OUT / "class.html")


def test_a_manual_grade_is_flagged_when_its_answer_changes(own, gradkit):
    def give(score):
        with Gradebook("sqlite:///gradebook.db") as book:
            book.find_grade("why", "hw", "hw", "ann").manual_score = score
            book.db.commit()

    def is_flagged():
        return "the answer is new" in gradkit("grade", ".")

    hand_in("ann", work(why="So."))
    assert not is_flagged()
    give(1.5)
    assert not is_flagged()
    hand_in("ann", work(why="For another reason."))
    assert is_flagged() and is_flagged()
    give(3)
    assert not is_flagged()


def test_a_late_penalty_that_the_teacher_edited_stays(own, gradkit):
    def penalty_after(*words, edit=None):
        with Gradebook("sqlite:///gradebook.db") as book:
            book.update_or_create_assignment("hw", duedate="2027-01-01 12:00:00 UTC")
            if edit is not None:
                book.find_submission_notebook("hw", "hw", "ann").late_submission_penalty = edit
            book.db.commit()
        gradkit("grade", ".", *words)
        return entered()["ann"]["hw", "penalty"]

    configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    hand_in("ann", work())
    hand_in("ann", "2027-01-02 10:00:00 UTC", "timestamp.txt")
    assert penalty_after() == 3
    assert [penalty_after(edit=1), penalty_after(), penalty_after(edit=0)] == [1, 1, 0]
    assert "was edited, and stays 0" in look("ann")
    assert penalty_after("--force") == 3 and "changes from 0 to 3" in look("ann")


def test_what_the_teacher_added_is_kept_and_a_test_that_was_not_generated_is_named(own, gradkit):
    hand_in("ann", work())
    page, kept = Path("feedback/ann/hw/hw.html"), OUT / "replaced/ann"
    write(Path(), {"autograded/ann/hw/notes.txt": "Ask her", page: "Well done"})
    said = gradkit("grade", ".")
    assert str(kept.parent) in said and "older test" not in said
    assert {path.read_text() for path in kept.iterdir()} == {"Ask her", "Well done"}
    shutil.rmtree(kept.parent)
    assert "replaced" not in gradkit("grade", ".", "--force")
    page.write_bytes(b"See me" + page.read_bytes())
    source = nbformat.read("source/hw/hw.ipynb", 4)
    source.cells[3].source += "\nassert mean([1]) == 1"
    set_notebook(*source.cells)
    assert "mean_test changed after it was generated" in gradkit("grade", ".")
    assert (kept / "hw.html").read_bytes().startswith(b"See me")
