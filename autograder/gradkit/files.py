"""Write files so that a failure or an interruption loses nothing, with errors in plain words."""

import contextlib
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from gradkit.errors import UnusableInput


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    write_together({path: content}, mode)


def write_together(files: Mapping[Path, str | bytes], mode: int = 0o666) -> None:
    """No file is replaced until all are on the disk. Then they are replaced in order."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            with writing(path):
                if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
                    path.write_bytes(data)
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = _target(path).with_name(f".{secrets.token_hex(8)}.tmp")
                with open(drafts[path], "xb", opener=partial(os.open, mode=mode)) as draft:
                    draft.write(data)
        for path in [*drafts]:
            with writing(path):
                drafts[path].replace(_target(path))
            del drafts[path]
    finally:
        for left in drafts.values():
            with contextlib.suppress(OSError):
                left.unlink()


def zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    """The same bytes on every day and system. A file that starts with #! may be run."""
    import zipfile  # which the quick commands have no use for

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = comment
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permissions these are
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Have a failure name this path, and not a draft of it."""
    try:
        yield
    except OSError as error:
        cause = f"cannot be written: {_cause(path, error)}"
        raise OSError(error.errno, cause, str(path)) from error


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    needed = [*inputs]
    for output in outputs:
        for path in needed:
            if _are_one_file(output, path):
                raise UnusableInput(f"--out would overwrite {path}. Choose another.")


def _are_one_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def _target(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def _cause(path: Path, error: OSError) -> str:
    with contextlib.suppress(OSError):
        if path.is_dir() and error.filename == str(path):
            return "a folder has that name."
        for parent in path.parents:
            if parent.is_file():
                return f"{parent} is a file, where a folder is needed."
    if isinstance(error, PermissionError):
        return "it or its folder is read-only, or another program, such as Excel, has it open."
    return f"{error.strerror or error}."
