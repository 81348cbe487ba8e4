"""Tell a student why a test cell failed, without showing a hidden test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gradkit.messages import Message, say
from gradkit.teacher.notebooks.diagnosing import Mismatch
from gradkit.teacher.notebooks.master import Master, SetCell, name_of
from gradkit.teacher.notebooks.outputs import Error, error_in
from gradkit.teacher.notebooks.secrecy import gives_away, without_values
from gradkit.teacher.shell.running import DIED, MEMORY, TIMEOUT

NOT_STARTED = "NotImplementedError"
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
STOPS = {
    TIMEOUT: "runs for too long, and was stopped",
    DIED: "crashes Python",
    MEMORY: "uses too much memory, and was stopped",
}


@dataclass
class Explanation:
    causes: list[str]  # each completes a sentence that starts with the test's name
    details: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    place: tuple[int, int] | None = None  # a cell's place in the notebook, and a line
    alike: list[str] = field(default_factory=list)  # the causes, as a class has them in common
    is_not_started: bool = False
    function: str = ""  # the one that `alike` is about, if it is not about the test


class Explainer:
    def __init__(self, master: Master, cells: list[Any], findings: list[Mismatch]) -> None:
        self._master, self._cells, self._findings = master, cells, findings
        self.places = {name_of(cell): at for at, cell in enumerate(cells) if name_of(cell)}

    def explain(self, part: str, score: float) -> Explanation:
        test = self._master.parts[part]
        error = error_in(self._cells, self.places[test.name])
        answers = [
            self.places[one.name] for one in self._master.answers[part] if one.name in self.places
        ]
        earlier = next(filter(None, (error_in(self._cells, at) for at in answers)), None)
        earlier = self._behind(earlier or error) or earlier
        if any(one and one.kind == NOT_STARTED for one in (error, earlier)):
            return Explanation([], is_not_started=True)
        findings = [one for one in self._findings if test.name in one.tests]
        if findings and not (earlier and error and error.kind == "NameError"):
            explanation = self._by_diagnoses(findings, test)
        elif earlier:
            cause = f"fails, and your answer {self._does(earlier, is_open=True)}"
            explanation = Explanation([cause], place=self._own_line(earlier))
        else:
            explanation = self._by_outputs(test, error, score)
        explanation.details += self._shown_of(test, error)
        return explanation

    def _behind(self, error: Error | None) -> Error | None:
        """The error of an earlier cell that has left a name undefined."""
        lacking = error and error.kind == "NameError" and UNDEFINED.match(error.text)
        if not error or not lacking or not error.frames:
            return None
        binds = re.compile(
            rf"^((def|class) +{lacking[1]}\b|([\w ]+, *)*{lacking[1]}(, *\w+)* *=)", re.M
        )
        for at in reversed(range(error.frames[0][0])):
            if binds.search(self._cells[at].source) and (found := error_in(self._cells, at)):
                return (self._behind(found) or found) if self._is_own(at) else None
        return None

    def _by_diagnoses(self, findings: list[Mismatch], test: SetCell) -> Explanation:
        """Any function that the test calls may be the one that cost the points."""
        called = [one for one in findings if re.search(rf"\b{one.name}\b", test.whole)]
        first, *others = called or findings[:1]
        explanation = self._by_diagnosis(first)
        for one in others:
            cause = self._guarded(one.result.causes[0], one.is_secret)
            explanation.causes.append(f"uses your {one.name}, which {cause}")
        return explanation

    def _by_diagnosis(self, finding: Mismatch) -> Explanation:
        result = finding.result
        told = [self._guarded(cause, finding.is_secret) for cause in result.causes]
        first, *more = dict.fromkeys(told)
        details = [] if finding.is_secret else [*filter(self._is_safe, result.details)]
        causes = [f"fails. Your {finding.name} {first}", *more]
        return Explanation(
            causes, details, result.mistakes, finding.place, [first, *more], function=finding.name
        )

    def _guarded(self, cause: str, is_secret: bool) -> str:
        """An exception's text often quotes the input."""
        if is_secret and isinstance(cause, Message) and {"kind", "text"} <= cause.params.keys():
            cause = say("symptom.raises-plain", kind=cause.params["kind"])
        if is_secret:
            own = (cell.source for at, cell in enumerate(self._cells) if self._is_own(at))
            given = (cell.given for cell in self._master.cells)
            cause = without_values(cause, "\n".join([*own, *given]))
        return cause if self._is_safe(cause) else "gives a wrong result"

    def _by_outputs(self, test: SetCell, error: Error | None, score: float) -> Explanation:
        if error is None:
            warns = "fails, because a warning or other text is written to stderr while it runs"
            outputs = self._cells[self.places[test.name]].outputs
            is_warned = not score and any(one.get("name") == "stderr" for one in outputs)
            return Explanation([warns if is_warned else "does not give all of its points"])
        if error.kind in STOPS:
            return Explanation([STOPS[error.kind]], place=self._own_line(error))
        is_open = self._open_line(test, error) is not None or test.whole == test.given
        if place := self._own_line(error):
            return Explanation(
                [f"fails, because your code {self._does(error, is_open)}"], place=place
            )
        return Explanation(["fails" if is_open else "fails in its hidden part"])

    def _does(self, error: Error, is_open: bool) -> str:
        said = next(filter(self._is_safe, (str(error) if is_open else error.kind, error.kind)), "")
        return STOPS.get(error.kind) or f"raises {said or 'an error'}".rstrip(".")

    def _shown_of(self, test: SetCell, error: Error | None) -> Iterator[str]:
        if error and (line := self._open_line(test, error)):
            yield f"The test stops at: {line}"
            if error.kind not in STOPS and self._is_safe(str(error)):
                yield str(error)

    def _open_line(self, test: SetCell, error: Error) -> str | None:
        """The line of the test that failed, if no hidden one comes before it."""
        numbers = [line for at, line in error.frames if at == self.places[test.name]]
        whole, given = test.whole.split("\n"), test.given.split("\n")
        if (
            numbers
            and max(numbers) <= len(whole)
            and whole[: max(numbers)] == given[: max(numbers)]
        ):
            return whole[numbers[0] - 1].strip()
        return None

    def _own_line(self, error: Error) -> tuple[int, int] | None:
        """The innermost line that the student wrote."""
        return next((frame for frame in reversed(error.frames) if self._is_own(frame[0])), None)

    def _is_own(self, at: int) -> bool:
        owner = self._master.named.get(name_of(self._cells[at]))
        return owner is None or owner.is_answer

    def _is_safe(self, text: str) -> bool:
        return not gives_away(text, self._master)
