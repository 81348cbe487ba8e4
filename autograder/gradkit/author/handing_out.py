"""What a learner's copy has in place of a kit's solutions and formulas."""

import functools
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path

from gradkit import paths
from gradkit.author.leaks import leaks
from gradkit.author.recording import record, starting_point
from gradkit.author.redacting import Formulas, redactor_for, with_solved_for
from gradkit.cache import kept
from gradkit.errors import UnusableInput
from gradkit.files import write_together
from gradkit.judge.store import Store, digest
from gradkit.kit import Task
from gradkit.kit.manifest import OUTLINE, outline_of
from gradkit.kit.stubs import STUBS, stubs_for
from gradkit.record.keeping import cached_bytes, code_fingerprint
from gradkit.run.workers import cores, pool_of
from gradkit.standards import file_of, standard_of

SECONDS_ALONE = 1
MOST_WORKERS = 8
TAKES_A_WHILE = (
    "Recording what each known mistake gives, for the learners' copy. "
    "This can take a minute, and is kept until the kit's code changes."
)
REHEARSAL = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from gradkit.engine import Grader
from gradkit.kit import open_kit
from gradkit.load.work import read_folder
kit = open_kit(pathlib.Path.cwd())
with Grader(None, kit.select()) as grader:
    result = grader.grade(read_folder(pathlib.Path(sys.argv[2]), kit))
sys.exit("\\n".join(result.functions[name].message(name) for name in result.named("failed")) or 0)
"""


def learners_code(tasks: Sequence[Task]) -> dict[str, bytes]:
    """By path in autograder/. The earlier functions that the tasks build on are there too."""
    kit = tasks[0].kit
    included = tuple(kit.with_needs(tasks))
    redactor = redactor_for(included)
    for leak in leaks(included, [*kit.tasks.values()]):
        raise UnusableInput(leak)
    texts = {f"recorded/{STUBS}/{name}": text for name, text in stubs_for(tasks).items()}
    texts |= {f"recorded/{OUTLINE}": outline_of(kit, tasks, included)} | redactor.files()
    files = {name: text.encode() for name, text in texts.items()}
    for recordings in _all_recordings(included):
        files |= recordings
    cached_bytes(kit, f"rehearsed {digest(texts)}", lambda: _rehearse(files, kit.solutions))
    return files


def _all_recordings(tasks: Sequence[Task]) -> Iterator[dict[str, bytes]]:
    """Most kits are done before another process would have started."""
    deadline, left = time.monotonic() + SECONDS_ALONE, [*tasks]
    recordings = functools.partial(_recordings, redactor_for(tuple(tasks)).formulas)
    while left and time.monotonic() < deadline:
        yield recordings(left.pop(0))
    if left:
        print(TAKES_A_WHILE, file=sys.stderr, flush=True)
    if (workers := min(cores(), len(left), MOST_WORKERS)) < 2:
        yield from map(recordings, left)
        return
    pool = pool_of(workers, signal.signal, signal.SIGINT, signal.SIG_DFL)
    try:
        yield from pool.map(recordings, left)
    except BrokenExecutor:  # one was ended, as for want of memory
        yield from map(recordings, left)
    finally:
        pool.shutdown(cancel_futures=True)


def _recordings(formulas: Formulas, task: Task) -> dict[str, bytes]:
    @functools.cache
    def stores() -> dict[str, Store]:
        standard_of(task)  # made with the kit's own formulas
        with with_solved_for(task.kit, formulas):
            return record(task)

    def while_the_code_is_the_same(what: str) -> bytes:
        name = f"{file_of(task, what)} {digest(starting_point(task))}"
        return kept(code_fingerprint(task.kit), name, lambda: stores()[what].to_bytes())

    def recorded(what: str) -> bytes:
        return cached_bytes(task.kit, file_of(task, what), lambda: while_the_code_is_the_same(what))

    return {f"recorded/{file_of(task, what)}": recorded(what) for what in ("checks", "mistakes")}


def _rehearse(files: dict[str, bytes], solutions: Path) -> bytes:
    """The solutions must pass in the learners' copy, which runs in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        write_together({Path(folder, "autograder", name): data for name, data in files.items()})
        words = [sys.executable, "-P", "-c", REHEARSAL, str(paths.PACKAGE.parent), str(solutions)]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UnusableInput(
            "The checks would not work for learners, who get no formula and no mistake. Where a "
            "check needs a right result, use solved.NAME from gradkit.judge.spec.\n"
            + "\n".join(done.stderr.strip().splitlines()[-3:])
        )
    return b"passed"
