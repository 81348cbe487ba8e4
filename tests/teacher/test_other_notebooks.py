"""The notebooks that nbgrader itself runs, in a course that uses gradkit."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import nbformat
from nbgrader.apps import NbGraderAPI

from corpus import KIT
from courses import configure, gradebook, nbgrader
from gradkit.run.kernel import landlock_version
from gradkit.teacher.course.configuration import configuration
from submissions import write

OWN_CONFIG = b'# caf\xc3\xa9\r\nc.CourseDirectory.course_id = "course"\r\n# use_gradkit(c)'
ORDINARY = (
    "assert open('table.csv').read() + open('../../../data/all.csv').read() == '12'",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('plot.png')",
    "said = !cat table.csv\nassert said == ['1']",
    "import tempfile, shutil\nshutil.move(tempfile.mkstemp()[1], 'moved')",
    "from multiprocessing import Pool\nwith Pool(1) as pool: assert pool.map(abs, [-1]) == [1]",
)
PRIVATE = (
    "../../../gradkit-seed.json",
    "../../../gradebook.db",
    "../../../source/week/week.ipynb",
    "../../../submitted/bob/{}/extra.ipynb",
    (KIT.solutions / "ex02_loss.py").as_posix(),
)


def add_notebook(assignment, tests):
    cells = [nbformat.v4.new_code_cell(code) for code in tests]
    marks = {"grade": True, "solution": False, "locked": True, "schema_version": 3, "points": 1}
    for at, cell in enumerate(cells):
        cell.metadata.nbgrader = marks | {"grade_id": f"test{at}"}
    extra = json.dumps(nbformat.v4.new_notebook(cells=cells))
    write(Path("source", assignment), {"extra.ipynb": extra, "table.csv": "1"})
    write(Path("data"), {"all.csv": "2"})
    nbgrader("generate_assignment", assignment, "--force")
    for student in ("ann", "bob"):
        shutil.copytree(f"release/{assignment}", f"submitted/{student}/{assignment}")


def earned(assignment):
    with gradebook() as book:
        grades = book.find_submission_notebook("extra", assignment, "ann").grades
        return [grade.score for grade in sorted(grades, key=lambda one: int(one.name[4:]))]


def reading(assignment):
    """Cells that earn a point if they can read a private file."""
    paths = [path.format(assignment) for path in PRIVATE]
    cells = [f"assert open({path!r}, 'rb').read()" for path in paths]
    cells.append("import os\nassert os.environ['GRADKIT_SEED']")
    in_a_shell = [f"!cat {path} > copy\nassert open('copy', 'rb').read()" for path in paths]
    return cells + in_a_shell * bool(landlock_version())


def test_a_second_notebook_scores_as_ever_and_reads_nothing_private(course, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADKIT_SEED", "private")
    prying = reading("week")
    add_notebook("week", [*ORDINARY, *prying])
    with chdir(shutil.copytree(".", tmp_path / "stock")):
        write(Path(), {"nbgrader_config.py": OWN_CONFIG})
        nbgrader("autograde", "week", "--student", "ann", "--notebook", "extra")
        assert earned("week") == [1] * len(ORDINARY) + [1] * len(prying)
    nbgrader("autograde", "week", "--student", "ann")
    assert earned("week") == [1] * len(ORDINARY) + [0] * len(prying)
    assert not [*Path("autograded").rglob("*.whl")]


def test_the_hook_alone_guards_the_button_in_an_assignment_that_is_not_ours(course, monkeypatch):
    monkeypatch.setattr("gradkit.teacher.kernels.guarding.landlock_version", lambda: 0)
    configure("c.Autograde.post_convert_hook = lambda **_: None")  # so nbgrader runs the notebook
    prying = reading("own")[: len(PRIVATE)]
    add_notebook("own", [ORDINARY[0], *prying])
    assert NbGraderAPI(config=configuration(Path.cwd())).autograde("own", "ann")["success"]
    assert earned("own") == [1] + [0] * len(prying)


def test_an_existing_configuration_is_added_to_once(gradkit):
    write(Path(), {"nbgrader_config.py": OWN_CONFIG})
    init = ("course", "init", ".", "--only", "predict", "--force", "--assignment")
    assert "Added these lines to nbgrader_config.py" in gradkit(*init, "week")
    changed = Path("nbgrader_config.py").read_bytes()
    assert changed.startswith(OWN_CONFIG) and configuration(Path.cwd()).Gradkit.autograde
    assert "Added" not in gradkit(*init, "next")
    assert Path("nbgrader_config.py").read_bytes() == changed
