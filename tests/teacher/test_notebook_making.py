"""The notebook that is generated from any kit."""

import json

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from corpus import KIT
from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.load.notebook import Listing, as_python, read_cells
from gradkit.teacher.course.source_notebook import source_notebook
from small_kits import ODD_SHAPES, kit_of, leaks, solution_lines


def exercise(name, top="", body="x + 1"):
    return (
        f'{top}\ndef {name}(x):\n    """\n    >>> {name}(1) > 0, {name}(7) > 0\n    (True, True)\n'
        f'    """\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION\n'
    )


def cells_of(tasks):
    return {cell["id"]: cell["source"] for cell in source_notebook("Week 2", tasks, {})["cells"]}


def graded(tasks):
    kit, text = tasks[0].kit, json.dumps(source_notebook("Week 2", tasks, {}))
    with Grader("seed", tasks) as grader:
        return grader.grade(Listing.of_cells("n.ipynb", read_cells(text), kit).work(kit))


def run(tasks):
    """The source notebook's names, after each cell but the first and the checks has run."""
    names = {}
    for cell in source_notebook("Week 2", tasks, {})["cells"]:
        exec(as_python(cell["source"], True) if cell["cell_type"] == "code" else "", names)
    return names


@pytest.mark.parametrize("only", [[], ["Tally"], ["check"], ["statistics"]])
def test_a_kit_of_odd_shapes_gives_a_valid_notebook_whose_solutions_pass(tmp_path, only):
    tasks = kit_of(tmp_path, ODD_SHAPES).select(only)
    notebook = nbformat.from_dict(source_notebook("Week 2", tasks, {}))
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert {task.name for task in tasks} <= run(tasks).keys()
    result = graded(tasks)
    assert result.passed and not result.notes


def test_earlier_functions_are_ungraded_stubs_and_class_grading_stands_in_for_them():
    tasks = KIT.select(["ex07"])
    cells = source_notebook("Week 2", tasks, {})["cells"]
    earlier = [cell for cell in cells if cell["id"].startswith("earlier_")]
    assert {cell["id"][8:] for cell in earlier} >= set(tasks[0].needs)
    assert not any(cell["metadata"] for cell in earlier)
    others = "\n".join(cell["source"] for cell in cells if not cell["id"].startswith("answer_"))
    assert not leaks({"notebook": others.encode()}, solution_lines(KIT))
    result = graded(tasks)
    assert result.passed and not result.notes


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r'"""$\frac{a}{b} \alpha \beta \nabla \theta \rho \vec{v}$"""', None),
        (r'"""\begin{matrix} a \\ b \end{matrix}"""', None),
        (r'r"""$\frac{a}{b} \\ \xi$"""', r"$\frac{a}{b} \\ \xi$"),
        (r'"""$\\frac{a}{b}$ \u03b1 \"so\" it is"""', r'$\frac{a}{b}$ α "so" it is'),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_a_lesson_arrives_as_it_was_meant(tmp_path, typed, shown):
    kit = kit_of(tmp_path, {"solutions/a.py": exercise("f", typed)})
    assert cells_of(kit.select())["lesson_a"] == (shown or typed.strip('"'))


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("from tools import ONE", "x + ONE"),
        ("from tools import *", "x + ONE"),
        ("from tools import (\n    ONE as UNIT,\n)  # a comment", "x + UNIT"),
        ("import math, tools as t; TWO = 2", "x + t.ONE * math.floor(TWO / 2)"),
        ("def one():\n    from tools import ONE\n    return ONE", "x + one()"),
        ("### BEGIN SOLUTION\nONE = 1\n### END SOLUTION\nALSO = ONE", "x + ALSO"),
        ("def main():\n    return 1", "x + main()"),
    ],
)
def test_given_code_runs_in_one_namespace(tmp_path, top, body):
    files = {"solutions/a.py": exercise("f", top, body), "solutions/tools.py": "ONE = 1"}
    tasks = kit_of(tmp_path, files).select()
    assert run(tasks)["f"](2) == 3
    for cell in source_notebook("Week 2", tasks, {})["cells"]:
        assert "SOLUTION" not in cell["source"] or cell["metadata"]["nbgrader"]["solution"]


def test_a_name_with_two_meanings_is_refused(tmp_path):
    steps = {"a": ("f", 1), "b": ("g", 2), "c": ("h", 1)}
    files = {
        f"solutions/{file}.py": exercise(name, f"STEP = {step}", "x + STEP")
        for file, (name, step) in steps.items()
    }
    kit = kit_of(tmp_path, files)
    assert graded(kit.select(["a", "c"])).passed
    with pytest.raises(UnusableInput, match=r"a\.py and b\.py give STEP different meanings"):
        cells_of(kit.select())


def test_the_grader_skips_the_first_cell_but_not_what_a_student_adds_to_it():
    first = cells_of(KIT.select(["ex02"]))["set_up"]
    lines = as_python(f"{first}\nHALF = 0.5", is_code=True).split("\n")
    assert [line for line in lines if line and line[0] != "#"] == ["HALF = 0.5"]
    assert len(lines) == first.count("\n") + 2
