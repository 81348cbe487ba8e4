"""A student's page: what each mistake cost, and what to do next."""

import functools
from collections import defaultdict
from dataclasses import dataclass

from gradkit import charts
from gradkit.kit import Kit, Task
from gradkit.result import FunctionResult
from gradkit.teacher.manual import LATE_PENALTY, TOTAL
from gradkit.teacher.record import TEST_IN_DOUBT, Record
from gradkit.teacher.reports.code_rows import CodeRow, listing, under_the_headline
from gradkit.teacher.reports.templating import render
from gradkit.teacher.rubric import SHEET_ID
from gradkit.teacher.standing import Standing
from gradkit.teacher.times import TIMESTAMP


@dataclass(frozen=True)
class Item:
    """A function, or a cell of a teacher's own notebook."""

    task: Task
    result: FunctionResult
    cost: float | None  # None until it is graded
    code: list[CodeRow]
    is_absent: bool  # no file defines it
    is_written: bool
    subject: str  # the function that a test cell is about, or else its own name
    text: str  # an answer in words
    pictures: list[str]

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def is_wrong(self) -> bool:
        return self.result.status == "failed"

    @property
    def is_in_doubt(self) -> bool:
        return TEST_IN_DOUBT in self.result.mistakes

    @property
    def evidence(self) -> list[tuple[str, bool]]:
        return under_the_headline(self.result.message(self.name))


def student_page(kit: Kit, title: str, record: Record, standing: Standing) -> str:
    items = [_item(kit.tasks[name], record, standing) for name in record.result.functions]
    exercises, absent = defaultdict(list), defaultdict(list)
    for item in items:
        exercises[kit.exercises[item.task.exercise].title].append(item)
        if item.is_absent and item.cost:
            absent[item.task.file].append(item)
    sheets = {SHEET_ID.format(name): sheet for name, sheet in record.sheets.items()}
    graded = record.scores
    unwritten = [one for one in items if not one.is_written and one.cost]
    return render(
        "student.html",
        title=title,
        record=record,
        standing=standing,
        comment=standing.comments.get(TOTAL),
        late_comment=standing.comments.get(LATE_PENALTY),
        exercises=exercises,
        failed=[item for item in items if item.is_wrong],
        unwritten=[item for item in unwritten if not item.is_absent],
        absent=absent,
        others=[one for one in items if one.code and one.is_written and not one.is_wrong],
        helpers=[*listing("\n\n".join(record.helpers))] if record.helpers else [],
        in_a_notebook=any(".ipynb" in name.lower().rpartition("/")[2] for name in record.handed_in),
        arrived=[one.rpartition("/")[2] for one in record.handed_in if one != TIMESTAMP],
        sheets=sheets,
        short_sheets={part: cost for part in sheets if (cost := _cost(part, record, standing))},
        other_parts=[part for part in standing.scores if part not in graded],
        curves=_curves,
    )


def _item(task: Task, record: Record, standing: Standing) -> Item:
    name = task.name
    result = record.result.functions[name]
    code = record.code.get(name)
    columns = _faulty(result, record.faulty_lines.get(name))
    return Item(
        task,
        result,
        _cost(name, record, standing),
        [*listing(code, record.first_lines.get(name, 1), columns, columns)] if code else [],
        bool(record.handed_in and task.stub) and result.status == "not_started" and code is None,
        record.is_written(name),
        record.subject(name),
        record.written.get(name, "") if result.status == "answered" and not code else "",
        record.pictures.get(name, []),
    )


def _faulty(result: FunctionResult, line: int | None) -> dict[int, list[range]]:
    """The columns to mark, by the line within the function. `line` is the result's own there."""
    if line is None:
        return {}
    places: list[dict[str, int]] = result.places
    cell = next((one.get("cell") for one in places if one["line"] == result.line), None)
    found: dict[int, list[range]] = {line: []}
    for place in (one for one in places if one.get("cell") == cell):
        at = line + place["line"] - (result.line or 0)
        found.setdefault(at, []).append(range(place["column"] - 1, place["end_column"]))
    return found


def _cost(part: str, record: Record, standing: Standing) -> float | None:
    score = standing.scores.get(part)
    return None if score is None else round(max(record.worth(part) - score, 0), 2)


def _curves(function: FunctionResult) -> list[str]:
    """The two curves side by side, each on its own scale, since a wrong one may explode."""
    yours, right = function.curves["yours"], function.curves["right"]
    explodes = bool(yours) and min(yours) > 0 and max(yours) > 100 * max(right)
    chart = functools.partial(charts.chart, x_label="step", y_label="value")
    own = charts.LineSeries(range(len(yours)), yours, "yours")
    guide = charts.GuideSeries(range(len(right)), right, "right")
    return [
        chart(own, guide, title="Your curve", log_y=explodes),
        chart(charts.LineSeries(guide.x, guide.y), title="The right curve"),
    ]
