"""Predictions for one typed house, or for the rows of a table."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gradkit.errors import UnusableInput
from regression.house.categories import UNKNOWN, Words, given
from regression.house.exercise_code import ExerciseCode
from regression.house.model import Model
from regression.house.tables.cells import LARGEST, is_missing, numeral, unit_key
from regression.house.tables.dialect import matches

if TYPE_CHECKING:
    from regression.house.tables.table import DataTable


@dataclass(frozen=True)
class Houses:
    X: np.ndarray  # a column for each input, with NaN where it is missing
    words: dict[str, Words]  # for each category

    def levels(self, model: Model) -> np.ndarray:
        found = [one.levels(self.words[one.name]) for one in model.features.categories]
        return np.array(found, int).reshape(len(found), len(self.X)).T


@dataclass(frozen=True)
class Predictions:
    values: np.ndarray
    ranges: np.ndarray | None  # a low and a high for each row
    cautions: dict[int, list[str]]  # by row, for the rows that have any


def predictions(model: Model, houses: Houses, code: ExerciseCode) -> Predictions:
    X, levels = houses.X, houses.levels(model)
    low, high = np.array([(one.low, one.high) for one in model.profiles.values()]).reshape(-1, 2).T
    is_usual = ((low <= X) & (high >= X)).all(axis=1) & (levels != UNKNOWN).all(axis=1)
    cautions = {}
    for row in np.flatnonzero(~is_usual).tolist():
        words = [one.texts[one.codes[row]] for one in houses.words.values()]
        cautions[row] = model.cautions(X[row].tolist(), words, levels[row].tolist())
    values = model.predict(model.fill(X, code), levels, code)
    ranges = model.range_around(values, levels)
    return Predictions(values, np.column_stack(ranges) if ranges else None, cautions)


def houses_in(table: "DataTable", model: Model) -> Houses:
    from regression.house.sales import matrix, words_of

    inputs = model.features.inputs
    absent = Words([""], np.zeros(len(table.lines), int))
    columns = [table.find(name, f"The model needs {', '.join(inputs)}.") for name in inputs]
    X, _ = matrix(table, columns, [model.units.get(name, "") for name in inputs])
    words = {
        name: words_of(table.find(name, "")) if matches(name, table.names) else absent
        for name in model.features.category_names
    }
    return Houses(X, words)


def typed_house(model: Model, words: Sequence[str], decimal: str | None) -> Houses:
    """One row, from words such as area=120.5."""
    features = model.features
    house: dict[str, str] = {}
    for word in words:
        cuts = [at for at, sign in enumerate(word) if sign == "="]  # a name or a value may hold one
        found = [(n, word[at + 1 :]) for at in cuts for n in matches(word[:at], features.names)]
        if len(found) != 1:
            raise UnusableInput(
                f"{word!r} is not NAME=VALUE for one of {', '.join(features.names)}."
            )
        name, value = found[0]
        if name in house:
            raise UnusableInput(f"{name} is given twice.")
        house[name] = value
    if missing := [name for name in features.inputs if name not in house]:
        raise UnusableInput(
            f"No value for {', '.join(missing)}. If one is unknown, write {missing[0]}=NA."
        )
    numbers = [
        _typed_number(name, house[name], decimal or ".", model.units.get(name, ""))
        for name in features.inputs
    ]
    first = np.zeros(1, int)
    kinds = {name: Words([given(house.get(name, ""))], first) for name in features.category_names}
    return Houses(np.array([numbers]), kinds)


def _typed_number(name: str, text: str, mark: str, unit: str) -> float:
    if is_missing(text):
        return np.nan
    found = numeral(text)
    if found and unit_key(found.unit) in ("", unit_key(unit)) and found.doubtful_mark in ("", mark):
        value = found.values[found.proven_mark or mark]
        if abs(value) <= LARGEST:
            return value
    what = f"a finite number of {unit}" if unit else "a plain finite number"
    raise UnusableInput(f"{name} must be {what}, such as 1200.5, not {text!r}.")


def as_csv(model: Model, table: "DataTable", houses: Houses, found: Predictions) -> str:
    """Each row's line in the file, its identifiers, its inputs, its prediction and cautions."""
    from regression.house.tables.identifiers import is_identifier, is_named_as_index

    present = [name for name in model.features.names if matches(name, table.names)]
    used = [table.find(name, "").name for name in present]
    unused = (one for one in table.columns if one.name not in used)
    ids = [one.as_text() for one in unused if is_named_as_index(one) or is_identifier(one)]
    words = [houses.words[name] for name in present if name in houses.words]
    results = {model.labelled(model.target, "predicted "): found.values}
    if found.ranges is not None:
        results |= {"low": found.ranges[:, 0], "high": found.ranges[:, 1]}
    columns = [
        table.lines.tolist(),
        *(map(_as_plain_text, one.texts[one.codes]) for one in ids),
        *(np.where(np.isnan(x), "", x.astype(object)).tolist() for x in houses.X.T),
        *(np.array([*map(_as_plain_text, one.texts)], object)[one.codes] for one in words),
        *([f"{value:.12g}" for value in result.tolist()] for result in results.values()),
        (
            _as_plain_text("; ".join(found.cautions.get(row, ())))
            for row in range(len(found.values))
        ),
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        map(_as_plain_text, ["line", *(one.name for one in ids), *used, *results, "note"])
    )
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _as_plain_text(text: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
