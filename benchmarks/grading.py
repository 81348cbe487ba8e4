"""Scores, gradebook and feedback for a class, beside stock nbgrader on the same notebooks."""

import csv
import os
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from grading_class import ASSIGNMENT, submit, use_plain_asserts
from timing import Comparison, command, seconds

CLASS, LARGE_CLASS = 200, 2000
FEW, SAMPLE = 2, 20
ONE_WEEK = "ex01,ex02,ex03"


class Course:
    """Both sides run with compiled bytecode, as they do after an ordinary install."""

    def __init__(self, root: Path, only: str, stock: bool = False) -> None:
        self.root = root
        self.env = os.environ | {"PYTHONPYCACHEPREFIX": str(root.parent / "bytecode")}
        self.env |= {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        root.mkdir()
        self.run("gradkit", "course", "init", ".", "--only", only)
        if stock:
            use_plain_asserts(root)
        self.run("nbgrader", "generate_assignment", ASSIGNMENT)

    def run(self, *words: str) -> float:
        return seconds(command(*words, cwd=self.root, env=self.env))

    def grade_with_stock(self) -> float:
        """Grades the submissions that are new."""
        steps = ("autograde", "generate_feedback")
        return sum(self.run("nbgrader", step, ASSIGNMENT) for step in steps)

    def grade_with_gradkit(self) -> tuple[float, float]:
        """The seconds, and the megabytes of the largest process."""
        start = time.perf_counter()
        with tempfile.TemporaryFile() as said:
            options = {"cwd": self.root, "env": self.env, "stdout": said, "stderr": said}
            process = subprocess.Popen(["gradkit", "grade", "."], **options)
            _, status, usage = os.wait4(process.pid, 0)
            said.seek(0)
            assert status == 0, said.read()
        return time.perf_counter() - start, usage.ru_maxrss / 1024

    def check_the_grades(self) -> None:
        """Right notebooks have full marks, and most of the others do not."""
        self.run("nbgrader", "export")
        with (self.root / "grades.csv").open(encoding="utf-8") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: row["student_id"])
        full = [row["score"] == row["max_score"] for row in rows]
        assert all(full[::2]) and sum(full[1::2]) < len(full) / 4


def stock_seconds(root: Path, only: str) -> float:
    """For the whole class, from a sample, with nbgrader's start counted once."""
    course = Course(root, only, stock=True)
    submit(root, range(FEW))
    course.grade_with_stock()  # compiles the bytecode
    submit(root, range(FEW, 2 * FEW))
    few = course.grade_with_stock()
    submit(root, range(2 * FEW, 2 * FEW + SAMPLE))
    sample = course.grade_with_stock()
    course.check_the_grades()
    return few + (sample - few) / (SAMPLE - FEW) * (CLASS - FEW)


def gradkit_cost(root: Path, only: str, students: int) -> tuple[float, float]:
    course = Course(root, only)
    submit(root, range(students))
    cost = course.grade_with_gradkit()
    if students == CLASS:
        course.check_the_grades()
    return cost


def comparisons(folder: Path) -> Iterator[Comparison]:
    stock = f"nbgrader autograde and generate_feedback, scaled from {SAMPLE} of them"
    for title, only in (("all exercises", ""), (ONE_WEEK, ONE_WEEK)):
        peer = stock_seconds(folder / f"stock {len(only)}", only)
        ours, memory = gradkit_cost(folder / f"ours {len(only)}", only, CLASS)
        yield Comparison(f"Grade {CLASS} notebooks, {title}", ours, peer, stock, 1 / 20)
    longer, more = gradkit_cost(folder / "large", ONE_WEEK, LARGE_CLASS)
    title, times = f"Grade {LARGE_CLASS:,} notebooks, {ONE_WEEK}", LARGE_CLASS // CLASS
    yield Comparison(title, longer, times * ours, f"{times} × the time for {CLASS}", 1.1)
    yield Comparison(f"{title}: largest process", more, memory, f"for {CLASS}", 1.25, "MB")


def measure() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        return list(comparisons(Path(folder)))
