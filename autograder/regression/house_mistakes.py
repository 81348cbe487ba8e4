"""Why a house model fails, from its outcome and from how it used the earlier exercises."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.spec import Run, Wrong, close, solved
from regression.trained import PARTS, VISIBLE_GAP, Trained, best_fit

SCALERS = ("fit_zscore", "fit_minmax")
LEAKS = ("leak", "leak-in-scaler", "fitted-on-test-rows")
FITTED = {
    "fit_medians": "takes the medians from",
    "fit_zscore": "fits the scaler on",
    "fit_minmax": "fits the scaler on",
    "gradient_descent": "trains on",
}


@dataclass(frozen=True)
class Uses:
    """The calls that the function made to earlier exercises, with their lines and sizes."""

    calls: list[tuple[str, int, list[float]]]

    def line(self, *names: str, nth: int = 0) -> int | None:
        lines = [line for name, line, _ in self.calls if name in names]
        return lines[nth] if -len(lines) <= nth < len(lines) else None

    def descent(self) -> list[float]:
        """The rate, decay, steps and λ of its descent, where it called ours."""
        found = [sizes[4:] for name, _, sizes in self.calls if name == "gradient_descent"]
        if len(found) != 1 or len(found[0]) < 3:
            return []
        return [*found[0], 0.0][:4]  # λ may be left out


def explain(runs: list[Run], wrongs: list[Wrong]) -> list[Wrong]:
    """The causes in the training, and then those of the checks' findings that they do not cover."""
    causes = _causes(runs)
    if not causes:
        return []
    separate = ["test-size", "ignores-rng", "not-random"]
    if not any(cause.mistake in LEAKS for cause in causes):
        separate.append("leak")
    return causes + [wrong for wrong in wrongs if wrong.mistake in separate]


def _causes(runs: list[Run]) -> list[Wrong]:
    for run in runs:
        are_numbers = isinstance(run.result, tuple) and all(map(_is_an_array, run.result))
        if not are_numbers or len(run.result) != len(PARTS):
            return []
        try:
            model, uses = Trained(run.args, run.result), Uses(run.uses)
        except Wrong:
            return []
        with np.errstate(all="ignore"):
            leak = next(_leaks(model, uses), None)
            in_weights = next(_weights(model, uses), None)
            in_reports = next(_reports(model, uses), None)
        found = [cause for cause in (leak, in_weights, in_reports) if cause]
        if leak and leak.mistake != "leak-in-scaler":  # the leak itself moves the weights
            found = [one for one in found if one.mistake not in ("wrong-filling", "stops-short")]
        if found:
            return found
    return []


def _is_an_array(part: object) -> bool:
    return isinstance(part, np.ndarray) and part.dtype == float


def _cause(mistake: str, sentence: str, line: int | None) -> Wrong:
    return Wrong(sentence, mistake, line=line)


def _leaks(model: Trained, uses: Uses) -> Iterator[Wrong]:
    for name, line, sizes in uses.calls:
        if name in FITTED and sizes[:1] == [len(model.y)]:
            mistake = "leak-in-scaler" if name in SCALERS else "leak"
            yield _cause(
                mistake,
                f"{FITTED[name]} all the rows, which leaks the test rows: "
                "use the training rows alone",
                line,
            )
        if name in FITTED and sizes[:1] == [len(model.test)]:
            yield _cause(
                "fitted-on-test-rows",
                f"{FITTED[name]} the test rows, and all that is learned must come from the "
                "training rows",
                line,
            )


