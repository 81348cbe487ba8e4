"""Keep each function's checks between runs, until anything that made them changes."""

import atexit
import functools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from gradkit import paths
from gradkit.cache import keep, kept, recalled, version_of
from gradkit.judge.store import Store
from gradkit.kit import Kit
from gradkit.kit.code import own_modules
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
    stats = {name: path.stat() for name, path in kit.data_files().items()}
    stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    return version_of(_sources(kit), sys.version, np.__version__, stamps)


def _sources(kit: Kit) -> Iterator[Path]:
    folders = [kit.solutions, *(kit.code / name for name in sorted({"checks", *own_modules(kit)}))]
    for folder in (*folders, *(paths.PACKAGE / name for name in ENGINE)):
        yield from sorted(folder.rglob("*.py"))
    yield from sorted([*kit.code.glob("*.py"), *kit.code.glob("*.toml")])
    yield paths.PACKAGE / "messages.toml"
