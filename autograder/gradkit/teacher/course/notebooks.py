"""Generate an assignment's notebook from solutions/."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gradkit import kit, stubs
from gradkit.load.notebook import lines_of
from gradkit.manifest import EXERCISES, TASKS, Task
from gradkit.teacher.rubric import SHEET_ID
from gradkit.views.notebook import CHECK_ID

Cell = dict[str, Any]
ANSWER_ID = "answer_{}"
IMPORT = "from gradkit.views.notebook import {}"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
HOW_TO = """\
# {title}

Write each function in place of its `raise NotImplementedError`, run its cell, and then run the
`check` cell under it. The check names your mistake; you need gradkit for it, but not nbgrader.
Where a lesson says to run `pytest`, run the `check` cell, and where it gives a `gradkit` command,
put it in a new cell after a `!`. You may add cells of your own."""
SHEET_TASK = """\
## On paper: the sheet `{name}`

Fill in the sheet `{name}` that was made for you, and hand it in beside this notebook."""


def source_notebook(title: str, tasks: Sequence[Task], sheets: Mapping[str, float]) -> Cell:
    cells = [_cell("markdown", "lesson_how_to", HOW_TO.format(title=title))]
    for exercise in dict.fromkeys(task.exercise for task in tasks):
        cells += _exercise_cells(exercise, {task.name: task for task in tasks})
    for name, points in sheets.items():
        text = SHEET_TASK.format(name=name)
        cells.append(_cell("markdown", SHEET_ID.format(name), text, task=True, points=points))
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _exercise_cells(name: str, chosen: Mapping[str, Task]) -> Iterator[Cell]:
    stubs.stub(EXERCISES[name])  # refuses a file whose answers are not all marked
    text = (kit.SOLUTIONS / EXERCISES[name].file).read_text("utf-8")
    tree = ast.parse(text)
    yield _cell("markdown", f"lesson_{name}", ast.get_docstring(tree) or "")
    statements = [statement for statement in tree.body[1:] if not _only_for_scripts(statement)]
    yield _cell("code", f"given_{name}", _given_code(text, statements, chosen))
    for statement in statements:
        if isinstance(statement, ast.FunctionDef) and (task := chosen.get(statement.name)):
            code = _segment(text, statement)
            yield _cell("code", ANSWER_ID.format(task.name), code, solution=True, locked=False)
            check = f'{IMPORT.format("check")}\ncheck("{task.name}")'
            yield _cell("code", CHECK_ID.format(task.name), check, grade=True, points=task.points)


def _only_for_scripts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return "__main__" in ast.unparse(statement.test)
    return isinstance(statement, ast.FunctionDef) and statement.name == "main"


def _given_code(text: str, statements: list[ast.stmt], chosen: Mapping[str, Task]) -> str:
    """Imports and classes. Functions from outside the assignment come from the grader."""
    imports, others, earlier = [], [], []
    for statement in statements:
        if isinstance(statement, ast.ImportFrom) and statement.module in EXERCISES:
            earlier += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            imports.append(_segment(text, statement))
        elif (name := getattr(statement, "name", "")) not in TASKS:
            others.append(_segment(text, statement))
        elif name in chosen:
            earlier += chosen[name].needs
    if supplied := [name for name in dict.fromkeys(earlier) if name not in chosen]:
        imports.append(IMPORT.format(", ".join(supplied)))
    return "\n\n\n".join(["\n".join(imports), *others])


def _segment(text: str, statement: ast.stmt) -> str:
    """A statement's lines, with the comments that end its body, such as ### END SOLUTION."""
    lines, span = text.split("\n"), lines_of(statement)
    stop = span.stop - 1
    while stop < len(lines) and lines[stop].startswith(" "):
        stop += 1
    return "\n".join(lines[span.start - 1 : stop])


def _cell(kind: str, grade_id: str, source: str, **marks: object) -> Cell:
    plain = {"grade": False, "solution": False, "task": False, "locked": True, "schema_version": 3}
    metadata = {"nbgrader": plain | {"grade_id": grade_id} | marks}
    return new_cell(kind, grade_id, source) | {"metadata": metadata}


def new_cell(kind: str, id: str, source: str) -> Cell:
    cell: Cell = {"cell_type": kind, "id": id, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
