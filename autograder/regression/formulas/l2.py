"""The L2 penalty and its gradient."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

PENALISED = Choice(
    same,
    Slip(
        "skips-first-weight",
        lambda w: w * (np.arange(len(w)) > 0),
        "does not penalise the first weight, as in courses that keep the bias there: here b is "
        "separate, and every entry of w is penalised",
    ),
    Slip(
        "skips-last-weight",
        lambda w: w * (np.arange(len(w)) < len(w) - 1),
        "does not penalise the last weight: b is separate here, and every entry of w is penalised",
    ),
    Slip(
        "last-weight-only",
        lambda w: w * (np.arange(len(w)) == len(w) - 1),
        "penalises only the last weight, as happens when a loop overwrites its total instead of "
        "adding to it",
    ),
    Slip(
        "first-weight-only",
        lambda w: w * (np.arange(len(w)) == 0),
        "penalises only the first weight, as happens when a function returns from inside its loop",
    ),
)
SIZE = Choice(
    lambda w: w.dot(w),
    Slip(
        "l1-penalty",
        lambda w: abs(w).sum(),
        "adds absolute values, which is the L1 (lasso) penalty: L2 adds squares",
    ),
    Slip(
        "norm-not-squared",
        np.linalg.norm,
        "uses the length (norm) of w, but the penalty needs its square",
    ),
    Slip(
        "squares-the-sum",
        lambda w: w.sum() ** 2,
        "adds up the weights and then squares the sum: each weight must be squared first",
    ),
    Slip(
        "mean-of-squares",
        lambda w: w @ w / len(w),
        "averages the squared weights, dividing by their number: this penalty is a plain sum, "
        "not divided by m or n",
    ),
    Slip("not-squared", np.sum, "never squares the weights, so positive and negative ones cancel"),
    Slip(
        "not-summed",
        lambda w: w * w,
        "never adds up the squared weights, so it gives one value for each weight instead of one "
        "number",
    ),
    Slip(
        "doubles-for-square",
        lambda w: 2 * w.sum(),
        "doubles each weight instead of squaring it: a power is written with two stars",
    ),
)
STRENGTH = Choice(
    lambda size, lam: lam * size / 2,
    Slip(
        "penalty-not-halved",
        lambda size, lam: lam * size,
        "makes the penalty two times too large: it leaves out the ½, as ridge regression often "
        "does, and here the penalty is (λ / 2)·Σw²",
    ),
    Slip("ignores-lam", lambda size, lam: size / 2, "never multiplies the penalty by λ"),
    Slip(
        "lam-squared",
        lambda size, lam: lam * lam * size / 2,
        "squares λ along with the weights, but λ belongs outside the square",
    ),
    Slip(
        "divides-by-size",
        lambda size, lam: lam / (2 * size),
        "divides by the sum of squares instead of multiplying: check where the brackets close",
    ),
    Slip(
        "divides-by-lam",
        lambda size, lam: size / (2 * lam),
        "divides by λ, as libraries with a constant C do, but here λ multiplies",
    ),
    Slip(
        "penalty-doubled",
        lambda size, lam: 2 * lam * size,
        "multiplies the penalty by 2 where the formula divides by 2",
    ),
    Slip(
        "floor-division",
        lambda size, lam: lam // 2 * size,
        "halves λ with //, which throws away the fraction",
    ),
    Slip(
        "adds-lam",
        lambda size, lam: lam / 2 + size,
        "adds λ / 2 to the sum of squares instead of multiplying by it",
    ),
    Slip(
        "squares-everything",
        lambda size, lam: (lam / 2) ** 2 * size,
        "squares λ / 2 along with the weights, but it belongs outside the square",
    ),
)
PULL = Choice(
    lambda w, lam: w * lam,
    Slip(
        "pull-doubled",
        lambda w, lam: 2 * lam * w,
        "makes the penalty's gradient two times too large: 2λw belongs to a penalty without the ½",
    ),
    Slip(
        "pull-halved",
        lambda w, lam: lam * w / 2,
        "keeps the ½ in the penalty's gradient, but it cancels when the square is differentiated",
    ),
    Slip(
        "pull-reversed",
        lambda w, lam: -lam * w,
        "gives the penalty's gradient the wrong sign, which would push the weights away from zero",
    ),
    Slip(
        "l1-gradient",
        lambda w, lam: lam * np.sign(w),
        "uses only the sign of each weight, which is the gradient of the L1 (lasso) penalty",
    ),
    Slip(
        "pull-summed",
        lambda w, lam: lam * w.sum(),
        "adds the weights up, but the penalty's gradient has a separate entry for each",
    ),
    Slip(
        "pull-averaged",
        lambda w, lam: lam * w / len(w),
        "divides the penalty's gradient by the number of weights, but here it is not divided by m "
        "or n",
    ),
    Slip(
        "pull-absolute",
        lambda w, lam: lam * abs(w),
        "drops the weights' signs in the penalty's gradient, "
        "so negative weights would be pushed away from zero",
    ),
    Slip(
        "pull-squared",
        lambda w, lam: lam * w * w,
        "keeps the square in the penalty's gradient, but differentiating removes it",
    ),
    Slip("pull-ignores-lam", same, "never multiplies the penalty's gradient by λ"),
    Slip(
        "pull-ignores-w",
        lambda w, lam: lam + 0 * w,
        "gives λ for every weight, but the penalty's gradient grows with the weight",
    ),
    Slip(
        "pull-adds-lam",
        lambda w, lam: lam + w,
        "adds λ to the weights instead of multiplying by it",
    ),
    Slip(
        "shrunk-weights",
        lambda w, lam: (1 - lam) * w,
        "gives the weights after shrinking (weight decay), not the gradient that shrinks them",
    ),
    Slip(
        "pull-normalised",
        lambda w, lam: lam * w / np.linalg.norm(w),
        "divides by the length of w, which is the gradient of the norm and not of its square",
    ),
)


def l2_penalty(w: Value, lam: Value) -> Value:
    return STRENGTH(SIZE(PENALISED(w)), lam)


def l2_gradient(w: Value, lam: Value) -> Value:
    return PULL(PENALISED(w), lam)
