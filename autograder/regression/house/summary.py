"""What a training run says about itself, as data and in words."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from regression.house.ranges import COVERAGE
from regression.house.training import TrainingRun
from regression.house.wording import some


def as_data(run: TrainingRun) -> dict[str, Any]:
    model, fit, data = run.model, run.fit, run.prepared
    r2_train, r2_test = (part.r2 if part else None for part in (run.train, run.test))
    loss = float(fit.losses[-1])
    return {
        "converged": run.verdict.converged,
        "status": run.verdict.status,
        "message": run.verdict.message,
        "target": run.target,
        "features": data.features.names,
        "categories": data.features.category_names,
        "units": model.units if model else {},
        "weights": model.weights if model else None,
        "intercept": model.intercept if model else None,
        "scaled_weights": run.scaled_weights,
        "r2_train": r2_train,
        "r2_test": r2_test,
        "r2_gap": None if r2_train is None or r2_test is None else r2_train - r2_test,
        "rows": len(data.train.y) + len(data.test.y),
        "rows_train": len(data.train.y),
        "rows_test": len(data.test.y),
        "distance": fit.distance if math.isfinite(fit.distance) else None,
        "loss": loss if math.isfinite(loss) else None,
        "l2": fit.problem.l2,
        "steps": fit.steps,
        "rate": fit.rate,
        "rate_limit": fit.problem.rate_limit,
        "decorrelated": fit.problem.is_decorrelated,
        "settings": asdict(run.settings),
        "notes": run.notes + run.warnings,
        "warnings": run.warnings,
    }


def figures(run: TrainingRun) -> dict[str, str]:
    """The headline numbers, by label."""
    found, settings = as_data(run), run.settings
    split = f"{found['rows_train']:,} to train on, {found['rows_test']:,} held out"
    decay = f", decay {settings.decay:g}" if settings.decay else ""
    penalty = f", L2 {found['l2']:g}" if found["l2"] else ""
    if settings.l2 is None:
        penalty += " by cross-validation"
    label = run.model.labelled if run.model else str
    lines = {
        "Target": label(run.target),
        "Features": some(map(label, found["features"]), 30),
        "Rows": f"{found['rows']:,} ({split})",
        "Descent": f"{found['steps']:,} steps, rate {found['rate']:.4g} "
        f"(limit {found['rate_limit']:.4g}){decay}{penalty}, {settings.scale or 'zscore'} scaling",
    }
    for title, name, form in [
        ("Final loss", "loss", ".8g"),
        ("R² train", "r2_train", ".6f"),
        ("R² hold-out", "r2_test", ".6f"),
        ("R² gap", "r2_gap", "+.6f"),
        ("Distance from the closed form", "distance", ".2g"),
    ]:
        if found[name] is not None:
            lines[title] = format(found[name], form)
    if run.model and run.model.ranges and run.train:
        middle = float(np.median(run.train.y_pred))
        ends = (middle, *run.model.ranges.around(middle, 0))
        usual, low, high = (run.model.shown(run.target, _rounded(end)) for end in ends)
        lines[f"{COVERAGE:.0%} range"] = f"{low} to {high}, where the model predicts {usual}"
    return lines


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def weight_rows(run: TrainingRun, most_levels: float = math.inf) -> list[tuple[str, str, str]]:
    """A header, and then each term with its weight in real units and on the scaled data.

    Beyond `most_levels` in all, each category gets one row, with the span of its weights.
    """
    model, scaled = run.model, run.scaled_weights
    if not model or scaled is None:
        return []
    features = model.features
    is_brief = len(features.terms) - len(features.number_terms) > most_levels
    rows = [
        (model.labelled(term), f"{model.weights[term]:.8g}", f"{scaled.get(term, 0):.5g}")
        for term in (features.number_terms if is_brief else features.terms)
    ]
    for category in features.categories if is_brief else ():
        weights = [_rounded(model.weights[term]) for term in category.terms]
        span = f"{min(weights):.10g} to {max(weights):.10g}"
        rows.append((f"{category.name}, {len(weights)} values", span, ""))
    unit = model.units.get(model.target, "real units")
    header = ("Term", f"Weight in {unit}", "On scaled data")
    return [header, *rows, ("intercept", f"{model.intercept:.8g}", "")]
