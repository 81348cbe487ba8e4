"""Write a kit's generated folders again. A file may hold someone's work, so it is backed up."""

from collections.abc import Iterator

from gradkit.files import write_atomically
from gradkit.handcalc.markdown import folder_files
from gradkit.kit import Kit
from gradkit.kit.stubs import exercise_files
from gradkit.learner.home import nearby
from gradkit.learner.reset import back_up
from gradkit.load.work import decode


def regenerate(kit: Kit) -> Iterator[str]:
    folders = {"exercises": exercise_files(kit.select()), "handcalc": folder_files(kit.select())}
    for folder, files in folders.items():
        for name, text in files.items():
            path = kit.root / folder / name
            if path.exists() and decode(path.read_bytes()) == text:
                continue
            kept = f", and kept the old one as {nearby(back_up(path))}" if path.exists() else ""
            write_atomically(path, text)
            yield f"Wrote {nearby(path)}{kept}."
