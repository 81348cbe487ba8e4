"""The causes of a failure: the methods, in the order in which they are trusted."""

from gradkit.diagnose import conditions, conduct, crashes, source
from gradkit.diagnose.differences import explain_differences, is_numeric, whole_mistake
from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.diagnose.findings import Findings
from gradkit.diagnose.numeric import explain_numbers
from gradkit.diagnose.placing import OF_FORM, with_places
from gradkit.diagnose.repair import Repairer
from gradkit.diagnose.substitution import Trail
from gradkit.diagnose.unknown import by_experiments
from gradkit.diagnose.verdicts import explain_verdicts


def inquire(evidence: Evidence) -> list[Cause]:
    """The results may show a cause, which then needs a place. If not, experiments look for both."""
    repairer = Repairer(evidence)
    found = _from_the_results(evidence, repairer)
    if found.is_final:
        return found.named
    trail = Trail(evidence, conditions.by_symptom(evidence, evidence.failing)[0])
    if any(cause.id not in OF_FORM or not evidence.standard.exact for cause in found.named):
        return with_places(found, repairer, trail)
    return by_experiments(found, repairer, trail)


def _from_the_results(evidence: Evidence, repairer: Repairer) -> Findings:
    found = Findings.first(evidence)
    found = found.plus(source.reordered_parameters(evidence), source.scratch_variable(evidence))
    if found.is_final:
        return found
    by_handling = conduct.wrong_by_handling(evidence)
    found = found.plus(by_handling, conduct.overwritten_result(evidence))
    found = found.plus(conduct.changed_argument(evidence) or conduct.not_a_copy(evidence))
    if by_handling or found.is_final:
        return found
    if known := whole_mistake(evidence):
        return found.plus(known)
    if not evidence.standard.exact:
        found = explain_verdicts(found)
    else:
        found = (
            explain_numbers(found, repairer) if is_numeric(evidence) else explain_differences(found)
        )
    return found if found.is_final else found.plus(_plain_exception(found))


def _plain_exception(found: Findings) -> Cause | None:
    cause = crashes.certain(found.fault) if found.fault else None
    is_told = cause and cause.id in ("in-place-on-integers", "changes-argument")
    return None if is_told and found.has("changes-argument") else cause
