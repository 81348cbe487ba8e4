"""ex14's three alarms, with an allowance for sampling noise."""

from dataclasses import dataclass

import numpy as np

from regression.house import noise
from regression.house.exercise_code import ExerciseCode
from regression.house.model import Model, Profile
from regression.house.predictions import Houses

DRIFT_RISK = 0.005  # of a false alarm in any feature
WINDOW_RISK = 0.12  # of one poor window, where three in a row are needed
FEWEST_SALES = 5  # for a median to mean anything


@dataclass(frozen=True)
class Limits:
    drift: float
    window: int
    min_r2: float | None  # None: from the model's own
    residual_factor: float


@dataclass(frozen=True)
class AlarmResult:
    alarm: str
    status: str  # ok, alarm or not_judged
    message: str
    feature: str | None = None


def drift(model: Model, X: np.ndarray, limits: Limits, code: ExerciseCode) -> list[AlarmResult]:
    findings = []
    for (name, seen), column in zip(model.profiles.items(), X.T, strict=True):
        values = column[~np.isnan(column)]
        if not len(values):
            findings.append(AlarmResult("drift", "alarm", f"{name} is missing in every sale", name))
            continue
        has_moved = code.one(
            "drift_alarm", (1,), np.array([seen.mean]), values[:, None], limits.drift
        )
        shift = values.mean() - seen.mean
        is_real = abs(shift) > _chance_shift(model, seen, shift, len(values))
        mean = model.shown(name, values.mean(), 6)
        message = f"{name} has mean {mean}, against {seen.mean:.6g} in training"
        if seen.mean:
            message += f" ({shift / abs(seen.mean):+.1%})"
        if has_moved[0] and not is_real:
            message += ", which is within sampling noise"
        findings.append(
            AlarmResult("drift", _status(bool(has_moved[0] and is_real)), message, name)
        )
    return findings


def mix_drift(model: Model, houses: Houses, limits: Limits) -> list[AlarmResult]:
    """For each category, the value whose share has moved most."""
    findings = []
    for category, levels in zip(model.features.categories, houses.levels(model).T, strict=True):
        name, words = category.name, houses.words[category.name]
        levels = levels[np.array([*map(bool, words.texts)])[words.codes]]
        if not len(levels):
            findings.append(AlarmResult("drift", "not_judged", f"{name} is given in no sale", name))
            continue
        labels, before = [*map(repr, category.shares)], category.mix
        if not category.rare:
            labels, before = [*labels, "a new value"], np.append(before, 0)
        # UNKNOWN is -1, so it counts for the last label: the rare values, or a new one.
        now = np.bincount(levels % len(labels), minlength=len(labels)) / len(levels)
        at = int(np.abs(now - before).argmax())
        rows = model.baseline.training_rows * sum(category.shares.values())
        risk = DRIFT_RISK / 2 / len(model.features.categories) / len(labels)
        shift, share = now[at] - before[at], (now[at] + before[at]) / 2
        chance = noise.likely_shift((share * (1 - share)) ** 0.5, 0, rows, len(levels), risk)
        message = f"{name} is {labels[at]} in {now[at]:.0%}, against {before[at]:.0%} in training"
        if limits.drift < abs(shift) <= chance:
            message += ", which is within sampling noise"
        rings = abs(shift) > max(limits.drift, chance)
        findings.append(AlarmResult("drift", _status(rings), message, name))
    return findings


def _chance_shift(model: Model, seen: Profile, shift: float, m: int) -> float:
    risk = DRIFT_RISK / 2 / len(model.profiles)
    skew = seen.skew if shift > 0 else -seen.skew
    return noise.likely_shift(seen.std, skew, model.baseline.training_rows, m, risk)


def fit_faded(
    model: Model, y: np.ndarray, y_pred: np.ndarray, limits: Limits, code: ExerciseCode
) -> AlarmResult:
    window, base, limit = limits.window, model.baseline, limits.min_r2
    if len(y) < 3 * window:
        message = f"three windows of {window} need {3 * window} sales, and there are {len(y)}"
        return AlarmResult("r_squared", "not_judged", f"{message} (--window)")
    latest = slice(-3 * window, None)
    windows = list(zip(np.split(y[latest], 3), np.split(y_pred[latest], 3), strict=True))
    if not all(np.ptp(actual) for actual, _ in windows):
        return AlarmResult("r_squared", "not_judged", f"{model.target} is constant in a window")
    if limit is None:
        limit = noise.lowest_likely_r2(
            base.r2, base.r2_noise, base.training_rows, window, WINDOW_RISK
        )
    rings = bool(code.number("r_squared_alarm", y, y_pred, window, limit))
    scores = ", ".join(f"{code.number('r_squared', *pair):.4f}" for pair in windows)
    message = f"R² is {scores} in the last three windows of {window}, and the limit is {limit:.4f}"
    return AlarmResult("r_squared", _status(rings), message)


def errors_jumped(
    model: Model, y: np.ndarray, y_pred: np.ndarray, limits: Limits, code: ExerciseCode
) -> AlarmResult:
    if len(y) < FEWEST_SALES:
        message = f"it needs {FEWEST_SALES} sales, and there are {len(y)}"
        return AlarmResult("residuals", "not_judged", message)
    past = np.array(model.baseline.error_percentiles)
    new = code.one("residuals", y.shape, y, y_pred)
    rings = bool(code.number("residual_alarm", past, new, limits.residual_factor))
    message = (
        f"the median error is {model.shown(model.target, np.median(np.abs(new)), 4)}, and the "
        f"limit is {limits.residual_factor:g} × {np.percentile(past, 95):.4g}"
    )
    return AlarmResult("residuals", _status(rings), message)


def _status(rings: bool) -> str:
    return "alarm" if rings else "ok"
