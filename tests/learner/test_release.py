import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from gradkit import kit, stubs
from gradkit.errors import UnusableInput
from gradkit.release import write_learners_copy, write_teachers_copy

SEED = "f00dfeedf00dfeedf00dfeedf00dfeed"
SHORTEST_TELLING = 16  # characters without spaces: `return w, b` gives nothing away


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    out = tmp_path_factory.mktemp("release") / "course"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADKIT_SEED", SEED)
        write_learners_copy(out)
    return out


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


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


def squeezed(text):
    return re.sub(r"\s", "", text)


def telling(lines):
    found = {squeezed(line.partition("#")[0]) for line in lines}
    return {line for line in found if len(line) >= SHORTEST_TELLING and "import" not in line}


def secret_lines():
    solutions = "".join(path.read_text("utf-8") for path in kit.SOLUTIONS.glob("*.py"))
    answers = [
        line for match in stubs.SOLUTION.finditer(solutions) for line in match[0].split("\n")
    ]
    hidden = ast.parse((kit.PACKAGE / "judge" / "hidden.py").read_text("utf-8"))
    simple = (
        node for node in ast.walk(hidden) if isinstance(node, ast.Assign | ast.Expr | ast.Return)
    )
    source = (kit.PACKAGE / "judge" / "hidden.py").read_text("utf-8").split("\n")
    return telling([*answers, *(source[node.lineno - 1] for node in simple), SEED])


def leaks(folder):
    secrets = secret_lines()
    texts = {
        name: squeezed(data.decode(errors="replace")) for name, data in contents(folder).items()
    }
    return sorted((name, line) for name, text in texts.items() for line in secrets if line in text)


def test_no_file_holds_a_solution_a_hidden_check_or_the_seed(copy):
    assert not set(leaks(copy))


def test_the_search_finds_both_in_the_teachers_copy(tmp_path):
    write_teachers_copy(tmp_path)
    found = {name for name, _ in leaks(tmp_path)}
    assert found >= {f"solutions/{path.name}" for path in kit.SOLUTIONS.glob("ex*.py")}
    assert "autograder/gradkit/judge/hidden.py" in found
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["optional-dependencies"]["teacher"][0].startswith("nbgrader")


def test_what_is_in_the_copy(copy):
    top = {"README.md", "pyproject.toml", ".gitignore"}
    assert {p.name for p in copy.iterdir()} == top | {
        "autograder",
        "data",
        "docs",
        "exercises",
        "handcalc",
    }
    assert not [name for name in contents(copy) if re.search(r"teacher|hidden|\.pyc", name)]
    project = tomllib.loads((copy / "pyproject.toml").read_text("utf-8"))["project"]
    names = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert {"numpy", "pytest", "watchfiles"} <= names
    assert not names & {"nbgrader", "ruff"}


def test_the_copy_imports_nothing_that_it_lacks(copy):
    package = copy / "autograder"
    for name, source in contents(package).items():
        for node in ast.parse(source).body if name.endswith(".py") else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("gradkit"):
                path = package / node.module.replace(".", "/")
                if path.is_dir() and "import" not in (path / "__init__.py").read_text("utf-8"):
                    assert all([*path.glob(f"{each.name}*")] for each in node.names), name
                else:
                    assert path.is_dir() or path.with_suffix(".py").is_file(), name


def test_the_copy_runs_by_itself(copy, tmp_path):
    course = shutil.copytree(copy, tmp_path / "course")

    def gradkit(*words, status=0):
        return python(course / "autograder", "-m", "gradkit", *words, cwd=course, status=status)

    assert "release" not in gradkit("--help")
    assert "no hidden checks" in gradkit("check", "--hidden", status=2)
    for path in kit.SOLUTIONS.glob("ex*.py"):
        shutil.copy(path, course / "exercises")
    assert "100 of 100 points" in gradkit("check")
    assert '"converged": true' in gradkit("train", "--json")
    gradkit("reset", "ex02")
    assert (course / "exercises" / "ex02_loss.py").read_bytes() == contents(copy)[
        "exercises/ex02_loss.py"
    ]
    said = python(course / "autograder", "-m", "pytest", "-k", "ex02", cwd=course, status=1)
    assert "Next: write predict" in said


def test_a_wheels_layout_gives_the_same_copy_whatever_lies_about_in_it(copy, tmp_path):
    write_teachers_copy(tmp_path / "kit")
    package = shutil.move(
        tmp_path / "kit" / "autograder" / "gradkit", tmp_path / "site" / "gradkit"
    )
    shutil.move(tmp_path / "kit", package / "_kit")
    shutil.copy(kit.SOLUTIONS / "ex01_line.py", package / "_kit" / "exercises")
    for litter in ("hidden.py~", "hidden.py.orig", ".hidden.py.swp", "#hidden.py#"):
        shutil.copy(package / "judge" / "hidden.py", package / "judge" / litter)
    python(package.parent, "-m", "gradkit", "release", "course", cwd=tmp_path)
    assert contents(tmp_path / "course") == contents(copy)


@pytest.mark.parametrize("name", ["notes.txt", ".gitignore"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(UnusableInput, match="new or empty folder"):
            write_learners_copy(out)
    assert contents(tmp_path) == {name: b"mine"}
