"""Turn a notebook that has run into scores, by nbgrader's own rule, and into a student's record."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbgrader.utils import compute_checksum, determine_grade, has_failed

from gradkit.kit.solutions import MARKER
from gradkit.load.notebook import InCell
from gradkit.messages import readable, say
from gradkit.result import BY_HAND, NOT_CHECKED, FunctionResult, Status
from gradkit.teacher.notebooks.diagnosing import Mismatch
from gradkit.teacher.notebooks.explaining import STOPS, Explainer, Explanation
from gradkit.teacher.notebooks.marked import Marked
from gradkit.teacher.notebooks.master import Master
from gradkit.teacher.notebooks.outputs import complaints, error_in
from gradkit.teacher.notebooks.secrecy import gives_away
from gradkit.teacher.record import by_kind
from gradkit.teacher.shell.running import MEMORY, Use

DENIED = re.compile(r"Permission denied|PermissionError|Operation not permitted|Refused while")
REFUSED = {
    "read": "was not allowed to read {}",
    "write": "was not allowed to write {}",
    "network": "was not allowed to use the network",
}
MOST_REMARKS = 3  # of one kind


@dataclass
class Executed:
    """One notebook of one student."""

    master: Master
    cells: list[Any]
    numbers: list[int]  # of the cells in the student's file
    refused: Sequence[Use] = ()
    findings: list[Mismatch] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    scores: Mapping[str, float | None] | None = None  # by cell, where nbgrader has given them

    def cell(self, at: int) -> str:
        if self.numbers[at]:
            return say("place.cell", file=self.master.file, cell=self.numbers[at])
        return self.master.file


def score_of(cell: Any) -> float | None:
    """None for a person to give. Raises ValueError where a test gives more than it is worth."""
    return determine_grade(cell)[0] if cell.metadata.nbgrader.get("grade") else None


def _falls_short(test: Any, score: float) -> bool:
    """A test that is worth nothing can still fail."""
    points = test.metadata.nbgrader.points
    return bool(score < points if points else has_failed(test))


def mark(ran: Executed, marked: Marked) -> None:
    master, record = ran.master, marked.record
    explainer = Explainer(master, ran.cells, ran.findings)
    record.problems += ran.remarks
    doubtful_from = _flag_refusals(ran, marked)
    for part, cell in master.parts.items():
        at, points = explainer.places.get(cell.name), cell.marks["points"]
        score = None if at is None else _score(ran, at, part, marked)
        is_failed = cell.is_test and score is not None and _falls_short(ran.cells[at or 0], score)
        if is_failed and points and at is not None and at >= doubtful_from:
            score = None
        status: Status = "passed" if score == points and not is_failed else "not_started"
        record.result.functions[part] = FunctionResult(status, score or 0, points, master.file)
        answers = [
            explainer.places[one.name]
            for one in master.answers[part]
            if one.name in explainer.places
        ]
        if score is None:
            record.unsettled.append(part)
            if is_failed or (cell.is_answer and at is not None):
                _leave_without_a_score(record.result.functions[part], is_by_hand=not is_failed)
        elif is_failed:
            answers = _explain(ran, part, explainer.explain(part, score), marked) or answers
        if code := [ran.cells[at].source for at in answers if ran.cells[at].cell_type == "code"]:
            record.code[part] = "\n\n".join(code)
            is_marked = MARKER.search(record.code[part]) and not master.hands_out_markers
            record.copied += [part] if is_marked else []
    _note_answers(ran, explainer.places, marked)
    _flag_errors(ran, marked)
    marked.for_the_teacher += _passing_but_different(ran, record.result.functions)


def _leave_without_a_score(written: FunctionResult, is_by_hand: bool) -> None:
    written.status = "failed"
    written.mistakes = [BY_HAND if is_by_hand else NOT_CHECKED]
    written.causes = [say("symptom.by-hand" if is_by_hand else "symptom.not-final")]


def _score(ran: Executed, at: int, part: str, marked: Marked) -> float | None:
    if ran.scores is not None:
        return ran.scores.get(ran.master.parts[part].name)
    try:
        return score_of(ran.cells[at])
    except (ValueError, KeyError):
        marked.record.problems.append(
            f"{part} has no score: its last line gives more points than it is worth, or no text."
        )
        return None


def _explain(ran: Executed, part: str, why: Explanation, marked: Marked) -> list[int]:
    """Returns the cell that has the faulty line, if one is known."""
    record = marked.record
    function = record.result.functions[part]
    if why.is_not_started:
        return []
    function.status, function.causes, function.details = "failed", why.causes, why.details
    function.mistakes = why.mistakes
    record.alike[part] = by_kind(why.alike or why.causes)
    record.subjects[part] = why.function or part
    if why.place is None:
        return []
    at, record.faulty_lines[part] = why.place
    function.file, function.line = ran.cell(at), why.place[1]
    record.result.functions[part] = InCell(**vars(function))
    return [at]


def _flag_refusals(ran: Executed, marked: Marked) -> int:
    """Returns the first cell that was refused something. No later failure is final."""
    refused: dict[int, str] = {}
    for use in ran.refused:
        path = "a file" if gives_away(use.path, ran.master) else readable(use.path[:200])
        refused.setdefault(use.cell, REFUSED.get(use.kind, REFUSED["read"]).format(path))
    for at, cell in enumerate(ran.cells):
        if said := complaints(cell):
            if DENIED.search(said) and "Permission" not in cell.source:
                refused.setdefault(at, "was refused a file or the network")
            elif MEMORY in said:
                refused.setdefault(at, STOPS[MEMORY])
    remarks = [f"{ran.cell(at)} {refused[at]}." for at in sorted(refused)[:MOST_REMARKS]]
    marked.record.problems += remarks
    return min(refused, default=len(ran.cells))


def _flag_errors(ran: Executed, marked: Marked) -> None:
    """These cost points as they do in nbgrader, but the machine may be the cause."""
    errors = {at: error for at in range(len(ran.cells)) if (error := error_in(ran.cells, at))}
    stopped = [
        f"{ran.cell(at)} {STOPS[error.kind]}."
        for at, error in errors.items()
        if error.kind in STOPS.keys() - {MEMORY}
    ]
    lacking = {error.text for error in errors.values() if error.kind == "ModuleNotFoundError"}
    marked.record.problems += stopped[:MOST_REMARKS]
    marked.for_the_teacher += [
        f"An import in {ran.master.file} failed here: {text}."
        for text in sorted(lacking)[:MOST_REMARKS]
    ]


def _note_answers(ran: Executed, places: dict[str, int], marked: Marked) -> None:
    for name, at in places.items():
        owner, cell = ran.master.named.get(name), ran.cells[at]
        if owner and owner.is_answer and name not in ran.master.left_to_the_kit:
            marked.is_blank[ran.master.prefix + name] = (
                compute_checksum(cell) == owner.marks["checksum"]
            )
            if owner.is_graded:
                marked.record.written[ran.master.prefix + name] = cell.source


def _passing_but_different(ran: Executed, results: Mapping[str, FunctionResult]) -> list[str]:
    remarks = []
    for finding in ran.findings:
        if all(results[ran.master.prefix + test].status == "passed" for test in finding.tests):
            place = (
                f" ({ran.cell(finding.place[0])}, line {finding.place[1]})" if finding.place else ""
            )
            shown = "; ".join(" ".join(line.split()) for line in finding.result.details[:3])
            remarks.append(
                f"{finding.name} passes its tests, but differs from your solution on similar "
                f"inputs{place}. {finding.result.headline('It')} {shown}".strip()
            )
    return remarks
