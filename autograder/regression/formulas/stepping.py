"""One step of descent, and the descent on a line."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gradkit.formulas.choice import Choice, Function, Slip, Value, on_either
from regression.formulas.gradient import line_gradient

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
        "divides the step for {which} by m, but the gradient is already an average",
        W_AND_B,
    ),
    *on_either(
        "step-times-m",
        lambda d, rate, m: d * m,
        "moves {which} by the sum over the rows, but the gradient is their mean: the step is m "
        "times too long",
        W_AND_B,
    ),
    *on_either(
        "step-doubled",
        lambda d, rate, m: 2 * d,
        "moves {which} two times too far, as with the gradient 2/m of the plain mean squared error",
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
        "moves w along db, but w has its own slope, dw",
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
        "stores the new weights in an array of the starting type, so they lose their fractions "
        "when w holds integers",
    ),
)


def _w_first(slopes_at: Function, update: Function, w: Value, b: Value) -> Value:
    new_w = update(w, b, *slopes_at(w, b))[0]
    return new_w, update(w, b, *slopes_at(new_w, b))[1]


def _b_first(slopes_at: Function, update: Function, w: Value, b: Value) -> Value:
    new_b = update(w, b, *slopes_at(w, b))[1]
    return update(w, b, *slopes_at(w, new_b))[0], new_b


def _one_weight_at_a_time(slopes_at: Function, update: Function, w: Value, b: Value) -> Value:
    new_b = update(w, b, *slopes_at(w, b))[1]
    for j in range(len(w)):
        w = np.where(np.arange(len(w)) == j, update(w, b, *slopes_at(w, b))[0], w)
    return w, new_b


TOGETHER = Choice(
    lambda slopes_at, update, w, b: update(w, b, *slopes_at(w, b)),
    Slip(
        "b-from-new-w",
        _w_first,
        "takes the slope for b after w has already moved: "
        "both slopes must come from the same old w and b",
    ),
    Slip(
        "w-from-new-b",
        _b_first,
        "takes the slope for w after b has already moved: "
        "both slopes must come from the same old w and b",
    ),
    Slip(
        "one-weight-at-a-time",
        _one_weight_at_a_time,
        "moves the weights one at a time, each using the new value of the one before: all must "
        "move together",
    ),
)
SLOPES_AT = Choice(
    lambda w, b, first: (w, b),
    Slip(
        "stale-gradient",
        lambda w, b, first: first,
        "takes the gradient at the starting point on every step: it must be computed again where "
        "w and b now are",
    ),
    Slip(
        "stale-w",
        lambda w, b, first: (first[0], b),
        "takes the gradient at the starting w on every step, not at the updated one",
    ),
    Slip(
        "stale-b",
        lambda w, b, first: (w, first[1]),
        "takes the gradient at the starting b on every step, not at the updated one",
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
        "adds momentum, but plain gradient descent uses the current gradient alone",
    ),
)
BATCHES = Choice(
    lambda m: [slice(None)],
    Slip(
        "stochastic",
        lambda m: [slice(i, i + 1) for i in range(m)],
        "updates after every row (stochastic descent), but each step here uses the full batch once",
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
        "makes only one update, however many steps are asked for",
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
        "starts-at-ones",
        lambda: (1.0, 1.0),
        "starts from w = b = 1, but the descent must start from 0",
    ),
    Slip(
        "w-starts-at-one",
        lambda: (1.0, 0.0),
        "starts from w = 1, but the descent must start from w = b = 0",
    ),
    Slip(
        "b-starts-at-one",
        lambda: (0.0, 1.0),
        "starts from b = 1, but the descent must start from w = b = 0",
    ),
)


def update(rate: Value, m: int, w: Value, b: Value, dw: Value, db: Value) -> Value:
    return APPLY(w, b, *MOVE(rate * dw, rate * db, rate, m))


class Descent:
    """One descent, step by step."""

    def __init__(self, slopes: Callable[..., Value], X: Value, y: Value, start: Value) -> None:
        self.slopes, self.X, self.y, self.start = slopes, X, y, start
        self.latest = (0, 0)

    def step(self, move: Function, w: Value, b: Value) -> Value:
        for rows in BATCHES(len(self.y)):
            w, b = TOGETHER(partial(self._slopes_at, rows), move, w, b)
        return w, b

    def _slopes_at(self, rows: slice, w: Value, b: Value) -> Value:
        slopes = self.slopes(self.X[rows], self.y[rows], *SLOPES_AT(w, b, self.start))
        self.latest = CARRIED(slopes, self.latest)
        return self.latest


def fit_line(x: Value, y: Value, lr: Value, steps: int) -> Value:
    w, b = ORIGIN()
    descent = Descent(line_gradient, x, y, (w, b))
    for _ in STEPS(steps):
        w, b = descent.step(partial(update, lr, len(y)), w, b)
    return w, b
