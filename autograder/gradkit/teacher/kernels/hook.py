"""Copied as sitecustomize.py for a student's kernel, whose Python may be old and lack gradkit."""

from __future__ import annotations

import contextlib
import errno
import json
import os
import sys
from pathlib import Path
from typing import Any

RULES = "rules.json"
ONE_PATH = ("open", "os.listdir", "os.scandir", "os.remove", "os.truncate", "sqlite3.connect")
PATHS_OF = {**dict.fromkeys(ONE_PATH, 1), "os.rename": 2, "os.link": 2}


def refuse(private: list[str], own: list[str]) -> None:
    hidden, allowed = tuple(map(_as_a_folder, private)), tuple(map(_as_a_folder, own))

    def audit(event: str, args: tuple[Any, ...]) -> None:
        for name in args[: PATHS_OF.get(event, 0)]:
            if isinstance(name, (str, bytes, os.PathLike)):
                named = os.fsdecode(name)
                if event == "sqlite3.connect" and named.startswith("file:"):
                    named = named[len("file:") :].partition("?")[0]
                path = _as_a_folder(named)
                if path.startswith(hidden) and not path.startswith(allowed):
                    raise PermissionError(errno.EACCES, "This file is the teacher's", named)

    sys.addaudithook(audit)


def _as_a_folder(path: str) -> str:
    """macOS and Windows take a name in any capitals."""
    real = os.path.realpath(path) + os.sep
    return real if sys.platform == "linux" else real.casefold()


def _run_the_usual_one(here: Path) -> None:
    sys.path[:] = [folder for folder in sys.path if Path(folder) != here]
    ours = sys.modules.pop(__name__)
    with contextlib.suppress(ImportError):
        __import__(__name__)
    sys.modules.setdefault(__name__, ours)


if __name__ == "sitecustomize":
    refuse(**json.loads(Path(__file__).with_name(RULES).read_bytes()))
    _run_the_usual_one(Path(__file__).parent)
