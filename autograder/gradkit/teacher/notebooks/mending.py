"""Put the teacher's tests into a student's notebook, even one that has lost its metadata."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode

from gradkit.load.notebook import DEFINES
from gradkit.teacher.notebooks.finding import HandedCell
from gradkit.teacher.notebooks.master import Master, SetCell, plain_cell

LIKE_AN_EDIT = 0.6
MISSING = "This cell was missing from the submission."


@dataclass
class Mended:
    cells: list[NotebookNode] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # in the student's file; 0 if put back
    remarks: list[str] = field(default_factory=list)


def mend(handed: list[HandedCell], master: Master) -> Mended:
    """A well-formed notebook comes out as nbgrader makes it. Cells stay in the student's order."""
    handed, places, doubled = _by_name(handed, master)
    lost = [name for name, cell in master.named.items() if cell not in places]
    if lost:
        _by_likeness(handed, master, places)
    owners = {at: cell for cell, at in places.items() if cell.name}
    missing = _to_put_back(master, places, len(handed))
    mended = Mended()
    for at, cell in enumerate([*handed, None]):
        for one in missing[at]:
            mended.cells.append(one.holding(_in_place_of(one)))
            mended.numbers.append(0)
        if cell:
            mended.cells.append(_as_graded(cell, owners.get(at)))
            mended.numbers.append(cell.number)
    gone = [one.name for some in missing.values() for one in some]
    remarks = {
        "had cells twice, and one of each was graded": doubled,
        "had cells without their metadata, which were found by their text": {*lost} - {*gone},
        "lacked cells, which were put back": gone,
        "had other code in place of tests, which were put back": [
            cell.name for at, cell in owners.items() if _is_gutted(cell, handed[at])
        ],
    }
    mended.remarks = [
        f"{master.file} {what}: {_some(sorted(names))}." for what, names in remarks.items() if names
    ]
    return mended


def _is_gutted(cell: SetCell, handed: HandedCell) -> bool:
    """Smaller changes may be the teacher's own, made after the student got the notebook."""
    has_code = re.search(r"(?m)^ *[^#\s]", cell.given)
    return cell.is_test and bool(has_code) and _fit(cell, handed) < LIKE_AN_EDIT / 2


def _by_name(
    handed: list[HandedCell], master: Master
) -> tuple[list[HandedCell], dict[SetCell, int], list[str]]:
    """Of copies the last counts. A blank copy of an answer goes, or it would undo the answer."""
    copies = defaultdict(list)
    for cell in handed:
        if cell.name in master.named:
            copies[cell.name].append(cell)
    dropped = set[int]()
    for name, some in copies.items():
        blank = {cell.number for cell in some if cell.text == master.named[name].given}
        if master.named[name].is_answer and len(blank) < len(some):
            dropped |= blank
    kept = [cell for cell in handed if cell.number not in dropped]
    places = {master.named[cell.name]: at for at, cell in enumerate(kept) if cell.name in copies}
    return kept, places, [name for name in copies if len(copies[name]) > 1]


def _by_likeness(handed: list[HandedCell], master: Master, places: dict[SetCell, int]) -> None:
    """Cells that are unchanged mark out the stretches in which the others are looked for."""
    taken = {at: cell for cell, at in places.items()}
    by_id = {cell.id: cell for cell in master.cells if cell.id and cell not in places}
    for at, one in enumerate(handed):
        if at not in taken and (cell := by_id.pop(str(one.stored.get("id")), None)):
            taken[at], places[cell] = cell, at
    ours = [cell if cell in places else cell.given.strip() for cell in master.cells]
    theirs = [taken.get(at, one.text.strip()) for at, one in enumerate(handed)]
    stubs = {cell.given.strip() for cell in master.cells if cell.is_answer}
    matcher = difflib.SequenceMatcher(stubs.__contains__, ours, theirs, autojunk=False)
    for change, first, last, start, end in matcher.get_opcodes():
        if change == "equal":
            places.update(zip(master.cells[first:last], range(start, end), strict=True))
        elif change == "replace":
            wanted = [cell for cell in master.cells[first:last] if cell not in places]
            free = {at: handed[at] for at in range(start, end) if at not in taken}
            _pair_up(wanted, free, places)


def _pair_up(
    wanted: list[SetCell], free: dict[int, HandedCell], places: dict[SetCell, int]
) -> None:
    """An answer may be anything, so it takes what the other cells leave."""
    for cell in sorted(wanted, key=lambda cell: cell.is_answer):
        fits = {at: _fit(cell, one) for at, one in free.items() if one.kind == cell.kind}
        best = max(fits, key=lambda at: fits[at], default=None)
        if best is not None and (cell.is_answer or _is_an_edit_of(cell, free[best])):
            places[cell] = best
            del free[best]


def _is_an_edit_of(cell: SetCell, handed: HandedCell) -> bool:
    """It will be written over, so it must not hold a definition of the student's."""
    adds = {*DEFINES.findall(handed.text)} - {*DEFINES.findall(cell.given)}
    return not adds and _fit(cell, handed) >= LIKE_AN_EDIT


def _fit(cell: SetCell, handed: HandedCell) -> float:
    shared = {*DEFINES.findall(cell.solved)} & {*DEFINES.findall(handed.text)}
    words = cell.given.split()[:500], handed.text.split()[:500]
    return len(shared) * cell.is_answer + difflib.SequenceMatcher(None, *words).ratio()


def _to_put_back(master: Master, places: dict[SetCell, int], end: int) -> dict[int, list[SetCell]]:
    """By the cell that they go before. A test comes after all that may be its answer."""
    missing, earliest = defaultdict(list), 0
    for at, cell in enumerate(master.cells):
        if cell in places:
            earliest = places[cell] + 1
        elif cell.name:
            later = (places[one] for one in master.cells[at:] if one in places)
            earliest = max(earliest, next(later, end)) if cell.is_test else earliest
            missing[earliest].append(cell)
    return missing


def _in_place_of(cell: SetCell) -> str:
    """Not the stub, which could undo an answer that is in another cell."""
    if not cell.is_answer:
        return cell.whole
    return f"# {MISSING}" if cell.kind == "code" else MISSING


def _as_graded(handed: HandedCell, owner: SetCell | None) -> NotebookNode:
    if owner:
        cell = owner.holding(handed.text if owner.is_answer else owner.whole)
    else:
        metadata = handed.stored.get("metadata")
        tags = metadata.get("tags") if isinstance(metadata, dict) else None
        kept = {"tags": sorted({*map(str, tags)})} if isinstance(tags, list) else {}
        cell = plain_cell(handed.kind, handed.text, kept)
    if cell.cell_type != "code" and isinstance(handed.stored.get("attachments"), dict):
        cell.attachments = handed.stored["attachments"]
    return cell


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 4} more" if names[4:] else ""
    return ", ".join(names[:4]) + more
