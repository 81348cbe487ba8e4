"""Scale a row with the training rows' numbers, and turn the weights back into real units."""

import numpy as np

from gradkit.formulas.choice import Slip, Value
from gradkit.handcalc.dice import Dice
from gradkit.handcalc.numbers import listed, products, show, term, total
from gradkit.handcalc.steps import Calculation, InCode, Part, Quantities, SheetStep, formula_slips
from regression.formulas import evaluate, loss, scaling
from regression.formulas.worked import exact
from regression.worked.easy import is_easy

DEVIATIONS = ((-5, -3, -1, 3, 6), (-6, -3, 1, 3, 5), (-6, -2, 0, 2, 6))  # each has a std of 4
SCALING_SLIPS = (
    *formula_slips(scaling.SCALED, "missing-brackets", "ignores-offset", "ignores-scale"),
)


def draw(dice: Dice) -> Quantities:
    units = np.array([dice.pick((5, 10, 15, 20)), dice.pick((1, 2, 3))])
    means = np.array([dice.pick(range(9, 14)), dice.pick(range(7, 13))])
    deviations = np.transpose([dice.shuffled(dice.pick(DEVIATIONS)) for _ in units])
    real_w = [dice.pick(range(2, 6)), dice.pick(range(-6, -1))]
    given = {
        "X": units * (means + deviations),
        "row": units * (means + dice.shuffled((-3, -2, -1, 1, 2, 3))[:2]),
        "w": 4 * units * real_w,
        "b": dice.pick(range(400, 700, 10)),
    }
    return {name: exact(value) for name, value in given.items()}


def spread_about(X: Value, mean: Value) -> Value:
    """Measured from another centre, the spread grows by the distance between the two."""
    X = X.astype(float)
    return np.hypot(scaling.SPREAD(X), mean.astype(float) - X.mean(axis=0))


def scaled(row: Value, offset: Value, scale: Value) -> list[str]:
    columns = zip(row, offset, scale, strict=True)
    return [f"({show(x)} − {term(o)}) / {term(s)}" for x, o, s in columns]


