"""The templates of the pages."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

from gradkit.teacher.spreadsheets.cells import figure
from gradkit.views.templating import environment_for

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)


def points(value: float) -> str:
    return f"{figure(value)} point{'s' * (figure(value) != '1')}"


def markdown(text: str) -> Markup:
    """HTML in it stays text, and each line break stays one."""
    return Markup(_markdown().render(text))


@functools.cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # only comments need it

    return MarkdownIt("js-default", {"html": False, "breaks": True}).disable("image")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = environment_for(Path(__file__).with_name("templates"))
    environment.filters.update(figure=figure, points=points, markdown=markdown)
    return environment
