"""The steps of one iteration of gradient descent."""

from fractions import Fraction

import numpy as np

from gradkit.formulas.choice import Slip, Value
from gradkit.handcalc.numbers import products, show, term, total
from gradkit.handcalc.steps import FormulaSlip, InCode, Quantities, SheetStep, formula_slips
from regression.formulas import decay, descent, gradient, l2, loss, stepping

TOGETHER = "both slopes must come from the same old w and b"


def settings(given: Quantities) -> tuple[Value, Value, Value]:
    """lr0, k and λ. A sheet names only those that it uses."""
    lr0 = given.get("lr0", given.get("rate"))
    k = np.log(1.0 / given.get("kept", 1))
    return lr0, k, given.get("lam", Fraction(0))


def descend(given: Quantities, t: int) -> tuple[Value, ...]:
    """The arguments with which gradient_descent stops after step t."""
    lr0, k, lam = settings(given)
    return given["X"], given["y"], given["w"], given["b"], lr0, k, t + 1, lam


def slope_slips(which: str) -> list[FormulaSlip]:
    ids = [f"{id}-in-{which}" for id in ("not-averaged", "divides-by-2m", "factor-2")]
    flipped = formula_slips(gradient.SLOPE_SIGN, f"sign-flipped-in-{which}")
    return [*flipped, *formula_slips(gradient.SLOPE_FACTOR, *ids)]


def move_slips(which: str) -> list[FormulaSlip]:
    return formula_slips(stepping.MOVE, f"climbs-in-{which}", f"no-rate-in-{which}")


def moved(X: Value, w: Value, b: Value, dw: Value, db: Value, rate: Value) -> Value:
    return stepping.update(rate, len(X), w, b, dw, db)


def db_after_w_moved(
    X: Value, y: Value, w: Value, b: Value, dw: Value, given: Quantities, t: int
) -> Value:
    lr0, k, lam = settings(given)
    rate = decay.decayed_rate(lr0, k, t)
    return gradient.gradient(X, y, moved(X, w, b, dw + l2.l2_gradient(w, lam), 0, rate)[0], b)[1]


def penalised_w(X: Value, w: Value, dw: Value, pull: Value, lam: Value, rate: Value) -> Value:
    return moved(X, w, 0, dw + descent.PENALTY_STEP(pull, w, dw, lam, rate, len(X)), 0, rate)[0]


