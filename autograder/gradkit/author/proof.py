"""Prove a kit: each stub earns nothing, each solution everything, and each mistake is named."""

import contextlib
import doctest
import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from gradkit.author.given import going_out_solved, left_under_the_raise
from gradkit.author.leaks import leaks
from gradkit.author.naming import naming_problems, stale_mistakes
from gradkit.author.survivors import survivors
from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.figures.finding import recorded_figures
from gradkit.infer import doctests
from gradkit.infer.checks import inferred_for
from gradkit.infer.report import doubts, what_was_inferred
from gradkit.judge.store import digest
from gradkit.kit import Kit, Task
from gradkit.kit.lessons import lessons_of
from gradkit.kit.stubs import solutions_of, stub_files
from gradkit.load.work import Source, read_folder
from gradkit.record.auditing import audit
from gradkit.record.keeping import cached_bytes
from gradkit.reference.calling import Reference
from gradkit.result import FunctionResult
from gradkit.seeds import new_seed
from gradkit.standards import standard_of

MOST_SURVIVORS = 5


@dataclass(frozen=True)
class Finding:
    kind: Literal["holds", "fails", "told", "advice"]
    text: str

    @property
    def holds(self) -> bool:
        return self.kind != "fails"


def refuse_unless_sound(tasks: Sequence[Task]) -> None:
    """Nothing is handed out while a solution fails its own checks or examples."""

    def proved() -> bytes:
        findings = [*_solutions_pass(tasks), *_examples_agree(tasks)]
        if failed := [finding.text for finding in findings if not finding.holds]:
            raise UnusableInput(f"{failed[0]}\nMend that first. gradkit author verify says more.")
        return b"sound"

    for problem in left_under_the_raise(tasks):
        raise UnusableInput(problem)
    cached_bytes(tasks[0].kit, f"sound {[task.name for task in tasks]}", proved)


def warnings_about(tasks: Sequence[Task]) -> list[str]:
    """What `prove` would say that is quick to find, and does not stop a kit from going out."""
    kit = tasks[0].kit

    def found() -> bytes:
        findings = [*_lessons_agree(tasks), *_pages_agree(kit)]
        stale = [f"{t.name}: {one}" for t in tasks for one in stale_mistakes(standard_of(t))]
        return json.dumps([*going_out_solved(tasks), *stale, *(f.text for f in findings)]).encode()

    about = [task.name for task in tasks], [lesson.text for lesson in lessons_of(kit).values()]
    return list(json.loads(cached_bytes(kit, f"warnings {digest(about)}", found)))


def prove(tasks: Sequence[Task], with_survivors: bool = True) -> Iterator[Finding]:
    audit(tasks[0].kit)
    gradable = []
    for task in tasks:
        try:
            standard_of(task)
            gradable.append(task)
        except UnusableInput as error:
            yield Finding("fails", str(error))
    blank = _blank_stubs(gradable) if gradable else []
    for task in gradable:
        is_blank = task.name in blank
        text = f"{task.name}: the stub {'earns 0' if is_blank else 'is not blank'}"
        yield Finding("holds" if is_blank else "fails", text)
        yield from _solutions_pass([task], gradable)
        yield from _about_the_checks(task, with_survivors)
    yield from _secrets_are_kept(tasks, gradable)
    yield from _examples_agree(tasks)
    yield from _lessons_agree(tasks)
    yield from _pages_agree(tasks[0].kit)
    try:
        recorded_figures(tasks)
    except UnusableInput as error:
        yield Finding("fails", str(error))


def _secrets_are_kept(tasks: Sequence[Task], gradable: Sequence[Task]) -> Iterator[Finding]:
    yield from (Finding("advice", text) for text in going_out_solved(tasks))
    yield from (Finding("fails", text) for text in left_under_the_raise(tasks))
    if gradable:
        yield from (Finding("fails", text) for text in leaks(tuple(gradable), gradable))


def _blank_stubs(tasks: Sequence[Task]) -> list[str]:
    stubs = stub_files(tasks[0].kit)
    with Grader(None, tasks) as grader:
        work = {name: Source(f"{name}.py", text) for name, text in stubs.items()}
        return grader.grade(work).named("not_started")


