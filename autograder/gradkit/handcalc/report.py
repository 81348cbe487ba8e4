"""What a learner reads about a marked sheet."""

import itertools
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from gradkit.handcalc.marking import StepMark, entries_of
from gradkit.handcalc.sheet import Sheet
from gradkit.handcalc.steps import apply


def working(mark: StepMark) -> list[str]:
    """The step's formula with the learner's own numbers put in, and no result."""
    lines = apply(mark.worked.step.working, mark.known)
    return [f"{label} = {text}" for label, text in zip(mark.worked.labels, lines, strict=True)]


def explanation(mark: StepMark) -> list[str]:
    if mark.status == "unreadable":
        return [mark.cause]
    put_in = [f"  {working(mark)[at]}" for at in mark.off]
    cause = [mark.cause] if mark.cause else []
    return [*cause, f"{mark.worked.step.formula}, with your numbers:", *put_in]


def fault(sheet: Sheet, mark: StepMark) -> list[str]:
    """A headline that starts with the line's number, then the explanation."""
    labels, entries = mark.worked.labels, entries_of(sheet, mark.worked)
    said = ", ".join(f"{labels[at]} = {_quoted(entries[at][0].text)}" for at in mark.off)
    if mark.status == "unreadable":
        verb = "cannot be read"
    else:
        verb = "are wrong" if len(mark.off) > 1 else "is wrong"
    number = entries[mark.off[0]][0].line
    return [f"line {number}  [{mark.worked.part.title}]  {said} {verb}.", *explanation(mark)]


def _quoted(text: str) -> str:
    return "".join(filter(str.isprintable, text[:40]))


def faulty(marks: list[StepMark]) -> list[StepMark]:
    return [mark for mark in marks if mark.status in ("wrong", "unreadable")]


def tally(marks: list[StepMark]) -> str:
    counts = Counter(mark.status for mark in marks)
    text = f"{sum(mark.earned for mark in marks)} of {len(marks)} steps right"
    if counts["carried"]:
        text += f" ({counts['carried']} of them follow correctly from a wrong number)"
    others = {"wrong": "wrong", "unreadable": "unreadable", "blank": "not done yet"}
    return ", ".join([text, *(f"{counts[s]} {others[s]}" for s in counts if s in others)]) + "."


def mislabelled(sheet: Sheet, marks: list[StepMark]) -> Iterator[str]:
    """The lines that may hold a missing answer under another label."""
    for part, steps in itertools.groupby(marks, lambda mark: mark.worked.part.title):
        found = {
            label: sheet.entries(part, label) for mark in steps for label in mark.worked.labels
        }
        gone = [label for label, entries in found.items() if not entries]
        empty = [label for label, entries in found.items() if entries and not entries[0].text]
        for stray in sheet.strays(part, found):
            typed, value = _quoted(stray.label), _quoted(stray.text)
            close = get_close_matches(typed.lower(), gone, 1, cutoff=0)
            for label in close or get_close_matches(typed.lower(), empty, 1, cutoff=0.3):
                yield (
                    f"line {stray.line}  [{part}]  {typed} = {value} was not marked, because no "
                    f"step has that label. If it is your {label}, write: {label} = {value}"
                )


def report(sheet: Sheet, marks: list[StepMark]) -> list[str]:
    """The tally, the first wrong step in full, and where the others are."""
    lines = [tally(marks)]
    if faults := faulty(marks):
        headline, *details = fault(sheet, faults[0])
        lines += [headline, *(f"    {detail}" for detail in details)]
        lines += [f"Then {fault(sheet, mark)[0]}" for mark in faults[1:]]
    elif todo := next((mark.worked for mark in marks if mark.status == "blank"), None):
        lines.append(f"Next: [{todo.part.title}] {todo.step.title}, {todo.step.formula}")
    return [*lines, *mislabelled(sheet, marks)]
