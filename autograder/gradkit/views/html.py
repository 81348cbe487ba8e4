"""Verdicts and figures as HTML, for pages and notebooks alike."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from gradkit import charts, paths
from gradkit.diagnose.pointing import width_of
from gradkit.figures.frames import Figure
from gradkit.figures.yours import Yours
from gradkit.messages import Message, say
from gradkit.result import FunctionResult
from gradkit.views.templating import environment_for

STATIC = paths.PACKAGE / "pages" / "static"
TEMPLATES = environment_for(STATIC.with_name("templates"))
UNDERLINE = re.compile(r"( *)(\^+)")


def render(template: str, /, **values: object) -> Markup:
    return Markup(TEMPLATES.get_template(template).render(**values))


def verdict(name: str, result: FunctionResult, answer: str = "") -> Markup:
    curves = [charts.LineSeries(range(len(ys)), ys, label) for label, ys in result.curves.items()]
    chart = (
        charts.chart(*curves, title="Step by step", x_label="step", log_y=True) if curves else ""
    )
    parts = {
        "details": [*_details(result.details + result.printout)],
        "chart": Markup(chart),
        "answer": answer,
    }
    return render("verdict.html", name=name, result=result, **parts)


def figure(
    shown: Figure, caption: str, theirs: Yours | None = None, description: str = ""
) -> Markup:
    first = "".join(shown.drawn["pieces"][at] for at in shown.drawn["frames"][shown.start])
    values = {
        "figure": shown,
        "caption": caption,
        "first": Markup(first),
        "description": description,
    }
    return render("figure.html", **values, yours=for_a_figure(shown, theirs))


def for_a_figure(shown: Figure, theirs: Yours | None) -> dict[str, object]:
    """What figure.js needs to draw the learner's results, and the words under them."""
    drawn = theirs.functions if theirs else []
    waiting = [name for name in shown.functions if name not in drawn]
    notes = []
    if theirs and drawn:
        notes.append(
            say(
                "page.yours-drawn" if theirs.all_fit else "page.yours-misfit",
                names=", ".join(drawn),
            )
        )
    if waiting:
        notes.append(say("page.yours-waiting", names=" or ".join(waiting)))
    return {"drawn": theirs.drawn if theirs and drawn else None, "note": " ".join(notes)}


def in_a_notebook(part: Markup) -> str:
    """A notebook has none of the pages' files, so each output brings what it needs."""
    style, script = (Path(STATIC, name).read_text("utf-8") for name in ("parts.css", "figure.js"))
    after = f"<script>{script}</script>" if "<figure" in part else ""
    return f"<style>{style}</style>{part}{after}"


def _details(lines: list[str]) -> Iterator[tuple[bool, Markup]]:
    """Whether each piece is code, and its HTML. A line of carets marks the code above it."""
    for is_code, group in itertools.groupby(lines, lambda line: _code_in(line) is not None):
        rows: list[str] = []
        for text in (_code_in(line) or "" if is_code else line for line in group):
            carets = UNDERLINE.fullmatch(text) if is_code and rows else None
            rows.append(_marked(rows.pop(), *carets.span(2)) if carets else text)
        yield is_code, Markup("\n").join(rows)


def _code_in(line: str) -> str | None:
    return line.params["code"] if isinstance(line, Message) and line.id == "detail.code" else None


def _marked(code: str, left: int, right: int) -> Markup:
    start, end = (
        sum(width_of(code[: n + 1]) <= at for n in range(len(code))) for at in (left, right)
    )
    return Markup("{}<mark>{}</mark>{}").format(code[:start], code[start:end], code[end:])
