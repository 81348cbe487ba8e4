"""A generated class for the grading benchmark, as a gradkit course and as a stock nbgrader one."""

import ast
import doctest
import json
import random
import re
from pathlib import Path

ASSIGNMENT = "regression"
ANSWER = re.compile(r"(?<=### BEGIN SOLUTION\n).*?(?= *### END SOLUTION)", re.S)
SLIPS = [(" + ", " - "), (" - ", " + "), (" * ", " / "), (" / ", " * "), (" / 2", ""), ("**2", "")]
SLIPS += [("mean(", "sum("), ("sum(", "mean("), ("axis=0", "axis=1"), (".T", ""), (" > ", " < ")]


def notebook_path(course: Path, step: str = "source") -> Path:
    return course / step / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"


def use_plain_asserts(course: Path) -> None:
    """Make the course a stock one, whose tests assert what each docstring's example prints."""
    notebook = json.loads(notebook_path(course).read_bytes())
    for answer, cell in zip(notebook["cells"], notebook["cells"][1:], strict=False):
        if cell["id"].startswith("check_"):
            cell["source"] = _asserts(answer["source"])
    notebook_path(course).write_text(json.dumps(notebook), "utf-8")
    (course / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "stock"\n', "utf-8")


def _asserts(function: str) -> str:
    lines = ["import contextlib, io"]
    for example in doctest.DocTestParser().get_examples(
        ast.get_docstring(ast.parse(function).body[0])
    ):
        code, wanted = example.source.strip(), example.want.strip()
        if wanted and "print(" in code:
            lines.append("with contextlib.redirect_stdout(io.StringIO()) as printed:")
            lines += [f"    {line}" for line in code.split("\n")]
            lines.append(f"assert printed.getvalue().strip() == {wanted!r}")
        else:
            lines.append(f"assert repr(({code}\n)) == {wanted!r}" if wanted else code)
    return "\n".join(lines)


def submit(course: Path, students: range) -> None:
    """No two answer cells are alike. Every second student makes from one to three mistakes."""
    source = json.loads(notebook_path(course).read_bytes())
    solved = {cell["id"]: cell["source"] for cell in source["cells"] if "answer_" in cell["id"]}
    released = json.loads(notebook_path(course, "release").read_bytes())
    for student in students:
        answers = _with_mistakes(solved, random.Random(student)) if student % 2 else solved
        for cell in released["cells"]:
            if cell["id"] in answers:
                cell["source"] = re.sub(r"### \w+ SOLUTION", f"# {student}", answers[cell["id"]])
        path = notebook_path(course, f"submitted/student{student:04}")
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(released, indent=1), "utf-8")


def _with_mistakes(solved: dict[str, str], rng: random.Random) -> dict[str, str]:
    bodies = {cell: ANSWER.search(code)[0] for cell, code in solved.items()}
    slips = {cell: [slip for slip in SLIPS if slip[0] in body] for cell, body in bodies.items()}
    answers = dict(solved)
    for cell in rng.sample([cell for cell in slips if slips[cell]], rng.randint(1, 3)):
        wrong = bodies[cell].replace(*rng.choice(slips[cell]), 1)
        answers[cell] = solved[cell].replace(bodies[cell], wrong)
    return answers
