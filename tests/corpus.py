"""Read files of model-written answers, and put each into an otherwise solved folder."""

import ast
import functools
import re
from dataclasses import dataclass
from pathlib import Path

from gradkit import paths
from gradkit.kit import Kit, open_kit
from gradkit.load.work import Source, read_folder

KIT = open_kit(paths.BUNDLED)
TASKS = KIT.tasks


@functools.cache
def solved(kit):
    return read_folder(kit.solutions, kit)


SOLVED = solved(KIT)


@dataclass(frozen=True)
class Answer:
    label: str  # "right" or "wrong"
    name: str
    code: str
    causes: tuple[str, ...]  # the author's words
    mistakes: tuple[str, ...]  # the ids that the grader must give
    kit: Kit = KIT

    @property
    def task(self):
        return self.kit.tasks[self.name]

    @property
    def work(self):
        return with_function(self.name, re.sub(r" *# BUG", "", self.code), kit=self.kit)

    @property
    def faulty_lines(self):
        text = with_function(self.name, self.code, kit=self.kit)[self.task.exercise].text
        return [at for at, line in enumerate(text.split("\n"), 1) if "# BUG" in line]

    @property
    def lines_above(self):
        return _definition(self.name, solved(self.kit)[self.task.exercise].text).lineno - 1

    def pinned(self, result):
        """Its line counts from the answer's first, so that a lesson may grow."""
        return [result.score, result.mistakes, result.line and result.line - self.lines_above]


def _definition(name, text):
    return next(node for node in ast.parse(text).body if getattr(node, "name", "") == name)


def with_function(name, code, work=None, kit=KIT):
    """The work with one function's definition replaced by this code."""
    task, work = kit.tasks[name], work or solved(kit)
    lines = work[task.exercise].text.split("\n")
    old = _definition(name, work[task.exercise].text)
    lines[old.lineno - 1 : old.end_lineno] = code.strip("\n").split("\n")
    return {**work, task.exercise: Source(task.file, "\n".join(lines))}


def read_answers(path):
    """They answer the kit that the file is in, or else ours."""
    kit = open_kit(path.parent) if (path.parent / "solutions").is_dir() else KIT
    answers = []
    for entry in re.split(r"^=== ", path.read_text("utf-8"), flags=re.M)[1:]:
        title, body = entry.split("\n", 1)
        causes = re.findall(r"^cause: (.*)", body, re.M)
        mistakes = " ".join(re.findall(r"^mistakes:(.*)", body, re.M)).split()
        code = re.sub(r"^(cause|mistakes|source):.*\n", "", body, flags=re.M)
        answers.append(Answer(*title.split()[:2], code, tuple(causes), tuple(mistakes), kit))
    return answers


FOLDER = Path(__file__).with_name("answers")
ANSWERS = {
    f"{path.stem}-{number}-{answer.name}": answer
    for path in sorted(FOLDER.glob("*.txt"))
    for number, answer in enumerate(read_answers(path))
}
OTHER_TOPICS = {
    f"topics-{number}-{answer.name}": answer
    for number, answer in enumerate(read_answers(FOLDER / "topics" / "answers.txt"))
}
