"""The class's page, for the teacher alone."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from gradkit import charts
from gradkit.teacher.last_run import some
from gradkit.teacher.record import Record
from gradkit.teacher.reports.similar_work import ShownPair
from gradkit.teacher.reports.templating import render
from gradkit.teacher.standing import Standing

FIRST_MISTAKES = 15


@dataclass
class ClassMistake:
    """One kind, in one function. Its sentence may name each student's own variable or value."""

    function: str
    wordings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # to students

    @property
    def count(self) -> int:
        return sum(map(len, self.wordings.values()))

    @property
    def commonest_first(self) -> list[tuple[str, list[str]]]:
        return sorted(self.wordings.items(), key=lambda entry: -len(entry[1]))


@dataclass
class ClassReport:
    title: str
    standings: list[Standing] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # about the run as a whole
    pairs: list[ShownPair] = field(default_factory=list)
    mistakes: dict[tuple[str, str], ClassMistake] = field(
        default_factory=dict
    )  # by function and kind
    statuses: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    subjects: dict[str, str] = field(default_factory=dict)  # by test: the function that it tests

    def add(self, record: Record, standing: Standing) -> None:
        self.standings.append(standing)
        waiting = [one for one in record.result.named("answered") if standing.scores[one] is None]
        if waiting and standing.problems:  # or those would seem to be why the grade is not final
            standing.problems.append(f"Your manual grade is still needed for {some(waiting)}.")
        self.subjects = {k: v for k, v in record.subjects.items() if k != v} | self.subjects
        made: dict[tuple[str, str], str] = {}  # one mistake may fail several tests
        for name, function in record.result.functions.items():
            if name in record.unsettled:
                self.statuses[name]["answered"] += 1
            else:
                self.statuses[name][function.status] += 1
                kinds = record.alike.get(name, {}).items()
                made |= {(record.subject(name), kind): sentence for kind, sentence in kinds}
        for (subject, kind), sentence in made.items():
            mistake = self.mistakes.setdefault((subject, kind), ClassMistake(subject))
            mistake.wordings[sentence].append(record.student)

    @property
    def needing_a_look(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.problems]

    @property
    def ungraded(self) -> list[Standing]:
        return [one for one in self.standings if one.status in ("unreadable", "incomplete")]

    @property
    def untimed(self) -> list[str]:
        return [standing.student for standing in self.standings if standing.is_untimed]

    @property
    def final_count(self) -> int:
        return sum(standing.is_final for standing in self.standings)

    @property
    def scores(self) -> list[float]:
        """With those that are not final: most are not, until the questions are graded by hand."""
        return [one.score for one in self.standings if one.score is not None]


def class_page(report: ClassReport) -> str:
    scores = report.scores
    max_score = max((standing.max_score for standing in report.standings), default=0)
    commonest = sorted(report.mistakes.values(), key=lambda mistake: -mistake.count)
    return render(
        "class.html",
        report=report,
        max_score=max_score,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        distribution=_distribution(scores, max_score),
        mistakes=commonest[:FIRST_MISTAKES],
        rarer=commonest[FIRST_MISTAKES:],
        late=[standing for standing in report.standings if standing.late or standing.penalty],
    )


def _distribution(scores: Sequence[float], max_score: float) -> str:
    tenths = Counter(min(int(10 * score / (max_score or 1) + 1e-9), 9) for score in scores)
    heights = {f"{10 * tenth}+": tenths[tenth] for tenth in range(10)}
    return charts.bar_chart(heights, title="Scores", x_label="% of the points", y_label="students")
