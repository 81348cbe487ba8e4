"""Which files go into each copy, by path. All of it works from a checkout and from a wheel."""

import os
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from gradkit import paths
from gradkit.errors import UnusableInput
from gradkit.kit import Kit, Task
from gradkit.kit.code import own_modules
from gradkit.kit.lessons import READING
from gradkit.kit.manifest import MANIFEST
from gradkit.kit.model import RECORDED
from gradkit.kit.stubs import exercise_files

Files = dict[str, bytes]

ENGINE = "autograder/gradkit"
CODE_SUFFIXES = {"", ".py", ".toml", ".typed", ".sh", ".txt", ".md"}
PAGE_SUFFIXES = {".html", ".css", ".js", ".svg", ".j2"}
BACKUP_ENDINGS = ("~", ".orig", ".bak", ".swp", ".pyc")
TEACHERS_ONLY = (  # folders and modules of the engine
    "author",
    "infer",
    "record",
    "reference",
    "release",
    "teacher",
    "cli/author",
    "cli/course",
    "cli/grade",
    "cli/gradescope",
    "cli/release",
    "cli/site",
    "cli/term",
    "figures/recording",
    "handcalc/handout",
    "handcalc/personal",
    "handcalc/recording",
    "handcalc/symbols",
    "handcalc/tracing",
    "handcalc/verifying",
)
MOST_WARNINGS, LONGEST_WARNING = 5, 240
LEARNERS_DOCS = ("learners.md", "pages.md", "diagnosis.svg")


def learners_files(tasks: Sequence[Task]) -> Files:
    """All that a release and a notebook's wheel hold. It has only the answers that are allowed."""
    from gradkit.author.handing_out import learners_code
    from gradkit.author.proof import refuse_unless_sound
    from gradkit.figures.finding import recorded_figures
    from gradkit.handcalc.markdown import folder_files
    from gradkit.handcalc.recording import recorded_files

    kit = _teachers(tasks[0].kit)
    refuse_unless_sound(tasks)
    code = under("autograder", learners_code(tasks) | recorded_files(tasks)) | _handed_out(kit)
    return (
        under(ENGINE, engine_files(for_learners=True))
        | _with_packages(code, kit)
        | under("exercises", encoded(exercise_files(tasks)))
        | under("handcalc", encoded(folder_files(tasks)))
        | under("docs", {name: (paths.DOCS / name).read_bytes() for name in LEARNERS_DOCS})
        | _read(kit.root / "data", kit.root)
        | _read(kit.root / READING, kit.root)
        | under(RECORDED.as_posix(), recorded_figures(tasks))
    )


def notices(tasks: Sequence[Task]) -> list[str]:
    """What a teacher should know about a copy that has been written."""
    from gradkit.author.proof import warnings_about

    found = [f"Warning: {' '.join(text.split())}" for text in warnings_about(tasks)]
    shown = [textwrap.shorten(text, LONGEST_WARNING) for text in found[:MOST_WARNINGS]]
    if found:
        shown.append("gradkit author verify says more.")
    return [*shown, *filter(None, [_answers_notice(tasks)])]


def _answers_notice(tasks: Sequence[Task]) -> str:
    """For the teacher, if these tasks go out with any model answer."""
    included = {task.name: task for task in (*tasks[0].kit.with_needs(tasks), *tasks)}
    count = sum(task.is_answer_allowed for task in included.values())
    notice = f"Model answers included: {count} of {len(included)}. Learners can read them at once."
    return notice if count else ""


def kit_files(kit: Kit) -> Files:
    """A whole kit without the engine. Exercises and sheets are made anew, to copy nobody's work."""
    from gradkit.handcalc.markdown import folder_files

    tasks = _teachers(kit).select()
    own = {"checks", "figures", *own_modules(kit)}
    code = [path for path in kit.code.glob("*") if path.stem in own]
    files = _handed_out(kit)
    for path in (kit.solutions, kit.root / "data", kit.root / READING, kit.code / MANIFEST, *code):
        files |= _read(path, kit.root)
    generated = {"exercises": exercise_files(tasks), "handcalc": folder_files(tasks)}
    for folder, texts in generated.items():
        files |= under(folder, encoded(texts))
    return files


def engine_files(for_learners: bool) -> Files:
    """Only known suffixes, so that a stray copy of a teacher's module cannot get out."""
    files = _code(_read(paths.PACKAGE, paths.PACKAGE))
    return {name: files[name] for name in files if not (for_learners and _is_for_teachers(name))}


def when_installed(path: str) -> str:
    """In a wheel the kit lies inside the engine, where no command takes its stubs for work."""
    is_engine = PurePosixPath(path).is_relative_to(ENGINE)
    return path.removeprefix("autograder/") if is_engine else f"gradkit/_kit/{path}"


def encoded(texts: Mapping[str, str]) -> Files:
    return {name: text.encode() for name, text in texts.items()}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _teachers(kit: Kit) -> Kit:
    if kit.is_learners_copy:
        raise UnusableInput(f"{kit.root} is a learners' copy. Name the teacher's kit with --kit.")
    return kit


def _is_for_teachers(name: str) -> bool:
    path = PurePosixPath(name).with_suffix("")
    return any(map(path.is_relative_to, TEACHERS_ONLY))


def _handed_out(kit: Kit) -> Files:
    """What the manifest lists: paths from autograder/, or from the top of the kit."""
    files: Files = {}
    for name in kit.settings.get("handed_out", ()):
        found = _read_listed(name, kit)
        where = f"{kit.code / MANIFEST}: handed_out has {name}"
        if not found:
            raise UnusableInput(f"{where}, and the kit has no such file or folder.")
        if any(path.startswith(("solutions/", "autograder/checks/", ENGINE)) for path in found):
            raise UnusableInput(f"{where}, which learners must not get as it is.")
        files |= found
    return files


def _read_listed(name: str, kit: Kit) -> Files:
    for place in (kit.code / name, kit.code / f"{name}.py", kit.root / name):
        path = Path(os.path.normpath(place))
        if path.is_relative_to(kit.root) and (files := _read(path, kit.root)):
            return files
    return {}


def _with_packages(files: Files, kit: Kit) -> Files:
    """A package that is handed out only in part gets an empty __init__.py."""
    folders = {folder for name in files for folder in PurePosixPath(name).parents}
    markers = sorted(f"{folder}/__init__.py" for folder in folders)
    return {name: b"" for name in markers if (kit.root / name).is_file()} | files


def _code(files: Files) -> Files:
    suffixes = CODE_SUFFIXES | PAGE_SUFFIXES
    return {name: files[name] for name in files if PurePosixPath(name).suffix in suffixes}


def _read(top: Path, root: Path) -> Files:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in _walk(top)}


def _walk(top: Path) -> Iterator[Path]:
    if top.is_file():
        yield top
    for path in sorted(top.glob("[!.#]*")):
        if path.name not in ("__pycache__", "_kit") and not path.name.endswith(BACKUP_ENDINGS):
            yield from _walk(path)
