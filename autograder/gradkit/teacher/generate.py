"""Write the kit's generated folders again. A file may hold someone's work, so it is backed up."""

from collections.abc import Iterator

from gradkit import kit, stubs
from gradkit.files import write_atomically
from gradkit.handcalc.pages import folder_files
from gradkit.learner.home import nearby
from gradkit.learner.reset import back_up
from gradkit.load.work import decode


def regenerate() -> Iterator[str]:
    for folder, files in {
        kit.EXERCISES: stubs.exercise_files(),
        kit.HANDCALC: folder_files(),
    }.items():
        for name, text in files.items():
            path = folder / name
            if path.exists() and decode(path.read_bytes()) == text:
                continue
            kept = f", and kept the old one as {nearby(back_up(path))}" if path.exists() else ""
            write_atomically(path, text)
            yield f"Wrote {nearby(path)}{kept}."
