"""The decaying learning rate."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same

TIME = Choice(
    same,
    Slip(
        "counts-from-one",
        lambda t: t + 1,
        "decays one step early, using t + 1: the first step is t = 0 and gets the full rate",
    ),
    Slip(
        "one-step-late",
        lambda t: t - 1,
        "uses t − 1, as if steps counted from 1: the first step is t = 0",
    ),
    Slip("ignores-t", lambda t: 1, "ignores t in the decay, so every step gets the same rate"),
    Slip("t-squared", lambda t: t * t, "squares t, but the exponent is just k·t"),
)
FACTOR = Choice(
    lambda k, t: np.exp(-k * t),
    Slip(
        "rate-grows",
        lambda k, t: np.exp(k * t),
        "has no minus sign in the exponent, so the rate grows instead of decaying",
    ),
    Slip(
        "inverse-time-decay",
        lambda k, t: 1 / (1 + k * t),
        "uses inverse-time decay, 1 / (1 + k·t), but this schedule is exponential",
    ),
    Slip(
        "t-outside-exponent",
        lambda k, t: np.exp(-k) * t,
        "multiplies by t outside the exponential, but t belongs in the exponent",
    ),
    Slip(
        "k-as-factor",
        lambda k, t: float(k) ** t,
        "uses k as a factor for each step, kᵗ, as some libraries do: "
        "here k is the constant in exp(−k·t)",
    ),
    Slip(
        "compound-decay",
        lambda k, t: (1.0 - k) ** t,
        "shrinks the rate by a share k each step, (1 − k)ᵗ, which only approximates exp(−k·t)",
    ),
    Slip(
        "linear-decay",
        lambda k, t: 1 - k * t,
        "decays along a straight line, 1 − k·t, but this schedule is exponential",
    ),
    Slip(
        "base-10",
        lambda k, t: 10.0 ** (-k * t),
        "raises 10 to the exponent, but the base here is e",
    ),
    Slip(
        "base-2", lambda k, t: 2.0 ** (-k * t), "raises 2 to the exponent, but the base here is e"
    ),
    Slip(
        "divides-by-t",
        lambda k, t: np.exp(-k / t),
        "divides k by t in the exponent instead of multiplying",
    ),
    Slip(
        "k-as-time-constant",
        lambda k, t: np.exp(-t / k),
        "divides t by k, treating k as a time constant: here the two are multiplied",
    ),
    Slip(
        "adds-in-exponent",
        lambda k, t: np.exp(-k + t),
        "adds t in the exponent instead of multiplying by it",
    ),
    Slip(
        "subtracts-in-exponent",
        lambda k, t: np.exp(-k - t),
        "subtracts t in the exponent instead of multiplying by it",
    ),
    Slip(
        "k-outside-exponent",
        lambda k, t: k * np.exp(-t),
        "multiplies by k outside the exponential, but k belongs in the exponent",
    ),
    Slip(
        "minus-outside",
        lambda k, t: -np.exp(k * t),
        "puts the minus sign outside the exponential, but it belongs in the exponent",
    ),
    Slip(
        "power-in-exponent",
        lambda k, t: np.exp(-(float(k) ** t)),
        "raises k to the power t in the exponent instead of multiplying them",
    ),
    Slip("rounded-e", lambda k, t: 2.718 ** (-k * t), "uses a rounded value for e"),
    Slip(
        "square-root-decay",
        lambda k, t: (1 + k * t) ** -0.5,
        "decays with an inverse square root, but this schedule is exponential",
    ),
    Slip(
        "staircase",
        lambda k, t: np.exp(-np.floor(k * t)),
        "rounds the exponent down, so the rate falls in jumps, not smoothly",
    ),
)
START = Choice(
    lambda lr0, factor: lr0 * factor,
    Slip(
        "ignores-lr0",
        lambda lr0, factor: factor,
        "gives the decay factor alone, never multiplying by lr0",
    ),
    Slip(
        "subtracts-factor",
        lambda lr0, factor: lr0 - factor,
        "subtracts the decay factor from lr0 instead of multiplying by it",
    ),
    Slip(
        "adds-factor",
        lambda lr0, factor: lr0 + factor,
        "adds the decay factor to lr0 instead of multiplying by it",
    ),
    Slip(
        "power-of-factor",
        lambda lr0, factor: lr0**factor,
        "raises lr0 to the decay factor instead of multiplying by it",
    ),
    Slip(
        "lr0-in-exponent",
        lambda lr0, factor: factor**lr0,
        "has lr0 inside the exponent, but it multiplies the exponential from outside",
    ),
    Slip(
        "amount-lost",
        lambda lr0, factor: lr0 * (1 - factor),
        "gives the part of the rate that is lost to decay, not the part that is left",
    ),
)


def decayed_rate(lr0: Value, k: Value, t: Value) -> Value:
    return START(lr0, FACTOR(k, TIME(t)))


LOGARITHM = Choice(
    np.log,
    Slip(
        "log-base-10", np.log10, "takes the base-10 logarithm, but only the natural one undoes exp"
    ),
    Slip("log-base-2", np.log2, "takes the base-2 logarithm, but only the natural one undoes exp"),
    Slip("no-logarithm", same, "never takes a logarithm, which is what undoes exp"),
    Slip("exp-for-log", np.exp, "applies exp where it must be undone by a logarithm"),
    Slip(
        "log1p",
        np.log1p,
        "takes the logarithm of 1 plus the ratio, but it needs the logarithm of the ratio itself",
    ),
)
DROP = Choice(
    lambda first, last: LOGARITHM(first / last),
    Slip(
        "sign-flipped",
        lambda first, last: LOGARITHM(last / first),
        "swaps the top and bottom of the ratio of the rates, or has lost a minus sign, so k is "
        "negative for a falling rate",
    ),
    Slip(
        "log-of-difference",
        lambda first, last: LOGARITHM(first - last),
        "takes the logarithm of the rates' difference, but it needs the logarithm of their ratio",
    ),
    Slip(
        "ratio-of-logs",
        lambda first, last: LOGARITHM(first) / LOGARITHM(last),
        "divides the two logarithms, but the logarithm of a ratio is their difference",
    ),
    Slip(
        "linear-decay",
        lambda first, last: first - last,
        "uses the rates' difference, as for a straight-line decay, but an exponential needs the "
        "logarithm of their ratio",
    ),
    Slip(
        "inverse-time-decay",
        lambda first, last: first / last - 1,
        "solves inverse-time decay, lr0 / (1 + k·t), but this schedule is exponential",
    ),
    Slip(
        "ignores-lr0",
        lambda first, last: -LOGARITHM(last),
        "ignores lr0, as if the rate started at 1",
    ),
    Slip(
        "log-of-top-only",
        lambda first, last: LOGARITHM(first) / last,
        "takes the logarithm of lr0 alone, but it needs the logarithm of the whole ratio",
    ),
    Slip(
        "log-of-product",
        lambda first, last: LOGARITHM(first * last),
        "multiplies the rates, or adds their logarithms, but it needs their ratio",
    ),
    Slip(
        "ratio-of-logs",
        lambda first, last: LOGARITHM(last) / LOGARITHM(first),
        "divides the two logarithms, but the logarithm of a ratio is their difference",
    ),
    Slip(
        "ratio-of-logs",
        lambda first, last: -LOGARITHM(last) / LOGARITHM(first),
        "divides the two logarithms, but the logarithm of a ratio is their difference",
    ),
    Slip(
        "ratio-of-logs",
        lambda first, last: -LOGARITHM(first) / LOGARITHM(last),
        "divides the two logarithms, but the logarithm of a ratio is their difference",
    ),
    Slip(
        "relative-drop",
        lambda first, last: 1 - last / first,
        "uses the share of the rate that is lost, as for a straight-line decay, but an "
        "exponential needs the logarithm of the ratio",
    ),
)
PER_STEP = Choice(
    lambda drop, steps: drop / steps,
    Slip(
        "steps-minus-one",
        lambda drop, steps: drop / (steps - 1),
        "divides by steps − 1, so the final rate comes one step early: it must come at t = steps",
    ),
    Slip("ignores-steps", same, "never divides by steps, so the whole decay happens in one step"),
    Slip(
        "multiplies-by-steps",
        lambda drop, steps: drop * steps,
        "multiplies by steps instead of dividing by it",
    ),
    Slip(
        "steps-plus-one",
        lambda drop, steps: drop / (steps + 1),
        "divides by steps + 1, so the final rate comes one step late",
    ),
    Slip(
        "steps-inside-log",
        lambda drop, steps: drop - LOGARITHM(steps),
        "divides by steps inside the logarithm, but that division belongs outside",
    ),
    Slip(
        "factor-per-step",
        lambda drop, steps: np.exp(-drop / steps),
        "gives the factor by which the rate shrinks each step, not the constant k of exp(−k·t)",
    ),
    Slip(
        "share-per-step",
        lambda drop, steps: 1 - np.exp(-drop / steps),
        "gives the share that the rate loses each step, not the constant k of exp(−k·t)",
    ),
    Slip(
        "time-constant",
        lambda drop, steps: steps / drop,
        "swaps the two sides of the division, which gives the time constant 1 / k",
    ),
    Slip(
        "floor-division",
        lambda drop, steps: drop // steps,
        "divides with //, which throws away the fraction",
    ),
)


def decay_constant(lr0: Value, lr_final: Value, steps: Value) -> Value:
    return PER_STEP(DROP(lr0, lr_final), steps)
