"""Scores, gradebook and feedback for a class, beside stock nbgrader on the same notebooks."""

import csv
import os
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grading_class import ASSIGNMENT, submit, use_plain_asserts
from timing import Comparison

CLASS, LARGE_CLASS = 200, 2000
FEW, SAMPLE = 2, 20
ONE_WEEK = "ex01,ex02,ex03"
GOAL = 1 / 40


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float  # of all its processes, so the number of cores plays no part
    megabytes: float = 0.0  # of the largest process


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

    def run(self, *words: str) -> Cost:
        start = time.perf_counter()
        with tempfile.TemporaryFile() as said:
            process = subprocess.Popen(words, cwd=self.root, env=self.env, stdout=said, stderr=said)
            _, status, usage = os.wait4(process.pid, 0)
            said.seek(0)
            assert status == 0, said.read()
        seconds = time.perf_counter() - start
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def grade_with_stock(self) -> tuple[float, float]:
        """The seconds and the processor seconds for the submissions that are new."""
        one, two = (self.run("nbgrader", s, ASSIGNMENT) for s in ("autograde", "generate_feedback"))
        return one.seconds + two.seconds, one.processor_seconds + two.processor_seconds

    def shares(self) -> list[float]:
        """Of the points, by student. Every second one has made a mistake."""
        self.run("nbgrader", "export")
        with (self.root / "grades.csv").open(encoding="utf-8") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: row["student_id"])
        return [float(row["score"]) / float(row["max_score"]) for row in rows]


def stock_cost(root: Path, only: str, is_unusual: bool) -> Cost:
    """For the whole class, from a sample, with nbgrader's start counted once."""
    course = Course(root, only, stock=True)
    submit(root, range(FEW), is_unusual)
    course.grade_with_stock()  # compiles the bytecode
    submit(root, range(FEW, 2 * FEW), is_unusual)
    few = course.grade_with_stock()
    submit(root, range(2 * FEW, 2 * FEW + SAMPLE), is_unusual)
    sample = course.grade_with_stock()
    assert statistics.median(course.shares()[::2]) > 0.5  # plain asserts fail some right answers
    times = (CLASS - FEW) / (SAMPLE - FEW)
    return Cost(*(start + (more - start) * times for start, more in zip(few, sample, strict=True)))


def gradkit_cost(root: Path, only: str, is_unusual: bool, students: int) -> Cost:
    course = Course(root, only)
    submit(root, range(students), is_unusual)
    cost = course.run("gradkit", "grade", ".")
    if students == CLASS:
        shares = course.shares()
        assert min(shares[::2]) == 1 > max(shares[1::2])
    return cost


def comparisons(folder: Path) -> Iterator[Comparison]:
    stock = f"nbgrader autograde and generate_feedback, scaled from {SAMPLE} of them"
    for name, only, is_unusual in (
        ("all exercises", "", False),
        ("all exercises, unusual answers", "", True),
        (ONE_WEEK, ONE_WEEK, False),
    ):
        peer = stock_cost(folder / f"stock {name}", only, is_unusual)
        ours = gradkit_cost(folder / f"ours {name}", only, is_unusual, CLASS)
        title = f"Grade {CLASS} notebooks, {name}"
        yield Comparison(title, ours.seconds, peer.seconds, stock, GOAL)
        title += ": processor time"
        yield Comparison(title, ours.processor_seconds, peer.processor_seconds, stock, 2 * GOAL)
    large = gradkit_cost(folder / "large", ONE_WEEK, False, LARGE_CLASS)
    title, times = f"Grade {LARGE_CLASS:,} notebooks, {ONE_WEEK}", LARGE_CLASS // CLASS
    scaled = f"{times} × the time for {CLASS}"
    yield Comparison(title, large.seconds, times * ours.seconds, scaled, 1.1)
    title += ": largest process"
    yield Comparison(title, large.megabytes, ours.megabytes, f"for {CLASS}", 1.25, "MB")


def measure() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        return list(comparisons(Path(folder)))
