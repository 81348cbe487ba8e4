"""Make this wheel's gradkit the one that a notebook uses. The notebook's first cell runs this.

Nothing is written into Python's environment, which may be read-only or hold a teacher's gradkit.
The wheel is unpacked in the user's cache, and only this kernel and its commands look there.
"""

from __future__ import annotations  # so that an old Python gets as far as the message about it

import hashlib
import importlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ONLY_FOR_COMMANDS = {"click"}  # the kernel may keep an older one, since no check imports it
LAUNCHERS = {
    "gradkit": '#!/bin/sh\nexec "$GRADKIT_PYTHON" -P -m gradkit.in_a_notebook "$@"\n',
    "gradkit.cmd": '@"%GRADKIT_PYTHON%" -P -m gradkit.in_a_notebook %*\n',
}


class CannotSetUp(RuntimeError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return str(self).split("\n")


def set_up(package: str, wheel: bytes | None = None) -> None:
    """Without the wheel's bytes, it is the package that pip has installed."""
    if sys.version_info < OLDEST_PYTHON:
        raise CannotSetUp("The checks need Python 3.11 or later. Choose a newer kernel.")
    cache = _cache()
    home = _unpacked(cache, package, wheel) if wheel else Path(__file__).resolve().parent
    libraries = _libraries(cache, (home / "requirements.txt").read_text("utf-8").splitlines())
    commands = _made(cache / _name("commands", repr(LAUNCHERS).encode()), _write_launchers)
    _import_from(home, libraries)
    _put_first("PATH", [commands])
    _put_first("PYTHONPATH", [home, *libraries])
    os.environ.update(GRADKIT_KIT=str(home / "gradkit" / "_kit"), GRADKIT_PYTHON=sys.executable)
    print("The checks are ready.")


def _cache() -> Path:
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    for folder in (Path(usual, "gradkit-notebooks").expanduser(), Path.cwd() / ".gradkit"):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder.resolve()
    return Path(tempfile.mkdtemp(prefix="gradkit-")).resolve()


def _name(what: str, content: bytes) -> str:
    return f"{what}-{hashlib.sha256(content).hexdigest()[:12]}"


def _made(folder: Path, fill: Callable[[Path], object]) -> Path:
    """The folder appears whole or not at all, even if two notebooks start at once."""
    if not folder.is_dir():
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        try:
            fill(draft)
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder


def _unpacked(cache: Path, package: str, wheel: bytes) -> Path:
    try:
        archive = zipfile.ZipFile(io.BytesIO(wheel))
        return _made(cache / _name("wheel", wheel), archive.extractall) / package
    except (zipfile.BadZipFile, zlib.error) as error:
        raise CannotSetUp(
            "The .whl file is damaged. Get it again from where you got this notebook."
        ) from error


def _write_launchers(folder: Path) -> None:
    for name, text in LAUNCHERS.items():
        (folder / name).write_text(text, "utf-8")
        (folder / name).chmod(0o755)


def _libraries(cache: Path, requirements: list[str]) -> list[Path]:
    """A folder with the libraries that this Python lacks, if it lacks any."""
    if not (missing := [*_missing(requirements, cache)]):
        return []

    def install(folder: Path) -> None:
        print(f"Installing {', '.join(missing)}. This happens only once.")
        pip = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-user"]
        words = [*pip, "--target", str(folder / "site-packages"), *missing]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
        if done.returncode:
            said = "\n".join(done.stderr.strip().splitlines()[-2:])
            raise CannotSetUp(
                f"The checks need {', '.join(missing)}, and pip failed:\n{said}\n"
                "Connect to the network, or install that yourself. Then run this cell again."
            )

    name = _name("libraries", repr([sys.executable, sys.version, missing]).encode())
    return [_made(cache / name, install) / "site-packages"]


def _missing(requirements: list[str], cache: Path) -> Iterator[str]:
    """Those to install. One that is too old is refused: a second NumPy would break the kernel."""
    from packaging.requirements import Requirement  # every kernel has it

    path = [folder for folder in sys.path if not Path(folder).is_relative_to(cache)]
    for need in map(Requirement, requirements):
        if need.marker and not need.marker.evaluate():
            continue
        found = next(iter(metadata.distributions(name=need.name, path=path)), None)
        if found and need.specifier.contains(found.version, prereleases=True):
            continue
        wanted = f"{need.name}{need.specifier}"
        if found and need.name not in ONLY_FOR_COMMANDS:
            raise CannotSetUp(
                f"The checks need {wanted}, and this Python has {found.version}. In a new cell, "
                f'run  %pip install "{wanted}"  and then restart the kernel.'
            )
        yield wanted


def _import_from(code: Path, libraries: list[Path]) -> None:
    """Forget any other gradkit that this kernel has imported, and the code of its kit."""
    sys.path[:] = [str(code), *(folder for folder in sys.path if folder != str(code))]
    sys.path += [str(folder) for folder in libraries if str(folder) not in sys.path]
    importlib.invalidate_caches()
    if _lies_in("gradkit", code):
        return
    earlier = Path(os.environ.get("GRADKIT_KIT", code))
    for name in [*sys.modules]:
        if name.partition(".")[0] == "gradkit" or _lies_in(name, earlier):
            del sys.modules[name]


def _lies_in(module: str, folder: Path) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return Path(str(file)).is_relative_to(folder)


def _put_first(variable: str, folders: list[Path]) -> None:
    entries = [*map(str, folders), *os.environ.get(variable, "").split(os.pathsep)]
    os.environ[variable] = os.pathsep.join(dict.fromkeys(filter(None, entries)))
