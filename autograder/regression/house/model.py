"""A trained model, and the one JSON file that holds it."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gradkit.errors import UnusableInput
from regression.house.categories import UNKNOWN, Category
from regression.house.exercise_code import ExerciseCode
from regression.house.features import Features
from regression.house.ranges import Ranges
from regression.house.wording import some

FORMAT, VERSION = "gradkit-model", 1
MODEL_FILE, REPORT_FILE, FAILURE_FILE = "model.json", "report.html", "failed-run.html"


@dataclass(frozen=True)
class Profile:
    """One input column in the training rows."""

    median: float
    low: float
    high: float
    mean: float
    std: float
    skew: float


@dataclass(frozen=True)
class Baseline:
    """How well the model did when it was new."""

    training_rows: float
    r2: float
    r2_noise: float  # the standard deviation of log(1 − R²) on m rows is this over √m
    error_percentiles: tuple[float, ...]  # of |residual|, from the 0th to the 100th


@dataclass(frozen=True)
class Model:
    target: str
    features: Features
    profiles: dict[str, Profile]
    weights: dict[str, float]
    intercept: float
    baseline: Baseline
    units: dict[str, str] = field(default_factory=dict)  # of the columns whose cells had one
    ranges: Ranges | None = None
    is_weak: bool = False  # no better than the mean

    @cached_property
    def _w(self) -> np.ndarray:
        return np.array([self.weights[term] for term in self.features.number_terms])

    @cached_property
    def _effects(self) -> list[np.ndarray]:
        """For each category, by level, and then the average, 0, for an unknown value."""
        groups = (category.terms for category in self.features.categories)
        return [np.array([*(self.weights[term] for term in terms), 0]) for terms in groups]

    @cached_property
    def _variances(self) -> np.ndarray:
        """Of each category's effect, over the training rows."""
        pairs = zip(self.features.categories, self._effects, strict=True)
        return np.array([np.dot([*one.shares.values(), 0], effects**2) for one, effects in pairs])

    def fill(self, X: np.ndarray, code: ExerciseCode) -> np.ndarray:
        medians = np.array([profile.median for profile in self.profiles.values()])
        return code.one("fill_missing", X.shape, X, medians) if X.size else X

    def predict(self, X: np.ndarray, levels: np.ndarray, code: ExerciseCode) -> np.ndarray:
        """`X` has a column for each input and no NaN, and `levels` has one for each category."""
        if X.size:
            terms = self.features.expand(X, code)
            y_pred = code.one("predict", (len(X),), terms, self._w, self.intercept)
        else:
            y_pred = np.full(len(X), self.intercept)
        for at, effects in enumerate(self._effects):
            y_pred = y_pred + effects[levels[:, at]]
        return y_pred

    def range_around(self, y_pred: Any, levels: np.ndarray) -> tuple[Any, Any] | None:
        """The low and the high end, for one house or for rows of them."""
        unknown = np.sqrt((levels == UNKNOWN) @ self._variances) if levels.size else 0.0
        return self.ranges.around(y_pred, unknown) if self.ranges else None

    def cautions(self, house: list[float], words: Sequence[str], levels: list[int]) -> list[str]:
        """What makes one house's prediction less sure than usual."""
        found = []
        for (name, seen), value in zip(self.profiles.items(), house, strict=True):
            if math.isnan(value):
                median = self.shown(name, seen.median, 6)
                found.append(f"{name} is missing, so the training median {median} is used")
            elif not seen.low <= value <= seen.high:
                found.append(
                    f"{name} {self.shown(name, value)} is outside the training range "
                    f"{seen.low:.10g} to {seen.high:.10g}"
                )
        if UNKNOWN not in levels:
            return found
        named = zip(self.features.category_names, words, levels, strict=True)
        unknown = {name: word for name, word, level in named if level == UNKNOWN}
        found += [
            f"{name} {word[:40]!r} was not learned in training, so the average effect is used"
            for name, word in unknown.items()
            if word
        ]
        if absent := [name for name, word in unknown.items() if not word]:
            verb = "are" if len(absent) > 1 else "is"
            found.append(f"{some(absent)} {verb} not given, so the average effect is used")
        return found

    def shown(self, name: str, value: float, digits: int = 10) -> str:
        """A value of that column, with its unit."""
        unit, number = self.units.get(name, ""), f"{value:.{digits}g}"
        return f"{unit} {number}" if unit.endswith(("$", "£", "¥")) else f"{number} {unit}".rstrip()

    def labelled(self, name: str, before: str = "") -> str:
        return before + (f"{name} ({self.units[name]})" if name in self.units else name)

    def to_json(self, training: dict[str, Any]) -> str:
        """`training` records how the model came about, for people to read."""
        content = {"format": FORMAT, "version": VERSION, **asdict(self), "training": training}
        return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    @classmethod
    def load(cls, place: Path) -> "Model":
        """`place` is the file or its folder."""
        path = place / MODEL_FILE if place.is_dir() else place
        if not path.is_file():
            raise UnusableInput(
                f"There is no model at {path}. Make one with gradkit train, or pass --model."
            )
        try:
            content = json.loads(path.read_text("utf-8-sig"))
            if content["format"] != FORMAT:
                raise ValueError("it has another format")
            if content["version"] != VERSION:
                raise UnusableInput(
                    f"{path} has format version {content['version']!r}, and this gradkit reads "
                    f"version {VERSION}. Upgrade gradkit."
                )
            return cls._from(content)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise UnusableInput(
                f"{path} is not a gradkit model, or is damaged: {cause}."
            ) from error

    @classmethod
    def _from(cls, content: dict[str, Any]) -> "Model":
        found, baseline = content["features"], dict(content["baseline"])
        categories = tuple(map(_category, found.get("categories", ())))
        features = Features(
            tuple(found["inputs"]), tuple(found["squared"]), found["banded"], categories
        )
        if not {*features.squared, features.banded} <= {*features.inputs, None}:
            raise ValueError("a term is built from an unknown input")
        errors = tuple(map(_finite, baseline.pop("error_percentiles")))
        return cls(
            str(content["target"]),
            features,
            {name: Profile(**_numbers(content["profiles"][name])) for name in features.inputs},
            {term: _finite(content["weights"][term]) for term in features.terms},
            _finite(content["intercept"]),
            Baseline(**_numbers(baseline), error_percentiles=errors),
            {name: str(unit) for name, unit in content.get("units", {}).items()},
            _ranges(content["ranges"]) if content.get("ranges") else None,
            bool(content.get("is_weak")),
        )


def _category(fields: dict[str, Any]) -> Category:
    shares = _numbers(fields["shares"])
    if min(shares.values()) <= 0:
        raise ValueError("a category's share is not positive")
    return Category(str(fields["name"]), shares, tuple(map(str, fields["rare"])))


def _ranges(fields: dict[str, Any]) -> Ranges:
    at, below, above = (tuple(map(_finite, fields[name])) for name in ("at", "below", "above"))
    if not 0 < len(at) == len(below) == len(above):
        raise ValueError("its ranges are incomplete")
    return Ranges(at, below, above, bool(fields["is_never_negative"]))


def _numbers(fields: dict[str, Any]) -> dict[str, float]:
    return {name: _finite(value) for name, value in fields.items()}


def _finite(value: object) -> float:
    if not isinstance(value, int | float) or not abs(value) < 1e300:
        raise ValueError(f"{value!r:.40} is not a finite number")
    return float(value)
