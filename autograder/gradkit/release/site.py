"""Write the pages as static files. They are made from a learners' copy, so they hold no more."""

import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from gradkit.files import write_together, zipped
from gradkit.kit import Task, open_kit
from gradkit.pages.building import Pages, static_files
from gradkit.pages.downloads import editor_files, python_files
from gradkit.release.contents import Files, learners_files, under
from gradkit.release.copies import refuse_unless_free

PURE_LIBRARIES = ("click", "jinja2", "markupsafe")
NOT_FOR_A_BROWSER = ("docs/", "exercises/test_", "exercises/conftest.py", "handcalc/")


def write_site(tasks: Sequence[Task], out: Path) -> tuple[int, list[str]]:
    """Returns its size in bytes, and the flaws of its pages."""
    refuse_unless_free(out, tasks[0].kit)
    vendor = editor_files() | python_files()
    copy = learners_files(tasks)
    course = {name: copy[name] for name in copy if not name.startswith(NOT_FOR_A_BROWSER)}
    pages, flaws = _pages(copy, is_whole=len(tasks) == len(tasks[0].kit.tasks))
    files = pages | static_files() | under("vendor", vendor)
    files |= {"course.zip": zipped(course | under("libraries", _libraries())), ".nojekyll": b""}
    write_together({out / name: content for name, content in files.items()})
    return sum(map(len, files.values())), flaws


def _pages(copy: Files, is_whole: bool) -> tuple[Files, list[str]]:
    """In a part of a course, a link to another part is no flaw."""
    with tempfile.TemporaryDirectory() as folder:
        write_together({Path(folder, name): content for name, content in copy.items()})
        kit = open_kit(Path(folder))
        pages = Pages(kit, is_static=True)
        files = {path: pages.page(path).encode() for path in pages.paths}
        files |= {name: copy[name] for name in kit.data_files()}
        return files, [*pages.flaws(with_links=is_whole)]


def _libraries() -> Files:
    """Those that the engine needs and that are plain Python, as installed here, with licences."""
    files = (file for name in PURE_LIBRARIES for file in metadata.files(name) or ())
    wanted = (file for file in files if file.suffix == ".py" or "LICENSE" in file.name)
    return {file.as_posix(): file.read_binary() for file in wanted}
