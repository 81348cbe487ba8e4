"""Keep each function's checks between runs, until anything that made them changes."""

import ast
import atexit
import functools
import sys
from collections.abc import Callable

import numpy as np

from gradkit import paths
from gradkit.cache import keep, kept, recalled, version_of
from gradkit.judge.store import Store
from gradkit.kit import Kit
from gradkit.kit.code import own_modules
from gradkit.kit.manifest import MANIFEST
from gradkit.kit.solutions import Solution
from gradkit.kit.stubs import solutions_of
from gradkit.values.kinds import Value

ENGINE: tuple[str, ...] = ("kit", "values", "formulas", "load", "run", "judge")
ENGINE += ("reference", "infer", "record", "author")


def cached(kit: Kit, name: str, make: Callable[[], Store]) -> Store:
    return Store.from_bytes(cached_bytes(kit, name, lambda: make().to_bytes(small=False)))


def cached_bytes(kit: Kit, name: str, make: Callable[[], bytes]) -> bytes:
    return kept(fingerprint(kit), name, make)


class Notes:
    """Values that are worked out as they are needed, and kept for the next run when this ends."""

    def __init__(self, kit: Kit, name: str) -> None:
        self._key = fingerprint(kit), name
        content = recalled(*self._key)
        self._store, self._has_grown = Store.from_bytes(content) if content else Store(), False

    def get(self, key: str, work_out: Callable[[], Value]) -> Value:
        if key not in self._store:
            self._store[key] = work_out()
            if not self._has_grown:
                self._has_grown = True
                atexit.register(lambda: keep(*self._key, self._store.to_bytes(small=False)))
        return self._store[key]


@functools.lru_cache(maxsize=16)
def fingerprint(kit: Kit) -> str:
    """Changes with anything in the kit, or in how kits are recorded, that could change a check."""
    texts = [*sorted(kit.solutions.rglob("*.py")), *kit.code.glob(MANIFEST)]
    return version_of(texts, _surroundings(kit))


@functools.lru_cache(maxsize=16)
def code_fingerprint(kit: Kit) -> str:
    """The same, but it outlasts a change to lessons, examples, hints or points."""
    solutions = {name: _without_docstrings(one) for name, one in solutions_of(kit).items()}
    packages = sorted(kit.solutions.glob("*/**/*.py"))
    return version_of(packages, _surroundings(kit), solutions, kit.rules, kit.slots)


@functools.lru_cache(maxsize=16)
def _surroundings(kit: Kit) -> str:
    """All but the solutions and the manifest: the checks' code, the data and the engine."""
    folders = [kit.code / name for name in sorted({"checks", *own_modules(kit)})]
    folders += [paths.PACKAGE / name for name in ENGINE]
    files = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    files += [*sorted(kit.code.glob("*.py")), paths.PACKAGE / "messages.toml"]
    files += [path for path in sorted(kit.code.glob("*.toml")) if path.name != MANIFEST]
    stats = {name: path.stat() for name, path in kit.data_files().items()}
    stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    return version_of(files, sys.version, np.__version__, stamps)


def _without_docstrings(solution: Solution) -> tuple[str, list[list[str]]]:
    """Its syntax tree, and the text of its answers, in which a named mistake may replace some."""
    tree, lines = ast.parse(solution.text), solution.text.split("\n")
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.dump(tree), [lines[region.first : region.last] for region in solution.regions]
