"""Why a house model fails, from its outcome and from how it used the earlier exercises."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gradkit.checks.ex10_house import VISIBLE_GAP, Trained
from gradkit.diagnose.evidence import Cause, Evidence
from gradkit.formulas.choice import Value
from gradkit.formulas.evaluate import r_squared
from gradkit.formulas.filling import fill_missing, fit_medians
from gradkit.formulas.house import least_squares
from gradkit.formulas.scaling import fit_minmax, fit_zscore
from gradkit.judge.spec import Wrong, close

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
        return [*found[0], 0.0][:4] if len(found) == 1 and len(found[0]) >= 3 else []


def house_causes(evidence: Evidence) -> list[Cause]:
    examination = evidence.examination
    for probe in examination.suite.probes:
        outcome = examination.outcomes[probe]
        if len(outcome.arrays or ()) != len(probe.spec.parts):
            return []
        uses = Uses(outcome.used)
        try:
            model = Trained(probe.call.args, outcome.arrays)
        except Wrong:
            return []
        with np.errstate(all="ignore"):
            found = [next(kind(model, uses), None) for kind in (_leaks, _weights, _reports)]
        if found[0] and found[0].id != "leak-in-scaler":  # its weights and reports follow from that
            found = [
                cause
                for cause in found
                if cause and cause.id not in ("wrong-filling", "stops-short")
            ]
        if any(found):
            return [cause for cause in found if cause]
    return []


def _leaks(model: Trained, uses: Uses) -> Iterator[Cause]:
    for name, line, sizes in uses.calls:
        if name in FITTED and sizes[:1] == [len(model.y)]:
            mistake = "leak-in-scaler" if "scaler" in FITTED[name] else "leak"
            yield Cause(
                mistake,
                f"{FITTED[name]} all the rows, which leaks the test rows: "
                "use the training rows alone",
                line,
            )
        if name in FITTED and sizes[:1] == [len(model.test)]:
            yield Cause(
                "fitted-on-test-rows",
                f"{FITTED[name]} the test rows, and all that is learned must come from the "
                "training rows",
                line,
            )


def _weights(model: Trained, uses: Uses) -> Iterator[Cause]:
    def near_best(w: Value, b: Value, gap: float = 1e-3) -> bool:
        return model.r_squared(model.train, *model.best) - model.r_squared(model.train, w, b) <= gap

    if not (np.isfinite(model.w).all() and np.abs(model.w).max() < 1e12):
        yield from _blows_up(model, uses)
        return
    if near_best(model.w, model.b, VISIBLE_GAP):
        return
    for offset, scale in (fit(model.filled[model.train]) for fit in (fit_zscore, fit_minmax)):
        real = model.w / scale
        if near_best(real, model.b - real @ offset, 0.1):
            yield Cause(
                "not-unscaled",
                "returns the weights of the scaled features, "
                "and they must be turned back into real units",
                uses.line("unscale"),
            )
        if close(real, model.best[0], 1e-2) or close(model.w * scale, model.best[0], 1e-2):
            yield Cause(
                "unscaled-wrongly",
                "does not turn w and b back into real units exactly once",
                uses.line("unscale", nth=-1),
            )
    if np.allclose(model.w, model.best[0], 1e-2, 0) and not near_best(model.w, model.b):
        yield Cause(
            "bias-not-unscaled",
            "returns the right weights with a wrong bias: "
            "b is not turned back into real units as it should be",
            uses.line("unscale"),
        )
    yield from _filling(model, uses)
    yield from _stops_short(model, uses)


def _blows_up(model: Trained, uses: Uses) -> Iterator[Cause]:
    order = [name for name, _, _ in uses.calls]
    scaler = uses.line("fit_zscore", "fit_minmax")
    if (
        scaler
        and "fill_missing"
        not in order[: min(map(order.index, {*order} & {"fit_zscore", "fit_minmax"}))]
    ):
        yield Cause(
            "nan-not-filled",
            "scales and trains with the NaN still in the features, "
            "and they spread to every weight: fill them first",
            scaler,
        )
    if not (settings := uses.descent()):
        return
    line = uses.line("gradient_descent")
    if not scaler or "apply_scale" not in order[: order.index("gradient_descent")]:
        yield Cause(
            "not-scaled", "descends on unscaled features, whose large values make it diverge", line
        )
    if settings[0] > 1:
        yield Cause(
            "rate-too-high",
            f"diverges: a rate of {settings[0]:g} is above the limit that the data sets",
            line,
        )
    yield Cause(
        "not-scaled",
        "gives the descent features that are unscaled or still hold NaN, "
        "so the weights are not finite",
        line,
    )


def _filling(model: Trained, uses: Uses) -> Iterator[Cause]:
    X, y = model.X[model.train], model.y[model.train]
    whole = ~np.isnan(X).any(axis=1)
    fits = {
        "fills missing values with the mean, and it should be the training rows' median": (
            fill_missing(X, np.nanmean(X, axis=0)),
            y,
        ),
        "fills missing values with 0, and it should be the training rows' median": (
            np.nan_to_num(X),
            y,
        ),
        "drops the rows with missing values instead of filling them": (X[whole], y[whole]),
        "takes the medians from all the rows, which leaks the test rows": (
            fill_missing(X, fit_medians(model.X)),
            y,
        ),
        "trains on all the rows, which leaks the test rows": (model.filled, model.y),
    }
    for sentence, rows in fits.items():
        if np.allclose(model.w, least_squares(*rows)[0], 1e-4, 0):
            yield Cause(
                "leak" if "leaks" in sentence else "wrong-filling",
                sentence,
                uses.line("fill_missing"),
            )


def _stops_short(model: Trained, uses: Uses) -> Iterator[Cause]:
    if not (settings := uses.descent()):
        return
    lr0, k, steps, lam = settings
    line = uses.line("gradient_descent")
    travelled = lr0 * np.exp(-k * np.arange(min(steps, 1e6))).sum()
    if lam:
        yield Cause(
            "penalised",
            f"trains with an L2 penalty (λ = {lam:g}), "
            "which holds the weights short of least squares",
            line,
        )
    if not uses.line("fit_zscore", "fit_minmax", "apply_scale") and travelled < 1:
        yield Cause(
            "not-scaled",
            "descends on unscaled features, "
            "at a rate so small that it stops far short of the optimum",
            line,
        )
    if uses.line("fit_minmax") and travelled < 1000:
        yield Cause(
            "stops-short",
            "stops short of the optimum: min-max features make a shallow valley, "
            f"and its rates add up to only {travelled:.3g}",
            uses.line("fit_minmax"),
        )
    if travelled < 12:
        why = (
            "the rate decays too fast"
            if travelled < lr0 * steps / 2
            else "too few steps for so small a rate"
        )
        yield Cause(
            "stops-short",
            f"stops short of the optimum: {why}, and all its rates add up to only {travelled:.3g}",
            line,
        )
    if lr0 > 1:
        yield Cause(
            "rate-too-high",
            f"overshoots: a rate of {lr0:g} is above the limit that the data sets",
            line,
        )


def _reports(model: Trained, uses: Uses) -> Iterator[Cause]:
    own = model.filled @ model.w + model.b
    best = model.filled @ model.best[0] + model.best[1]
    trusted = model.r_squared(model.train, model.w, model.b) > 0 or close(
        model.y_pred, own[model.test]
    )
    fitted = own if trusted else best
    if np.isfinite(model.w).all() and not close(model.y_pred, fitted[model.test], 1e-2):
        yield from _predictions(model, uses, fitted[model.test])
        return
    train, test = (r_squared(model.y[rows], fitted[rows]) for rows in (model.train, model.test))
    test = r_squared(model.y_test, model.y_pred)
    line = uses.line("r_squared", nth=-1)
    if close(model.r2_train, test, 1e-6) and close(model.r2_test, train, 1e-6):
        yield Cause("results-swapped", "returns r2_train and r2_test the wrong way round", line)
    if close(model.r2_test, model.r2_train):
        rows = "r2_train on the test" if close(model.r2_test, test) else "r2_test on the training"
        yield Cause(
            "scores-wrong-rows", f"measures {rows} rows, so the two scores are the same", line
        )
    if close(model.r2_test, r_squared(model.y_pred, model.y_test)) or close(
        model.r2_train, r_squared(fitted[model.train], model.y[model.train])
    ):
        yield Cause(
            "arguments-swapped",
            "passes the predictions and the targets to r_squared in the wrong order",
            line,
        )
    if any(close(score, r_squared(model.y, fitted)) for score in (model.r2_train, model.r2_test)):
        yield Cause(
            "scores-wrong-rows", "measures R² on all the rows, and each part needs its own", line
        )
    if model.r2_train < 0 < train:
        yield Cause(
            "units-mixed",
            "measures r2_train with weights and features of which only one is scaled",
            uses.line("r_squared"),
        )


def _predictions(model: Trained, uses: Uses, right: np.ndarray) -> Iterator[Cause]:
    gaps = np.isnan(model.X[model.test]).any(axis=1)
    line = uses.line("predict", nth=-1)
    if np.isnan(model.y_pred).any():
        yield Cause(
            "nan-not-filled",
            "never fills the NaN in the test rows, so their predictions are NaN",
            line,
        )
    if close(model.y_pred[~gaps], right[~gaps], 1e-3):
        yield Cause(
            "wrong-filling",
            "fills missing values with something other than the training rows' medians",
            uses.line("fill_missing", nth=-1),
        )
    if close(np.sort(model.y_pred), np.sort(right), 1e-3):
        yield Cause("rows-unpaired", "returns y_pred in another order than y_test", line)
    if not r_squared(right, model.y_pred) > 0:
        yield Cause(
            "units-mixed",
            "predicts with weights and features of which only one is scaled: "
            "scaled weights go with scaled features, and real with real",
            line,
        )
