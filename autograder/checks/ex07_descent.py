import numpy as np

from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, Spec, solved
from regression.formulas import descent, worked
from regression.inputs import BY_HAND, LONG_RUNS, past_any_limit, problem, stable_rate, strength

ONE_TABLE = (Style(3, 2, "d"),)


def settings(draw: Draw) -> Args:
    X, y, w, b = problem(draw)
    lam = strength(draw)
    return X, y, w, b, stable_rate(draw, X, lam), draw.between(0.1, 0.6), min(draw.m, 3), lam


def by_hand(e: worked.Example) -> Args:
    return e.X, e.y, e.w, e.b, e.lr0, e.k, 2, e.lam


gradient_descent = Spec(
    descent.gradient_descent, settings, ("w", "b", "losses"), loops=1, counts="steps"
)
gradient_descent.curve = (*by_hand(worked.WITH_L2_AND_DECAY)[:4], 0.03, 0.05, 30, 0.5), "losses"
gradient_descent.with_usual_checks(harsh=True)
gradient_descent.example(BY_HAND, by_hand(worked.PLAIN), by_hand(worked.WITH_L2_AND_DECAY))


@gradient_descent.check(points=2, for_any_input=True)
def plain(draw: Draw) -> Args:
    """is right with no decay and no penalty"""
    return *settings(draw)[:5], 0.0, 2


@gradient_descent.check(points=1)
def with_decay(draw: Draw) -> Args:
    """is right with decay alone"""
    return settings(draw)[:7]


@gradient_descent.check(points=1)
def with_penalty(draw: Draw) -> Args:
    """is right with the penalty alone"""
    X, y, w, b, lr0, _, _, lam = settings(draw)
    return X, y, w, b, lr0, 0.0, 2, lam


@gradient_descent.check(points=1, on=(*ONE_TABLE, *LONG_RUNS))
def takes_exactly_the_steps(draw: Draw) -> Case:
    """takes exactly `steps` steps: none, or on and on after the loss has settled"""
    X, y, w, b, lr0, k, _, lam = settings(draw)
    if steps := past_any_limit(draw):
        return Case([(X, y, w, b, lr0 * 9 / steps, 2 / steps, steps, lam)])
    perfect = solved.predict(X, w, b)
    return Case(
        [(X, y, w, b, lr0, k, 0, lam), (X, y, w, b, lr0, 3.0, 16), (X, perfect, w, b, lr0, k, 3)]
    )


@gradient_descent.check(points=1, on=ONE_TABLE)
def runs_on_when_the_loss_rises(draw: Draw) -> Args:
    """runs on when the loss explodes"""
    return *problem(draw), 30.0, 0.0, 12


@gradient_descent.check(points=0.5, on=ONE_TABLE)
def runs_on_past_infinity(draw: Draw) -> Case:
    """records a loss for every step, even past infinity"""
    X, y, w, b = problem(draw)
    return Case([(X, y, np.abs(w), b, 1e90, 0.0, 7)], may_overflow=True)
