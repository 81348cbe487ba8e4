"""The full descent, with decay, the penalty and its record of losses."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same
from regression.formulas.decay import decayed_rate
from regression.formulas.gradient import gradient
from regression.formulas.l2 import l2_gradient, l2_penalty
from regression.formulas.loss import loss
from regression.formulas.stepping import KEEP, MOVES_FROM, STEPS, Descent, update

PENALTY_STEP = Choice(
    lambda pull, w, dw, lam, rate, m: pull,
    Slip(
        "no-penalty-gradient",
        lambda pull, w, dw, lam, rate, m: 0,
        "leaves the penalty's gradient out of the update, so λ never shrinks the weights",
    ),
    Slip(
        "penalty-subtracted",
        lambda pull, w, dw, lam, rate, m: -pull,
        "subtracts the penalty's gradient from dw instead of adding it, "
        "which pushes the weights away from zero",
    ),
    Slip(
        "penalty-gradient-over-m",
        lambda pull, w, dw, lam, rate, m: pull / m,
        "divides the penalty's gradient by m, as some courses do, but here it is not divided",
    ),
    Slip(
        "penalty-outside-brackets",
        lambda pull, w, dw, lam, rate, m: -pull / rate,
        "leaves the penalty's gradient outside the brackets, "
        "so it is added to w without the rate or the minus sign",
    ),
    Slip(
        "penalty-without-rate",
        lambda pull, w, dw, lam, rate, m: pull / rate,
        "subtracts the penalty's gradient without multiplying it by the learning rate",
    ),
    Slip(
        "penalty-for-gradient",
        lambda pull, w, dw, lam, rate, m: l2_penalty(w, lam),
        "adds the penalty itself to dw, where the penalty's gradient belongs",
    ),
    Slip(
        "shrinks-after-step",
        lambda pull, w, dw, lam, rate, m: lam * (w - rate * dw),
        "applies the penalty to w after it has moved: "
        "both parts of the gradient come from the old w",
    ),
    Slip(
        "lam-twice",
        lambda pull, w, dw, lam, rate, m: lam * pull,
        "multiplies the penalty's gradient by λ a second time",
    ),
)
BIAS_PULL = Choice(
    lambda b, w, lam: (0, 0),  # what is added to db, and to the recorded loss
    Slip(
        "penalises-bias",
        lambda b, w, lam: (lam * b, 0),
        "penalises the bias in the update, but only the weights are penalised",
    ),
    Slip(
        "penalises-bias",
        lambda b, w, lam: (lam * b, lam * b * b / 2),
        "penalises the bias, but only the weights are penalised",
    ),
    Slip(
        "penalises-bias",
        lambda b, w, lam: (0, lam * b * b / 2),
        "penalises the bias in the recorded loss, but only the weights are penalised",
    ),
    Slip(
        "weights-pull-bias",
        lambda b, w, lam: (lam * w.sum(), 0),
        "adds the weights' penalty gradient to db too, but the bias is never penalised",
    ),
)
RECORDED = Choice(
    lambda fit, penalty, m: fit + penalty,
    Slip("records-no-penalty", same, "records the loss without the penalty"),
    Slip(
        "records-minus-penalty",
        lambda fit, penalty, m: fit - penalty,
        "subtracts the penalty from the recorded loss instead of adding it",
    ),
    Slip(
        "records-penalty-over-m",
        lambda fit, penalty, m: fit + penalty / m,
        "divides the recorded penalty by m, as some courses do, but here it is not divided",
    ),
    Slip(
        "records-only-penalty",
        lambda fit, penalty, m: penalty,
        "records the penalty without the loss",
    ),
    Slip(
        "records-penalty-twice",
        lambda fit, penalty, m: fit + 2 * penalty,
        "records twice the penalty: it leaves out the ½, or is added twice",
    ),
)
PENALISED_WEIGHTS = Choice(
    lambda recorded, pulled, first: (recorded, pulled),
    Slip(
        "penalises-starting-w",
        lambda recorded, pulled, first: (first, first),
        "takes the penalty and its gradient from the starting w on every step, not from the "
        "updated one",
    ),
    Slip(
        "stale-penalty-gradient",
        lambda recorded, pulled, first: (recorded, first),
        "takes the penalty's gradient from the starting w on every step, not from the updated one",
    ),
)
MEASURED_AT = Choice(
    lambda old, new, first: (old, old),  # the (w, b) for the loss, and that for the penalty
    Slip(
        "records-after-update",
        lambda old, new, first: (new, new),
        "records the loss after the update, but each step records it first",
    ),
    Slip(
        "records-stale-loss",
        lambda old, new, first: (first, first),
        "records the loss of the starting w and b on every step",
    ),
    Slip(
        "penalty-after-update",
        lambda old, new, first: (old, new),
        "records the penalty of the updated w with the loss of the old one",
    ),
    Slip(
        "stale-penalty",
        lambda old, new, first: (old, first),
        "records the penalty of the starting w on every step",
    ),
    Slip(
        "records-between-updates",
        lambda old, new, first: ((new[0], old[1]), new),
        "records the loss after w has moved, but each step records it first",
    ),
)
HISTORY = Choice(
    same,
    Slip(
        "records-final-loss",
        lambda losses, last: [*losses, last()],
        "records one loss too many: there is one for each step, taken before its update, and none "
        "for the final w and b",
    ),
    Slip(
        "keeps-last-loss",
        lambda losses, last: losses[-1:],
        "keeps only the last loss, as happens when the list is made again inside the loop, or is "
        "filled after the loop",
    ),
    Slip(
        "returns-last-loss",
        lambda losses, last: losses[-1],
        "returns only the last loss instead of one for every step",
    ),
    Slip(
        "records-once",
        lambda losses, last: [last()],
        "records the loss once, after the loop, instead of on every step",
    ),
    Slip("records-nothing", lambda losses, last: [], "never records the losses"),
    Slip("skips-first-loss", lambda losses, last: losses[1:], "leaves out the loss of step 0"),
    Slip(
        "running-loss",
        lambda losses, last: np.cumsum(losses),
        "records a running total of the losses instead of each step's own",
    ),
    Slip("losses-reversed", lambda losses, last: losses[::-1], "returns the losses newest first"),
)
RATE = Choice(
    lambda lr0, k, t, steps, before: decayed_rate(lr0, k, t),
    Slip(
        "no-decay", same, "keeps the rate at lr0 on every step: the decay never reaches the update"
    ),
    Slip(
        "decay-compounds",
        lambda lr0, k, t, steps, before: decayed_rate(before, k, t),
        "decays the rate that is already decayed, so the decay is applied many times: every step "
        "must start again from lr0",
    ),
    Slip(
        "decays-by-steps",
        lambda lr0, k, t, steps, before: decayed_rate(lr0, k, steps),
        "decays by the total number of steps, but the rate depends on the current step t",
    ),
    Slip(
        "rate-lags",
        lambda lr0, k, t, steps, before: decayed_rate(lr0, k, max(t - 1, 0)),
        "uses the previous step's rate: it is computed after the update that needs it",
    ),
    Slip(
        "rate-arguments-swapped",
        lambda lr0, k, t, steps, before: decayed_rate(k, lr0, t),
        "passes lr0 and k to the decay in the wrong order",
    ),
)
UNDECAYED = Choice(
    lambda ratio: (1, 1),  # factors on the steps of w and of b; the ratio is lr0 / rate
    Slip(
        "b-not-decayed",
        lambda ratio: (1, ratio),
        "moves b at the starting rate lr0, but w and b share the decayed rate",
    ),
    Slip(
        "w-not-decayed",
        lambda ratio: (ratio, 1),
        "moves w at the starting rate lr0, but w and b share the decayed rate",
    ),
)
BEGIN = Choice(
    lambda w, b: (w, b),
    Slip(
        "starts-from-zero",
        lambda w, b: (0 * w, 0),
        "starts from zeros, ignoring the w and b that it is given",
    ),
    Slip(
        "w-starts-from-zero",
        lambda w, b: (0 * w, b),
        "starts from zero weights, ignoring the w that it is given",
    ),
    Slip(
        "b-starts-from-zero",
        lambda w, b: (w, 0),
        "starts from b = 0, ignoring the b that it is given",
    ),
)
RETURNED = Choice(
    lambda last, previous, first: last,
    Slip(
        "returns-starting-w",
        lambda last, previous, first: (first[0], last[1]),
        "returns the starting w instead of the updated one",
    ),
    Slip(
        "returns-starting-b",
        lambda last, previous, first: (last[0], first[1]),
        "returns the starting b instead of the updated one",
    ),
    Slip(
        "returns-starting-values",
        lambda last, previous, first: first,
        "returns the starting w and b instead of the updated ones",
    ),
    Slip(
        "loses-last-update",
        lambda last, previous, first: previous,
        "returns w and b from before the last update",
    ),
)


def gradient_descent(
    X: Value, y: Value, w: Value, b: Value, lr0: Value, k: Value, steps: int, lam: Value = 0.0
) -> Value:
    m = len(y)
    rate = lr0
    losses = []
    first = old = new = BEGIN(w, b)
    descent = Descent(gradient, X, y, first)

    def move(w: Value, b: Value, dw: Value, db: Value) -> Value:
        pull = l2_gradient(PENALISED_WEIGHTS(w, w, first[0])[1], lam)
        dw = dw + PENALTY_STEP(pull, w, dw, lam, rate, m)
        db = db + BIAS_PULL(b, w, lam)[0]
        for_w, for_b = UNDECAYED(lr0 / rate if rate else 1)
        w, b = MOVES_FROM(w, b, first)
        w, b = update(rate, m, w, b, for_w * dw, for_b * db)
        return KEEP(w, first[0]), b

    def measure(fitted: Value, penalised: Value) -> Value:
        w, b = penalised
        penalty = l2_penalty(PENALISED_WEIGHTS(w, w, first[0])[0], lam) + BIAS_PULL(b, w, lam)[1]
        return RECORDED(loss(X, y, *fitted), penalty, m)

    for t in STEPS(steps):
        rate = RATE(lr0, k, t, steps, rate)
        old, new = new, descent.step(move, *new)
        losses.append(measure(*MEASURED_AT(old, new, first)))
    w, b = RETURNED(new, old, first)
    return w + 0.0, b, np.array(HISTORY(losses, lambda: measure(new, new)))
