"""A released notebook and its wheel, in real kernels that have no gradkit."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from jupyter_client import KernelManager
from nbgrader.preprocessors import ClearSolutions

from corpus import KIT
from gradkit.release.wheel import wheel_for
from gradkit.teacher.course.source_notebook import source_notebook
from small_kits import ODD_SHAPES, contents, environment, kit_of
from submissions import GRADIENT, LOSS, PREDICT, WRONG_LOSS, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths and commands")
READY = "The checks are ready.\n"
COLAB = """import pathlib

def upload():
    chosen = pathlib.Path({wheel!r})
    pathlib.Path(chosen.name).write_bytes(chosen.read_bytes())
    return {{chosen.name: chosen.read_bytes()}}
"""


class Assignment:
    def __init__(self, tasks, folder):
        notebook = nbformat.from_dict(source_notebook("Week 2", tasks, {}))
        self.with_magics = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith("%%")]
        self.solved = {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}
        notebook, _ = ClearSolutions().preprocess(notebook, {"kernel_name": "python3"})
        self.cells = {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}
        self.wheel, self.first = wheel_for(tasks, "Week 2").write_to(folder), self.cells["set_up"]


@pytest.fixture(scope="module")
def week2(tmp_path_factory):
    return Assignment(KIT.select(["ex02"]), tmp_path_factory.mktemp("week2"))


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("env"), without=("nbgrader", "hypothesis", "flask"))


@pytest.fixture
def kernel(scripts, tmp_path):
    """Starts a kernel in tmp_path. What it returns runs cells, and gives their output."""

    def start(python=scripts / "python", **variables):
        manager = KernelManager()
        manager.kernel_spec.argv[0] = str(python)
        env = os.environ | {
            "PYTHONPATH": "",
            "PATH": os.defpath,
            "XDG_CACHE_HOME": str(tmp_path / ".cache"),
        }
        manager.start_kernel(cwd=tmp_path, env=env | variables)
        stack.callback(manager.shutdown_kernel, now=True)
        client = manager.client()
        client.start_channels()
        stack.callback(client.stop_channels)
        client.wait_for_ready(60)

        shown = []

        def run(*cells):
            said = []

            def keep(message):
                content = message["content"]
                shown.extend(filter(None, [content.get("data", {}).get("text/html")]))
                said.extend([content.get("text", ""), "\n".join(content.get("traceback", ()))])

            for cell in cells:
                client.execute_interactive(cell, output_hook=keep, stop_on_error=False, timeout=120)
            return re.sub(r"\x1b\[[\d;]*m|\r", "", "".join(said))

        run.shown = shown  # the HTML that cells have displayed
        return run

    with contextlib.ExitStack() as stack:
        yield start


def test_the_verdicts_and_diagnoses_are_the_teachers(week2, kernel, tmp_path):
    shutil.copy(week2.wheel, tmp_path)
    student, teacher = kernel(), kernel(sys.executable)
    assert "No module named 'gradkit'" in student("import gradkit")
    assert student(week2.first) == READY
    teacher("pass", "pass")  # so that the cells have the same numbers
    answers = [
        LOSS,
        WRONG_LOSS,
        LOSS.replace("** 2", "^ 2"),
        LOSS.replace("mean", "sum"),
        LOSS + ")",
    ]
    said = []
    for answer in (week2.cells["answer_loss"], *answers):
        earlier = (week2.cells["given_ex02_loss"], week2.solved["answer_predict"])
        cells = (*earlier, answer, week2.cells["check_loss"])
        said.append(student(*cells))
        assert said[-1] == teacher(*cells)
    assert said[1] == "loss passed.\n" and "divides the squared errors by m," in said[2]


def test_figures_and_experiments_run_where_they_stand(week2, kernel, tmp_path):
    shutil.copy(week2.wheel, tmp_path)
    run = kernel()
    figures = [cell for cell in week2.with_magics if cell.startswith("%%figure")]
    assert any(cell.startswith("%%experiment") for cell in week2.with_magics)
    for cell in week2.with_magics:
        said = run(cell)
        if cell.startswith("%%experiment"):
            wanted = cell.partition("# It should print:\n")[2]
            assert said.split() == wanted.replace("# ", "").split()
    drawn = [page for page in run.shown if "<figure" in page]
    assert len(drawn) > len(figures) > 0
    assert "Pink shows" not in drawn[0] and "Pink shows" in drawn[-1]  # a check draws them again
    run(WRONG_LOSS, week2.cells["check_loss"])
    assert "<mark>" in run.shown[-1]

    graded = kernel(sys.executable, NBGRADER_EXECUTION="autograde")
    assert graded(week2.first, figures[0], "%%experiment\nprint(1)") == "" and not graded.shown


def test_the_lessons_commands_run_and_the_cell_can_be_run_again(week2, kernel, tmp_path):
    shutil.copy(week2.wheel, tmp_path / week2.wheel.name.replace(".whl", " (1).whl"))
    run = kernel()
    assert run(week2.first, "import gradkit", week2.first) == READY * 2
    assert run("import sys; print(sys.modules['gradkit'] is gradkit)") == "True\n"
    assert "Hint 1 of " in run("!gradkit hint loss")
    assert "Hint 2 of " in run("!gradkit hint loss")
    assert "Three rows, two features" in run("!gradkit handcalc show plain")
    assert "hint" in run("!gradkit --help")
    assert run("!gradkit hint") == "Name the function, as in: !gradkit hint predict\n"
    assert run("!gradkit train").startswith("gradkit train does not run in a notebook")


def test_the_wheel_asks_only_for_what_checks_and_hints_need(week2, tmp_path):
    archive = zipfile.ZipFile(week2.wheel)
    about = archive.read(next(name for name in archive.namelist() if name.endswith("/METADATA")))
    assert {*re.findall(r"Requires-Dist: (\w+)", about.decode())} == {
        "click",
        "jinja2",
        "numpy",
        "psutil",
    }
    archive.extractall(tmp_path)
    unwanted = (
        "pandas",
        "rich",
        "hypothesis",
        "flask",
        "platformdirs",
        "pytest",
        "_pytest",
        "tqdm",
    )
    python = environment(tmp_path / "env", without=(*unwanted, "filelock")) / "python"
    code = next(tmp_path.glob("gradkit_*/gradkit")).parent
    write(tmp_path / "work", {"ex02_loss.py": f"import numpy as np\n{PREDICT}\n{LOSS}"})
    for words in ("--help", "hint loss", "handcalc show plain", "check --json work"):
        env = os.environ | {"PYTHONPATH": str(code)}
        subprocess.run([python, "-m", "gradkit", *words.split()], cwd=tmp_path, env=env, check=True)


def test_a_missing_or_damaged_wheel_is_named_with_what_to_do(week2, kernel, tmp_path):
    run, advice = kernel(), f"FileNotFoundError: {week2.wheel.name} is missing or damaged. Get it"
    assert advice in run(week2.first)
    write(tmp_path, {week2.wheel.name: week2.wheel.read_bytes()[:50_000]})
    assert advice in run(week2.first)
    shutil.copy(week2.wheel, tmp_path)
    assert run(week2.first) == READY


def test_colab_asks_for_the_wheel_once(week2, kernel, tmp_path):
    write(tmp_path, {"google/colab/files.py": COLAB.format(wheel=str(week2.wheel))})
    run = kernel()
    assert run(week2.first).startswith(f"Choose the file {week2.wheel.name}")
    assert run(week2.first) == READY
    assert run(*week2.solved.values()).endswith("loss passed.\n")


def test_vs_code_may_start_the_kernel_in_another_folder(week2, kernel):
    path = f"__vsc_ipynb_file__ = {str(week2.wheel.with_name('Week 2.ipynb'))!r}"
    assert kernel()(path, week2.first) == READY


def test_a_full_gradkit_is_left_as_it_is_and_is_not_used(week2, kernel, tmp_path):
    scripts = environment(tmp_path / "env")
    site = next(scripts.parent.glob("lib/*/site-packages"))
    write(site, {"gradkit/__init__.py": "OLD = True"})
    before = {*site.iterdir()}, contents(site / "gradkit")
    shutil.copy(week2.wheel, tmp_path)
    run = kernel(scripts / "python", PYTHONDONTWRITEBYTECODE="1")
    assert run("from gradkit import OLD", *week2.solved.values()).endswith("loss passed.\n")
    assert ({*site.iterdir()}, contents(site / "gradkit")) == before

    (tmp_path / week2.wheel.name).unlink()
    install = ("-m", "pip", "install", "--no-deps", "--no-index", week2.wheel)
    subprocess.run([scripts / "python", *install], check=True)
    assert contents(site / "gradkit") == before[1]
    assert kernel(scripts / "python")(*week2.solved.values()).endswith("loss passed.\n")


def test_a_missing_library_is_installed_outside_the_environment(week2, kernel, tmp_path):
    scripts, index = environment(tmp_path / "env", without=("click",)), tmp_path / "index"
    shutil.copy(week2.wheel, tmp_path)
    index.mkdir()
    run = kernel(scripts / "python", PIP_NO_INDEX="1", PIP_FIND_LINKS=str(index))
    assert "The checks need click>=8.2, and pip failed" in run(week2.first)
    installed = next(scripts.parent.glob("lib/*/site-packages/numpy")).resolve().parent
    about = next(installed.glob("click-*.dist-info"))
    with zipfile.ZipFile(index / f"{about.stem}-py3-none-any.whl", "w") as archive:
        for path in (*installed.glob("click/*.py"), *about.glob("*")):
            archive.write(path, path.relative_to(installed))
    assert run(week2.first) == f"Installing click>=8.2. This happens only once.\n{READY}"
    assert run(week2.first) == READY
    assert "Hint 1 of " in run("!gradkit hint loss")
    assert not [*scripts.parent.glob("lib/*/site-packages/click*")]


def test_an_old_numpy_is_not_replaced_under_a_running_kernel(week2, kernel, tmp_path):
    write(tmp_path, {"numpy-1.26.4.dist-info/METADATA": "Name: numpy\nVersion: 1.26.4\n"})
    shutil.copy(week2.wheel, tmp_path)
    said = kernel()("import sys; sys.path.insert(0, '.')", week2.first)
    assert said.startswith("The checks need numpy>=2.0, and this Python has 1.26.4.")


def test_each_notebook_gets_its_own_checks_from_one_folder(week2, kernel, tmp_path):
    """Even in one kernel, and in a folder that is another kit."""
    other = Assignment(kit_of(tmp_path, ODD_SHAPES).select(), tmp_path)
    shutil.copy(week2.wheel, tmp_path)
    run = kernel()
    for _ in range(2):
        assert run(*week2.solved.values()) == f"{READY}predict passed.\nloss passed.\n"
        assert "Hint" in run("!gradkit hint loss")
        assert run(*other.solved.values()) == f"{READY}长度 passed.\nTally passed.\ncheck passed.\n"
    assert run(*other.cells.values()).count("is not started") == 3


def test_an_earlier_function_comes_from_a_recording_or_is_waited_on(kernel, tmp_path):
    week3 = Assignment(KIT.select(["gradient"]), tmp_path)
    run, check = kernel(), week3.cells["check_gradient"]
    assert "X @ w" not in week3.cells["earlier_predict"]
    assert run(*week3.solved.values()).endswith("gradient passed.\n")
    by_halves = GRADIENT.replace("predict(X, w, b)", "2 * predict(X, w / 2, b / 2)")
    assert "gradient is waiting for predict" in run(by_halves, check)
    assert run(PREDICT, check) == "gradient passed.\n"


@pytest.mark.parametrize("mode", ["autograde", "validate"])
def test_the_cell_does_nothing_on_the_teachers_machine(week2, kernel, tmp_path, mode):
    write(tmp_path, {"gradkit-seed.json": "{}", f"source/{week2.wheel.name}": b"damaged"})
    run = kernel(NBGRADER_EXECUTION=mode)
    assert run("import os; os.chdir('source')", week2.first) == ""


def test_a_students_validate_uses_the_wheel(week2, kernel, tmp_path):
    shutil.copy(week2.wheel, tmp_path)
    assert kernel(NBGRADER_EXECUTION="validate")(*week2.solved.values()).endswith("loss passed.\n")
