"""Put a stub back, for a whole file or for single functions, after backing up the file."""

import ast
import itertools
import shlex
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.files import write_atomically
from gradkit.kit import Task
from gradkit.kit.solutions import Definition
from gradkit.kit.stubs import stub_files
from gradkit.learner.home import nearby, state_folder
from gradkit.load.statements import DEFINITION, STARTS_PIECE, STARTS_STATEMENT, UNPARSABLE
from gradkit.load.work import decode, decode_code


def reset(folder: Path, tasks: list[Task]) -> list[str]:
    """Reset these functions, and say what was done. Nothing changes unless all of it can."""
    kit = tasks[0].kit
    if folder == kit.solutions.resolve() and not kit.is_learners_copy:
        raise UnusableInput("You are in the reference solutions, which are never reset.")
    plans = []
    for name, group in itertools.groupby(tasks, lambda task: task.exercise):
        exercise = kit.exercises[name]
        chosen = [task.name for task in group]
        path = folder / exercise.file
        stub = stub_files(kit)[name].encode()
        if len(chosen) == len(exercise.tasks) or not path.exists():
            plans.append((path, stub, nearby(path)))
        else:
            content = _with_stubs(path, stub, chosen)
            plans.append((path, content, f"{', '.join(chosen)} in {nearby(path)}"))
    for name, text in stub_files(kit).items():
        path = folder / f"{name}.py"
        if name not in kit.exercises and not path.exists():  # a helper that was deleted
            plans.append((path, text.encode(), nearby(path)))
    return [line for plan in plans for line in _replace(*plan)]


def _with_stubs(path: Path, stub: bytes, names: list[str]) -> bytes:
    """The file with these functions as stubs, and every other byte as it was."""
    content = path.read_bytes()
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    for name in names:
        fresh = [line + newline for line in stub.splitlines()[_lines_of(name, stub) or slice(0)]]
        lines = content.splitlines(keepends=True)
        try:
            place = _lines_of(name, content)
        except UNPARSABLE as error:
            if not (place := _lines_by_indent(name, [*map(decode, lines)])):
                raise UnusableInput(
                    f"{nearby(path)} has a syntax error, so it is not clear where {name} is. "
                    f"Fix it, or reset the whole file: gradkit reset {shlex.quote(path.stem)}"
                ) from error
        if place:
            lines[place] = fresh
        else:
            lines += [newline, newline, *fresh]
        content = b"".join(lines)
    return content


def _lines_of(name: str, content: bytes) -> slice | None:
    for node in reversed(ast.parse(decode_code(content)).body):
        if isinstance(node, Definition) and node.name == name:
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            return slice(first - 1, node.end_lineno)
    return None


def _lines_by_indent(name: str, lines: list[str]) -> slice | None:
    """In a file that does not parse. Sound code before the next definition is not its own."""
    heads = [at for at, line in enumerate(lines) if (m := DEFINITION.match(line)) and m[1] == name]
    if not heads:
        return None
    start = heads[-1]
    later = range(start + 1, len(lines))
    following = next((at for at in later if STARTS_PIECE.match(lines[at])), len(lines))
    cuts = (at for at in range(start + 1, following) if STARTS_STATEMENT.match(lines[at]))
    stop = next((at for at in cuts if _compiles(lines[at:following])), following)
    while not lines[stop - 1].strip() or lines[stop - 1].startswith("#"):
        stop -= 1
    while start and lines[start - 1].startswith("@"):
        start -= 1
    return slice(start, stop)


def _compiles(lines: list[str]) -> bool:
    try:
        compile("".join(lines), "", "exec")
    except UNPARSABLE:
        return False
    return True


def _replace(path: Path, content: bytes, what: str) -> list[str]:
    if not path.exists():
        write_atomically(path, content)
        return [f"Restored {what}, which was missing."]
    if decode(path.read_bytes()) == decode(content):
        return [f"Nothing to reset: {what} has not been changed."]
    backup = back_up(path)
    write_atomically(path, content)
    return [f"Reset {what}.", f"  Your version is kept as {nearby(backup)}"]


def back_up(path: Path) -> Path:
    names = (f"{path.stem}-{count}{path.suffix}" for count in itertools.count(1))
    backups = (state_folder(path.parent) / "backups" / name for name in names)
    backup = next(backup for backup in backups if not backup.exists())
    write_atomically(backup, path.read_bytes())
    return backup
