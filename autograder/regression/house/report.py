"""The training report: one self-contained page."""

from collections.abc import Callable
from pathlib import Path

import jinja2
import numpy as np

from gradkit.charts import DotSeries, GuideSeries, LineSeries, chart
from regression.house import summary
from regression.house.training import Scored, TrainingRun

MAX_POINTS = 1500  # in one series


def report(run: TrainingRun, table_name: str) -> str:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    return (
        jinja2.Environment(autoescape=True)
        .from_string(source)
        .render(
            table_name=table_name,
            verdict=run.verdict,
            figures=summary.figures(run),
            weights=summary.weight_rows(run),
            notes=run.notes,
            warnings=run.warnings,
            pictures=_pictures(run),
            is_sampled=len(run.prepared.train.y) > MAX_POINTS,
        )
    )


def _pictures(run: TrainingRun) -> list[tuple[str, str]]:
    """Each chart with a line on how to read it."""
    pictures = [_loss_curve(run.fit.losses)]
    train, model = run.train, run.model
    if train is None or model is None:
        return pictures
    target = model.labelled(model.target)

    def dots(axes: Callable[[Scored], tuple[np.ndarray, np.ndarray]]) -> list[DotSeries]:
        parts = {"train": train, "hold-out": run.test}
        return [DotSeries(*_thinned(*axes(part)), name) for name, part in parts.items() if part]

    predicted, actual = f"predicted {target}", f"actual {target}"
    residuals = chart(
        *dots(lambda part: (part.y_pred, part.residuals)),
        GuideSeries([train.y_pred.min(), train.y_pred.max()], [0, 0]),
        title="Residuals against predictions",
        x_label=predicted,
        y_label="actual − predicted",
    )
    ends = [train.y.min(), train.y.max()]
    agreement = chart(
        *dots(lambda part: (part.y, part.y_pred)),
        GuideSeries(ends, ends),
        title="Predicted against actual",
        x_label=actual,
        y_label=predicted,
    )
    pictures += [
        (residuals, "A shapeless band is good. A curve or a funnel is something the model misses."),
        (agreement, "A perfect model would put every dot on the dashed line."),
    ]
    features = run.prepared.features
    if len(features.inputs) == len(features.names) == 1 and not features.banded:
        order = train.X[:, 0].argsort()
        line = chart(
            *dots(lambda part: (part.X[:, 0], part.y)),
            LineSeries(*_thinned(train.X[order, 0], train.y_pred[order]), "model"),
            title="Fitted line",
            x_label=model.labelled(features.inputs[0]),
            y_label=target,
        )
        pictures.append((line, "The model, drawn through the data."))
    return pictures


def _loss_curve(losses: np.ndarray) -> tuple[str, str]:
    steps = np.arange(len(losses))
    shown = np.union1d(steps[:200], _thinned(steps, losses)[0])
    curve = LineSeries(shown, losses[shown])
    return (
        chart(curve, title="Loss curve", x_label="step", y_label="loss (log scale)", log_y=True),
        f"The loss goes from {losses[0]:.6g} to {losses[-1]:.6g}. A flat end does not prove that "
        "descent arrived. The distance from the closed form does.",
    )


def _thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced rows, and always the extreme ones, which are what a reader looks for."""
    rows = np.linspace(0, len(x) - 1, MAX_POINTS).round().astype(int)
    rows = np.union1d(rows, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    return x[rows], y[rows]
