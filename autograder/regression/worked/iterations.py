"""Two iterations of gradient descent: for a line, plain, with decay, and with L2."""

from dataclasses import replace

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.handcalc.dice import Dice
from gradkit.handcalc.numbers import listed, show
from gradkit.handcalc.steps import Calculation, InCode, Part, Quantities, SheetStep
from regression.formulas import worked
from regression.formulas.loss import loss, predict
from regression.formulas.worked import exact
from regression.worked import iteration_steps as steps
from regression.worked.easy import is_easy

# Three rows stay easy when each column adds up to a multiple of 3 and the errors differ by threes.
COLUMNS = ((0, 1, 2), (1, 2, 3), (2, 3, 4), (0, 2, 4), (1, 1, 4), (0, 3, 3))
ERRORS = ((-7, -4, -1, 2, 5), (-5, -2, 1, 4, 7), (-9, -6, -3, 3, 6))


def twice(*each: SheetStep) -> tuple[Part, ...]:
    return tuple(Part(f"t = {t}", each, {"t": t}) for t in (0, 1))


def given_of(example: worked.Example) -> Quantities:
    return {"X": example.X, "y": example.y, "w": example.w, "b": example.b}


def missing_by(errors: list[int], X: Value, w: Value, b: int) -> Quantities:
    """Given numbers whose first iteration has these errors."""
    X, w = exact(X), exact(w)
    return {"X": X, "y": predict(X, w, b) - exact(errors), "w": w, "b": exact(b)}


def draw_table(dice: Dice, weights: tuple[int, ...] = (-2, -1, 1, 2, 3)) -> Quantities:
    X = np.transpose([dice.shuffled(column) for column in dice.shuffled(COLUMNS)[:2]])
    errors = dice.shuffled(dice.pick(ERRORS))[:3]
    return missing_by(errors, X, dice.shuffled(weights)[:2], dice.pick((-2, -1, 1, 2, 3, 4)))


def draw_points(dice: Dice) -> Quantities:
    x = sorted(dice.shuffled(range(-2, 6))[:5])
    errors = dice.picks((-5, -4, -3, -2, -1, 1, 2), 4)
    errors.append(-sum(errors) % 5 - 5)  # so that their mean is whole
    w, b = dice.picks((-1, 1, 2, 3), 2)
    return missing_by(errors, np.c_[x], [w], b) | {"rate": exact(0.1)}


def outcome(X: Value, y: Value, new_w: Value, new_b: Value, given: Quantities) -> str:
    first, last = loss(X, y, given["w"], given["b"]), loss(X, y, new_w, new_b)
    return (
        f"After two iterations w = {listed(new_w)} and b = {show(new_b)}. "
        f"L has gone from {show(first)} to about {float(last):.2f}."
    )


def of_a_line(function: str, part: int = 0) -> InCode:
    return InCode(function, lambda X, y, w, b: (X[:, 0], y, w[0], b), part)


def fitted(part: int) -> InCode:
    return InCode("fit_line", lambda X, y, rate, t: (X[:, 0], y, rate, t + 1), part)


LABELS = {"kept": "exp(-k)", "lam": "lambda"}
FIT = (steps.PREDICTIONS, steps.ERRORS, steps.LOSS)
DECAY = {"lr0": worked.WITH_DECAY.lr0, "kept": worked.WITH_DECAY.kept}
L2 = DECAY | {"lam": worked.WITH_L2_AND_DECAY.lam}

LINE = Calculation(
    "line",
    "A line through five points",
    ("ex01_line",),
    "Fit the line w·x + b to m = 5 points. Each iteration measures how wrong the line is, finds "
    "both slopes, and only then moves w and b.",
    given_of(worked.LINE) | {"rate": worked.LINE.lr0},
    draw_points,
    twice(
        replace(steps.PREDICTIONS, formula="p = x·w + b", code=None),
        steps.ERRORS,
        replace(steps.LOSS, code=of_a_line("line_loss")),
        replace(
            steps.DW,
            title="the slope for w",
            formula="dw = Σx·r / m",
            code=of_a_line("line_gradient"),
        ),
        replace(steps.DB, code=of_a_line("line_gradient", 1)),
        replace(steps.NEW_W, title="the new weight", code=fitted(0)),
        replace(steps.NEW_B, code=fitted(1)),
    ),
    outcome,
    is_easy,
    LABELS,
)
PLAIN = Calculation(
    "plain",
    "Three rows, two features",
    ("ex02_loss", "ex03_gradient", "ex07_descent"),
    "X has m = 3 rows, and each of its columns has a weight. A prediction works "
    "along a row, and a weight's slope works down its column.",
    given_of(worked.PLAIN) | {"rate": worked.PLAIN.lr0},
    lambda dice: draw_table(dice) | {"rate": exact(0.1)},
    twice(*FIT, steps.DW, steps.DB, steps.NEW_W, steps.NEW_B),
    outcome,
    is_easy,
    LABELS,
)
WITH_DECAY = Calculation(
    "decay",
    "A decaying rate",
    ("ex05_decay", "ex07_descent"),
    "The rate now shrinks. With k = ln 2, exp(−k) is 0.5, so each iteration has half the rate of "
    "the one before. The first is t = 0, and has all of lr0. There are m = 3 rows.",
    given_of(worked.WITH_DECAY) | DECAY,
    lambda dice: draw_table(dice) | DECAY,
    twice(*FIT, steps.DW, steps.DB, steps.RATE, steps.NEW_W, steps.NEW_B),
    outcome,
    is_easy,
    LABELS,
)
WITH_L2 = Calculation(
    "l2",
    "An L2 penalty, with decay",
    ("ex06_l2", "ex07_descent"),
    "A penalty of strength λ (lambda) pulls each weight towards 0, and does not change the bias. "
    "The rate halves each iteration, since k = ln 2. There are m = 3 rows.",
    given_of(worked.WITH_L2_AND_DECAY) | L2,
    lambda dice: draw_table(dice, weights=(-4, -2, 2, 4)) | L2,
    twice(
        *FIT,
        steps.PENALTY,
        steps.RECORDED,
        steps.DW,
        steps.DB,
        steps.PULL,
        steps.RATE,
        steps.NEW_PENALISED_W,
        steps.NEW_B,
    ),
    outcome,
    is_easy,
    LABELS,
)
