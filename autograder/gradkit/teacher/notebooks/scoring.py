"""Turn a notebook that has run into scores, by nbgrader's own rule, and into a student's record."""

from dataclasses import replace
from typing import Any

from nbgrader.utils import compute_checksum, determine_grade, has_failed

from gradkit.kit.solutions import MARKER
from gradkit.load.notebook import InCell
from gradkit.messages import say
from gradkit.result import NOT_CHECKED, FunctionResult, Result
from gradkit.teacher.notebooks import flags
from gradkit.teacher.notebooks.executed import Executed
from gradkit.teacher.notebooks.explaining import FailedTest
from gradkit.teacher.notebooks.marked import Marked
from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.outputs import pictures_in
from gradkit.teacher.record import Record, by_kind


def mark(notebook: Executed) -> Marked:
    refused = flags.refusals(notebook)
    record = Record.of_parts({}, problems=[*notebook.remarks, *flags.for_both(notebook, refused)])
    for part in notebook.master.parts:
        record.add(_part(notebook, part, doubtful_from=min(refused, default=len(notebook.cells))))
    for_the_teacher = [*flags.for_the_teacher(notebook, record.result.functions)]
    return Marked(record, for_the_teacher, _blank_answers(notebook))


def not_started(master: Master) -> Record:
    results = {part: _unanswered(master, part) for part in master.parts}
    return Record.of_parts(results, subjects={part: master.subject_of(part) for part in results})


def _unanswered(master: Master, part: str) -> FunctionResult:
    return FunctionResult("not_started", 0, master.parts[part].marks["points"], master.file)


def _part(notebook: Executed, part: str, doubtful_from: int) -> Record:
    """From the first cell that was refused something, no failure is final."""
    master, cell = notebook.master, notebook.master.parts[part]
    result, at = _unanswered(master, part), notebook.places.get(cell.name)
    if at is None:
        return Record.of_parts({part: result}, unsettled=[part])
    answers = notebook.answers_to(part)
    record = Record.of_parts({part: result}, subjects={part: master.subject_of(part)})
    result.file = notebook.cell_in_words(answers[-1] if answers else at)
    try:
        score = _score(notebook, at, cell.name)
    except (ValueError, KeyError):
        score = None
        record.problems.append(
            f"{part} has no score: its last line gives more points than it is worth, or no text."
        )
    if score is None:
        record.unsettled.append(part)
        if cell.is_answer:
            result.status, result.causes = "answered", [say("symptom.by-hand")]
    elif not cell.is_test or not _falls_short(notebook.cells[at], score):
        result.status, result.score = (
            "passed" if score == result.max_score else result.status,
            score,
        )
    elif result.max_score and at >= doubtful_from:
        record.unsettled.append(part)
        result.status, result.mistakes = "failed", [NOT_CHECKED]
        result.causes = [say("symptom.not-final")]
    else:
        result.score = score
        if not (test := FailedTest(notebook, part)).is_not_started:
            record.add(_explained(notebook, part, test, result))
    return _with_the_work(record, notebook, part)


def _score(notebook: Executed, at: int, name: str) -> float | None:
    """None for a person to give. Raises ValueError where a test gives more than it is worth."""
    if notebook.scores is not None:
        return notebook.scores.get(name)
    cell = notebook.cells[at]
    return determine_grade(cell)[0] if cell.metadata.nbgrader.get("grade") else None


def _falls_short(test: Any, score: float) -> bool:
    """A test that is worth nothing can still fail."""
    points = test.metadata.nbgrader.points
    return bool(score < points if points else has_failed(test))


def _explained(notebook: Executed, part: str, test: FailedTest, scored: FunctionResult) -> Record:
    why = test.explanation(scored.score)
    result = replace(
        scored, status="failed", causes=why.causes, details=why.details, mistakes=why.mistakes
    )
    record = Record.of_parts({part: result}, alike={part: by_kind(why.of_the_subject)})
    if why.function:
        record.subjects[part] = why.function
    if why.place:
        at, line = why.place
        placed = replace(result, file=notebook.cell_in_words(at), line=line)
        record.result = Result({part: InCell(**vars(placed))})
        record.faulty_lines[part], record.code[part] = line, notebook.cells[at].source
    return record


def _with_the_work(record: Record, notebook: Executed, part: str) -> Record:
    """The part's answers are its code, unless the faulty line lies in one cell."""
    master, cell = notebook.master, notebook.master.parts[part]
    answers = [notebook.cells[at] for at in notebook.answers_to(part)]
    if code := [one.source for one in answers if one.cell_type == "code"]:
        record.code.setdefault(part, "\n\n".join(code))
    if MARKER.search(record.code.get(part, "")) and not master.hands_out_markers:
        record.copied.append(part)
    if cell.is_answer:
        record.written[part] = answers[-1].source
    if pictures := pictures_in(answers):
        record.pictures[part] = pictures
    return record


def _blank_answers(notebook: Executed) -> dict[str, bool]:
    master = notebook.master
    return {
        master.prefix + name: compute_checksum(notebook.cells[at]) == cell.marks["checksum"]
        for name, at in notebook.places.items()
        if (cell := master.named.get(name)) and cell.is_answer
        if name not in master.left_to_the_kit
    }