def _solutions_pass(tasks: Sequence[Task], together: Sequence[Task] = ()) -> Iterator[Finding]:
    solved = _solved(tuple(together or tasks))
    for task in tasks:
        problems = [
            f"{task.name}: the solution is at odds with its checks: {one}"
            for one in standard_of(task).answers.store["problems"]
        ]
        if solved[task.name].status != "passed":
            problems.append(
                f"{task.name}: the solution fails\n{solved[task.name].message(task.name)}"
            )
        yield from (Finding("fails", text) for text in problems)
        if not problems:
            yield Finding("holds", f"{task.name}: the solution earns {task.points:g}")


@functools.lru_cache(maxsize=1)
def _solved(tasks: tuple[Task, ...]) -> dict[str, FunctionResult]:
    kit = tasks[0].kit
    with Grader(new_seed(), tasks) as grader:
        return grader.grade(read_folder(kit.solutions, kit)).functions


def _about_the_checks(task: Task, with_survivors: bool) -> Iterator[Finding]:
    standard = standard_of(task)
    if standard.spec.uses_examples:
        told = what_was_inferred(standard, inferred_for(task))
        yield from (Finding("told", line) for line in told)
        for doubt in doubts(standard, inferred_for(task)):
            yield Finding("advice", f"{task.name}: {doubt}")
    named, problems = naming_problems(standard)
    yield from (Finding("fails", f"{task.name}: {problem}") for problem in problems)
    if named:
        listed = ", ".join(named) if len(named) <= 4 else f"{len(named)} kinds"
        yield Finding("holds", f"{task.name}: mistakes caught and named: {listed}")
    if with_survivors:
        yield from _sharpness(task)


def _sharpness(task: Task) -> Iterator[Finding]:
    tried, passed = survivors(standard_of(task))
    if not passed:
        caught = f"{task.name}: all {tried} small changes to the solution are caught"
        yield from [Finding("holds", caught)] * bool(tried)
        return
    advice = "If one is a mistake, add an example on which it gives another result."
    yield Finding(
        "advice", f"{task.name}: {len(passed)} of {tried} small changes would pass. {advice}"
    )
    yield from (Finding("told", f"line {line}: {code}") for line, code in passed[:MOST_SURVIVORS])


def _examples_agree(tasks: Sequence[Task]) -> Iterator[Finding]:
    return _docstrings_agree(tasks[0].kit, [(task.exercise, task.name) for task in tasks])


def _lessons_agree(tasks: Sequence[Task]) -> Iterator[Finding]:
    return _docstrings_agree(tasks[0].kit, [*dict.fromkeys((t.exercise, None) for t in tasks)])


def _docstrings_agree(kit: Kit, owners: Sequence[tuple[str, str | None]]) -> Iterator[Finding]:
    """Each docstring's examples still give what they show. A lesson is a file's own docstring."""
    reference = Reference(kit)
    for exercise, name in owners:
        solution = solutions_of(kit)[exercise]
        for docstring in doctests.docstrings_of(solution, name):
            names = reference.names(exercise)
            yield from _disagreements(docstring, f"solutions/{exercise}.py", reference, names)


def _pages_agree(kit: Kit) -> Iterator[Finding]:
    for page in (lesson for lesson in lessons_of(kit).values() if not lesson.tasks):
        text = re.sub(r"(?m)^```.*", "", page.text)  # a fence is no part of what is printed
        examples = doctest.DocTestParser().get_doctest(text, {}, page.path, "", 1)
        yield from _disagreements(examples, page.path, Reference(kit), {})


def _disagreements(
    examples: doctest.DocTest, file: str, reference: Reference, names: dict[str, Any]
) -> Iterator[Finding]:
    with contextlib.chdir(reference.kit.root):  # where data/ is
        ran = doctests.run(examples, reference, names)
    for one in ran.disagreements:
        shown = f"shows {one.shown!r}, and now gives" if one.shown else "raises"
        yield Finding("fails", f"{file}:{one.line}: this example {shown} {one.got!r}")
