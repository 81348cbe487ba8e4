"""What late work costs outside a course."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta

from gradkit.errors import UnusableInput
from gradkit.teacher.standing import Standing

RULE = re.compile(r"(\d+(?:[.,]\d+)?) *(%?) *(?:(?:/|per|a|an) *(day|hour))?", re.I | re.A)
PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


@dataclass(frozen=True)
class LatePenalty:
    text: str
    amount: float
    is_percent: bool  # of the maximum
    period: str  # it is charged for each one that has begun, or once if this is empty

    @classmethod
    def parse(cls, text: str) -> "LatePenalty":
        if (found := RULE.fullmatch(text.strip())) is None:
            raise UnusableInput(f"--late-penalty {text!r} is not like 2, 10%, 10%/day or 1/hour.")
        amount = float(found[1].replace(",", "."))
        return cls(text.strip(), amount, bool(found[2]), (found[3] or "").lower())

    def charge(self, standing: Standing) -> None:
        if not self.amount or not standing.late or not standing.earned:
            return
        times = 1
        if self.period and standing.delay:
            times = math.ceil(standing.delay / PERIODS[self.period])
        elif self.period:
            standing.problems.append(
                f"It is late, but by how long is unknown, so it is charged for one {self.period}. "
                "If it was more, give it a late penalty in manual.csv."
            )
        each = self.amount * standing.max_score / 100 if self.is_percent else self.amount
        standing.penalty = round(min(times * each, standing.earned), 2)
