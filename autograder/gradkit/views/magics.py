"""A lesson's figures and experiments in a notebook: the cells `%%figure` and `%%experiment`."""

import contextlib
import os
from typing import Any

from gradkit.engine import Grader
from gradkit.figures.finding import figure_for
from gradkit.figures.frames import Figure
from gradkit.figures.yours import Results, results_of, yours
from gradkit.kit import Kit, find_kit
from gradkit.kit.lessons import Picture
from gradkit.load.running_notebook import Kernel, NotYet, running_kernel
from gradkit.messages import say
from gradkit.run.experiment import needed_before, run_experiment
from gradkit.run.launcher import kept_launcher
from gradkit.views import html

_on_show: dict[tuple[str, str], tuple[Kit, Figure, str, Any]] = {}  # each with its output's handle
_experiments: list[str] = []


def figure(line: str, comments: str) -> None:
    """The line names a lesson and one of its figures. The cell's comments are the caption."""
    from IPython.display import display

    caption = " ".join(comments.replace("# ", "").split())
    kit, (lesson, _, name) = find_kit(), line.strip().rpartition(" ")
    shown = figure_for(kit, lesson, Picture(name, caption))
    handle = display(_drawn(kit, shown, caption), raw=True, display_id=True)
    _on_show[lesson, name] = kit, shown, caption, handle


def draw_again(function: str) -> None:
    """Those figures above that take this function's results."""
    for kit, shown, caption, handle in _on_show.values():
        if function in shown.functions:
            handle.update(_drawn(kit, shown, caption), raw=True)


def experiment(line: str, code: str) -> None:
    """It runs beside the course's data, on a copy of the notebook's names, so it changes none."""
    names = dict(running_kernel().values)
    earlier = needed_before(code, _experiments)
    _experiments.append(code)
    try:
        with contextlib.chdir(find_kit().root if "data/" in code else os.curdir):
            run_experiment(code, earlier, names)
    except NotImplementedError:
        raise NotYet(say("page.write-above")) from None


def _drawn(kit: Kit, shown: Figure, caption: str) -> dict[str, str]:
    kernel = running_kernel()
    theirs = yours(shown, {name: _results(kernel, kit, shown, name) for name in shown.functions})
    part = html.figure(shown, "", theirs, description=caption)
    return {"text/html": html.in_a_notebook(part), "text/plain": caption}


def _results(kernel: Kernel, kit: Kit, shown: Figure, name: str) -> Results:
    if name not in kit.tasks or not kernel.has(name):
        return {}
    task, work = kit.tasks[name], kernel.listing(name, kit)[0].work(kit)
    with Grader(None, [task], kept_launcher(kit, task.pandas)).session(work) as session:
        return results_of(shown, session, name)
