"""The wheel that goes beside a notebook, and the cell that sets it up.

It holds a learners' copy under a package name of its own. So it cannot collide with gradkit or
with another assignment's wheel, even for one who installs it with pip.
"""

import base64
import csv
import hashlib
import io
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from gradkit.files import write_atomically, zipped
from gradkit.kit import Task
from gradkit.release.contents import Files, encoded, learners_files, under, when_installed
from gradkit.release.project import libraries_of, requirements

FOR_CHECKS_AND_HINTS = ("click", "jinja2", "numpy", "psutil")
ONLY_IN_A_WHEEL = {"setting_up.py": "__init__.py", "in_a_notebook.py": "gradkit/in_a_notebook.py"}
TAG = "py3-none-any"
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Wheel:
    name: str
    content: bytes

    def write_to(self, folder: Path) -> Path:
        """It replaces the assignment's older wheel, which may hold other exercises."""
        write_atomically(path := folder / self.name, self.content)
        start, any_checksum = self.name.partition("-")[0][:-8], "[0-9a-f]" * 8
        for older in {*folder.glob(f"{start}{any_checksum}-*-{TAG}.whl")} - {path}:
            older.unlink()
        return path


def wheel_for(tasks: Sequence[Task], name: str) -> Wheel:
    package = _package(tasks, name)
    known = requirements()
    needs = {**libraries_of(tasks), **{one: known[one] for one in FOR_CHECKS_AND_HINTS}}
    own = {place: (HERE / file).read_bytes() for file, place in ONLY_IN_A_WHEEL.items()}
    own |= encoded({"requirements.txt": "".join(f"{line}\n" for line in needs.values())})
    copy = {when_installed(path): content for path, content in learners_files(tasks).items()}
    files = under(package, copy | own)
    return Wheel(wheel_name(tasks, name), zipped(_with_metadata(files, package, [*needs.values()])))


def wheel_name(tasks: Sequence[Task], name: str) -> str:
    return f"{_package(tasks, name)}-{metadata.version('gradkit')}-{TAG}.whl"


def first_cell(tasks: Sequence[Task], name: str) -> str:
    template = (HERE / "first_cell.txt").read_text("utf-8").rstrip()
    return template.replace("WHEEL", wheel_name(tasks, name))


def _package(tasks: Sequence[Task], name: str) -> str:
    """Two courses may each have a week 2, and a student may keep both wheels in one folder."""
    identity = json.dumps([name, tasks[0].kit.title, [task.stub for task in tasks]])
    words = re.findall(r"[a-z0-9]+", name.lower()[:24])
    return "_".join(["gradkit", *words, f"{zlib.crc32(identity.encode()):08x}"])


def _with_metadata(files: Files, package: str, needs: Sequence[str]) -> Files:
    about = metadata.metadata("gradkit")
    info = f"{package}-{about['Version']}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {package}", f"Version: {about['Version']}"]
    fields += [f"Requires-Python: {about['Requires-Python']}"]
    fields += [f"Requires-Dist: {line}" for line in needs]
    wheel = f"Wheel-Version: 1.0\nGenerator: gradkit\nRoot-Is-Purelib: true\nTag: {TAG}\n"
    files = dict(sorted(files.items()))
    files |= under(info, encoded({"METADATA": "\n".join([*fields, ""]), "WHEEL": wheel}))
    record = io.StringIO()
    rows = [(name, _digest(content), len(content)) for name, content in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    return files | encoded({f"{info}/RECORD": record.getvalue()})


def _digest(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={digest.decode().rstrip('=')}"
