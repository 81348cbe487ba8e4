"""Why a function with many right answers fails: its checks say what is wrong."""

from gradkit.diagnose import conduct, shapes
from gradkit.diagnose.evidence import Cause, Evidence, at
from gradkit.diagnose.findings import Findings
from gradkit.judge.examination import as_verified
from gradkit.judge.spec import Run, Wrong

MAY_BE_STATE = ("not-random", "rng-not-advanced")


def explain_verdicts(found: Findings) -> Findings:
    evidence = found.evidence
    shown_by = {id(wrong): probe for probe, wrong in evidence.examination.wrongs}
    wrongs = [wrong for _, wrong in evidence.examination.wrongs]
    explained = _by_the_kit(evidence, wrongs)
    if not explained:
        found = found.plus(shapes.straighten(evidence, found.outcomes)[0])
    if wrongs and wrongs[0].mistake in MAY_BE_STATE and (state := conduct.not_repeatable(evidence)):
        return found.plus(state)
    for wrong in explained or wrongs:
        if not wrong.mistake or not found.has(wrong.mistake) or wrong not in wrongs:
            line = wrong.line or evidence.line_with(wrong.look_for)
            found = found.plus(
                Cause(wrong.mistake, wrong.sentence, at(line), shown_by.get(id(wrong)))
            )
    return found if found.named else found.plus(shapes.varying_size(evidence))


def _by_the_kit(evidence: Evidence, wrongs: list[Wrong]) -> list[Wrong]:
    standard, examination = evidence.standard, evidence.examination
    explain = standard.spec.explain if standard.settings.has_explain else None
    if explain is None:
        return []
    outcomes = [(probe, examination.outcomes[probe]) for probe in examination.suite.probes]
    runs = [Run(probe.call.args, as_verified(probe, one), one.used) for probe, one in outcomes]
    with standard.solving(examination.own):
        return explain(runs, wrongs)
