"""Put a kit together from its solutions and its manifest, or from a learner's copy's outline."""

import ast
import difflib
import json
import math
import sys
from collections.abc import Collection, Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from gradkit.cache import kept, version_of
from gradkit.errors import UnusableInput
from gradkit.kit.answers import model_answer
from gradkit.kit.model import Exercise, Kit, Rules, Task
from gradkit.kit.solutions import Solution, called_by, read_solutions

FORMAT = 1
MANIFEST, OUTLINE = "manifest.toml", "outline.json"
NUMBER = (int, float)
TASK_KEYS = {
    "points": NUMBER,
    "hints": list,
    "needs": list,
    "seconds": NUMBER,
    "may_solve": bool,
    "pandas": bool,
    "show_answers": bool,
}
KIT_KEYS = {
    "title": str,
    "unchanged_arguments": bool,
    "banned_libraries": list,
    "banned_calls": list,
    "worked_examples": str,
    "commands": dict,
    "handed_out": list,
    "when_done": str,
    "assignment": str,
    "show_answers": bool,
    "read_first": list,
    "read_last": list,
}
WANTED: dict[object, str] = {
    NUMBER: "a number of 0 or more, without quotes",
    list: 'a list of texts, as in ["one", "two"]',
    bool: "true or false, without quotes",
    str: "a text in quotes",
    dict: "a table, with its name in [brackets] on a line above its keys",
}

Outline = dict[str, Any]  # {"kit": its settings, "exercises": {name: {"title", "tasks"}}}


def fill(kit: Kit) -> None:
    outline = _stored(kit.recorded / OUTLINE) if kit.is_learners_copy else _kept_outline(kit)
    settings = _tuples(outline["kit"])
    kit.title = settings.pop("title", kit.title)
    kit.rules = Rules(**{f.name: settings.pop(f.name) for f in fields(Rules) if f.name in settings})
    kit.settings = settings
    for name, entry in outline["exercises"].items():
        tasks = (Task(**_tuples(task), exercise=name, kit=kit) for task in entry["tasks"])
        kit.exercises[name] = Exercise(name, entry["title"], tuple(tasks))


def outline_of(kit: Kit, assigned: Collection[Task], included: Collection[Task]) -> str:
    """The text of a learner's copy's outline. The assigned tasks bring their own points."""
    chosen = {task.name: task for task in (*included, *assigned)}
    left_out = ("kit", "exercise", "answer", "show_answers")
    names = [one.name for one in fields(Task) if one.name not in left_out]
    exercises: dict[str, Any] = {}
    for task in (chosen[name] for name in kit.tasks if name in chosen):
        entry = {name: getattr(task, name) for name in names} | {"assigned": task in assigned}
        if task.is_answer_allowed:
            entry |= {"answer": task.answer, "show_answers": True}
        title = kit.exercises[task.exercise].title
        exercises.setdefault(task.exercise, {"title": title, "tasks": []})["tasks"].append(entry)
    settings = {"title": kit.title, **asdict(kit.rules), **kit.settings}
    return json.dumps({"format": FORMAT, "kit": settings, "exercises": exercises}, indent=1)


def _stored(path: Path) -> Outline:
    try:
        outline: Outline = json.loads(path.read_bytes())
    except ValueError as error:
        raise UnusableInput(f"{path} is damaged. Get a new copy from your teacher.") from error
    if outline.get("format") != FORMAT:
        raise UnusableInput(f"{path} was made by another version of gradkit. Install that one.")
    return outline


def _kept_outline(kit: Kit) -> Outline:
    """From the cache, since parsing every solution would slow down the quick commands."""
    places = ((kit.solutions, "[!.#~]*.py"), (kit.code, MANIFEST), (Path(__file__).parent, "*.py"))
    files = [path for folder, pattern in places for path in sorted(folder.glob(pattern))]
    version = version_of(files, sys.version)
    text = kept(version, OUTLINE, lambda: json.dumps(_outline(kit), default=str).encode())
    outline: Outline = json.loads(text)
    return outline


def _outline(kit: Kit) -> Outline:
    path = kit.code / MANIFEST
    manifest = _read(path) if path.exists() else {}
    solutions = read_solutions(kit.solutions)
    graded = {name: solution for name, solution in solutions.items() if solution.graded}
    if not graded:
        raise UnusableInput(
            f"{kit.solutions} holds no exercise. Put the body of a function between a "
            "### BEGIN SOLUTION line and a ### END SOLUTION line."
        )
    settings = _checked(manifest.pop("kit", {}), KIT_KEYS, f"{path}: [kit]")
    _checked(manifest, dict.fromkeys(graded, dict), f"{path}, which lists files of solutions/,")
    exercises = {
        name: _exercise(graded[name], manifest.get(name, {}), solutions, path)
        for name in dict.fromkeys([*manifest, *graded])
    }
    _check_names(exercises, path)
    return {"kit": settings, "exercises": exercises}


def _exercise(
    solution: Solution, entry: dict[str, Any], solutions: dict[str, Solution], path: Path
) -> dict[str, Any]:
    allowed = dict.fromkeys(solution.graded, dict) | {"title": str}
    if isinstance(entry.get("title"), dict):  # a function may have that name
        allowed["title"] = dict
    _checked(entry, allowed, f"{path}: [{solution.name}], whose functions need their markers,")
    tasks = []
    for name, definition in solution.graded.items():
        given = _checked(entry.get(name, {}), TASK_KEYS, f"{path}: [{solution.name}.{name}]")
        needs = dict.fromkeys([*given.get("needs", ()), *called_by(name, solution, solutions)])
        defaults = {"pandas": "pandas" in solution.imports}
        found = {
            "name": name,
            "stub": solution.stubs[name],
            "needs": list(needs),
            "is_class": isinstance(definition, ast.ClassDef),
            "answer": model_answer(solution, name),
        }
        tasks.append(defaults | given | found)
    title = entry.get("title")
    return {"title": title if isinstance(title, str) else solution.title, "tasks": tasks}


def _check_names(exercises: dict[str, Any], path: Path) -> None:
    homes: dict[str, str] = {}
    for exercise, entry in exercises.items():
        for task in entry["tasks"]:
            if (other := homes.setdefault(task["name"], exercise)) != exercise:
                raise UnusableInput(
                    f"{other}.py and {exercise}.py both ask for {task['name']}. Answers are found "
                    "and graded by name, so rename one, or put the two files in kits of their own."
                )
    for task in (task for entry in exercises.values() for task in entry["tasks"]):
        if unknown := [need for need in task["needs"] if need not in homes.keys() - {task["name"]}]:
            raise UnusableInput(f"{path}: {task['name']} needs {unknown[0]}, which is not graded.")


def _read(path: Path) -> dict[str, Any]:
    import tomllib  # slow to import

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise UnusableInput(f"{path} is not TOML in UTF-8: {error}.") from error


def _checked(table: dict[str, Any], allowed: Mapping[str, Any], where: str) -> dict[str, Any]:
    for key, value in table.items():
        if key not in allowed:
            close = difflib.get_close_matches(key, allowed, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"It may have {', '.join(allowed)}."
            raise UnusableInput(f"{where} cannot have {key}. {advice}")
        texts = not isinstance(value, list) or all(isinstance(one, str) for one in value)
        in_range = not isinstance(value, NUMBER) or 0 <= value < math.inf
        if not (isinstance(value, allowed[key]) and texts and in_range):
            raise UnusableInput(
                f"{where} has {key} = {value!r}, which is not the right kind. "
                f"It must be {WANTED[allowed[key]]}."
            )
    return table


def _tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}
