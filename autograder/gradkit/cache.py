"""Keep what is slow to make between runs, in the user's cache folder."""

import contextlib
import hashlib
import os
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from gradkit.files import write_atomically

KEPT_DAYS = 14
SEAL = 4  # bytes that show whether a file is whole


def kept(version: str, name: str, make: Callable[[], bytes]) -> bytes:
    """`version` changes with whatever `make` uses. A broken cache only makes a command slower."""
    if (content := recalled(version, name)) is None:
        keep(version, name, content := make())
    return content


def recalled(version: str, name: str) -> bytes | None:
    with contextlib.suppress(OSError):
        stored = path.read_bytes() if (path := _path_of(version, name)) else b""
        if stored[:SEAL] == _seal(stored[SEAL:]):
            return stored[SEAL:]
    return None


def keep(version: str, name: str, content: bytes) -> None:
    if path := _path_of(version, name):
        with contextlib.suppress(OSError):
            if not path.parent.exists():
                _forget_old(path.parent.parent)
            write_atomically(path, _seal(content) + content)


def _path_of(version: str, name: str) -> Path | None:
    root = cache_folder()
    return root / version / hashlib.sha256(ascii(name).encode()).hexdigest()[:24] if root else None


def version_of(files: Iterable[Path], *more: object) -> str:
    digest = hashlib.sha256(ascii(more).encode())
    for path in files:
        digest.update(os.fsencode(path.name) + path.read_bytes())
    return digest.hexdigest()[:24]


def cache_folder() -> Path | None:
    try:
        import platformdirs
    except ModuleNotFoundError:  # a learner's copy does not install it
        return None
    return platformdirs.user_cache_path("gradkit", appauthor=False)


def _seal(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(SEAL)


def _forget_old(root: Path) -> None:
    import shutil  # slow to import

    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in root.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another process was quicker
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)
