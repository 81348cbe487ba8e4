"""gradkit train: fit a linear model to a table by gradient descent."""

import sys
from pathlib import Path
from typing import Any

import click

from gradkit.files import refuse_to_overwrite
from regression.house import options
from regression.house.options import Number
from regression.house.settings import TrainingSettings
from regression.house.tables.dialect import Dialect

LIST: dict[str, Any] = {"multiple": True, "callback": options.names, "metavar": "A,B"}


def _penalty(ctx: click.Context, param: click.Parameter, given: str) -> float | None:
    return None if given.lower() == "auto" else float(Number(0, 1e12).convert(given, param, ctx))


@click.command("train", cls=options.TableCommand, context_settings={"show_default": True})
@click.argument("csv", type=options.TABLE, required=False)
@click.option("--target", default="price", help="The column to predict.")
@click.option("--features", **LIST, help="Use only these columns, not all that can be used.")
@click.option("--ignore", **LIST, help="Leave out these columns.")
@click.option("--categories", **LIST, help="Treat these columns as categories, such as a postcode.")
@click.option(
    "--test-share",
    type=Number(0, 1, max_open=True),
    default=TrainingSettings.test_share,
    help="The share of the rows to hold out.",
)
@click.option(
    "--scale",
    type=click.Choice(["minmax", "zscore"]),
    show_default="zscore",
    help="How to scale the features.",
)
@click.option(
    "--init",
    type=click.Choice(["xavier", "he", "zeros"]),
    default=TrainingSettings.init,
    help="The first weights.",
)
@click.option(
    "--rate", type=Number(0, min_open=True), show_default="from the data", help="The first rate."
)
@click.option(
    "--decay", type=Number(0), default=TrainingSettings.decay, help="k in rate·exp(−k·step)."
)
@click.option(
    "--steps",
    type=click.IntRange(1, 100_000_000),
    show_default="until the optimum",
    help="Take exactly this many steps.",
)
@click.option(
    "--l2",
    default="0",
    callback=_penalty,
    metavar="NUMBER|auto",
    help="λ, on the scaled weights. auto chooses it by cross-validation.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=TrainingSettings.seed, help="For split and start."
)
@click.option("--floor-bands", is_flag=True, help="Replace floor by bands: 1–11, 12–22, 23–34.")
@click.option("--square", **LIST, help="Add the squares of these features.")
@click.option("--drop-outliers", is_flag=True, help="Do not train on outliers in the target.")
@click.option("--drop-outliers-in", **LIST, help="Do not train on outliers in these features.")
@click.option("--log", is_flag=True, help="Print the loss every 100 steps.")
@options.using_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=options.MODEL_FOLDER,
    help="The folder for model.json and report.html.",
)
@options.json_option
@options.table_options
def command(
    csv: Path | None,
    target: str,
    features: tuple[str, ...],
    ignore: tuple[str, ...],
    categories: tuple[str, ...],
    log: bool,
    folder: Path | None,
    out: Path,
    as_json: bool,
    dialect: Dialect,
    **choices: Any,
) -> None:
    """Train a model on a table (by default, the house data).

    Exits 1, and saves no model, if descent stalls, oscillates or diverges.
    """
    from regression.house import summary, terminal
    from regression.house.exercise_code import using
    from regression.house.location import HOUSE_DATA
    from regression.house.model import FAILURE_FILE, MODEL_FILE, REPORT_FILE
    from regression.house.sales import read_sales
    from regression.house.saving import save
    from regression.house.tables.reading import read_table
    from regression.house.training import train

    written = (out / name for name in (MODEL_FILE, REPORT_FILE, FAILURE_FILE))
    refuse_to_overwrite(written, [csv] if csv else [])
    table = read_table(csv or HOUSE_DATA, dialect, [target, *features])
    sales = read_sales(table, target, features, ignore, categories)
    name, notes = table.file, table.notes
    del table  # which frees a copy of the data
    stream = sys.stderr if as_json else sys.stdout
    with using(folder) as code, terminal.watching(stream if log else None) as watch:
        run = train(sales, TrainingSettings(**choices), code, notes, watch)
    model, report = save(run, name, out)

    if as_json:
        places = {"model": str(model) if model else None, "report": str(report)}
        options.print_json(summary.as_data(run) | places)
    else:
        terminal.show(run, name)
    if not model:
        earlier = out / MODEL_FILE
        stale = f" {earlier} is from an earlier run." if earlier.exists() else ""
        click.echo(f"{run.verdict.message}\nNo model was saved.{stale} See {report}.", stream)
        sys.exit(1)
    if not as_json:
        click.echo(f"{run.verdict.message} Saved {model} and {report}.")
