"""What `gradkit release` and a notebook's wheel hold, and what they must not."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from corpus import KIT
from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.kit import open_kit
from gradkit.release import write_learners_copy, write_teachers_copy
from gradkit.release.contents import when_installed
from gradkit.release.wheel import wheel_for
from small_kits import (
    ODD_SHAPES,
    OLD_STYLE,
    contents,
    formula_lines,
    kit_of,
    leaks,
    opened,
    solution_lines,
    telling,
)
from submissions import write

SEED = "f00dfeedf00dfeedf00dfeedf00dfeed"
HIDDEN = paths.PACKAGE / "record" / "hidden.py"

# Run inside a copy: hand in everything that can be imported, as each exercise's answer.
HAND_IN_EVERYTHING = """
import contextlib, importlib, inspect, io
from gradkit.judge.suite import visible_suite
from gradkit.kit import find_kit
from gradkit.kit.code import checks_of
from gradkit.run.calls import Outcome
from gradkit.run.observer import Observer
from gradkit.standards import standard_of
from gradkit.values.codec import plain

kit = find_kit()
modules = [checks_of(kit, name) for name in kit.exercises]
for path in kit.code.rglob("*.py"):
    parts = path.relative_to(kit.code).with_suffix("").parts
    if parts[0] not in ("checks", "recorded", "gradkit"):
        modules.append(importlib.import_module(".".join(parts).removesuffix(".__init__")))
values = [value for module in filter(None, modules) for value in vars(module).values()]
values += [inspect.getattr_static(value, "formula", None) for value in values]
values += [getattr(importlib.import_module("gradkit.views.notebook"), n, None) for n in kit.tasks]
own = [v for v in values if callable(v) and not type(v).__module__.startswith("werkzeug")]
own = {id(v): v for v in own if not str(getattr(v, "__module__", "")).startswith(LIBRARIES)}

def passes(function, task):
    standard = standard_of(task)
    for probe in visible_suite(standard).probes:
        try:
            about, result = Observer({}, watches_arguments=True).observe(function, probe.call)
            if probe.flaw(Outcome(standard.form.parts(plain(result)), plain(result), **about)):
                return False
        except BaseException:
            return False
    return True

with contextlib.redirect_stdout(io.StringIO()):
    found = {task.name for task in kit.tasks.values() for one in own.values() if passes(one, task)}
