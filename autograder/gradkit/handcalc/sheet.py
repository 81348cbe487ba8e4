"""The plain-text sheet: one number to a line, so that a comma can only be a decimal comma."""

import itertools
import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.formulas.choice import Value
from gradkit.handcalc import catalogue, numbers
from gradkit.handcalc.steps import Calculation, Quantities, solve
from gradkit.kit import Kit

FORMAT = 1
MAX_CHARACTERS = 200_000
GIVEN = "given"
HOW = (
    "Write one number after each = sign, such as 6.25, 6,25 or 25/4. "
    f"{numbers.ROUNDING_RULE} Your calculation may come first, as in 37.5 / 6 = 6.25, and "
    "anything after a # is ignored. At any point, run: gradkit handcalc check"
)


@dataclass(frozen=True)
class SheetEntry:
    line: int
    text: str
    label: str


class Sheet:
    """A sheet as it was read. Lines that it does not expect are the learner's own notes."""

    def __init__(self, text: str, kit: Kit) -> None:
        if len(text) > MAX_CHARACTERS:
            raise UnusableInput(f"It is over {MAX_CHARACTERS:,} characters, too long for a sheet.")
        self._entries = _entries(text)
        self.student = self._heading("student")
        self.is_practice = bool(self._heading("practice"))
        self.name = self._heading("gradkit sheet").lower()
        if not self.name or "\0" in text[:9]:  # NULs from the start are UTF-16
            raise UnusableInput(
                "A sheet is plain UTF-8 text, and keeps its first line, "
                f"such as `gradkit sheet = {catalogue.usual(kit)}`."
            )
        if (version := self._heading("format")) not in ("", str(FORMAT)):
            raise UnusableInput(f"It has format {version[:9]!r}, and this gradkit reads {FORMAT}.")
        self.kit = kit
        self.calculation = catalogue.named(kit, self.name)

    def entries(self, part: str, label: str) -> list[SheetEntry]:
        """Every line with this label, those with something written on them first."""
        found = self._entries.get((_key(part), _key(label)), [])
        return sorted(found, key=lambda entry: not entry.text)

    def strays(self, part: str, labels: Iterable[str]) -> list[SheetEntry]:
        """The part's lines that give a number under none of these labels."""
        expected = {*map(_key, labels)}
        return [
            entry
            for (where, label), found in self._entries.items()
            if where == _key(part) and label not in expected
            for entry in found
            if numbers.parse(entry.text)
        ]

    def given(self) -> Quantities:
        return {name: self._given(name, like) for name, like in self.calculation.example.items()}

    def _heading(self, label: str) -> str:
        return next((entry.text for entry in self.entries("", label)), "")

    def _given(self, name: str, like: Value) -> Value:
        values = []
        for label, row in _given_rows(self.calculation, name, like):
            text = next((entry.text for entry in self.entries(GIVEN, label)), "")
            found = [numbers.parse(piece) for piece in text.rstrip(";").split(";")]
            if len(found) != np.size(row) or None in found:
                raise UnusableInput(
                    f"Its line for {label}, under [{GIVEN}], is missing or was changed. "
                    "Copy it back from a blank sheet."
                )
            values += [written.value for written in found if written]
        return numbers.shaped(values, like)


def _entries(text: str) -> dict[tuple[str, str], list[SheetEntry]]:
    found: dict[tuple[str, str], list[SheetEntry]] = defaultdict(list)
    part, open_label = "", ""
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = whole.partition("#")[0].strip().strip("\ufeff\x1a")
        label, *values = (piece.strip() for piece in _split(line))
        if line.startswith("[") and line.endswith("]"):
            part, open_label = _key(line), ""
        elif values:
            answer = values[-1] if values[-1].strip("_?.… ") else ""
            found[part, _key(label)].append(SheetEntry(number, answer, label))
            open_label = "" if answer else label
        elif open_label and numbers.parse(line):  # written under its label
            found[part, _key(open_label)].append(SheetEntry(number, line, open_label))
    return found


def _split(line: str) -> list[str]:
    """The label, then whatever follows each = sign. A colon may take the place of the first."""
    return re.split("[=≈＝]", re.sub("^([^=≈＝:]*):", r"\1=", line))


def _key(label: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold()))


def _given_rows(calculation: Calculation, name: str, value: Value) -> list[tuple[str, Value]]:
    """A table takes a line for each row, unless it has just one column."""
    if np.ndim(value) < 2:
        return [(calculation.labels.get(name, name), value)]
    if value.shape[1] == 1:
        return [(name.lower(), value)]
    return [(f"{name} row {at}", row) for at, row in enumerate(value, 1)]


def given_lines(calculation: Calculation, given: Quantities) -> list[str]:
    rows = (row for name in given for row in _given_rows(calculation, name, given[name]))
    return [f"{label} = {numbers.listed(row, '; ')}" for label, row in rows]


def blank(
    calculation: Calculation, given: Quantities, student: str = "", practice: bool = False
) -> str:
    if not student.isprintable():
        raise UnusableInput(f"{student!r} cannot be a student's id: it is not one line of text.")
    lines = [f"gradkit sheet = {calculation.name}", f"format = {FORMAT}"]
    if student:
        lines.append(f"student = {student}")
    if practice:
        lines.append("practice = yes, so it is not handed in")
    for paragraph in (f"{calculation.title}. {calculation.introduction}", HOW):
        lines += ["", *(f"# {line}" for line in textwrap.wrap(paragraph, 78))]
    lines += [
        "",
        f"[{GIVEN}]",
        *(line.replace("−", "-") for line in given_lines(calculation, given)),
    ]
    for title, steps in itertools.groupby(
        solve(calculation, given), lambda worked: worked.part.title
    ):
        lines += ["", f"[{title}]"]
        for worked in steps:
            lines.append(f"# {worked.step.title}:  {worked.step.formula}")
            lines += [f"{label} =" for label in worked.labels]
    return "\n".join(lines) + "\n"


def with_answer(content: bytes, line: int, answer: str) -> bytes:
    """A sheet's file with an answer added to one line, and every other byte as it was."""
    lines = content.splitlines(keepends=True)
    label = re.split(rb"[#\r\n]", lines[line - 1])[0].rstrip()
    rest = lines[line - 1].removeprefix(label)
    lines[line - 1] = label.rstrip(b"_?. ") + b" " + answer.encode() + rest
    return b"".join(lines)
