"""The editor, Pyodide and its NumPy: downloaded once, checked, and kept in the user's cache."""

import base64
import contextlib
import hashlib
import http.client
import io
import re
import tarfile
import tomllib
import urllib.request
import zipfile
from collections.abc import Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically

SECONDS = 30
FOLDER = platformdirs.user_cache_path("gradkit-downloads", appauthor=False)
Package = dict[str, Any]


def editor_files() -> dict[str, bytes]:
    """Each package is one module. They import each other by file name, so nothing is bundled."""
    files, licences = {}, []
    for package, content in _downloaded("editor"):
        code, licence = _members(content, [*package["files"], "LICENSE"])
        by_file = re.sub(rb"""(?m)^((?:import|export) .* from )['"](.+)['"]""", _by_file, code)
        files[_module(package["name"])] = by_file
        licences.append(package["name"].encode() + b"\n\n" + licence)
    return files | {"editor-licences.txt": b"\n\n".join(licences)}


def python_files() -> dict[str, bytes]:
    """Some web hosts do not know .mjs or .whl, so those files get endings that all of them know."""
    ((pyodide, archive),), ((_, wheel),) = _downloaded("python"), _downloaded("numpy")
    names = [name.replace(".mjs", ".js") for name in pyodide["files"]]
    files = dict(zip(names, _members(archive, pyodide["files"]), strict=True))
    source = f"Pyodide, under the Mozilla Public License 2.0, is from {pyodide['url']}\n"
    return files | {"numpy.zip": _without_tests(wheel), "pyodide-licence.txt": source.encode()}


def _module(package: str) -> str:
    return package.lstrip("@").replace("/", "-") + ".js"


def _by_file(found: re.Match[bytes]) -> bytes:
    return found[1] + f'"./{_module(found[2].decode())}"'.encode()


def _members(archive: bytes, names: list[str]) -> Iterator[bytes]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for name in names:
            member = tar.extractfile(f"package/{name}")
            yield member.read() if member else b""


def _without_tests(wheel: bytes) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(wheel)) as whole, zipfile.ZipFile(content, "w") as smaller:
        for entry in whole.infolist():
            if not re.search(r"/(tests|f2py|include)/|\.(pyi|a)$", entry.filename):
                smaller.writestr(entry, whole.read(entry))
    return content.getvalue()


def _downloaded(group: str) -> list[tuple[Package, bytes]]:
    packages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[group]
    with ThreadPool(8) as pool:  # its threads do not hold up the end of the program
        return [*zip(packages, pool.map(_content, packages), strict=True)]


def _content(package: Package) -> bytes:
    url = package["url"]
    path = FOLDER / re.sub(r"\W*/\W*", "_", urlsplit(url).path).strip("_")
    if path.is_file() and _has_hash(content := path.read_bytes(), package["hash"]):
        return content
    advice = f"Try again with a network, or save that file as {path}"
    try:
        with urllib.request.urlopen(url, timeout=SECONDS) as response:
            content = bytes(response.read())
    except (OSError, http.client.HTTPException) as error:
        raise UnusableInput(f"{url} could not be downloaded ({error}). {advice}") from error
    if not _has_hash(content, package["hash"]):
        raise UnusableInput(f"{url} gave another file than the one that is expected. {advice}")
    with contextlib.suppress(OSError):
        write_atomically(path, content)
    return content


def _has_hash(content: bytes, expected: str) -> bool:
    method, _, digest = expected.partition("-")
    return hashlib.new(method, content).digest() == base64.b64decode(digest)
