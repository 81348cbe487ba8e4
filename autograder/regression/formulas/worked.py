"""The examples that learners work by hand, in exact fractions."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from gradkit.formulas.choice import Value
from regression.formulas.gradient import slopes
from regression.formulas.l2 import l2_gradient, l2_penalty
from regression.formulas.loss import RESIDUAL, half_mean_square, predict
from regression.formulas.stepping import update


def exact(values: Value) -> Value:
    """Numbers, or nested lists of them, as the fractions that they are written as."""
    return np.vectorize(lambda value: Fraction(str(value)), otypes=[object])(values)[()]


@dataclass(frozen=True)
class Example:
    X: Value
    y: Value
    w: Value
    b: Fraction
    lr0: Fraction
    kept: Fraction = Fraction(1)  # the share of the rate that each step keeps, exp(−k)
    lam: Fraction = Fraction(0)

    @property
    def k(self) -> float:
        return float(np.log(float(1 / self.kept)))


@dataclass(frozen=True)
class Iteration:
    """Every quantity of one step. `dw` is the loss's alone, and `pull` the penalty's."""

    t: int
    w: Value
    b: Fraction
    predictions: Value
    r: Value
    loss: Fraction
    penalty: Fraction
    dw: Value
    db: Fraction
    pull: Value
    rate: Fraction
    new_w: Value
    new_b: Fraction


def iterate(example: Example, count: int = 2) -> list[Iteration]:
    X, y, w, b = example.X, example.y, example.w, example.b
    done = []
    for t in range(count):
        p = predict(X, w, b)
        r = RESIDUAL(p, y)
        loss = half_mean_square(r, y, len(w))
        penalty = l2_penalty(w, example.lam)
        dw, db = slopes(X, r, w, b)
        pull = l2_gradient(w, example.lam)
        rate = example.lr0 * example.kept**t
        new_w, new_b = update(rate, len(y), w, b, dw + pull, db)
        done.append(Iteration(t, w, b, p, r, loss, penalty, dw, db, pull, rate, new_w, new_b))
        w, b = new_w, new_b
    return done


LINE = Example(
    exact([[1], [2], [3], [4], [5]]), exact([3, 5, 6, 10, 11]), exact([0]), exact(0), exact(0.01)
)
PLAIN = Example(
    exact([[1, 2], [2, 0], [3, 1]]), exact([4, 3, 8]), exact([1, -0.5]), exact(0.5), exact(0.1)
)
WITH_DECAY = replace(PLAIN, kept=Fraction(1, 2))
WITH_L2_AND_DECAY = replace(WITH_DECAY, lam=Fraction(1, 2))