def _weights(model: Trained, uses: Uses) -> Iterator[Wrong]:
    def near_best(w: Value, b: Value, gap: float = 1e-3) -> bool:
        return model.r_squared(model.train, *model.best) - model.r_squared(model.train, w, b) <= gap

    if not (np.isfinite(model.w).all() and np.abs(model.w).max() < 1e12):
        yield from _blows_up(model, uses)
        return
    if near_best(model.w, model.b, VISIBLE_GAP):
        return
    for fit in (solved.fit_zscore, solved.fit_minmax):
        offset, scale = fit(model.filled[model.train])
        real, bias = solved.unscale(model.w, model.b, offset, scale)
        if near_best(real, bias, 0.1):
            yield _cause(
                "not-unscaled",
                "returns the weights of the scaled features, but they must be turned back into "
                "real units",
                uses.line("unscale"),
            )
        if any(np.allclose(w, model.best[0], 1e-2, 0) for w in (real, model.w * scale)):
            yield _cause(
                "unscaled-wrongly",
                "does not turn w and b back into real units exactly once",
                uses.line("unscale", nth=-1),
            )
    if np.allclose(model.w, model.best[0], 1e-2, 0) and not near_best(model.w, model.b):
        yield _cause(
            "bias-not-unscaled",
            "returns the right weights with a wrong bias: "
            "b is not turned back into real units as it should be",
            uses.line("unscale"),
        )
    yield from _filling(model, uses)
    yield from _stops_short(model, uses)


def _blows_up(model: Trained, uses: Uses) -> Iterator[Wrong]:
    order = [name for name, _, _ in uses.calls]
    scaler = uses.line(*SCALERS)
    before_scaling = itertools.takewhile(lambda name: name not in SCALERS, order)
    if scaler and "fill_missing" not in before_scaling:
        yield _cause(
            "nan-not-filled",
            "scales and trains with the NaN still in the features, "
            "and they spread to every weight: fill them first",
            scaler,
        )
    if not (settings := uses.descent()):
        return
    line = uses.line("gradient_descent")
    if not scaler or "apply_scale" not in order[: order.index("gradient_descent")]:
        yield _cause(
            "not-scaled",
            "runs the descent on unscaled features, whose large values make it diverge",
            line,
        )
    rate = settings[0]
    if rate > 1:
        yield _cause(
            "rate-too-high",
            f"diverges: a rate of {rate:g} is above the limit that the data sets",
            line,
        )
    yield _cause(
        "not-scaled",
        "gives the descent features that are unscaled or still hold NaN, "
        "so the weights are not finite",
        line,
    )


def _filling(model: Trained, uses: Uses) -> Iterator[Wrong]:
    X, y = model.X[model.train], model.y[model.train]
    whole = ~np.isnan(X).any(axis=1)
    with_means = solved.fill_missing(X, np.nanmean(X, axis=0))
    with_all_medians = solved.fill_missing(X, solved.fit_medians(model.X))
    median = "and it should be the training rows' median"
    leaks = "which leaks the test rows"
    fits = [
        ("wrong-filling", f"fills missing values with the mean, {median}", with_means, y),
        ("wrong-filling", f"fills missing values with 0, {median}", np.nan_to_num(X), y),
        (
            "wrong-filling",
            "drops the rows with missing values instead of filling them",
            X[whole],
            y[whole],
        ),
        ("leak", f"takes the medians from all the rows, {leaks}", with_all_medians, y),
        ("leak", f"trains on all the rows, {leaks}", model.filled, model.y),
    ]
    for mistake, sentence, rows, prices in fits:
        if np.allclose(model.w, best_fit(rows, prices)[0], 1e-4, 0):
            yield _cause(mistake, sentence, uses.line("fill_missing"))


