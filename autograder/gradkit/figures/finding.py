"""A lesson's figures: from the recording in a learner's copy, or else from the kit's code."""

import functools
from collections.abc import Sequence

from gradkit.errors import UnusableInput
from gradkit.figures.frames import Figure
from gradkit.judge.store import Store
from gradkit.kit import Kit, Task
from gradkit.kit.lessons import Picture, lessons_of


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


def figure_for(kit: Kit, lesson: str, picture: Picture) -> Figure:
    if picture.figure not in (figures := figures_of(kit, lesson)):
        raise UnusableInput(
            f"The lesson {lesson} shows figure:{picture.figure}, and "
            f"autograder/figures/{lesson}.py has no @figure of that name."
        )
    return figures[picture.figure]


def recorded_figures(tasks: Sequence[Task]) -> dict[str, bytes]:
    """For a learners' copy with these tasks, by path in its recorded folder."""
    from gradkit.figures.recording import recorded

    kit, files = tasks[0].kit, {}
    included = {task.exercise for task in kit.with_needs(tasks)}
    for name, lesson in lessons_of(kit).items():
        is_handed_out = name in included or not lesson.tasks
        for picture in lesson.pictures if is_handed_out else ():
            figure_for(kit, name, picture)  # which refuses one that is not there
            files[file_of(name)] = recorded(kit, name)
    return files
