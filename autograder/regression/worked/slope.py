"""Check the gradient by measuring the slope of the loss with centred differences."""

from dataclasses import replace

import numpy as np

from gradkit.formulas.choice import Slip, Value
from gradkit.handcalc.numbers import listed, products, show, term
from gradkit.handcalc.steps import Calculation, InCode, Part, SheetStep, formula_slips
from gradkit.values import kinds
from regression.formulas import differences, gradient, loss, worked
from regression.worked import iteration_steps, iterations
from regression.worked.easy import is_easy

EPS = {"eps": worked.exact(0.3)}


def side(name: str, sign: int, parameter: str, j: int) -> tuple[SheetStep, SheetStep]:
    """The errors and the loss with one parameter moved by ε."""

    def nudged(w: Value, b: Value, eps: Value) -> tuple[Value, Value]:
        theta = np.append(w, b) + sign * eps * differences.NUDGE(j, len(w) + 1)
        return theta[:-1], theta[-1]

    def working(X: Value, y: Value, w: Value, b: Value, eps: Value) -> list[str]:
        w, b = nudged(w, b, eps)
        return [f"{products(x, w)} + {term(b)} − {term(t)}" for x, t in zip(X, y, strict=True)]

    errors = SheetStep(
        "r",
        f"the errors at {parameter} {'+' if sign > 0 else '−'} ε",
        "r = Xw + b − y",
        lambda X, y, w, b, eps: loss.RESIDUAL(loss.predict(X, *nudged(w, b, eps)), y),
        working,
        (
            *formula_slips(loss.RESIDUAL, "residual-flipped"),
            *formula_slips(loss.BIAS, "drops-bias"),
            Slip(
                "nudges-all",
                lambda X, y, w, b, eps: loss.predict(X, w + sign * eps, b + sign * eps) - y,
                f"moves every parameter by ε, but only {parameter} moves here",
            ),
            Slip(
                "not-nudged",
                lambda X, y, w, b: loss.predict(X, w, b) - y,
                f"uses {parameter} as given, without moving it by ε",
            ),
        ),
        reads_data=True,
    )
    code = InCode("loss", lambda X, y, w, b, eps: (X, y, *nudged(w, b, eps)))
    formula = f"{name} = Σr² / (2·m)"
    there = replace(
        iteration_steps.LOSS, name=name, title="the loss there", formula=formula, code=code
    )
    return errors, there


def measurement(parameter: str, j: int) -> tuple[Part, Part]:
    slope = SheetStep(
        "slope",
        f"the slope for {parameter}",
        "slope = (above − below) / (2·ε)",
        lambda above, below, eps: differences.DIFFERENCE(above, None, below, eps),
        lambda above, below, eps: [f"({show(above)} − {term(below)}) / (2·{show(eps)})"],
        (
            *formula_slips(differences.DIFFERENCE, "divides-by-eps", "sign-flipped", "adds-values"),
            *formula_slips(differences.DIFFERENCE, "not-divided", "only-halved"),
        ),
        InCode("numerical_gradient", arguments, entry=j),
    )
    return (
        Part(f"{parameter} raised", side("above", 1, parameter, j)),
        Part(f"{parameter} lowered", (*side("below", -1, parameter, j), slope)),
    )


def arguments(X: Value, y: Value, w: Value, b: Value, eps: Value) -> tuple[Value, ...]:
    """The function to measure is the learner's own loss."""
    names = {"loss": kinds.Named("loss", "ex02_loss"), "X": X.astype(float), "y": y.astype(float)}
    surface = kinds.Code("lambda theta: loss(X, y, theta[:-1], theta[-1])", names)
    return surface, np.append(w, b), eps


def by_calculus(X: Value, y: Value, w: Value, b: Value) -> str:
    dw, db = gradient.gradient(X, y, w, b)
    return (
        f"The formulas give dw = {listed(dw)} and db = {show(db)}, just as measured. The match is "
        "exact for any ε because this loss is a parabola in each parameter. On other curves a "
        "centred difference only comes close, and needs a small ε."
    )


SLOPE = Calculation(
    "slope",
    "Measuring the slope",
    ("ex03_gradient",),
    "Test the gradient without calculus. Raise one parameter by ε (eps), lower it by ε, and divide "
    "the change in the loss by the distance. The others stay as given. There are m = 3 rows.",
    iterations.given_of(worked.PLAIN) | EPS,
    lambda dice: iterations.draw_table(dice) | EPS,
    (*measurement("w1", 0), *measurement("w2", 1), *measurement("b", 2)),
    by_calculus,
    is_easy,
)