def _stops_short(model: Trained, uses: Uses) -> Iterator[Wrong]:
    if not (settings := uses.descent()):
        return
    lr0, k, steps, lam = settings
    line = uses.line("gradient_descent")
    rate_sum = lr0 * (np.expm1(-k * steps) / np.expm1(-k) if k else steps)
    if lam:
        yield _cause(
            "penalised",
            f"trains with an L2 penalty (λ = {lam:g}), which keeps the weights away from the "
            "least-squares answer",
            line,
        )
    if not uses.line("fit_zscore", "fit_minmax", "apply_scale") and rate_sum < 1:
        yield _cause(
            "not-scaled",
            "runs the descent on unscaled features, at a rate so small that it stops far from the "
            "best weights",
            line,
        )
    if uses.line("fit_minmax") and rate_sum < 1000:
        yield _cause(
            "stops-short",
            "stops before it reaches the best weights: min-max features make the loss fall "
            f"slowly, and its rates add up to only {rate_sum:.3g}",
            uses.line("fit_minmax"),
        )
    if rate_sum < 12:
        why = (
            "the rate decays too fast"
            if rate_sum < lr0 * steps / 2
            else "too few steps for so small a rate"
        )
        yield _cause(
            "stops-short",
            f"stops before it reaches the best weights: {why}, and all its rates add up to only "
            f"{rate_sum:.3g}",
            line,
        )
    if lr0 > 1:
        yield _cause(
            "rate-too-high",
            f"takes steps that are too long: a rate of {lr0:g} is above the limit that the data "
            "sets",
            line,
        )


def _reports(model: Trained, uses: Uses) -> Iterator[Wrong]:
    own = solved.predict(model.filled, model.w, model.b)
    best = solved.predict(model.filled, *model.best)
    beats_the_mean = model.r_squared(model.train, model.w, model.b) > 0
    fitted = own if beats_the_mean or close(model.y_pred, own[model.test]) else best
    if np.isfinite(model.w).all() and not close(model.y_pred, fitted[model.test], 1e-2):
        yield from _predictions(model, uses, fitted[model.test])
        return
    train = solved.r_squared(model.y[model.train], fitted[model.train])
    test = solved.r_squared(model.y_test, model.y_pred)
    line = uses.line("r_squared", nth=-1)
    if close(model.r2_train, test, 1e-6) and close(model.r2_test, train, 1e-6):
        yield _cause("results-swapped", "swaps r2_train and r2_test", line)
    if close(model.r2_test, model.r2_train):
        rows = "r2_train on the test" if close(model.r2_test, test) else "r2_test on the training"
        yield _cause(
            "scores-wrong-rows", f"measures {rows} rows, so the two scores are the same", line
        )
    swapped_test = solved.r_squared(model.y_pred, model.y_test)
    swapped_train = solved.r_squared(fitted[model.train], model.y[model.train])
    if close(model.r2_test, swapped_test) or close(model.r2_train, swapped_train):
        yield _cause(
            "arguments-swapped",
            "passes the predictions and the targets to r_squared in the wrong order",
            line,
        )
    on_all_rows = solved.r_squared(model.y, fitted)
    if close(model.r2_train, on_all_rows) or close(model.r2_test, on_all_rows):
        yield _cause(
            "scores-wrong-rows", "measures R² on all the rows, but each part needs its own", line
        )
    if model.r2_train < 0 < train:
        yield _cause(
            "units-mixed",
            "measures r2_train with weights and features of which only one is scaled",
            uses.line("r_squared"),
        )


def _predictions(model: Trained, uses: Uses, right: np.ndarray) -> Iterator[Wrong]:
    gaps = np.isnan(model.X[model.test]).any(axis=1)
    line = uses.line("predict", nth=-1)
    if np.isnan(model.y_pred).any():
        yield _cause(
            "nan-not-filled",
            "never fills the NaN in the test rows, so their predictions are NaN",
            line,
        )
    if close(model.y_pred[~gaps], right[~gaps], 1e-3):
        yield _cause(
            "wrong-filling",
            "fills missing values with something other than the training rows' medians",
            uses.line("fill_missing", nth=-1),
        )
    if close(np.sort(model.y_pred), np.sort(right), 1e-3):
        yield _cause("rows-unpaired", "returns y_pred in a different order from y_test", line)
    if not solved.r_squared(right, model.y_pred) > 0:
        yield _cause(
            "units-mixed",
            "predicts with weights and features of which only one is scaled: "
            "scaled weights go with scaled features, and real with real",
            line,
        )
