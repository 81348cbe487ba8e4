"""Follow a wrong descent step by step."""

import numpy as np

from gradkit.diagnose import show
from gradkit.diagnose.evidence import Cause, Evidence, most_telling
from gradkit.diagnose.slips import Mistakes, gives
from gradkit.formulas import worked
from gradkit.judge.probe import Probe
from gradkit.judge.spec import inexact
from gradkit.run.calls import Outcome

MAX_FOLLOWED = 16
CURVE_STEPS = 30
STOPS_EARLY = (
    "stops early, and it must take exactly `steps` steps whether the loss has settled or is "
    "exploding"
)


def is_a_descent(evidence: Evidence) -> bool:
    return "steps" in evidence.spec.params and evidence.spec.parts[:2] == ("w", "b")


def first_wrong_step(evidence: Evidence, probe: Probe) -> list[str]:
    at = evidence.spec.params.index("steps")
    args = probe.call.args
    counts = range(min(args[at], MAX_FOLLOWED) + 1)
    shorter = [probe.with_args(*args[:at], count, *args[at + 1 :]) for count in counts]
    for count, run, outcome in zip(counts, shorter, evidence.call(shorter), strict=True):
        if text := _departure(run, outcome, count):
            when = f"at step {count - 1}" if count else "before any step, with steps=0"
            return [f"It first leaves the right path {when}: {text}."]
    return []


def _departure(run: Probe, outcome: Outcome, count: int) -> str:
    if len(outcome.arrays or ()) != len(run.right):
        return ""
    got = run.viewed(outcome.arrays or ())
    for name in sorted(
        run.expected, key=lambda name: name != "losses"
    ):  # recorded before the update
        expected = run.expected[name]
        if got[name].shape == expected.shape and not run.agree(got[name], expected):
            new = "the new " if count and name != "losses" else ""
            return new + show.first_difference(run, name, got[name], expected)
        if name == "losses" and got[name].ndim == 1 and got[name].shape != expected.shape:
            return f"losses has {len(got[name])} entries, expected {count}"
    return ""


def stops_early(evidence: Evidence, slips: Mistakes = ()) -> Cause | None:
    """Whether each result that these slips do not give is one that they give in fewer steps."""
    outcomes = evidence.examination.outcomes
    line = evidence.line_with("break", "early-return", "while") if is_a_descent(evidence) else None
    if not line:
        return None
    at = evidence.spec.params.index("steps")

    def is_short(probe: Probe) -> bool:
        args, got = probe.call.args, outcomes[probe].arrays or ()
        if probe.may_overflow or args[at] > MAX_FOLLOWED:
            return len(got) == len(probe.right)
        earlier = (probe.with_args(*args[:at], n, *args[at + 1 :]) for n in range(args[at]))
        paths = (run.with_mistakes(slips) or () for run in earlier)
        return len(got) > 1 and any(path and all(map(probe.agree, got[:2], path)) for path in paths)

    ordinary = most_telling([probe for probe in outcomes if probe.call.args[at] > 1])[:4]
    if not any(gives(probe, outcomes[probe], slips) for probe in ordinary):
        return None
    left = [p for p in evidence.examination.flaws if not gives(p, outcomes[p], slips)]
    return Cause("stops-early", STOPS_EARLY, line) if left and all(map(is_short, left)) else None


def curves(evidence: Evidence) -> dict[str, list[float]]:
    """The learner's loss curve and the right one, on the worked example."""
    if "losses" not in evidence.spec.parts:
        return {}
    e = worked.WITH_L2_AND_DECAY
    run = evidence.failing[0].with_args(
        *map(inexact, (e.X, e.y, e.w, e.b, 0.03, 0.05, CURVE_STEPS, e.lam))
    )
    got = evidence.call([run])[0].arrays or ()
    if len(got) != len(run.right) or got[-1].ndim != 1:
        return {}
    finite = got[-1][: 2 * CURVE_STEPS][np.isfinite(got[-1][: 2 * CURVE_STEPS]).cumprod() > 0]
    return {"yours": finite.tolist(), "right": run.right[-1].tolist()}
