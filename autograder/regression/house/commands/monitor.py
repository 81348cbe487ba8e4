"""gradkit monitor: check a trained model against new sales."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from regression.house import options
from regression.house.options import Number
from regression.house.tables.dialect import Dialect

LABELS = {"ok": "ok", "alarm": "ALARM", "not_judged": "not judged"}


@click.command("monitor", cls=options.TableCommand, context_settings={"show_default": True})
@click.argument("csv", type=options.TABLE)
@options.model_option
@click.option("--drift", type=Number(0), default=0.15, help="The share that a mean may move by.")
@click.option("--window", type=click.IntRange(3), default=100, help="Sales in one window of R².")
@click.option(
    "--min-r2",
    type=Number(max=1),
    show_default="from the model's own",
    help="The R² that a window must reach.",
)
@click.option(
    "--residual-factor",
    type=Number(0),
    default=2.0,
    help="The median error may be this many times the 95th percentile of old ones.",
)
@click.option("--newest-first", is_flag=True, help="The table starts with the newest sale.")
@click.option("--drift-only", is_flag=True, help="The prices are not known yet.")
@click.option("--quiet", is_flag=True, help="Print nothing unless there is an alarm.")
@options.using_option
@options.json_option
@options.table_options
def command(
    csv: Path,
    place: Path,
    newest_first: bool,
    drift_only: bool,
    quiet: bool,
    folder: Path | None,
    as_json: bool,
    dialect: Dialect,
    **thresholds: Any,
) -> None:
    """Check a model against a table of new sales, oldest first.

    Exits 0 if all is well, 1 on an alarm, and 2 if the table or the model is unusable.
    """
    from regression.house import alarms
    from regression.house.exercise_code import using
    from regression.house.predictions import houses_in
    from regression.house.sales import rows_with_a_target
    from regression.house.tables.amounts import amounts
    from regression.house.tables.reading import read_table

    model = options.open_model(place)
    limits = alarms.Limits(**thresholds)
    table = read_table(csv, dialect, [model.target, *model.features.names])
    houses = houses_in(table, model)
    y = None
    if not drift_only:
        target = table.find(model.target, "Without it, pass --drift-only.")
        y, _ = amounts(table, target, model.units.get(model.target, ""))
    table.refuse_if_in_doubt()
    with using(folder) as code:
        findings = alarms.drift(model, houses.X, limits, code)
        findings += alarms.mix_drift(model, houses, limits)
        if y is not None:
            known = rows_with_a_target(table, model.target, y)
            order = -1 if newest_first else 1
            y_pred = model.predict(model.fill(houses.X, code), houses.levels(model), code)
            y, y_pred = y[known][::order], y_pred[known][::order]
            findings.append(alarms.fit_faded(model, y, y_pred, limits, code))
            findings.append(alarms.errors_jumped(model, y, y_pred, limits, code))

    rings = any(finding.status == "alarm" for finding in findings)
    rows = len(table.lines)
    notes = list(dict.fromkeys(table.notes))
    if quiet and not rings:
        return
    if as_json:
        found = [asdict(finding) for finding in findings]
        options.print_json({"alarm": rings, "rows": rows, "findings": found, "notes": notes})
    else:
        click.echo(f"{table.file}: {rows:,} sales")
        for finding in findings:
            click.echo(f"{LABELS[finding.status]:<11}{finding.alarm:<11}{finding.message}")
        for note in notes:
            click.echo(f"Note: {note}")
    sys.exit(int(rings))
