"""Data flows one way, and the quick commands stay quick."""

import ast
import graphlib
import subprocess
import sys

import pytest

from gradkit import kit

# A part may import only from those before it.
LAYERS = [
    "errors kit files charts result",
    "manifest seeds",
    "load stubs formulas",
    "run",
    "judge",
    "checks",
    "diagnose",
    "engine",
    "debug views",
    "handcalc house",
    "learner",
    "release",
    "teacher",
    "cli",
    "__main__",
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts.split()}


def imports():
    paths = {
        path.relative_to(kit.PACKAGE.parent).with_suffix(""): path
        for path in kit.PACKAGE.rglob("*.py")
    }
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
            ours, theirs = module.split(".")[1], other.split(".")[1]
            assert ours == theirs or RANK[theirs] <= RANK[ours], f"{module} imports {other}"


@pytest.mark.parametrize("words", [["--help"], ["hint", "loss"], ["hint"]])
def test_help_and_hint_import_neither_pandas_nor_nbgrader(words, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "gradkit", *words]
    (tmp_path / "ex01_line.py").write_bytes((kit.EXERCISES / "ex01_line.py").read_bytes())
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pandas", "nbgrader"}
