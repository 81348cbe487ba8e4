"""gradkit predict: use a trained model on one house or on a table."""

from pathlib import Path

import click

from gradkit.errors import UnusableInput
from gradkit.files import refuse_to_overwrite, write_atomically
from regression.house import options
from regression.house.tables.dialect import Dialect

MOST_NOTED = 3  # rows whose cautions are printed
NO_TABLES = (".json", ".html", ".py", ".ipynb", ".db", ".zip", ".xlsx", ".xlsm", ".xls", ".ods")


@click.command("predict", cls=options.TableCommand)
@click.argument("words", nargs=-1, required=True, metavar="CSV | NAME=VALUE...")
@options.model_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a table's predictions to this CSV file.",
)
@options.using_option
@options.json_option
@options.table_options
def command(
    words: tuple[str, ...],
    place: Path,
    out: Path | None,
    folder: Path | None,
    as_json: bool,
    dialect: Dialect,
) -> None:
    """Predict for one house or for each row of a table.

    \b
    gradkit predict area=120.5 age=3 floor=24 orientation=9
    gradkit predict houses.csv --out priced.csv
    """
    from regression.house.exercise_code import using
    from regression.house.predictions import as_csv, houses_in, predictions, typed_house
    from regression.house.ranges import COVERAGE
    from regression.house.wording import on_lines

    model = options.open_model(place)
    options.warn_if_weak(model)
    path = Path(words[0])
    table = None
    if len(words) == 1 and ("=" not in words[0] or path.exists()):
        from regression.house.tables.reading import read_table

        if out:
            _check_out(out, path, place)
        table = read_table(path, dialect, model.features.names)
        houses = houses_in(table, model)
        table.refuse_if_in_doubt()
    elif out:
        raise UnusableInput("--out is for a table. For one house, leave it out.")
    else:
        houses = typed_house(model, words, dialect.decimal)
    with using(folder) as code:
        found = predictions(model, houses, code)

    ranges = None if found.ranges is None else found.ranges.tolist()
    if table is None:
        value = float(found.values[0])
        notes = found.cautions.get(0, [])
        content: dict[str, object] = {"prediction": value, "range": ranges[0] if ranges else None}
        text = f"{model.target} {value:.8g} {model.units.get(model.target, '')}".rstrip()
        if ranges:
            low, high = ranges[0]
            text += f" ({COVERAGE:.0%} range: {low:.8g} to {high:.8g})"
        text += "\n"
    else:
        rows = list(found.cautions)
        noted = rows if as_json else rows[:MOST_NOTED]
        notes = table.notes + [
            f"Line {table.lines[row]}: {'; '.join(found.cautions[row])}." for row in noted
        ]
        if others := rows[len(noted) :]:
            notes.append(f"The note column also has remarks on {on_lines(table.lines[others])}.")
        content = {"predictions": found.values.tolist(), "lines": table.lines.tolist()}
        content["ranges"] = ranges
        text = as_csv(model, table, houses, found) if out or not as_json else ""
    if out:  # the byte-order mark tells a spreadsheet that it is UTF-8
        write_atomically(out, text if text.isascii() else text.encode("utf-8-sig"))
        text = f"Saved {len(found.values):,} predictions in {out}.\n"
    if as_json:
        unit = model.units.get(model.target)
        options.print_json({"target": model.target, "unit": unit, **content, "notes": notes})
        return
    click.echo(text, nl=False)
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def _check_out(out: Path, table: Path, place: Path) -> None:
    from regression.house.model import FAILURE_FILE, MODEL_FILE, REPORT_FILE

    folder = place if place.is_dir() else place.parent
    models = [folder / name for name in (MODEL_FILE, REPORT_FILE, FAILURE_FILE)]
    refuse_to_overwrite([out], [table, place, *models])
    if out.is_file() and out.suffix.lower() in NO_TABLES:
        raise UnusableInput(f"--out would overwrite {out}, which is no CSV file. Choose another.")
