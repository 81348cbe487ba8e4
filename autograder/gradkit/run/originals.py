"""Undo a change to a library, such as `np.random.seed = 42`, which would break other functions."""

import dis
import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

SETS_AN_ATTRIBUTE = {dis.opmap["STORE_ATTR"], dis.opmap["DELETE_ATTR"]}
MISSING = object()


class Originals:
    def __init__(self) -> None:
        self._names: set[str] = set()
        self._searched = (0, 0)
        self._kept: dict[tuple[int, str], tuple[Any, Any]] = {}
        self._folder, self._depth = Path.cwd(), sys.getrecursionlimit()

    def guard_against(self, code: CodeType) -> None:
        self._names.update(_may_assign(code))
        self.remember()

    def remember(self) -> None:
        if not self._names or self._searched == (len(self._names), len(sys.modules)):
            return
        self._searched = len(self._names), len(sys.modules)
        for owner in _owners():
            for name in {n for holder in _holders(owner) for n in self._names & holder.keys()}:
                self._kept.setdefault((id(owner), name), (owner, _stored(owner, name)))

    def restore(self) -> list[str]:
        """Returns the names of what had been replaced."""
        replaced = []
        for (_, name), (owner, value) in self._kept.items():
            if _stored(owner, name) is not value:
                setattr(owner, name, value)
                replaced.append(f"{owner.__name__}.{name}")
        return replaced

    def restore_settings(self) -> None:
        warnings.simplefilter("ignore")
        sys.setrecursionlimit(max(self._depth, sys.getrecursionlimit()))
        os.chdir(self._folder)


def _may_assign(code: CodeType) -> Iterator[str]:
    """The public attributes that this code may set or delete."""
    if SETS_AN_ATTRIBUTE.intersection(code.co_code[::2]):  # much quicker than to disassemble it
        names = (
            one.argval for one in dis.get_instructions(code) if one.opcode in SETS_AN_ATTRIBUTE
        )
        yield from (name for name in names if not name.startswith("_"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _may_assign(constant)
        elif isinstance(constant, str) and {"setattr", "delattr"}.intersection(code.co_names):
            yield constant


def _owners() -> Iterator[Any]:
    """The libraries' public modules, and the classes at the top of each."""
    for name, module in [*sys.modules.items()]:
        is_library = type(module) is ModuleType
        if is_library and "._" not in f".{name}":
            yield module
            if "." not in name:
                yield from [one for one in vars(module).values() if isinstance(one, type)]


def _holders(owner: Any) -> list[Mapping[str, Any]]:
    return [*map(vars, owner.__mro__ if isinstance(owner, type) else [owner])]


def _stored(owner: Any, name: str) -> Any:
    return next((holder[name] for holder in _holders(owner) if name in holder), MISSING)
