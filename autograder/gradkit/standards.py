"""Where a function's standard comes from: a recording in a learner's copy, or else the solution."""

import functools
import zipfile
import zlib

from gradkit.errors import UnusableInput
from gradkit.judge.answers import Answers
from gradkit.judge.standard import Standard
from gradkit.judge.store import Store
from gradkit.judge.suite import Suite, visible_suite
from gradkit.kit import Kit, Task
from gradkit.seeds import NO_HIDDEN_CHECKS


def standard_of(task: Task) -> Standard:
    return _standard(task.kit, task.name)


def suites_of(task: Task, seed: str | None) -> list[Suite]:
    """The visible suite and, with a seed, the hidden one."""
    standard = standard_of(task)
    if seed is None:
        return [visible_suite(standard)]
    if task.kit.is_learners_copy:
        raise UnusableInput(NO_HIDDEN_CHECKS)
    from gradkit.record.hidden import hidden_suite

    return [visible_suite(standard), hidden_suite(standard, seed)]


def file_of(task: Task, what: str) -> str:
    """Its recording of "checks" or of "mistakes". Names that differ by case get files apart."""
    return f"{task.name}-{zlib.crc32(task.name.encode()) % 1000:03}-{what}.zip"


@functools.lru_cache(maxsize=256)
def _standard(kit: Kit, name: str) -> Standard:
    task = kit.tasks[name]
    if kit.is_learners_copy:
        return Standard(task, Answers(_read(task, "checks"), lambda: _read(task, "mistakes")))
    try:
        from gradkit.record.keeping import cached
    except ModuleNotFoundError as error:
        raise UnusableInput(
            f"{kit.root} is a teacher's kit, and needs the whole of gradkit."
        ) from error
    from gradkit.record.on_demand import AnswersOnDemand

    def made() -> Store:
        from gradkit.record.visible import make

        return make(task)

    return AnswersOnDemand(task, cached(kit, name, made)).standard


def _read(task: Task, what: str) -> Store:
    path = task.kit.recorded / file_of(task, what)
    try:
        return Store.from_bytes(path.read_bytes())
    except (OSError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise UnusableInput(
            f"{path} is missing or damaged. Get a new copy of the course."
        ) from error
