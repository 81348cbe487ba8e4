"""The README of a learners' copy."""

from collections.abc import Collection, Iterator, Sequence

from gradkit.kit import Task

TEMPLATE = """\
# {title}

Write the functions in `exercises/`. The checks name your mistakes.

| File | Subject | Points |
| --- | --- | --- |
{exercises}

## Install

You need Python 3.11 or later. In this folder:

```text
python -m venv .venv
source .venv/bin/activate        # on Windows: .venv\\Scripts\\activate
pip install -e .
```
{earlier}
## Start

```text
gradkit learn
```

This opens the course in your browser, with the lessons, an editor and the checks.

To use your own editor, leave `gradkit watch` running, and open `exercises/{first}` there. Read the
lesson at the top, replace `raise NotImplementedError` with your code, and save.

| Command | Does |
| --- | --- |
{commands}

[docs/learners.md](docs/learners.md) has the rest.
"""
EARLIER = """
## Bring your earlier work

These exercises build on earlier functions, which earn no points here. Replace these files in
`exercises/` with your own:

{files}

Until you do, a check uses recorded results where it can. Where it cannot, it names the function
that it is waiting for.
"""


def readme(tasks: Sequence[Task], files: Collection[str]) -> str:
    kit = tasks[0].kit
    rows = []
    for name in dict.fromkeys(task.exercise for task in tasks):
        points = sum(task.points for task in tasks if task.exercise == name)
        subject = kit.exercises[name].title.replace("|", r"\|")
        rows.append(f"| `{name}.py` | {subject} | {points:g} |")
    earlier = "\n".join(_earlier(tasks))
    return TEMPLATE.format(
        title=kit.title,
        exercises="\n".join(rows),
        earlier=EARLIER.format(files=earlier) if earlier else "",
        first=tasks[0].file,
        commands="\n".join(f"| {what} | {does} |" for what, does in _commands(tasks, files)),
    )


def _earlier(tasks: Sequence[Task]) -> Iterator[str]:
    assigned = {task.name for task in tasks}
    earlier = [task for task in tasks[0].kit.with_needs(tasks) if task.name not in assigned]
    for file in dict.fromkeys(task.file for task in earlier):
        names = ", ".join(f"`{task.name}`" for task in earlier if task.file == file)
        yield f"- `{file}`, for {names}"


def _commands(tasks: Sequence[Task], files: Collection[str]) -> Iterator[tuple[str, str]]:
    if any(name.startswith("handcalc/") for name in files):
        yield "`gradkit handcalc`", "lists what you can do with the examples to work on paper"
    if any(task.hints for task in tasks):
        yield "`gradkit hint`", "gives the next hint for the function that you are working on"
    if allowed := [task.name for task in tasks if task.is_answer_allowed]:
        yield f"`gradkit answer {allowed[0]}`", "shows the model answer, after your own has passed"
    yield "`pytest exercises` or `gradkit check`", "checks everything once"
    yield f"`gradkit reset {tasks[0].name}`", "starts that function again, and keeps a backup"
    yield "`gradkit submit`", "writes `submission.zip` to hand in"
    yield "`gradkit --help`", "lists every command"
