"""Slopes by finite differences."""

from collections.abc import Callable

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

STEP_SIZE = Choice(
    lambda eps, at: eps,
    *(
        Slip(
            "ignores-eps",
            lambda eps, at, fixed=fixed: fixed,
            f"gives the slopes of a tiny step, such as {fixed:g}, not those of eps",
        )
        for fixed in (1e-6, 1e-5, 1e-4, 1e-7, 1e-8, 1e-3)
    ),
    Slip(
        "half-step",
        lambda eps, at: eps / 2,
        "steps eps/2 to each side, but here the step to each side is the whole eps",
    ),
    Slip(
        "relative-step",
        lambda eps, at: eps * max(1, abs(at)),
        "scales the step by the size of the entry, but here it is eps as given",
    ),
)
NUDGE_SIZE = Choice(
    same,
    Slip(
        "nudges-by-default",
        lambda h: 1e-6,
        "always moves the entry by the default 1e-6, while dividing by the eps that it is given",
    ),
    Slip("nudges-by-one", lambda h: 1, "moves each entry by 1, never multiplying the step by eps"),
)
DIVISOR = Choice(
    same,
    Slip(
        "divides-by-default",
        lambda h: 1e-6,
        "always divides by the default 1e-6, while moving the entry by the eps that it is given",
    ),
)
NUDGE = Choice(
    lambda j, n: np.arange(n) == j,
    Slip(
        "nudges-all",
        lambda j, n: np.ones(n),
        "moves every entry of theta at once, but each slope needs its own entry moved alone",
    ),
    Slip(
        "nudge-not-reset",
        lambda j, n: np.arange(n) <= j,
        "leaves earlier entries moved: each entry must start from the theta that was given",
    ),
    Slip(
        "nudges-first",
        lambda j, n: np.arange(n) == 0,
        "always moves the first entry of theta, whichever slope it is measuring",
    ),
)
LEFT_BEHIND = Choice(
    lambda point, step: point,
    Slip(
        "not-restored",
        lambda point, step: point - step,
        "does not put an entry back after moving it, so later slopes are taken at the wrong point",
    ),
    Slip(
        "not-restored-above",
        lambda point, step: point + step,
        "does not put an entry back after moving it, so later slopes are taken at the wrong point",
    ),
)
POINT = Choice(
    lambda point, theta: point,
    Slip(
        "integer-theta",
        lambda point, theta: point.astype(theta.dtype),
        "changes theta, or a copy, while it is an integer array, so the small step is cut to a "
        "whole number",
    ),
)
PASSED = Choice(
    same,
    Slip(
        "passes-one-entry",
        lambda point, j: point[j],
        "gives f a single entry, but f takes the whole vector with one entry moved",
    ),
)
DIFFERENCE = Choice(
    lambda up, here, down, h: (up - down) / (2 * h),
    Slip(
        "forward-difference",
        lambda up, here, down, h: (up - here()) / h,
        "takes a one-sided (forward) difference, but a centred one steps to both sides",
    ),
    Slip(
        "divides-by-eps",
        lambda up, here, down, h: (up - down) / h,
        "divides by eps, but the two points are 2·eps apart, so every slope is two times too large",
    ),
    Slip(
        "multiplies-by-eps",
        lambda up, here, down, h: (up - down) / 2 * h,
        "multiplies by eps instead of dividing: without brackets around 2·eps, "
        "Python divides by 2 and then multiplies",
    ),
    Slip(
        "sign-flipped",
        lambda up, here, down, h: (down - up) / (2 * h),
        "subtracts the upper value from the lower, so every slope has the wrong sign",
    ),
    Slip(
        "steps-back-once",
        lambda up, here, down, h: (up - here()) / (2 * h),
        "takes its second value at theta itself instead of eps below it, "
        "while still dividing by 2·eps",
    ),
    Slip(
        "backward-difference",
        lambda up, here, down, h: (here() - down) / h,
        "takes a one-sided (backward) difference, but a centred one steps to both sides",
    ),
    Slip(
        "same-point",
        lambda up, here, down, h: 0,
        "compares f with itself at one point, as happens when the two moved vectors are one array "
        "under two names",
    ),
    Slip(
        "adds-values",
        lambda up, here, down, h: (up + down) / (2 * h),
        "adds the two values of f, but a slope needs their difference",
    ),
    Slip(
        "divides-one-term",
        lambda up, here, down, h: up - down / (2 * h),
        "divides only the second value by 2·eps: the difference needs brackets",
    ),
    Slip(
        "not-divided",
        lambda up, here, down, h: up - down,
        "never divides the difference by the distance 2·eps",
    ),
    Slip(
        "only-halved",
        lambda up, here, down, h: (up - down) / 2,
        "halves the difference but never divides it by eps",
    ),
    Slip(
        "divides-by-eps-squared",
        lambda up, here, down, h: (up - down) / h**2,
        "divides by eps squared, but the two points are 2·eps apart",
    ),
    Slip(
        "second-difference",
        lambda up, here, down, h: (up - 2 * here() + down) / h**2,
        "takes a second difference, which measures how f bends, not its slope",
    ),
)
ENTRIES = Choice(
    same,
    Slip(
        "integer-result",
        lambda g, theta: g.astype(theta.dtype),
        "stores the slopes in an array of theta's type, so they lose their fractions when theta "
        "holds integers",
    ),
    Slip(
        "first-entry-only",
        lambda g, theta: g * (np.arange(len(g)) == 0),
        "fills in only the first slope, as happens when a function returns from inside its loop",
    ),
    Slip(
        "last-entry-only",
        lambda g, theta: g * (np.arange(len(g)) == len(g) - 1),
        "fills in only the last slope, as happens when that line is after the loop",
    ),
    Slip(
        "skips-last-entry",
        lambda g, theta: np.append(g[:-1], 0),
        "never fills in the last slope: the loop stops one position too early",
    ),
    Slip(
        "skips-first-entry",
        lambda g, theta: np.append(0, g[1:]),
        "never fills in the first slope: Python counts from 0",
    ),
    Slip(
        "overwrites-slopes",
        lambda g, theta: g[-1],
        "gives a single slope, but the result needs one for each entry of theta",
    ),
)


def numerical_gradient(f: Callable[[Value], Value], theta: Value, eps: Value = 1e-6) -> Value:
    found: list[Value] = []
    point = theta + 0.0

    def at(moved: Value) -> Value:
        return f(PASSED(POINT(moved, theta), len(found)))

    for j, entry in enumerate(theta):
        h = STEP_SIZE(eps, entry)
        step = NUDGE_SIZE(h) * NUDGE(j, len(theta))
        found.append(
            DIFFERENCE(at(point + step), lambda p=point: at(p), at(point - step), DIVISOR(h))
        )
        point = LEFT_BEHIND(point, step)
    return ENTRIES(np.array(found), theta)
