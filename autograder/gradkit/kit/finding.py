"""Find the kit that a command is about."""

import functools
import os
from pathlib import Path

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.kit import manifest
from gradkit.kit.model import RECORDED, Kit
from gradkit.kit.solutions import MARKER

KIT_VARIABLE = "GRADKIT_KIT"  # a notebook's first cell sets it, for the commands that it runs


def find_kit(given: Path | None = None, near: Path | None = None) -> Kit:
    """The given kit, or the one that `near` or the working folder is in, or the bundled one."""
    if not given and os.environ.get(KIT_VARIABLE):
        given = Path(os.environ[KIT_VARIABLE])
    if given and not _is_a_kit(given) and given.resolve().name == "solutions":
        given = given.resolve().parent
    if given:
        return open_kit(given)
    for start in [start.resolve() for start in (near, Path.cwd()) if start]:
        for folder in (start, *start.parents):
            if _is_a_kit(folder):
                return open_kit(folder)
    return open_kit(paths.BUNDLED)


def open_kit(folder: Path) -> Kit:
    root = folder.resolve()
    if not (root / "solutions").is_dir() and not (root / RECORDED).is_dir():
        raise UnusableInput(f"{folder} is not a kit: it has no folder called solutions.")
    if (root / "autograder" / "gradkit" / manifest.MANIFEST).exists():
        raise UnusableInput(
            f"{folder} is a copy of gradkit 0.1, whose manifest and checks lie inside the engine. "
            "The changelog says how to move them."
        )
    watched = [*(root / "solutions").glob("*.py"), *(root / "autograder").glob("*.toml")]
    watched += [*(root / "autograder").glob("checks/*.py"), *(root / RECORDED).glob("*.json")]
    return _opened(root, hash(frozenset((path, path.read_bytes()) for path in watched)))


@functools.lru_cache(maxsize=16)
def _opened(root: Path, version: int) -> Kit:
    """`version` is only part of the cache's key, so that an edited kit is read again."""
    kit = Kit(root, root.name, reopen=open_kit)
    manifest.fill(kit)
    return kit


def _is_a_kit(folder: Path) -> bool:
    try:
        texts = (path.read_text("latin-1") for path in (folder / "solutions").glob("*.py"))
        return (folder / RECORDED).is_dir() or any(map(MARKER.search, texts))
    except OSError:
        return False
