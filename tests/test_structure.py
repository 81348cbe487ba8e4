"""Data flows one way, the engine knows no course, and the quick commands stay quick."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest

from corpus import KIT
from gradkit import messages, paths
from gradkit.kit.code import own_modules
from gradkit.kit.solutions import parameters_of

ENGINE = paths.PACKAGE
# Our parameters that are also plain words, or NumPy's letter for floats.
COMMON_WORDS = {"column", "f", "factor", "floor", "table", "target", "theta", "values", "x"}

# A part may import only from those before it.
LAYERS = [
    "errors paths messages files cache charts result",
    "kit seeds",
    "values formulas",
    "load",
    "run",
    "judge",
    "reference",
    "infer",
    "record",
    "standards",
    "diagnose",
    "engine",
    "figures",
    "debug views",
    "handcalc",
    "author",
    "learner",
    "pages",
    "release",
    "teacher",
    "views.notebook",
    "cli",
    "__main__ release.in_a_notebook",  # programs of their own
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts.split()}


def rank_of(module):
    name = module.removeprefix("gradkit.")
    return RANK.get(name, RANK[name.partition(".")[0]])


def imports():
    paths = {path.relative_to(ENGINE.parent).with_suffix(""): path for path in ENGINE.rglob("*.py")}
    modules = {".".join(name.parts).removesuffix(".__init__"): path for name, path in paths.items()}
    graph = {}
    for module, path in modules.items():
        nodes = [
            node
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom)
        ]
        named = [
            (f"{node.module}.{alias.name}", node.module) for node in nodes for alias in node.names
        ]
        graph[module] = {whole if whole in modules else parent for whole, parent in named} & {
            *modules
        } - {"gradkit"}
    return graph


def test_there_is_no_import_cycle():
    assert list(graphlib.TopologicalSorter(imports()).static_order())


def test_no_part_imports_from_a_later_one():
    for module, used in imports().items():
        for other in used:
            assert rank_of(other) <= rank_of(module), f"{module} imports {other}"


@pytest.mark.parametrize("words", [["--help"], ["hint", "loss"], ["hint"]])
def test_help_and_hint_import_neither_pandas_nor_nbgrader(words, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "gradkit", *words]
    (tmp_path / "ex01_line.py").write_bytes((KIT.root / "exercises" / "ex01_line.py").read_bytes())
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pandas", "nbgrader"}


def nodes():
    return [
        (path, node)
        for path in ENGINE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]


def texts():
    return [
        (path, n.value)
        for path, n in nodes()
        if isinstance(n, ast.Constant) and type(n.value) is str
    ]


def test_the_engine_imports_nothing_from_a_kit():
    modules = [n.module for _, n in nodes() if isinstance(n, ast.ImportFrom)]
    modules += [alias.name for _, n in nodes() if isinstance(n, ast.Import) for alias in n.names]
    assert not {name.partition(".")[0] for name in modules} & {*own_modules(KIT), *KIT.exercises}


def test_the_engine_names_no_exercise():
    names = {
        *KIT.tasks,
        *(name for task in KIT.tasks.values() for name in parameters_of(task.stub)),
    }
    telling = "|".join(
        [r"ex\d\d", *(name for name in KIT.tasks if "_" in name), "regression", "house"]
    )
    writes_a_zip = {path for path, node in nodes() if getattr(node, "attr", "") == "ZipFile"}
    named = ((path, text) for path, text in texts() if text in names - COMMON_WORDS)
    found = {(path.name, text) for path, text in named if text != "w" or path not in writes_a_zip}
    for path in (*ENGINE.rglob("*.py"), *ENGINE.rglob("*.toml")):
        found |= {
            (path.name, word) for word in re.findall(rf"\b({telling})\b", path.read_text("utf-8"))
        }
    assert found == set()


def test_each_message_that_is_asked_for_by_name_is_in_the_catalogue():
    calls = [n for _, n in nodes() if isinstance(n, ast.Call) and n.args]
    asked = {
        {"say": "", "cause": "cause."}[call.func.id] + call.args[0].value
        for call in calls
        if getattr(call.func, "id", "") in ("say", "cause")
        and isinstance(call.args[0], ast.Constant)
    }
    assert len(asked) > 100
    assert asked - {*messages.catalogue()} == set()
