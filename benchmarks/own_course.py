"""Grade a teacher's own nbgrader course with gradkit and with stock nbgrader, and compare.

    python benchmarks/own_course.py COURSE ASSIGNMENT [--students 100] [--sample 10]

COURSE is a local copy, and is not changed. The class is made from the source notebooks: an answer
is the solution, the stub, or the solution with one small change. nbgrader grades the sample and
the course's own submissions. Every cell's entry in the two gradebooks must agree.
"""

import argparse
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path

from gradkit.teacher.course.configuration import configuration, course_in

SLIPS = [(" + ", " - "), (" - ", " + "), (" * ", " + "), ("/", "//"), ("**", "*"), (" < ", " > ")]
SLIPS += [("==", "!="), ("1", "2"), ("0", "1"), ("sum", "max"), ("return ", ""), (")", "")]
REGION = re.compile(r"(?ms)^[^\n]*BEGIN SOLUTION[^\n]*\n(.*?)^[^\n]*END SOLUTION[^\n]*$")
ENTRIES = """
select s.student_id, n.name, c.name, e.{} from {} e
join base_cell c on c.id = e.cell_id join notebook n on n.id = c.notebook_id
join submitted_notebook sn on sn.id = e.notebook_id
join submitted_assignment s on s.id = sn.assignment_id
"""
COLUMNS = [("auto_score", "grade"), ("needs_manual_grade", "grade"), ("auto_comment", "comment")]


def run(root, *words):
    """The seconds on the clock, and those of the processor."""
    env = os.environ | {"PYTHONPYCACHEPREFIX": f"{tempfile.gettempdir()}/gradkit-bytecode"}
    env |= {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    env |= {"XDG_CACHE_HOME": str(root.parent / "cache")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    start, before = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(words, cwd=root, env=env, capture_output=True, text=True)
    if done.returncode:
        print(f"{words[:2]} exited {done.returncode}: {(done.stdout + done.stderr)[-1500:]}")
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def answer(solution, stub, student, luck):
    """No two students' answers are the same text."""

    def written(code):
        slips = [slip for slip in SLIPS if slip[0] in code and "while" not in code]
        if slips and kind == "wrong":
            code = code.replace(*luck.choice(slips), 1)
        first, _, rest = code.partition("\n")
        return f"{first}  # {student}\n{rest}" if "\\" not in first else code

    (kind,) = luck.choices(["right", "wrong", "blank"], [7, 2, 1])
    if kind == "blank":
        return stub
    return (
        REGION.sub(lambda m: written(m[1]), solution)
        if REGION.search(solution)
        else written(solution)
    )


def submit(course, assignment, student):
    steps = (course.source_directory, course.release_directory)
    source, release = (Path(course.format_path(step, ".", assignment)) for step in steps)
    folder = Path(course.format_path(course.submitted_directory, student, assignment))
    shutil.copytree(release, folder)
    luck = random.Random(student)
    for path in sorted(folder.glob("*.ipynb")):
        solved = {name_of(c): "".join(c["source"]) for c in read(source / path.name)["cells"]}
        notebook = read(path)
        for cell in notebook["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = answer(solved[name_of(cell)], cell["source"], student, luck)
        path.write_text(json.dumps(notebook), "utf-8")


def read(path):
    return json.loads(path.read_bytes())


def name_of(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def entries(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as book:
        queries = {column: ENTRIES.format(column, table) for column, table in COLUMNS}
        return {(*row[:3], c): row[3] for c in queries for row in book.execute(queries[c])}


def prepared(original, root, assignment):
    """Old metadata is brought up to date, as nbgrader demands. Each test is worth something."""
    shutil.copytree(original, root, ignore=shutil.ignore_patterns("gradebook.db", "autograded"))
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\nimport os\nc.CourseDirectory.root = os.getcwd()\n")
    course = course_in(root, configuration(root))
    source = course.format_path(course.source_directory, ".", assignment)
    run(root, "nbgrader", "update", source)
    for path in Path(source).glob("*.ipynb"):
        path.write_bytes(re.sub(rb'"points": 0(\.0)?,', b'"points": 1,', path.read_bytes()))
    run(root, "nbgrader", "generate_assignment", assignment, "--force")
    return course


def stock(root, assignment):
    times = [run(root, "nbgrader", step, assignment) for step in ("autograde", "generate_feedback")]
    return [sum(column) for column in zip(*times, strict=True)]


def main(original, assignment, students, sample, folder):
    ours, theirs = folder / "gradkit", folder / "stock"
    course = prepared(original, ours, assignment)
    names = [f"student{at:03}" for at in range(students)]
    for student in names[:sample]:
        submit(course, assignment, student)
    shutil.copytree(ours, theirs)
    count = len([*theirs.glob(f"{course.submitted_directory}/*/{assignment}")])
    for student in names[sample:]:
        submit(course, assignment, student)
    whole = count + students - sample
    first, start = stock(theirs, assignment), stock(theirs, assignment)  # which skips everyone
    peer = [
        fixed + (cost - fixed) * whole / count for cost, fixed in zip(first, start, strict=True)
    ]
    own = run(ours, "gradkit", "grade", ".", "--assignment", assignment)
    wanted, got = entries(theirs), entries(ours)
    differing = [key for key in wanted if got.get(key, "absent") != wanted[key]]
    for key in differing:
        print(*key, f"nbgrader: {wanted[key]}, gradkit: {got.get(key, 'absent')}")
    scores = [key for key in wanted if key[-1] == "auto_score"]
    print(
        f"{assignment}: {len({*scores} - {*differing})} of {len(scores)} scores agree, for {count} "
        f"students ({sum(wanted[key] == 0 for key in scores)} are 0). {whole} students take "
        f"{own[0]:.1f} s, and {peer[0]:.0f} s with nbgrader: {peer[0] / own[0]:.1f} times as fast. "
        f"Processor: {own[1]:.1f} s and {peer[1]:.0f} s."
    )
    return bool(differing) or not scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("course", type=Path)
    parser.add_argument("assignment")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a new folder, in which to leave both copies")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        place = (given.keep or Path(scratch)).resolve()
        sys.exit(main(given.course, given.assignment, given.students, given.sample, place))
