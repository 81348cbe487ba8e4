"""The outcome of grading one learner's work: the one thing that every view shows."""

from dataclasses import dataclass, field
from typing import Any, Literal

from gradkit.messages import say

FORMAT = 1
NOT_CHECKED = "not-checked"  # in `mistakes`: the fault may be the grader's, so no score is final
Status = Literal["passed", "failed", "not_started", "answered"]  # the last is graded by hand
PRINTED_LINES = 12


def printed_lines(prints: str) -> list[str]:
    """The start of what was printed, each line behind a bar."""
    lines = prints.expandtabs().splitlines()
    shown = [line[:200] for line in lines[:PRINTED_LINES]] + ["…"] * (len(lines) > PRINTED_LINES)
    return [say("detail.code", code=line) for line in shown]


@dataclass
class FunctionResult:
    status: Status
    score: float
    max_score: float
    file: str
    line: int | None = None
    mistakes: list[str] = field(default_factory=list)  # empty when no cause was found
    causes: list[str] = field(default_factory=list)  # each completes "your function …"
    details: list[str] = field(default_factory=list)  # the failing call, and what came of it
    checks: dict[str, bool] = field(default_factory=dict)  # by title: whether it passed
    curves: dict[str, list[float]] = field(default_factory=dict)  # "yours" and "right"
    places: list[dict[str, int]] = field(default_factory=list)  # "line", "column", "end_column"
    prints: str = ""  # in one small visible call. A failed function has them in `details`
    printed_in: str = ""  # that call

    @property
    def is_final(self) -> bool:
        return NOT_CHECKED not in self.mistakes

    def headline(self, name: str) -> str:
        if self.status == "passed":
            return ""
        first, *others = self.causes or [say("symptom.not-started")]
        more = (say("headline.also", cause=cause) for cause in others)
        return " ".join([say("headline.first", name=name, cause=first), *more])

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def printout(self) -> list[str]:
        """The call that printed, and then the start of its prints."""
        call = say("headline.printed", call=self.printed_in)
        return [call, *printed_lines(self.prints)] if self.prints else []

    def message(self, name: str) -> str:
        """What the learner reads."""
        if self.status == "passed":
            return ""
        return "\n    ".join([f"{self.place}  {self.headline(name)}", *self.details])


@dataclass
class Result:
    functions: dict[str, FunctionResult]
    notes: list[str] = field(default_factory=list)  # about lines outside the functions
    tip: str = ""
    prints: str = field(default="", compare=False)  # of those lines; it is not stored

    @property
    def score(self) -> float:
        return round(sum(function.score for function in self.functions.values()), 2)

    @property
    def max_score(self) -> float:
        return round(sum(function.max_score for function in self.functions.values()), 2)

    @property
    def passed(self) -> bool:
        return self.named("passed") == list(self.functions)

    def named(self, status: Status) -> list[str]:
        return [name for name, function in self.functions.items() if function.status == status]

    def to_json(self) -> dict[str, Any]:
        functions = {
            name: vars(f) | {"message": f.message(name)} for name, f in self.functions.items()
        }
        totals = {"format": FORMAT, "score": self.score, "max_score": self.max_score}
        return totals | {"functions": functions, "notes": self.notes, "tip": self.tip}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        functions = {
            name: FunctionResult(
                **{key: value for key, value in fields.items() if key != "message"}
            )
            for name, fields in stored["functions"].items()
        }
        return cls(functions, stored["notes"], stored["tip"])
