"""The descent loop, for a line and in full."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Step, Value, on_either, same
from gradkit.formulas.decay import decayed_rate
from gradkit.formulas.gradient import gradient, line_gradient
from gradkit.formulas.l2 import l2_gradient, l2_penalty
from gradkit.formulas.loss import loss

W_AND_B = ("w", "b")

MOVE = Choice(
    lambda dw, db, rate, m: (dw, db),
    *on_either(
        "climbs",
        lambda d, rate, m: -d,
        "moves {which} up the slope: the gradient points uphill, so a step must go against it",
        W_AND_B,
    ),
    *on_either(
        "never-updates",
        lambda d, rate, m: 0 * d,
        "never updates {which}: the new value is not computed, or not kept",
        W_AND_B,
    ),
    *on_either(
        "no-rate",
        lambda d, rate, m: d / rate,
        "moves {which} by the whole gradient, without the learning rate",
        W_AND_B,
    ),
    *on_either(
        "step-over-m",
        lambda d, rate, m: d / m,
        "divides the step for {which} by m, and the gradient is already an average",
        W_AND_B,
    ),
    *on_either(
        "step-times-m",
        lambda d, rate, m: d * m,
        "moves {which} by the sum over the samples, and the gradient is their mean: the step is m times too long",
        W_AND_B,
    ),
    *on_either(
        "step-doubled",
        lambda d, rate, m: 2 * d,
        "moves {which} twice too far, as with the gradient 2/m of the plain mean squared error",
        W_AND_B,
    ),
    *on_either(
        "step-halved",
        lambda d, rate, m: d / 2,
        "moves {which} half as far as it should: the ½ of the loss cancels in the gradient",
        W_AND_B,
    ),
    Slip(
        "slopes-swapped",
        lambda dw, db, rate, m: (db, dw),
        "swaps dw and db, moving each parameter along the other's slope",
    ),
    Slip(
        "b-uses-dw",
        lambda dw, db, rate, m: (dw, dw),
        "moves b along dw, and b has its own slope, db",
    ),
    Slip(
        "w-uses-db",
        lambda dw, db, rate, m: (db, db),
        "moves w along db, and w has its own slope, dw",
    ),
    Slip(
        "rate-twice",
        lambda dw, db, rate, m: (rate * dw, rate * db),
        "multiplies the step by the learning rate twice",
    ),
    Slip(
        "divides-by-rate",
        lambda dw, db, rate, m: (dw / rate**2, db / rate**2),
        "divides the gradient by the learning rate instead of multiplying",
    ),
)
APPLY = Choice(
    lambda w, b, dw, db: (w - dw, b - db),
    Slip(
        "forgets-old-values",
        lambda w, b, dw, db: (-dw, -db),
        "replaces w and b by the step itself, instead of moving them from where they were",
    ),
    Slip(
        "step-as-values",
        lambda w, b, dw, db: (dw, db),
        "replaces w and b by the step itself, instead of moving them from where they were",
    ),
)
KEEP = Choice(
    lambda new, start: new,
    Slip(
        "integer-weights",
        lambda new, start: np.asarray(new).astype(np.asarray(start).dtype),
        "stores the new weights in an array of the starting type, so they are truncated when w holds integers",
    ),
)


def _w_first(slopes_at: Step, update: Step, w: Value, b: Value) -> Value:
    new_w = update(w, b, *slopes_at(w, b))[0]
    return new_w, update(w, b, *slopes_at(new_w, b))[1]


def _b_first(slopes_at: Step, update: Step, w: Value, b: Value) -> Value:
    new_b = update(w, b, *slopes_at(w, b))[1]
    return update(w, b, *slopes_at(w, new_b))[0], new_b


def _one_weight_at_a_time(slopes_at: Step, update: Step, w: Value, b: Value) -> Value:
    new_b = update(w, b, *slopes_at(w, b))[1]
    for j in range(len(w)):
        w = np.where(np.arange(len(w)) == j, update(w, b, *slopes_at(w, b))[0], w)
    return w, new_b


TOGETHER = Choice(
    lambda slopes_at, update, w, b: update(w, b, *slopes_at(w, b)),
    Slip(
        "b-from-new-w",
        _w_first,
        "takes the slope for b after w has already moved: both slopes must come from the same old w and b",
    ),
    Slip(
        "w-from-new-b",
        _b_first,
        "takes the slope for w after b has already moved: both slopes must come from the same old w and b",
    ),
    Slip(
        "one-weight-at-a-time",
        _one_weight_at_a_time,
        "moves the weights one at a time, each seeing the last one's new value: all must move together",
    ),
)
SLOPES_AT = Choice(
    lambda w, b, first: (w, b),
    Slip(
        "stale-gradient",
        lambda w, b, first: first,
        "takes the gradient at the starting point on every step: it must be taken afresh where w and b now are",
    ),
    Slip(
        "stale-w",
        lambda w, b, first: (first[0], b),
        "takes the gradient at the starting w on every step, and not at the updated one",
    ),
    Slip(
        "stale-b",
        lambda w, b, first: (w, first[1]),
        "takes the gradient at the starting b on every step, and not at the updated one",
    ),
    Slip(
        "w-and-b-swapped",
        lambda w, b, first: (b, w),
        "passes w and b to the gradient in the wrong order",
    ),
)
MOVES_FROM = Choice(
    lambda w, b, first: (w, b),
    Slip(
        "steps-from-the-start",
        lambda w, b, first: first,
        "takes every step from the starting w and b, so the steps never add up",
    ),
    Slip(
        "w-steps-from-the-start",
        lambda w, b, first: (first[0], b),
        "moves w from its starting value on every step, so its steps never add up",
    ),
    Slip(
        "b-steps-from-the-start",
        lambda w, b, first: (w, first[1]),
        "moves b from its starting value on every step, so its steps never add up",
    ),
)
CARRIED = Choice(
    lambda slopes, before: slopes,
    Slip(
        "gradient-accumulates",
        lambda slopes, before: (slopes[0] + before[0], slopes[1] + before[1]),
        "adds each step's gradient to the earlier ones: it must start from zero on every step",
    ),
    Slip(
        "momentum",
        lambda slopes, before: (slopes[0] + 0.9 * before[0], slopes[1] + 0.9 * before[1]),
        "adds momentum, and plain gradient descent uses the current gradient alone",
    ),
)
BATCHES = Choice(
    lambda m: [slice(None)],
    Slip(
        "stochastic",
        lambda m: [slice(i, i + 1) for i in range(m)],
        "updates after every sample (stochastic descent), and each step here uses the full batch once",
    ),
)
STEPS = Choice(
    range,
    Slip("one-step-short", lambda steps: range(steps - 1), "takes one step too few"),
    Slip(
        "starts-at-one",
        lambda steps: range(1, steps),
        "starts counting at 1, so it skips step 0 and takes one step too few",
    ),
    Slip("one-step-extra", lambda steps: range(steps + 1), "takes one step too many"),
    Slip(
        "single-step",
        lambda steps: range(min(steps, 1)),
        "makes only one update, as when it returns from inside the loop or starts afresh on every pass",
    ),
    Slip(
        "ignores-steps",
        lambda steps: range(1),
        "makes one update whatever `steps` is: the update is not inside a loop",
    ),
    Slip(
        "at-least-one-step",
        lambda steps: range(max(steps, 1)),
        "takes a step even when `steps` is 0",
    ),
)
ORIGIN = Choice(
    lambda: (0.0, 0.0),
    Slip(
        "starts-at-ones", lambda: (1.0, 1.0), "starts from w = b = 1, and the descent starts from 0"
    ),
    Slip(
        "w-starts-at-one",
        lambda: (1.0, 0.0),
        "starts from w = 1, and the descent starts from w = b = 0",
    ),
    Slip(
        "b-starts-at-one",
        lambda: (0.0, 1.0),
        "starts from b = 1, and the descent starts from w = b = 0",
    ),
)


def update(rate: Value, m: int, w: Value, b: Value, dw: Value, db: Value) -> Value:
    return APPLY(w, b, *MOVE(rate * dw, rate * db, rate, m))


class _Path:
    """One descent, step by step."""

    def __init__(self, slopes: Callable[..., Value], X: Value, y: Value, start: Value) -> None:
        self.slopes, self.X, self.y, self.start = slopes, X, y, start
        self.latest = (0, 0)

    def step(self, move: Step, w: Value, b: Value) -> Value:
        for rows in BATCHES(len(self.y)):
            w, b = TOGETHER(partial(self._slopes_at, rows), move, w, b)
        return w, b

    def _slopes_at(self, rows: slice, w: Value, b: Value) -> Value:
        slopes = self.slopes(self.X[rows], self.y[rows], *SLOPES_AT(w, b, self.start))
        self.latest = CARRIED(slopes, self.latest)
        return self.latest


def fit_line(x: Value, y: Value, lr: Value, steps: int) -> Value:
    w, b = ORIGIN()
    path = _Path(line_gradient, x, y, (w, b))
    for _ in STEPS(steps):
        w, b = path.step(partial(update, lr, len(y)), w, b)
    return w, b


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
        "subtracts the penalty's gradient from dw instead of adding it, which pushes the weights away from zero",
    ),
    Slip(
        "penalty-gradient-over-m",
        lambda pull, w, dw, lam, rate, m: pull / m,
        "divides the penalty's gradient by m, as some courses do, and here it is not divided",
    ),
    Slip(
        "penalty-outside-brackets",
        lambda pull, w, dw, lam, rate, m: -pull / rate,
        "leaves the penalty's gradient outside the brackets, so it is added to w without the rate or the minus sign",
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
        "applies the penalty to w after it has moved: both parts of the gradient come from the old w",
    ),
    Slip(
        "lam-twice",
        lambda pull, w, dw, lam, rate, m: lam * pull,
        "multiplies the penalty's gradient by λ a second time",
    ),
)
BIAS_PULL = Choice(
    lambda b, w, lam: (0, 0),
    Slip(
        "penalises-bias",
        lambda b, w, lam: (lam * b, 0),
        "penalises the bias in the update, and only the weights are penalised",
    ),
    Slip(
        "penalises-bias",
        lambda b, w, lam: (lam * b, lam * b * b / 2),
        "penalises the bias, and only the weights are penalised",
    ),
    Slip(
        "penalises-bias",
        lambda b, w, lam: (0, lam * b * b / 2),
        "penalises the bias in the recorded loss, and only the weights are penalised",
    ),
    Slip(
        "weights-pull-bias",
        lambda b, w, lam: (lam * w.sum(), 0),
        "adds the weights' penalty gradient to db too, and the bias is never penalised",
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
        "divides the recorded penalty by m, as some courses do, and here it is not divided",
    ),
    Slip(
        "records-only-penalty",
        lambda fit, penalty, m: penalty,
        "records the penalty without the loss",
    ),
    Slip(
        "records-penalty-twice",
        lambda fit, penalty, m: fit + 2 * penalty,
        "records twice the penalty: it lacks the ½, or is added twice",
    ),
)
PENALISED_WEIGHTS = Choice(
    lambda recorded, pulled, first: (recorded, pulled),
    Slip(
        "penalises-starting-w",
        lambda recorded, pulled, first: (first, first),
        "takes the penalty and its gradient from the starting w on every step, and not from the updated one",
    ),
    Slip(
        "stale-penalty-gradient",
        lambda recorded, pulled, first: (recorded, first),
        "takes the penalty's gradient from the starting w on every step, and not from the updated one",
    ),
)
MEASURED_AT = Choice(
    lambda old, new, first: (old, old),
    Slip(
        "records-after-update",
        lambda old, new, first: (new, new),
        "records the loss after the update, and each step records it first",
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
        "records the loss after w has moved, and each step records it first",
    ),
)
HISTORY = Choice(
    same,
    Slip(
        "records-final-loss",
        lambda losses, last: [*losses, last()],
        "records one loss too many: there is one a step, taken before its update, and none for the final w and b",
    ),
    Slip(
        "keeps-last-loss",
        lambda losses, last: losses[-1:],
        "keeps only the last loss, as when the list starts afresh inside the loop or is added to after it",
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
        "decays the rate that is already decayed, so the decay compounds: every step starts again from lr0",
    ),
    Slip(
        "decays-by-steps",
        lambda lr0, k, t, steps, before: decayed_rate(lr0, k, steps),
        "decays by the total number of steps, and the rate depends on the current step t",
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
    lambda ratio: (1, 1),
    Slip(
        "b-not-decayed",
        lambda ratio: (1, ratio),
        "moves b at the starting rate lr0, and w and b share the decayed rate",
    ),
    Slip(
        "w-not-decayed",
        lambda ratio: (ratio, 1),
        "moves w at the starting rate lr0, and w and b share the decayed rate",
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
    m, rate, losses = len(y), lr0, []
    first = old = new = BEGIN(w, b)
    path = _Path(gradient, X, y, first)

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
        old, new = new, path.step(move, *new)
        losses.append(measure(*MEASURED_AT(old, new, first)))
    w, b = RETURNED(new, old, first)
    return w + 0.0, b, np.array(HISTORY(losses, lambda: measure(new, new)))
