"""Refuse what an author wrote that would silently do nothing."""

import ast
import builtins
import difflib
import functools
import importlib.util
import pkgutil
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.judge.spec import Spec
from gradkit.kit import Kit
from gradkit.kit.code import checks_of


@functools.lru_cache(maxsize=16)
def audit(kit: Kit) -> None:
    for name in kit.rules.banned_calls:
        if _is_a_module(name):
            raise UnusableInput(
                f"The manifest's banned_calls has {name!r}, which is a module and no function. "
                f'To ban all of it, write banned_libraries = ["{name}"].'
            )
        if not _is_a_function(name):
            raise UnusableInput(
                f"The manifest's banned_calls has {name!r}, which is no function. "
                'Write it in full, as in "numpy.median", or name a built-in one, as in "sorted".'
            )
    for path in sorted(kit.code.glob("checks/[!_.]*.py")):
        if path.stem not in kit.exercises:
            close = difflib.get_close_matches(path.stem, kit.exercises, n=1, cutoff=0)
            raise UnusableInput(f"{path} is named after no exercise. Did you mean {close[0]}.py?")


def audit_checks(kit: Kit, exercise: str) -> None:
    if module := checks_of(kit, exercise):
        kept = [one.name for one in vars(module).values() if isinstance(one, Spec)]
        for node in ast.walk(ast.parse(Path(str(module.__file__)).read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id="Spec"), args=[ast.Constant(str(name)), *_]):
                    if name not in kept:
                        raise UnusableInput(
                            f"{module.__file__}:{node.lineno}: keep this Spec in a variable of "
                            f'its own, as in {name} = Spec("{name}").'
                        )


def _is_a_module(name: str) -> bool:
    try:
        return not _is_a_function(name) and importlib.util.find_spec(name) is not None
    except (ImportError, ValueError):
        return False


def _is_a_function(name: str) -> bool:
    module, _, last = name.rpartition(".")
    try:
        holder = pkgutil.resolve_name(f"{module}:") if module else builtins
    except (ImportError, ValueError):
        return False
    return callable(vars(holder).get(last))
