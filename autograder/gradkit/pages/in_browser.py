"""The static site's Python. The browser keeps the learner's files, and sends them each time."""

import json
import os
import warnings
from pathlib import Path
from typing import Any

import gradkit.diagnose.diagnosis  # noqa: F401 (now, so that the first mistake is named as fast)
from gradkit import paths
from gradkit.kit import open_kit
from gradkit.pages.desk import Desk
from gradkit.pages.editing import Text, as_bytes
from gradkit.run.in_process import GuestLauncher

KEPT = ("exercises/*.py", "handcalc/*.txt", ".gradkit/*.json")


class Browser:
    def __init__(self) -> None:
        self._root = paths.BUNDLED
        os.chdir(self._root)
        warnings.simplefilter("ignore")
        folder = self._root / "exercises"
        launcher: Any = GuestLauncher(folder)
        self._desk = Desk(open_kit(self._root), folder, launcher, is_static=True)

    def answer(self, message: str) -> str:
        """In JSON. The answer comes with the files that the request changed."""
        request, arguments, files = json.loads(message)
        for name, text in files.items():
            (self._root / name).parent.mkdir(exist_ok=True)
            (self._root / name).write_bytes(as_bytes(text))
        before = self._files()
        answer = self._desk.answer(request, arguments)
        after = self._files()
        changed = {n: vars(Text.of(data)) for n, data in after.items() if data != before.get(n)}
        return json.dumps([answer, changed])

    def _files(self) -> dict[str, bytes]:
        found = (path for pattern in KEPT for path in Path().glob(pattern))
        return {path.as_posix(): path.read_bytes() for path in found}