PREDICTIONS = SheetStep(
    "p",
    "the predictions",
    "p = Xw + b",
    loss.predict,
    lambda X, w, b: [f"{products(row, w)} + {term(b)}" for row in X],
    (
        *formula_slips(loss.BIAS, "drops-bias", "bias-per-feature"),
        *formula_slips(loss.PRODUCT, "weights-reversed", "first-feature-only"),
        Slip(
            "stale-w",
            lambda X, old_w, b: loss.predict(X, old_w, b),
            "still uses the old w, but this iteration starts from the new one",
        ),
        Slip(
            "stale-b",
            lambda X, w, old_b: loss.predict(X, w, old_b),
            "still uses the old b, but this iteration starts from the new one",
        ),
        Slip(
            "stale-gradient",
            lambda X, old_w, old_b: loss.predict(X, old_w, old_b),
            "still uses the old w and b, but this iteration starts from the new ones",
        ),
    ),
    InCode("predict", lambda X, w, b: (X, w, b)),
    reads_data=True,
)
ERRORS = SheetStep(
    "r",
    "the errors",
    "r = p − y",
    lambda p, y: loss.RESIDUAL(p, y),
    lambda p, y: [f"{show(guess)} − {term(truth)}" for guess, truth in zip(p, y, strict=True)],
    formula_slips(loss.RESIDUAL, "residual-flipped", "adds-targets"),
    reads_data=True,
)
LOSS = SheetStep(
    "loss",
    "the loss",
    "L = Σr² / (2·m)",
    lambda r, y, w: loss.half_mean_square(r, y, len(w)),
    lambda r: [f"({total(r, '²')}) / {2 * len(r)}"],
    (
        *formula_slips(loss.AVERAGE, "divides-by-m", "not-averaged", "not-divided"),
        *formula_slips(loss.SQUARES, "not-squared", "absolute-error", "squares-the-sum"),
        Slip(
            "negative-square",
            lambda r, y, w: loss.AVERAGE(loss.TOTAL(r * abs(r)), len(y), len(w)),
            "keeps the minus signs when it squares, but a square is never negative",
        ),
    ),
    InCode("loss", lambda X, y, w, b: (X, y, w, b)),
)
PENALTY = SheetStep(
    "penalty",
    "the penalty",
    "penalty = (λ / 2)·Σw²",
    l2.l2_penalty,
    lambda w, lam: [f"({show(lam)} / 2)·({total(w, '²')})"],
    (
        *formula_slips(l2.STRENGTH, "penalty-not-halved", "ignores-lam"),
        *formula_slips(l2.SIZE, "l1-penalty", "squares-the-sum"),
        Slip(
            "penalises-bias",
            lambda w, b, lam: l2.l2_penalty(w, lam) + l2.STRENGTH(b * b, lam),
            "counts the bias too, but only the weights are penalised",
        ),
        Slip(
            "penalty-over-m",
            lambda w, y, lam: l2.l2_penalty(w, lam) / len(y),
            "divides the penalty by m, as some courses do, but here it is not divided",
        ),
    ),
    InCode("l2_penalty", lambda w, lam: (w, lam)),
)
RECORDED = SheetStep(
    "recorded",
    "the recorded loss",
    "recorded = L + penalty",
    lambda loss, penalty, y: descent.RECORDED(loss, penalty, len(y)),
    lambda loss, penalty: [total([loss, penalty])],
    formula_slips(descent.RECORDED, "records-no-penalty", "records-minus-penalty"),
)
DW = SheetStep(
    "dw",
    "the slope for each weight",
    "dw = Xᵀr / m",
    lambda X, r, w, b: gradient.slopes(X, r, w, b)[0],
    lambda X, r: [f"({products(column, r)}) / {len(r)}" for column in X.T],
    (*slope_slips("dw"), *formula_slips(gradient.WEIGHT_SUM, "dw-without-x", "dw-sums-first")),
    InCode("gradient", lambda X, y, w, b: (X, y, w, b)),
    reads_data=True,
)
DB = SheetStep(
    "db",
    "the slope for the bias",
    "db = Σr / m",
    lambda X, r, w, b: gradient.slopes(X, r, w, b)[1],
    lambda r: [f"({total(r)}) / {len(r)}"],
    (
        *slope_slips("db"),
        *formula_slips(gradient.BIAS_SUM, "db-absolute"),
        Slip("b-from-new-w", db_after_w_moved, f"takes db after w has moved: {TOGETHER}"),
    ),
    InCode("gradient", lambda X, y, w, b: (X, y, w, b), part=1),
)
PULL = SheetStep(
    "pull",
    "the penalty's gradient",
    "pull = λw",
    l2.l2_gradient,
    lambda w, lam: [f"{show(lam)}·{term(weight)}" for weight in w],
    (
        *formula_slips(l2.PULL, "pull-doubled", "pull-halved", "pull-reversed", "pull-squared"),
        Slip(
            "penalty-gradient-over-m",
            lambda w, y, lam: l2.l2_gradient(w, lam) / len(y),
            "divides the penalty's gradient by m, as some courses do, but here it is not divided",
        ),
    ),
    InCode("l2_gradient", lambda w, lam: (w, lam)),
)
RATE = SheetStep(
    "rate",
    "the rate",
    "rate = lr0·exp(−k·t) = lr0·exp(−k)^t",
    lambda given, t: decay.decayed_rate(*settings(given)[:2], t),
    lambda lr0, kept, t: [f"{show(lr0)}·{show(kept)}^{t}"],
    (
        *formula_slips(decay.TIME, "counts-from-one"),
        *formula_slips(decay.FACTOR, "rate-grows"),
        *formula_slips(decay.START, "ignores-lr0"),
        Slip("no-decay", lambda lr0: lr0, "keeps the rate at lr0, which is right only at t = 0"),
    ),
    InCode("decayed_rate", lambda given, t: (*settings(given)[:2], t)),
)
NEW_W = SheetStep(
    "new_w",
    "the new weights",
    "w ← w − rate·dw",
    lambda X, w, dw, rate: moved(X, w, 0, dw, 0, rate)[0],
    lambda w, dw, rate: [f"{show(a)} − {show(rate)}·{term(d)}" for a, d in zip(w, dw, strict=True)],
    (
        *move_slips("w"),
        *formula_slips(stepping.APPLY, "forgets-old-values"),
        Slip(
            "w-not-decayed",
            lambda X, w, dw, lr0: moved(X, w, 0, dw, 0, lr0)[0],
            "moves w at the starting rate lr0, but this iteration has its own, decayed rate",
        ),
        Slip(
            "moves-from-start",
            lambda X, old_w, dw, rate: moved(X, old_w, 0, dw, 0, rate)[0],
            "continues from the starting w, but this iteration begins at the new one",
        ),
    ),
    InCode("gradient_descent", descend),
)
NEW_PENALISED_W = SheetStep(
    "new_w",
    "the new weights",
    "w ← w − rate·(dw + pull)",
    penalised_w,
    lambda w, dw, pull, rate: [
        f"{show(a)} − {show(rate)}·({total(both)})" for a, *both in zip(w, dw, pull, strict=True)
    ],
    (
        *move_slips("w"),
        *formula_slips(descent.PENALTY_STEP, "no-penalty-gradient", "penalty-subtracted"),
        *formula_slips(descent.PENALTY_STEP, "penalty-without-rate", "penalty-outside-brackets"),
    ),
    NEW_W.code,
)
NEW_B = SheetStep(
    "new_b",
    "the new bias",
    "b ← b − rate·db",
    lambda X, b, db, rate: moved(X, 0, b, 0, db, rate)[1],
    lambda b, db, rate: [f"{show(b)} − {show(rate)}·{term(db)}"],
    (
        *move_slips("b"),
        Slip(
            "b-from-new-w",
            lambda X, y, new_w, b, rate: moved(
                X, 0, b, 0, gradient.gradient(X, y, new_w, b)[1], rate
            )[1],
            f"updates b from the new w: {TOGETHER}",
        ),
        Slip(
            "b-not-decayed",
            lambda X, b, db, lr0: moved(X, 0, b, 0, db, lr0)[1],
            "moves b at the starting rate lr0, but w and b share the decayed rate",
        ),
        Slip(
            "penalises-bias",
            lambda X, b, db, lam, rate: moved(X, 0, b, 0, db + l2.PULL(b, lam), rate)[1],
            "penalises the bias, but only the weights are penalised",
        ),
    ),
    InCode("gradient_descent", descend, part=1),
)
