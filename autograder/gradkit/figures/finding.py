"""A lesson's figures: from the recording in a learner's copy, or else from the kit's code."""

import functools

from gradkit.figures.frames import Figure
from gradkit.judge.store import Store
from gradkit.kit import Kit


def file_of(lesson: str) -> str:
    return f"figures/{lesson}.zip"


@functools.lru_cache(maxsize=32)
def figures_of(kit: Kit, lesson: str) -> dict[str, Figure]:
    if kit.is_learners_copy:
        path = kit.recorded / file_of(lesson)
        store = Store.from_bytes(path.read_bytes()) if path.exists() else Store()
    else:
        from gradkit.figures.recording import recorded

        store = Store.from_bytes(recorded(kit, lesson))
    return {name: Figure(**fields) for name, fields in store.items()}
