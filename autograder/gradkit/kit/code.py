"""Import the Python code that a kit keeps in its autograder/ folder."""

import contextlib
import functools
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from gradkit.errors import UnusableInput
from gradkit.kit.model import Kit

NOT_THE_KITS = {"gradkit", "checks", "figures", "recorded", "__pycache__"}

# Two kits may have a package of one name. Each gets its own modules back, found by their origin.
_set_aside: dict[str | None, dict[str, ModuleType]] = {}


def kit_object(kit: Kit, name: str) -> Any:
    """What a name such as `package.module:NAME` stands for."""
    module, _, attribute = name.partition(":")
    with running(kit):
        found = importlib.import_module(module)
        return getattr(found, attribute) if attribute else found


def checks_of(kit: Kit, exercise: str) -> ModuleType | None:
    return module_in(kit, "checks", exercise)


@functools.lru_cache(maxsize=256)
def module_in(kit: Kit, folder: str, name: str) -> ModuleType | None:
    """A file of checks/ or of figures/, if the kit has it."""
    path = kit.code / folder / f"{name}.py"
    if not path.is_file():
        return None
    module = ModuleType(f"_{folder}_{id(kit)}_{name}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where a dataclass looks for it
    with running(kit):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def module_at(kit: Kit, path: Path) -> Any:
    """By its path in autograder/."""
    if path.parent == Path("checks"):
        return checks_of(kit, path.stem)
    return kit_object(kit, ".".join(path.with_suffix("").parts).removesuffix(".__init__"))


def own_modules(kit: Kit) -> set[str]:
    """The top-level names that can be imported from the kit."""
    found = (path for path in kit.code.glob("*") if path.is_dir() or path.suffix == ".py")
    return {path.stem for path in found if path.stem.isidentifier()} - NOT_THE_KITS


@contextlib.contextmanager
def running(kit: Kit) -> Iterator[None]:
    """The kit's modules can be imported, and an error in one names its file and line."""
    _put_first(kit)
    try:
        yield
    except UnusableInput:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{f.filename}:{f.lineno}" for f in frames if _is_the_kits(kit, f.filename)]
        where = places[-1] if places else f"The code in {kit.code}"
        raise UnusableInput(f"{where} raises {type(error).__name__}: {error}") from error


def _is_the_kits(kit: Kit, file: str) -> bool:
    return (
        Path(file).is_relative_to(kit.root)
        and "gradkit" not in Path(file).relative_to(kit.root).parts
    )


@functools.lru_cache(maxsize=1)
def _put_first(kit: Kit) -> None:
    """Make this kit's modules win over any others of the same name.

    Its folder cannot simply go first on sys.path, since it may also hold another gradkit.
    """
    if str(kit.code) not in sys.path:
        sys.path.append(str(kit.code))
    importlib.invalidate_caches()
    for name in own_modules(kit):
        ours = PathFinder.find_spec(name, [str(kit.code)])
        theirs = getattr(importlib.util.find_spec(name), "origin", None)
        if ours and ours.loader and theirs != ours.origin:
            loaded = [each for each in sys.modules if each.partition(".")[0] == name]
            _set_aside[theirs] = {each: sys.modules.pop(each) for each in loaded}
            sys.modules.update(_set_aside.pop(ours.origin, {}))
            if name not in sys.modules:
                sys.modules[name] = importlib.util.module_from_spec(ours)
                ours.loader.exec_module(sys.modules[name])
