"""Did descent reach the optimum? If not: what it did instead, why, and what to change."""

import math
from dataclasses import dataclass

from regression.house.exercise_code import ExerciseCode
from regression.house.fit import Fit
from regression.house.settings import TrainingSettings
from regression.house.wording import plural

CLOSE = 1e-6
CLOSE_ON_OWN_SCHEDULE = 1e-4  # R² is then within about 1e-8 of the best


@dataclass(frozen=True)
class Verdict:
    status: str  # converged, stalled, oscillating or diverged
    message: str

    @property
    def converged(self) -> bool:
        return self.status == "converged"


def judge(fit: Fit, settings: TrainingSettings, code: ExerciseCode) -> Verdict:
    close = CLOSE_ON_OWN_SCHEDULE if settings.has_own_schedule else CLOSE
    if fit.distance <= max(close, fit.problem.optimum.precision):
        return Verdict("converged", f"Converged in {_steps(fit)}.")
    losses = fit.losses
    has_grown = fit.w is None or not losses[-1] <= 1.01 * losses[0]
    is_rising = len(losses) > 2 and losses[-1] > losses[-3] * (1 + 1e-9)
    if fit.rate >= fit.problem.rate_limit * (1 - 1e-9):
        if has_grown or is_rising:
            return _diverged(fit)
    elif has_grown or _should_have_arrived(fit, settings, close):
        return _unexplained(fit, "diverged" if has_grown else "stalled", code)
    last_rate = code.number("decayed_rate", fit.rate, settings.decay, fit.steps)
    if last_rate * (fit.problem.steepest + fit.problem.flattest) > 2:
        return _oscillating(fit)
    return _stalled(fit, settings)


def _steps(fit: Fit) -> str:
    return f"{fit.steps:,} {plural('step', fit.steps)}"


def _rate_sum(fit: Fit, k: float, steps: float) -> float:
    return fit.rate * (math.expm1(-k * steps) / math.expm1(-k) if k else steps)


def _should_have_arrived(fit: Fit, settings: TrainingSettings, close: float) -> bool:
    """Whether right code would be there by now, or would at least still be moving."""
    problem = fit.problem
    if not settings.has_own_schedule:
        return True
    bounce = max(fit.rate * problem.steepest - 1, 0) ** fit.steps
    creep = math.exp(-problem.flattest * _rate_sum(fit, settings.decay, fit.steps))
    return max(bounce, creep) < close * 1e-8


def _rate_advice(fit: Fit) -> str:
    return f"Try --rate {fit.problem.good_rate:.2g}, or leave out --rate to have it chosen."


def _limit(fit: Fit) -> str:
    return f"the limit of {fit.problem.rate_limit:.4g} (2 / the largest curvature of this loss)"


def _diverged(fit: Fit) -> Verdict:
    return Verdict(
        "diverged",
        f"Training diverged: the loss grew within {_steps(fit)}. The rate {fit.rate:g} is "
        f"above {_limit(fit)}, so each step overshoots by more than the last. {_rate_advice(fit)}",
    )


def _oscillating(fit: Fit) -> Verdict:
    return Verdict(
        "oscillating",
        f"Training oscillates: after {_steps(fit)} the weights still jump from one side of "
        f"the optimum to the other, because the rate {fit.rate:g} is too close to {_limit(fit)}. "
        f"{_rate_advice(fit)}",
    )


def _stalled(fit: Fit, settings: TrainingSettings) -> Verdict:
    problem, k = fit.problem, settings.decay
    needed = problem.steps_needed(1.0, CLOSE)  # as a sum of rates
    if k and (total := _rate_sum(fit, k, math.inf)) < needed:
        why = (
            f"With --decay {k:g} the rates add up to {total:.3g} however long it runs, and this "
            f"loss needs about {needed:.3g}. Lower --decay."
        )
    elif fit.rate > problem.rate_limit:
        why = f"It spent its first steps above {_limit(fit)}. {_rate_advice(fit)}"
    elif fit.rate < problem.good_rate / 3:
        why = (
            f"The rate {fit.rate:g} is too small for so few steps: it needs about "
            f"{needed / fit.rate:.2g}. Raise --steps. {_rate_advice(fit)}"
        )
    else:
        why = f"It ran out of steps, and needs about {needed / fit.rate:.2g}. Raise --steps."
    if settings.scale == "minmax":
        why += " --scale zscore makes the valley of the loss rounder, which needs fewer steps."
    elif problem.steepest > 1000 * problem.flattest:
        why += " Correlated features make the loss a narrow valley, which --l2 widens."
    return Verdict(
        "stalled",
        f"Training stalled short of the optimum after {_steps(fit)}. {why} "
        "Without --rate, --decay and --steps it runs until it is there.",
    )


def _unexplained(fit: Fit, status: str, code: ExerciseCode) -> Verdict:
    cause = (
        "Rounding is the likely cause: try --l2 1e-6, or fewer --features."
        if code.is_reference
        else f"Suspect gradient_descent in {code.folder}, or a function that it calls, such as "
        "gradient. Run gradkit check to see which."
    )
    return Verdict(
        status,
        f"Training {status}: after {_steps(fit)} it is not at the optimum, although the "
        f"rate {fit.rate:.3g} suits this data. {cause}",
    )
