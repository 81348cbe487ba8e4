"""One zip to hand in: the learner's code, and their sheets under handcalc/."""

import zipfile
from pathlib import Path

from gradkit.engine import Grader
from gradkit.errors import UnusableInput
from gradkit.files import write_atomically, zipped
from gradkit.handcalc import report
from gradkit.handcalc.folder import preferred, read_sheets
from gradkit.kit import Kit
from gradkit.learner.home import nearby, no_exercise_in, sheets_folder
from gradkit.load.work import Work, is_python, own_files, read_folder
from gradkit.result import Result
from gradkit.views import terminal

STAMP = b"gradkit submission, format 1"
MOST_LISTED = 10


def submit(folder: Path, out: Path, grader: Grader) -> list[str]:
    """Write the zip, and say what is in it and what is unfinished."""
    kit = grader.tasks[0].kit
    work = read_folder(folder, kit)
    if not work.keys() & kit.exercises.keys():
        raise UnusableInput(no_exercise_in(folder, kit))
    if out.exists() and not _is_a_submission(out):
        raise UnusableInput(
            f"{out} already exists, and it is not a submission. Choose another --out."
        )
    files, remarks = files_to_hand_in(folder, work, kit, out)
    write_atomically(out, submission_zip(files))
    sheets = [name for name in files if name.startswith("handcalc/")]
    result = grader.grade(work)
    contents = f"Python files: {len(files) - len(sheets)}"
    if "worked_examples" in kit.settings:
        contents += f", sheets: {len(sheets)}"
    return [
        *map(terminal.wrapped, _unfinished(result, kit) + remarks),
        terminal.progress(result),
        f"Wrote {nearby(out)} ({contents}). Hand in that one file.",
    ]


def files_to_hand_in(
    folder: Path, work: Work, kit: Kit, out: Path = Path("submission.zip")
) -> tuple[dict[str, Path], list[str]]:
    """By their names in the zip, with remarks on them."""
    code, about_code = _code(folder, work, out, kit)
    sheets, about_sheets = _sheets(sheets_folder(folder), kit)
    return code | sheets, about_code + about_sheets


def _code(folder: Path, work: Work, out: Path, kit: Kit) -> tuple[dict[str, Path], list[str]]:
    """Every Python file and notebook, and a word on each file that was not checked."""
    not_code = (out.resolve(), sheets_folder(folder).resolve())
    files = {
        path.relative_to(folder).as_posix(): path
        for path in own_files(folder, kit)
        if not any(path.resolve().is_relative_to(other) for other in not_code)
    }
    code = {
        name: path for name, path in files.items() if is_python(path) or path.suffix == ".ipynb"
    }
    remarks = []
    if unchecked := sorted(code.keys() - {source.file for source in work.values()}):
        remarks.append(
            f"Handed in, but not checked here: {_listed(unchecked)}. If one of these holds an "
            "answer, your teacher may grade that one, so delete any that you do not want graded."
        )
    if others := sorted(files.keys() - code.keys()):
        remarks.append(f"Left out, because only code is graded: {_listed(others)}.")
    return code, remarks


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more


def _sheets(folder: Path, kit: Kit) -> tuple[dict[str, Path], list[str]]:
    sheets, problems = read_sheets(folder, kit)
    started = [marked for marked in sheets if marked.filled]
    chosen = preferred(started)
    files = {f"handcalc/{name}.txt": marked.path for name, marked in chosen.items()}
    remarks = [f"{problem} It is handed in as it is." for problem in problems.values()]
    for marked in sheets:
        counted = chosen.get(marked.sheet.name)
        if counted is marked or (marked.sheet.student and not marked.filled):
            remarks.append(f"{nearby(marked.path)}: {report.tally(marked.marks)}")
        elif counted and marked.filled and not marked.sheet.is_practice:
            remarks.append(
                f"{nearby(marked.path)} is left out: {counted.path.name} is used instead."
            )
    for path in problems:
        name = f"handcalc/{path.name}"
        files[f"handcalc/unread-{path.name}" if name in files else name] = path
    return files, remarks


def _unfinished(result: Result, kit: Kit) -> list[str]:
    lines = []
    if failed := result.named("failed"):
        lines.append(f"Still failing: {', '.join(failed)}")
    if todo := result.named("not_started"):
        names = []
        for exercise in kit.exercises.values():
            left = [task.name for task in exercise.tasks if task.name in todo]
            names += [exercise.file] if len(left) == len(exercise.tasks) else left
        lines.append(f"Not started: {', '.join(names)}")
    return lines


def submission_zip(files: dict[str, Path]) -> bytes:
    return zipped({name: path.read_bytes() for name, path in files.items()}, STAMP)


def _is_a_submission(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == STAMP
