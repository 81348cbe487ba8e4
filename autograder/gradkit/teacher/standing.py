"""A student's final grade: the automatic scores, with what a teacher and the calendar add."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from gradkit.teacher.intake.submission import Submission
from gradkit.teacher.record import Record
from gradkit.teacher.rubric import Rubric
from gradkit.teacher.times import Due


@dataclass
class Standing:
    student: str
    state: str
    scores: dict[str, float | None]  # by part; None until a person grades it
    max_score: float
    problems: list[str]
    late: bool
    time: datetime | None
    is_untimed: bool = False  # there is a due date, and no time to compare with it
    delay: timedelta | None = None  # how late it is, if that is known
    name: str = ""  # from a class list
    penalty: float = 0.0
    manual_total: float | None = None
    by_hand: set[str] = field(default_factory=set)  # the parts with a manual grade
    comments: dict[str, str] = field(default_factory=dict)  # by part, and "" for the whole

    @classmethod
    def of(
        cls, submission: Submission, record: Record, rubric: Rubric, due: Due | None
    ) -> "Standing":
        delay = (due.delay_of(submission) if due else None) or submission.delay
        return cls(
            record.student,
            record.state,
            record.scores,
            round(sum(rubric.points.values()), 2),
            [*submission.problems, *record.problems, *copy_warning(record)],
            submission.late or bool(delay),
            submission.time,
            bool(due) and not submission.time and record.state != "missing",
            delay,
        )

    @property
    def earned(self) -> float:
        return sum(filter(None, self.scores.values()))

    @property
    def score(self) -> float | None:
        """None when nothing could be graded, which is not the same as 0."""
        if self.manual_total is not None:
            return self.manual_total
        is_graded = any(score is not None for score in self.scores.values())
        return round(max(self.earned - self.penalty, 0), 2) if is_graded else None

    @property
    def is_final(self) -> bool:
        return self.manual_total is not None or None not in self.scores.values()

    @property
    def could_not_be_graded(self) -> bool:
        return self.score is None and self.state not in ("missing", "graded")

    @property
    def status(self) -> str:
        if self.is_final:
            return "graded"
        return "incomplete" if self.score is not None or self.state == "graded" else self.state


def copy_warning(record: Record) -> list[str]:
    """For the teacher alone. The score stays as it is."""
    if not record.copied:
        return []
    return [
        f"This may be a copy of the solutions: the markers ### BEGIN SOLUTION, which no stub has, "
        f"are in {', '.join(record.copied)}."
    ]
