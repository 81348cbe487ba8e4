"""Find the line: the first small edit of the learner's own code that mends it.

The search is bounded by a count of edits, so its result does not depend on the machine.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gradkit.diagnose.evidence import Cause, Evidence, most_telling
from gradkit.diagnose.slips import Mistakes
from gradkit.judge.probe import Probe
from gradkit.judge.suite import Examination, Run
from gradkit.run.calls import Call, Fault, Outcome
from gradkit.run.session import Edit

LIKELIEST_EDITS = 40  # if one of these mends it, there is no second mistake to look for
EDITS_FOR_A_LINE = 300
EDITS_FOR_A_CAUSE = 600
MAX_PROMISING = 50
MAX_REPEAT = 300
BATCH = 20

# What each kind of edit says about the code that it mended. It never tells the edit itself.
SENTENCES = {
    "sign": "has a sign the wrong way round",
    "operator": "uses {what} where the formula has another operation",
    "operands": "has the two sides of {what} the wrong way round",
    "floor-division": "divides with //, which throws away the fraction",
    "caret": "uses ^ for a power, and in Python that is bitwise exclusive or",
    "brackets": (
        "groups its terms differently from the formula: check the brackets and what binds first"
    ),
    "constant": "has the constant {what} where the formula has another",
    "axis": "works along the wrong axis",
    "no-axis": "takes {what} over the whole array, and it needs an axis",
    "dimension": "reads the wrong dimension of a shape: rows are samples and columns are features",
    "index": "picks the wrong entries with an index or slice",
    "range": "loops over a range that is off by one",
    "off-by-one": "has a value that is off by one",
    "keyword": "has a setting, {what}, that does not fit the formula",
    "function": "calls {what}, and the formula needs another operation there",
    "arguments": "passes the arguments of {what} in the wrong order",
    "swap": "has two values in the wrong order",
    "in-place": (
        "updates {what} in place, which also changes whatever shares that array, and keeps its type"
    ),
    "accumulates": "adds to {what} where it should replace it",
    "overwrites": "overwrites {what} where it should build on its old value",
    "alias": (
        "makes {what} a second name for the same array, and not a copy, "
        "so changing one changes both"
    ),
    "integers": "keeps a value in integers, which loses the fractions",
    "condition": "has a condition that is reversed or wrongly combined",
    "comparison": "uses the wrong comparison",
    "in-loop": "has a statement inside a loop that belongs outside it: check the indentation",
    "after-loop": "has a statement after a loop that belongs inside it: check the indentation",
    "before-loop": "sets a value once, before a loop, that must be set afresh on every pass",
    "order": (
        "does its steps in the wrong order, so one of them sees a value from too early or too late"
    ),
    "extra-term": "has a term or factor, {what}, that does not belong there",
    "extra-call": "applies {what}, which the formula does not",
    "extra-statement": "has a step that the formula does not",
    "special-case": "takes a special path when `{what}`, and that path gives a wrong result",
    "only-when": "does a step only when `{what}`, and the formula always does it",
    "clips": "clips a value with {what}, and the formula has no such limit",
    "rounds": "rounds a value: round for printing, never in a calculation",
    "truncates": "cuts a value to a whole number, throwing away the fraction",
    "drops-sign": "takes an absolute value, which loses a sign that matters",
    "reshapes": "changes a shape with {what}, so later arithmetic pairs the wrong entries",
    "converts": "converts a value to a type that cannot hold it exactly",
    "epsilon": "adds a tiny number, {what}, that the formula does not have",
    "default": "relies on a default of {what} that does not fit the formula",
    "discarded": "computes a new value and then discards it: {what} itself does not change",
    "sees-new-value": "uses a value that the line before has just changed, and needs the old one",
    "overwritten": "uses {what} after overwriting it, and needs the value that was passed in",
    "transpose": "has an array the wrong way round: check the transpose",
    "no-return": "computes its result but never returns it",
    "name": "uses {what} where another quantity belongs",
    "twice": "has a value that is twice too large",
    "half": "has a value that is half what it should be",
    "missing-step": "lacks {what} that the formula has",
    "not-flat": "keeps an extra axis, so a column is broadcast against a flat array",
}
# These can mend a function by cancelling its mistake, so a pattern of behaviour is told first.
OFTEN_BY_CHANCE = ("name", "comparison", "special-case", "only-when", "constant", "extra-statement")
# These say more than the exception that they mend.
EXPLAIN_AN_EXCEPTION = (
    "range",
    "axis",
    "no-axis",
    "dimension",
    "transpose",
    "operands",
    "operator",
    "arguments",
    "swap",
    "brackets",
    "sign",
    "order",
    "in-loop",
    "after-loop",
    "before-loop",
    "overwritten",
    "floor-division",
    "caret",
)


def cause_of(edit: Edit) -> Cause:
    sentence = SENTENCES.get(edit.kind, "has a mistake").format(what=edit.what[:60])
    return Cause(edit.kind, f"{sentence} (line {edit.line})", edit.line)


def mending_edit(evidence: Evidence, budget: int) -> Edit | None:
    """An edit after which every visible check passes."""
    suite = evidence.examination.suite
    probe = most_telling(evidence.failing)[0]
    probe = suite.probes[0] if probe.call.repeat else probe
    stumbling_blocks: list[Probe] = []  # what undid earlier edits, and will quickly undo most

    def mends(edit: Edit) -> bool:
        run = _runner(evidence, edit)
        if any(map(Probe.flaw, stumbling_blocks, run([each.call for each in stumbling_blocks]))):
            return False
        examination = Examination(suite, run)
        stumbling_blocks.extend(most_telling(list(examination.flaws))[:1])
        return not examination.failed

    def promising(outcome: Outcome) -> bool:
        if probe.flaw(outcome):
            return False
        drawn = probe.spec.fixed_shapes and not probe.spec.exact  # then ask for the formula's draws
        return not drawn or np.allclose(outcome.arrays or (), probe.right)

    return next(filter(mends, _candidates(evidence, probe, promising, budget)), None)


def mends_everything(evidence: Evidence, edit: Edit) -> bool:
    return not Examination(evidence.examination.suite, _runner(evidence, edit)).failed


def partly_mending_edit(evidence: Evidence, mistakes: Mistakes) -> Edit | None:
    """With two mistakes, an edit that removes one of these and leaves the values of the rest."""
    outcomes = evidence.examination.outcomes
    probes = [probe for probe in most_telling(evidence.failing) if outcomes[probe].arrays][:5]
    remainders = [
        rest for size in range(len(mistakes)) for rest in itertools.combinations(mistakes, size)
    ]

    def leaves(rest: Mistakes, probe: Probe, outcome: Outcome) -> bool:
        got, wanted = outcome.arrays or (), probe.with_mistakes(rest) or ()
        same = (probe.agree(a.ravel(), b.ravel()) for a, b in zip(got, wanted, strict=False))
        return len(got) == len(wanted) > 0 and all(same)

    def promising(outcome: Outcome) -> bool:
        return any(leaves(rest, probes[0], outcome) for rest in unseen)

    def mends(edit: Edit) -> bool:
        results = _runner(evidence, edit)([probe.call for probe in probes])
        return any(all(map(leaves, [rest] * len(probes), probes, results)) for rest in unseen)

    unseen = [
        rest for rest in remainders if probes and not leaves(rest, probes[0], outcomes[probes[0]])
    ]
    return (
        next(filter(mends, _candidates(evidence, probes[0], promising, EDITS_FOR_A_LINE)), None)
        if unseen
        else None
    )


def _candidates(
    evidence: Evidence, probe: Probe, promising: Callable[[Outcome], bool], budget: int
) -> Iterator[Edit]:
    def all_of_them() -> Iterator[Edit]:
        for start in range(0, budget, BATCH):
            tried, more = evidence.session.try_edits(
                evidence.target, probe.call, start, start + BATCH
            )
            yield from (edit for edit, outcome in tried if promising(outcome))
            if not more:
                return

    return itertools.islice(all_of_them(), MAX_PROMISING)


def _runner(evidence: Evidence, edit: Edit) -> Run:
    def run(calls: Sequence[Call]) -> Sequence[Outcome]:
        if any(call.repeat > MAX_REPEAT for call in calls):
            return [Outcome(fault=Fault("timeout"))] * len(calls)
        return evidence.session.call(evidence.target, calls, edit) if calls else []

    return run
