"""Why a function with many right answers fails: its checks say what is wrong."""

from gradkit.diagnose import habits, layout
from gradkit.diagnose.evidence import Cause
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.house import house_causes
from gradkit.judge.spec import Wrong


def explain_verdicts(found: Findings) -> None:
    evidence = found.evidence
    wrongs = [wrong for _, wrong in evidence.examination.wrongs]
    if evidence.spec.spy and found.add(*house_causes(evidence)):
        wrongs = _apart_from_the_training(found, wrongs)
    else:
        found.add(layout.straighten(evidence, found.outcomes)[0])
    if wrongs and wrongs[0].mistake in ("not-random", "rng-not-advanced"):
        if found.add(habits.not_repeatable(evidence)):
            return
        wrongs = [w for w in wrongs if w.mistake != "adjusted-draws"]  # repeated draws look so
    for wrong in wrongs:
        if not wrong.mistake or not found.has(wrong.mistake):
            found.add(Cause(wrong.mistake, wrong.sentence, evidence.line_with(wrong.look_for)))
    if not found.named:
        found.add(layout.varying_size(evidence))


def _apart_from_the_training(found: Findings, wrongs: list[Wrong]) -> list[Wrong]:
    leak_told = found.has("leak", "leak-in-scaler", "fitted-on-test-rows")
    apart = ("test-size", "ignores-rng", "not-random", *(() if leak_told else ("leak",)))
    return [wrong for wrong in wrongs if wrong.mistake in apart]