print("Passed:", *sorted(found))
""".replace("LIBRARIES", repr(("numpy", "pandas", "click", *sys.stdlib_module_names)))


@pytest.fixture(scope="module")
def kits(tmp_path_factory):
    return {
        "ours": KIT,
        "old style": kit_of(tmp_path_factory.mktemp("old"), OLD_STYLE),
        "odd shapes": kit_of(tmp_path_factory.mktemp("odd"), ODD_SHAPES),
    }


@pytest.fixture(scope="module", params=["ours", "old style", "odd shapes"])
def handed_out(request, kits, tmp_path_factory):
    kit, out = kits[request.param], tmp_path_factory.mktemp("release")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADKIT_SEED", SEED)
        write_learners_copy(kit.select(), out / "course")
        return kit, out / "course", wheel_for(kit.select(), "Week 2").write_to(out)


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    out = tmp_path_factory.mktemp("week")
    gradkit(paths.PACKAGE.parent, "release", "ex07", "--only", "ex07", cwd=out)
    return out / "ex07"


def python(source, *words, cwd, status=0):
    """Runs with the package of `source`, which comes before the installed one."""
    env = os.environ | {
        "PYTHONPATH": str(source),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUTF8": "1",
    }
    done = subprocess.run([sys.executable, *words], cwd=cwd, env=env, capture_output=True)
    said = (done.stdout + done.stderr).decode()
    assert done.returncode == status, said
    return said


def gradkit(source, *words, cwd, status=0):
    return python(source, "-m", "gradkit", *words, cwd=cwd, status=status)


def hidden_lines():
    text = HIDDEN.read_text("utf-8")
    kinds = ast.Assign | ast.Expr | ast.Return
    simple = (node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds))
    return telling([SEED, *(text.split("\n")[node.lineno - 1] for node in simple)])


def test_nothing_holds_a_solution_a_formula_a_slip_a_hidden_check_or_the_seed(handed_out):
    kit, copy, wheel = handed_out
    secrets = solution_lines(kit) | formula_lines(kit) | hidden_lines()
    assert not leaks(contents(copy) | {"wheel": wheel.read_bytes()}, secrets)


def test_the_search_finds_each_of_them_where_it_is(kits, tmp_path):
    kit = kits["old style"]
    zipped = shutil.make_archive(tmp_path / "kit", "zip", kit.root)
    files = {"kit": (tmp_path / zipped).read_bytes(), "hidden": HIDDEN.read_bytes()}
    assert {name for name, _ in leaks(files, solution_lines(kit))} == {"kit/solutions/mae.py"}
    assert len(leaks(files, formula_lines(kit))) == 4
    assert leaks(files, hidden_lines())


def test_nothing_that_can_be_imported_passes_as_an_answer(handed_out):
    _, copy, _ = handed_out
    assert python(copy / "autograder", "-c", HAND_IN_EVERYTHING, cwd=copy).endswith("Passed:\n")


def test_an_answer_that_is_left_in_a_copy_would_be_found(kits, tmp_path):
    write_learners_copy(kits["old style"].select(), tmp_path)
    write(tmp_path, {"autograder/left.py": "def any_name(a, b):\n    return abs(a - b).mean()"})
    said = python(tmp_path / "autograder", "-c", HAND_IN_EVERYTHING, cwd=tmp_path)
    assert said.endswith("Passed: mean_absolute_error\n")


def test_the_wheel_holds_what_the_release_does_and_both_are_the_same_each_time(
    handed_out, tmp_path
):
    kit, copy, wheel = handed_out
    own = {"README.md", "pyproject.toml", ".gitignore"}
    released = {name: data for name, data in contents(copy).items() if name not in own}
    inside = dict(opened({"": wheel.read_bytes()}))
    package = wheel.name.partition("-")[0]
    assert {name: inside[f"/{package}/{when_installed(name)}"] for name in released} == released
    gradkit(paths.PACKAGE.parent, "release", "again", "--kit", kit.root, cwd=tmp_path)
    assert contents(tmp_path / "again") == contents(copy)
    assert wheel_for(kit.select(), "Week 2").write_to(tmp_path).read_bytes() == wheel.read_bytes()


def test_the_copy_imports_nothing_that_it_lacks(handed_out):
    package = handed_out[1] / "autograder"
    assert not [name for name in contents(package) if re.search(r"/(teacher|record|infer)/", name)]
    for name, source in contents(package).items():
        for node in ast.parse(source).body if name.endswith(".py") else ():
            if isinstance(node, ast.ImportFrom) and re.match("gradkit|regression", node.module):
                path = package / node.module.replace(".", "/")
                if path.is_dir() and "import" not in (path / "__init__.py").read_text("utf-8"):
                    assert all([*path.glob(f"{each.name}*")] for each in node.names), name
                else:
                    assert path.is_dir() or path.with_suffix(".py").is_file(), name


def test_the_copy_runs_by_itself(handed_out, tmp_path):
    kit, copy, _ = handed_out
    course = shutil.copytree(copy, tmp_path / "course")
    code, first = course / "autograder", kit.select()[0]
    assert "release" not in gradkit(code, "--help", cwd=course)
    assert "no hidden checks" in gradkit(code, "check", "--hidden", cwd=course, status=2)
    shutil.copytree(kit.solutions, course / "exercises", dirs_exist_ok=True)
    total = sum(task.points for task in kit.select())
    assert f"{total:g} of {total:g} points" in gradkit(code, "check", cwd=course)
    if kit is KIT:
        assert '"converged": true' in gradkit(code, "train", "--json", cwd=course)
    gradkit(code, "reset", first.exercise, cwd=course)
    assert contents(course)[f"exercises/{first.file}"] == contents(copy)[f"exercises/{first.file}"]
    said = python(code, "-P", "-m", "pytest", f"exercises/test_{first.file}", cwd=course, status=1)
    assert f"Next: write {first.name}" in said


def test_the_readme_and_the_project_are_the_kits(handed_out):
    kit, copy, _ = handed_out
    readme = (copy / "README.md").read_text("utf-8")
    assert readme.startswith(f"# {kit.title}\n")
    assert all(exercise.file in readme for exercise in kit.exercises.values())
    assert ("handcalc" in readme) == (copy / "docs" / "house-model.md").exists() == (kit is KIT)
    project = tomllib.loads((copy / "pyproject.toml").read_text("utf-8"))["project"]
    names = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert {"numpy", "pytest", "watchfiles"} <= names
    assert not names & {"nbgrader", "ruff", "tools", "statistics"}


def test_one_week_holds_nothing_of_later_weeks(week):
    later = [task for task in KIT.select() if task.exercise >= "ex08"]
    lessons = {(KIT.solutions / task.file).read_text("utf-8").split("\n")[2] for task in later}
    files = contents(week)
    assert not leaks(files, telling([*lessons, *(hint for task in later for hint in task.hints)]))
    words = [word for task in later for word in (task.exercise, f"/{task.name}-")]
    assert not [name for name in files if any(word in name for word in (*words, "/scaling."))]


def test_one_week_counts_only_its_own_points_and_says_what_to_bring(week, tmp_path):
    course = shutil.copytree(week, tmp_path / "course")
    assert "`ex03_gradient.py`, for `gradient`" in (course / "README.md").read_text("utf-8")
    assert [path.name for path in course.glob("exercises/test_*")] == ["test_ex07_descent.py"]
    for stub in course.glob("exercises/ex*.py"):
        shutil.copy(KIT.solutions / stub.name, stub)
    result = json.loads(gradkit(course / "autograder", "check", "--json", cwd=course))
    assert [*result["functions"]] == ["gradient_descent"]
    assert result["score"] == result["max_score"] == KIT.tasks["gradient_descent"].points


def test_a_solution_that_fails_its_example_is_not_handed_out(tmp_path):
    broken = OLD_STYLE["solutions/mae.py"].replace("    2.0", "    3.0")
    tasks = kit_of(tmp_path / "kit", {"solutions/mae.py": broken}).select()
    with pytest.raises(UnusableInput, match=r"mae\.py:9"):
        write_learners_copy(tasks, tmp_path / "out")
    with pytest.raises(UnusableInput, match=r"mae\.py:9"):
        wheel_for(tasks, "week").write_to(tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("listed", ["solutions", "checks", "../solutions/mae.py", ".", "nothing"])
def test_the_manifest_cannot_hand_out_the_answers(tmp_path, listed):
    manifest = {"autograder/manifest.toml": f'[kit]\nhanded_out = ["{listed}"]'}
    with pytest.raises(UnusableInput, match="handed_out has"):
        write_learners_copy(
            kit_of(tmp_path / "kit", OLD_STYLE | manifest).select(), tmp_path / "out"
        )


def test_a_new_wheel_replaces_the_assignments_older_one(kits, tmp_path):
    kit = kits["odd shapes"]
    other = wheel_for(kit.select(), "week 2 b").write_to(tmp_path)
    wheel_for(kit.select(), "week 2").write_to(tmp_path)
    smaller = wheel_for(kit.select(["statistics"]), "week 2").write_to(tmp_path)
    assert {*tmp_path.iterdir()} == {other, smaller}


def test_a_teachers_copy_is_the_kit_without_the_engine_or_anyones_work(tmp_path):
    write_teachers_copy(KIT, tmp_path / "first")
    copied = contents(tmp_path / "first")
    assert {name.split("/")[1] for name in copied if name.startswith("autograder/")} == {
        *("manifest.toml", "checks", "figures", "regression")
    }
    assert [*open_kit(tmp_path / "first").tasks] == [*KIT.tasks]
    shutil.copy(KIT.solutions / "ex01_line.py", tmp_path / "first" / "exercises")
    write(tmp_path / "first", dict.fromkeys(["data/a.csv~", "solutions/.a.py.swp"], "litter"))
    gradkit(paths.PACKAGE.parent, "author", "init", "../second", cwd=tmp_path / "first")
    assert contents(tmp_path / "second") == copied


@pytest.mark.parametrize("name", ["notes.txt", ".gitignore"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(UnusableInput, match="new or empty folder"):
            write_learners_copy(KIT.select(), out)
    assert contents(tmp_path) == {name: b"mine"}
