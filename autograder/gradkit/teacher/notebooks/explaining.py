"""Tell a student why a test cell failed, without showing a hidden test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gradkit.messages import Message, readable, say
from gradkit.result import printed_lines
from gradkit.teacher.notebooks.diagnosing import Mismatch
from gradkit.teacher.notebooks.executed import Executed
from gradkit.teacher.notebooks.outputs import Error, Failure, error_in, has_warned, printed_by
from gradkit.teacher.notebooks.secrecy import gives_away, without_values
from gradkit.teacher.record import TEST_IN_DOUBT
from gradkit.teacher.shell.running import DIED, MEMORY, TIMEOUT

WARNED = "warned"  # in `mistakes`: nothing is wrong but some text on stderr
NOT_STARTED = "NotImplementedError"
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
STOPS = {TIMEOUT: say("tested.timeout"), DIED: say("tested.died"), MEMORY: say("tested.memory")}


@dataclass(frozen=True)
class Explanation:
    causes: list[str]  # each completes a sentence that starts with the test's name
    of_the_subject: list[str] = field(default_factory=list)  # the same, after the function's name
    place: tuple[int, int] | None = None  # a cell's place in the notebook, and a line
    details: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    function: str = ""  # the one that a diagnosis has found at fault


class FailedTest:
    def __init__(self, notebook: Executed, part: str) -> None:
        self._notebook, self._part, self._test = notebook, part, notebook.master.parts[part]
        self._at = notebook.places[self._test.name]
        self._error = error_in(notebook.cells, self._at)
        errors = (error_in(notebook.cells, at) for at in notebook.answers_to(part))
        in_an_answer = next(filter(None, errors), None)
        self._earlier = self._behind(in_an_answer or self._error) or in_an_answer

    @property
    def is_not_started(self) -> bool:
        return any(one and one.kind == NOT_STARTED for one in (self._error, self._earlier))

    def explanation(self, score: float) -> Explanation:
        if self._fails_the_teacher_too():
            why = Explanation([say("test.in-doubt")], mistakes=[TEST_IN_DOUBT])
        elif mismatches := self._mismatches():
            why = self._by_diagnoses(*mismatches)
        elif self._earlier:
            does = self._does(self._earlier, is_open=True)
            cause = say("test.in-the-answer", cause=does)
            why = Explanation([cause], [does], self._own_line(self._earlier))
        else:
            why = self._by_error(self._error) if self._error else self._without_an_error(score)
        return replace(why, details=[*why.details, *self._shown_of_the_test()])

    def _fails_the_teacher_too(self) -> bool:
        teachers = self._notebook.teachers_failures.get(self._test.name)
        return teachers == Failure.of(self._notebook.cells, self._at)

    def _behind(self, error: Error | None) -> Error | None:
        """The error of an earlier cell that has left a name undefined."""
        lacking = error and error.kind == "NameError" and UNDEFINED.match(error.text)
        if not error or not lacking or not error.frames:
            return None
        binds = re.compile(
            rf"^((def|class) +{lacking[1]}\b|([\w ]+, *)*{lacking[1]}(, *\w+)* *=)", re.M
        )
        cells = self._notebook.cells
        for at in reversed(range(error.frames[0][0])):
            if binds.search(cells[at].source) and (found := error_in(cells, at)):
                return (self._behind(found) or found) if self._notebook.is_own(at) else None
        return None

    def _mismatches(self) -> list[Mismatch]:
        """Those that may have cost the points. Any function that the test calls may have."""
        found = [one for one in self._notebook.mismatches if self._test.name in one.tests]
        if error := self._error:
            if self._earlier and error.kind == "NameError":
                return []
            if error.kind not in STOPS and self._own_line(error):  # it gave no value to be wrong
                found = [one for one in found if error.kind in "".join(one.result.details)]
        called = [one for one in found if re.search(rf"\b{one.name}\b", self._test.whole)]
        return called or found[:1]

    def _by_diagnoses(self, first: Mismatch, *others: Mismatch) -> Explanation:
        result = first.result
        told = [*dict.fromkeys(self._guarded(cause, first.is_secret) for cause in result.causes)]
        causes = [say("test.diagnosed", name=first.name, cause=told[0]), *told[1:]]
        for one in others:
            cause = self._guarded(one.result.causes[0], one.is_secret)
            causes.append(say("test.also-uses", name=one.name, cause=cause))
        details = [] if first.is_secret else [*filter(self._is_safe, result.details)]
        return Explanation(causes, told, first.place, details, result.mistakes, first.name)

    def _guarded(self, cause: str, is_secret: bool) -> str:
        """An exception's text often quotes the input."""
        if is_secret and isinstance(cause, Message) and {"kind", "text"} <= cause.params.keys():
            cause = say("symptom.raises-plain", kind=cause.params["kind"])
        if is_secret:
            notebook = self._notebook
            own = (cell.source for at, cell in enumerate(notebook.cells) if notebook.is_own(at))
            given = (cell.given for cell in notebook.master.cells)
            cause = without_values(cause, "\n".join([*own, *given]))
        return cause if self._is_safe(cause) else say("tested.wrong")

    def _without_an_error(self, score: float) -> Explanation:
        if not score and has_warned(self._notebook.cells[self._at]):
            return Explanation([say("test.warned")], mistakes=[WARNED])
        return Explanation([say("test.in-part")])

    def _by_error(self, error: Error) -> Explanation:
        place = self._own_line(error)
        if error.kind in STOPS:
            return Explanation([STOPS[error.kind]], [STOPS[error.kind]], place)
        is_open = self._open_line(error) is not None or self._test.whole == self._test.given
        if place:
            does = self._does(error, is_open)
            return Explanation([say("test.in-your-code", cause=does)], [does], place)
        cause = say("test.fails") if is_open else say("test.fails-hidden")
        is_about_a_function = self._notebook.master.subject_of(self._part) != self._part
        about_it = say("tested.fails", test=self._part) if is_about_a_function else cause
        return Explanation([cause], [about_it])

    def _does(self, error: Error, is_open: bool) -> str:
        if error.kind in STOPS:
            return STOPS[error.kind]
        if is_open and error.text and self._is_safe(str(error)):
            return say("symptom.raises", kind=error.kind, text=error.text.rstrip("."))
        if self._is_safe(error.kind):
            return say("symptom.raises-plain", kind=error.kind)
        return say("tested.raises")

    def _shown_of_the_test(self) -> Iterator[str]:
        if (error := self._error) and (line := self._open_line(error)):
            yield say("test.stops-at", code=line)
            if error.kind not in STOPS and self._is_safe(str(error)):
                yield str(error)
        printed = printed_by(self._notebook.cells[self._at])
        if printed and self._test.whole == self._test.given and self._is_safe(printed):
            yield say("test.printed")
            yield from map(readable, printed_lines(printed))

    def _open_line(self, error: Error) -> str | None:
        """The line of the test that failed, if no hidden one comes before it."""
        numbers = [line for at, line in error.frames if at == self._at]
        whole, given = self._test.whole.split("\n"), self._test.given.split("\n")
        last = max(numbers, default=0)
        is_open = 0 < last <= len(whole) and whole[:last] == given[:last]
        return whole[numbers[0] - 1].strip() if is_open else None

    def _own_line(self, error: Error) -> tuple[int, int] | None:
        """The innermost line that the student wrote."""
        own = (frame for frame in reversed(error.frames) if self._notebook.is_own(frame[0]))
        return next(own, None)

    def _is_safe(self, text: str) -> bool:
        return not gives_away(text, self._notebook.master)
