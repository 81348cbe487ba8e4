"""What there is to read in a kit: each exercise's lesson, and the unscored pages of reading/."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gradkit.errors import UnusableInput
from gradkit.kit.model import Kit, Task
from gradkit.kit.solutions import Solution
from gradkit.kit.stubs import stub_files

READING = "reading"
FENCED = r"^(?P<fence>```+|~~~+)[^\n]*\n(?P<fenced>(?s:.*?))^(?P=fence) *$"
PROMPTED = r"(?P<prompted>^ *>>> .*(?:\n.*\S.*)*)"
PICTURE = r"^!\[(?P<caption>(?:[^\n]|\n(?!\n))*?)\]\(figure:(?P<figure>\w+)\) *$"
BLOCK = re.compile("|".join((FENCED, PROMPTED, PICTURE)), re.M)


@dataclass(frozen=True)
class Experiment:
    code: str
    prints: str  # with the solution


@dataclass(frozen=True)
class Picture:
    figure: str
    caption: str


Block = str | Experiment | Picture  # a string is Markdown


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    text: str
    tasks: tuple[Task, ...] = ()

    @property
    def path(self) -> str:
        """Where its file lies in a learner's copy."""
        return f"exercises/{self.name}.py" if self.tasks else f"{READING}/{self.name}.md"

    @property
    def blocks(self) -> list[Block]:
        return [
            block for block in _blocks(self.text) if not isinstance(block, str) or block.strip()
        ]

    @property
    def pictures(self) -> list[Picture]:
        return [block for block in self.blocks if isinstance(block, Picture)]

    @property
    def experiments(self) -> list[Experiment]:
        return [block for block in self.blocks if isinstance(block, Experiment)]


@functools.lru_cache(maxsize=16)
def lessons_of(kit: Kit) -> dict[str, Lesson]:
    """By name, in the order of the course."""
    pages = {path.stem: _page(path) for path in sorted((kit.root / READING).glob("[!.#~]*.md"))}
    if taken := sorted(pages.keys() & kit.exercises.keys()):
        raise UnusableInput(f"{READING}/{taken[0]}.md has the name of an exercise. Rename it.")
    first, last = (_listed(kit, key, pages) for key in ("read_first", "read_last"))
    lessons = {name: lesson_of(kit, name) for name in kit.exercises}
    others = {name: page for name, page in pages.items() if name not in first | last}
    return first | lessons | others | last


def lesson_of(kit: Kit, name: str) -> Lesson:
    exercise = kit.exercises[name]
    text = Solution(Path(exercise.file), stub_files(kit)[name].encode()).lesson
    return Lesson(name, exercise.title, text, exercise.tasks)


def _listed(kit: Kit, key: str, pages: dict[str, Lesson]) -> dict[str, Lesson]:
    names = [name.removesuffix(".md") for name in kit.settings.get(key, ())]
    if missing := [name for name in names if name not in pages]:
        raise UnusableInput(
            f"The manifest's {key} has {missing[0]}, and there is no {READING}/{missing[0]}.md."
        )
    return {name: pages[name] for name in names}


def _page(path: Path) -> Lesson:
    try:
        text = path.read_text("utf-8-sig")
    except ValueError as error:
        raise UnusableInput(f"{path} is not saved as UTF-8 text.") from error
    heading = re.match(r"\s*# +(.+)", text)
    return Lesson(path.stem, heading[1].strip() if heading else path.stem, text)


def _blocks(text: str) -> Iterator[Block]:
    start = 0
    for found in BLOCK.finditer(text):
        prompts = found["prompted"] or found["fenced"] or ""
        if found["figure"] or prompts.lstrip().startswith(">>> "):
            yield text[start : found.start()]
            caption = " ".join((found["caption"] or "").split())
            yield _experiment(prompts) if prompts else Picture(found["figure"], caption)
            start = found.end()
    yield text[start:]


def _experiment(prompts: str) -> Experiment:
    indent = len(prompts) - len(prompts.lstrip(" "))
    code, prints, is_code = [], [], False
    for line in (line[indent:] for line in prompts.rstrip().split("\n")):
        is_code = line.startswith(">>>") or (is_code and line.startswith("..."))
        if is_code:
            code.append(re.sub(r" *# doctest:.*", "", line[4:]))
        else:
            prints.append(line.replace("<BLANKLINE>", ""))
    return Experiment("\n".join(code), "\n".join(prints))
