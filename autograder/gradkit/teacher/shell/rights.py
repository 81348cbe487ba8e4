"""What a student's notebook may read, write and reach."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/shm")
PERSONAL = ("/home", "/Users", "/root", "/tmp", "/var/tmp", "/private/tmp", "/dev", "/run/user")
IN_THE_HOME = (".cache/matplotlib", ".config/matplotlib", ".matplotlib", ".fonts", ".local/lib")


@dataclass(frozen=True)
class Rights:
    """The system's files and these, but never a private one."""

    private: set[Path]
    course: Path  # which is closed, like every personal folder, but for what is named
    readable: set[Path] = field(default_factory=set)
    shared: set[Path] = field(default_factory=set)  # where every student's notebook may write
    network: bool = False

    def allowing(self, kind: str, path: Path) -> "Rights":
        """What the teacher's own notebook did, with the rest of the folder if that is harmless."""
        if _within(path, self.private) or path.is_relative_to("/dev"):
            return self
        guarded = [*self.private, Path.home().resolve()]
        if kind != "write":
            guarded.append(Path(tempfile.gettempdir()).resolve())
        is_harmless = not any(one.is_relative_to(path.parent) for one in guarded)
        if not is_harmless and not path.is_file():
            return self
        granted = {path.parent if is_harmless else path}
        is_a_setting = any(part.startswith(".") for part in path.parts)
        if kind == "write" and not is_a_setting:
            return replace(self, shared=self.shared | granted)
        return replace(self, readable=self.readable | granted)

    def listed(self) -> dict[str, Any]:
        """Landlock only grants, so each folder above a private path is taken apart."""
        personal = [*map(Path, (*PERSONAL, tempfile.gettempdir())), self.course, Path.home()]
        system = Path(self.course.anchor)
        closed = {path.resolve() for path in personal} - {system}
        readable = {*without(system, self.private | closed)}
        for root in sorted({*self.readable, *(Path.home() / name for name in IN_THE_HOME)}):
            if not _within(root := root.resolve(), readable):
                readable.update(without(root, self.private))
        writable = [*map(Path, DEVICES), *self.shared]
        writable = [path for root in writable for path in without(root.resolve(), self.private)]
        paths = {"readable": readable, "writable": writable, "private": self.private}
        return {key: [*map(os.fspath, paths[key])] for key in paths} | {"network": self.network}


def without(root: Path, private: set[Path]) -> Iterator[Path]:
    """The fewest paths that hold all of a folder but for its private parts."""
    below = {path for path in private if path.is_relative_to(root)}
    if _within(root, private):
        return
    if not below:
        yield root
        return
    with contextlib.suppress(OSError):
        for path in root.iterdir():
            if not path.is_symlink():
                yield from without(path, below)


def _within(path: Path, roots: Iterable[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(roots)
