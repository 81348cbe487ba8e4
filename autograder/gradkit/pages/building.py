"""The pages of a kit. They hold nothing of a learner's, so one set serves everyone."""

import functools
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from gradkit.figures.finding import figure_for
from gradkit.handcalc import catalogue
from gradkit.handcalc.markdown import steps_shown
from gradkit.kit import Kit
from gradkit.kit.lessons import Experiment, Lesson, Picture, lessons_of
from gradkit.kit.stubs import stub_files
from gradkit.pages import prose, sheets
from gradkit.pages.editing import Text
from gradkit.pages.libraries import lacking_in_a_browser
from gradkit.views import html


class Pages:
    """Those of a static site run Python in the browser, and the others ask `gradkit learn`."""

    def __init__(self, kit: Kit, is_static: bool) -> None:
        self.kit, self.is_static = kit, is_static
        self.lessons = [*lessons_of(kit).values()]
        self._makers: dict[str, Callable[[str], Markup]] = {"index.html": self._contents}
        self._makers |= {
            prose.page_for(one.path): partial(self._lesson, one) for one in self.lessons
        }
        for name in catalogue.calculations(kit):
            self._makers[f"handcalc/{name}.html"] = partial(self._sheet, name)
        self._files = {*self._makers, *kit.data_files()}

    @property
    def paths(self) -> list[str]:
        return [*self._makers]

    def page(self, path: str) -> str:
        return self._makers[path](path)

    def flaws(self, with_links: bool = True) -> Iterator[str]:
        """What an author should fix: links that lead nowhere, and formulas that cannot be read."""
        for lesson in self.lessons:
            markdown = self._markdown_on(lesson.path)
            page = "".join(markdown(one) for one in lesson.blocks if isinstance(one, str))
            for kind, text in re.findall(r'data-(missing|unread)="([^"]*)"', page):
                flaw = "is not in the kit" if kind == "missing" else "cannot be typeset on a page"
                if with_links or kind != "missing":
                    yield f"the lesson {lesson.name}: {Markup(text).unescape()} {flaw}"

    def _render(self, template: str, path: str, **values: object) -> Markup:
        shared = {"kit": self.kit, "is_static": self.is_static, "page_for": prose.page_for}
        return html.render(template, root="../" * path.count("/"), **shared, **values)

    def _contents(self, path: str) -> Markup:
        calculations = catalogue.calculations(self.kit).values()
        elsewhere = [one.name for one in self.lessons if self._needs_the_installed_kit(one)]
        listed = {"lessons": self.lessons, "calculations": calculations, "elsewhere": elsewhere}
        return self._render("contents.html", path, **listed)

    def _needs_the_installed_kit(self, lesson: Lesson) -> bool:
        return self.is_static and any(map(lacking_in_a_browser, lesson.tasks))

    def _lesson(self, lesson: Lesson, path: str) -> Markup:
        at, markdown = self.lessons.index(lesson), self._markdown_on(path)
        stub = Text.of(stub_files(self.kit)[lesson.name].encode()) if lesson.tasks else None
        return self._render(
            "lesson.html",
            path,
            lesson=lesson,
            blocks=[*self._blocks(lesson, markdown)],
            stub=stub and vars(stub),
            hints={task.name: [*map(markdown, task.hints)] for task in lesson.tasks},
            lacking={
                t.name: lacking_in_a_browser(t) if self.is_static else [] for t in lesson.tasks
            },
            sheets=[
                c for c in catalogue.calculations(self.kit).values() if lesson.name in c.exercises
            ],
            before=self.lessons[at - 1] if at else None,
            after=next(iter(self.lessons[at + 1 :]), None),
        )

    def _blocks(self, lesson: Lesson, markdown: Callable[[str], Markup]) -> Iterator[Markup]:
        if not lesson.text.lstrip().startswith("# "):
            yield Markup("<h1>{}</h1>").format(lesson.title)
        for block in lesson.blocks:
            if isinstance(block, Picture):
                figure = figure_for(self.kit, lesson.name, block)
                if self._needs_the_installed_kit(lesson):
                    figure = replace(figure, calls={})  # so that it promises no pink marks
                yield html.figure(figure, markdown(block.caption))
            elif isinstance(block, Experiment):
                yield html.render("experiment.html", experiment=block)
            else:
                yield markdown(block)

    def _sheet(self, name: str, path: str) -> Markup:
        calculation = catalogue.named(self.kit, name)
        return self._render(
            "sheet.html",
            path,
            calculation=calculation,
            blank=sheets.blank_form(self.kit, name),
            example=self._markdown_on(path)(steps_shown(calculation)),
            lessons=[one for one in self.lessons if one.name in calculation.exercises],
        )

    def _markdown_on(self, path: str) -> Callable[[str], Markup]:
        return partial(prose.html_of, folder=posixpath.dirname(path), files=self._files)


@functools.cache
def static_files() -> dict[str, bytes]:
    return {f"static/{path.name}": path.read_bytes() for path in html.STATIC.glob("*.*")}
