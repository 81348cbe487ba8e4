"""Split, fill and filter a table's rows, learning only from those that are trained on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gradkit.errors import UnusableInput
from regression.house.categories import OTHER, Category, learn
from regression.house.exercise_code import ExerciseCode
from regression.house.features import Features
from regression.house.model import Profile
from regression.house.sales import Sales
from regression.house.settings import TrainingSettings
from regression.house.tables.dialect import matches
from regression.house.wording import on_lines, plural, some


@dataclass(frozen=True)
class Rows:
    rows: np.ndarray  # places among the sales
    X: np.ndarray  # a column for each term
    y: np.ndarray


@dataclass(frozen=True)
class Prepared:
    features: Features
    profiles: dict[str, Profile]
    train: Rows
    test: Rows
    outliers: Rows  # dropped from the training rows


def prepare(
    sales: Sales,
    settings: TrainingSettings,
    code: ExerciseCode,
    rng: np.random.Generator,
    notes: list[str],
) -> Prepared:
    drawn, test = _split(len(sales.y), settings.test_share, code, rng)
    train = _without_outliers(sales, drawn, settings, code, notes)
    if len(train) < 2:
        raise UnusableInput(
            f"Training needs at least 2 rows, and has {len(train)} of the table's {len(sales.y)}. "
            "Add rows, or lower --test-share."
        )
    features = _features(sales, settings, _categories(sales, train, notes))
    X_train = sales.X.T.take(train, axis=1).T
    medians = _medians(sales, X_train, code, notes)
    profiles = {
        name: _profile(column, median)
        for name, column, median in zip(sales.names, X_train.T, medians, strict=True)
    }

    def part(rows: np.ndarray) -> Rows:
        if not len(rows):
            return Rows(rows, np.empty((0, len(features.terms))), sales.y[rows])
        X = X_train if rows is train else sales.X.T.take(rows, axis=1).T
        X = code.one("fill_missing", X.shape, X, medians) if np.isnan(X).any() else X
        return Rows(
            rows, _with_levels(features.expand(X, code), features, sales, rows), sales.y[rows]
        )

    outliers = np.setdiff1d(drawn, train) if len(train) < len(drawn) else train[:0]
    return Prepared(features, profiles, part(train), part(test), part(outliers))


def _categories(sales: Sales, train: np.ndarray, notes: list[str]) -> tuple[Category, ...]:
    found = learn({name: words.only(train) for name, words in sales.words.items()}, len(train))
    if dropped := [name for name in sales.words if name not in {one.name for one in found}]:
        notes.append(
            f"Left out {plural('column', len(dropped))} {some(dropped, 8)}: fewer than two values "
            "are common enough to learn from."
        )
    if pooled := [f"{one.name} ({len(one.rare):,})" for one in found if one.rare]:
        notes.append(f"Pooled the rare values as {OTHER} in {some(pooled)}.")
    return tuple(found)


def _with_levels(X: np.ndarray, features: Features, sales: Sales, rows: np.ndarray) -> np.ndarray:
    if not features.categories:
        return X
    whole, start = np.empty((len(rows), len(features.terms))), X.shape[1]
    whole[:, :start] = X
    for one in features.categories:
        whole[:, start : start + len(one.shares)] = one.one_hot(sales.words[one.name].only(rows))
        start += len(one.shares)
    return whole


def _features(
    sales: Sales, settings: TrainingSettings, categories: tuple[Category, ...]
) -> Features:
    squared = dict.fromkeys(_feature(sales, name, "--square") for name in settings.square)
    banded = None
    if settings.floor_bands:
        name = next((name for name in ("楼层", "樓層") if matches(name, sales.names)), "floor")
        banded = _feature(sales, name, "--floor-bands")
    features = Features(tuple(sales.names), tuple(squared), banded, categories)
    if twice := [term for term, count in Counter(features.terms).items() if count > 1]:
        raise UnusableInput(f"The table already has a column {twice[0]!r}. Pass it to --ignore.")
    if not features.terms:
        raise UnusableInput(f"No value in {some(sales.words)} is common enough to learn from.")
    return features


def _feature(sales: Sales, wanted: str, flag: str) -> str:
    found = matches(wanted, sales.names)
    if len(found) != 1:
        names = ", ".join(sales.names)
        raise UnusableInput(f"{flag} needs numbers called {wanted!r}. There are {names}.")
    return found[0]


def _split(
    m: int, share: float, code: ExerciseCode, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers, so that messages can name lines and a wrong split can be seen."""
    numbers = np.arange(m, dtype=float)
    train, test = numbers, numbers[:0]
    if round(m * share):
        shapes = [(-1, 1), (-1,)] * 2
        _, train, _, test = code.many("split", shapes, numbers[:, None], numbers, share, rng)
    return np.sort(train).astype(int), np.sort(test).astype(int)


def _without_outliers(
    sales: Sales,
    train: np.ndarray,
    settings: TrainingSettings,
    code: ExerciseCode,
    notes: list[str],
) -> np.ndarray:
    columns = {sales.target: sales.y} if settings.drop_outliers else {}
    for wanted in settings.drop_outliers_in:
        name = _feature(sales, wanted, "--drop-outliers-in")
        columns[name] = sales.X[:, sales.names.index(name)]
    kept = train
    for name, column in columns.items():
        known = train[~np.isnan(column[train])]
        if len(known):
            outliers = known[code.one("iqr_inliers", known.shape, column[known]) == 0]
            kept = np.setdiff1d(kept, outliers)
            notes.append(
                f"Left out {on_lines(sales.lines[outliers])}: {name} is an outlier."
                if len(outliers)
                else f"No training row is an outlier in {name}."
            )
    return kept


def _medians(sales: Sales, X_train: np.ndarray, code: ExerciseCode, notes: list[str]) -> np.ndarray:
    if not sales.names:
        return np.empty(0)
    if (empty := np.isnan(X_train).all(axis=0)).any():
        name = sales.names[empty.argmax()]
        raise UnusableInput(f"Column {name!r} has no value in any training row. Pass --ignore.")
    medians = code.one("fit_medians", (len(sales.names),), X_train)
    for name, column, median in zip(sales.names, sales.X.T, medians, strict=True):
        if (gaps := np.isnan(column)).any():
            where = on_lines(sales.lines[gaps])
            notes.append(f"Filled the missing {name} with the training median {median:g}: {where}.")
    return medians


def _profile(column: np.ndarray, median: float) -> Profile:
    """Of the cells that are present: a filled gap says nothing about the houses."""
    gaps = np.isnan(column)
    values = column[~gaps] if gaps.any() else column
    mean = values.mean()
    centred = values - mean
    squares = centred * centred
    std = np.sqrt(squares.mean())
    skew = np.mean(squares * centred) / (std**3 or 1)
    return Profile(*map(float, (median, values.min(), values.max(), mean, std, skew)))