MEAN = SheetStep(
    "mean",
    "each column's mean",
    "mean = Σx / m",
    lambda X: scaling.CENTRE(X),
    lambda X: [f"({total(column)}) / {len(X)}" for column in X.T],
    formula_slips(scaling.CENTRE, "offset-is-median", "offset-is-sum"),
    InCode("fit_zscore", lambda X: (X,)),
    reads_data=True,
)
STD = SheetStep(
    "std",
    "each column's standard deviation",
    "std = √(Σ(x − mean)² / m)",
    spread_about,
    lambda X, mean: [f"√(({total(column, '²')}) / {len(X)})" for column in (X - mean).T],
    (
        *formula_slips(scaling.SPREAD, "sample-std", "variance-for-std", "mean-deviation"),
        *formula_slips(scaling.SPREAD, "std-not-averaged", "m-outside-root"),
    ),
    InCode("fit_zscore", lambda X: (X,), part=1),
)
Z = SheetStep(
    "z",
    "the new row as z-scores",
    "z = (row − mean) / std",
    lambda row, mean, std: scaling.apply_scale(row, mean, std),
    lambda row, mean, std: scaled(row, mean, std),
    (
        *SCALING_SLIPS,
        Slip(
            "mean-less-value",
            lambda row, mean, std: -scaling.apply_scale(row, mean, std),
            "subtracts the value from the mean, but a z-score is positive above the mean",
        ),
    ),
    InCode("apply_scale", lambda row, mean, std: (row[None], mean, std), entry=0),
    reads_data=True,
)
LOW = SheetStep(
    "low",
    "each column's minimum",
    "low = min x",
    lambda X: scaling.LOW(X),
    lambda X: [f"min({listed(column)})" for column in X.T],
    formula_slips(scaling.LOW, "offset-is-maximum"),
    InCode("fit_minmax", lambda X: (X,)),
    reads_data=True,
)
RANGE = SheetStep(
    "range",
    "each column's range",
    "range = max x − low",
    lambda X, low: scaling.RANGE(X) + X.min(axis=0) - low,
    lambda X, low: [f"{show(a)} − {term(b)}" for a, b in zip(X.max(axis=0), low, strict=True)],
    formula_slips(scaling.RANGE, "scale-is-maximum", "range-reversed"),
    InCode("fit_minmax", lambda X: (X,), part=1),
)
SHARE = SheetStep(
    "scaled",
    "the new row, min-max scaled",
    "scaled = (row − low) / range",
    lambda row, low, range: scaling.apply_scale(row, low, range),
    lambda row, low, range: scaled(row, low, range),
    SCALING_SLIPS,
    InCode("apply_scale", lambda row, low, range: (row[None], low, range), entry=0),
    reads_data=True,
)
REAL_W = SheetStep(
    "real_w",
    "the weights in real units",
    "real w = w / std",
    lambda w, b, mean, std: evaluate.unscale(w, b, mean, std)[0],
    lambda w, std: [f"{show(a)} / {term(s)}" for a, s in zip(w, std, strict=True)],
    (
        *formula_slips(evaluate.REAL_WEIGHTS, "multiplies-by-scale", "ignores-scale"),
        *formula_slips(evaluate.REAL_WEIGHTS, "unscales-like-data", "scales-like-data"),
    ),
    InCode("unscale", lambda w, b, mean, std: (w, b, mean, std)),
    reads_data=True,
)
REAL_B = SheetStep(
    "real_b",
    "the bias in real units",
    "real b = b − Σ real w·mean",
    lambda b, real_w, mean, std: evaluate.REAL_BIAS(b, real_w, mean, std),
    lambda b, real_w, mean: [f"{show(b)} − ({products(real_w, mean)})"],
    (
        *formula_slips(evaluate.REAL_BIAS, "bias-unchanged", "bias-correction-added", "drops-bias"),
        *formula_slips(evaluate.REAL_BIAS, "bias-first-feature"),
        Slip(
            "bias-from-scaled-weights",
            lambda b, w, mean, std: evaluate.REAL_BIAS(b, w, mean, std),
            "corrects the bias with the scaled weights, but it needs those in real units",
        ),
    ),
    InCode("unscale", lambda w, b, mean, std: (w, b, mean, std), part=1),
)
FROM_Z = SheetStep(
    "p",
    "the prediction from the z-scores",
    "p = z·w + b",
    lambda z, w, b: loss.predict(z, w, b),
    lambda z, w, b: [f"{products(z, w)} + {term(b)}"],
    formula_slips(loss.BIAS, "drops-bias"),
)
FROM_ROW = SheetStep(
    "real_p",
    "the prediction from the row as it is",
    "real p = row·real w + real b",
    lambda row, real_w, real_b: loss.predict(row, real_w, real_b),
    lambda row, real_w, real_b: [f"{products(row, real_w)} + {term(real_b)}"],
    FROM_Z.slips,
)

SCALING = Calculation(
    "scaling",
    "Scaling, and back to real units",
    ("ex08_prepare", "ex09_evaluate"),
    "X holds the area and the age of m = 5 training homes. A new row is scaled with their "
    "numbers, never its own. The given w and b were trained on z-scores, so they are not yet "
    "per m² or per year.",
    {
        "X": exact([[40, 16], [60, 8], [80, 10], [120, 4], [150, 12]]),
        "row": exact([95, 7]),
        "w": exact([200, -12]),
        "b": exact(450),
    },
    draw,
    (
        Part("min-max", (LOW, RANGE, SHARE)),
        Part("z-scores", (MEAN, STD, Z)),
        Part("real units", (REAL_W, REAL_B, FROM_Z, FROM_ROW)),
    ),
    lambda p, real_w: (
        f"Both ways predict {show(p)}. Only the real weights can be read as prices: "
        f"{show(real_w[0])} for each m², and {show(real_w[1])} for each year."
    ),
    is_easy,
)
