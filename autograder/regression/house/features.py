"""From a table's columns to the terms that carry a weight."""

from dataclasses import dataclass

import numpy as np

from regression.house.categories import Category
from regression.house.exercise_code import ExerciseCode


@dataclass(frozen=True)
class Features:
    inputs: tuple[str, ...]  # the columns of numbers
    squared: tuple[str, ...] = ()
    banded: str | None = None  # the floor column, replaced by the two bands above the lowest
    categories: tuple[Category, ...] = ()

    @property
    def category_names(self) -> list[str]:
        return [category.name for category in self.categories]

    @property
    def names(self) -> list[str]:
        return [*self.inputs, *self.category_names]

    @property
    def terms(self) -> list[str]:
        return [*self.number_terms, *(term for one in self.categories for term in one.terms)]

    @property
    def number_terms(self) -> list[str]:
        bands = [f"{self.banded} 12-22", f"{self.banded} 23-34"] if self.banded else []
        kept = [name for name in self.inputs if name != self.banded]
        return [*kept, *(f"{name}^2" for name in self.squared), *bands]

    def expand(self, X: np.ndarray, code: ExerciseCode) -> np.ndarray:
        """One column for each term of numbers, from one for each input."""
        for name in self.squared:
            X = code.one("add_square", (len(X), X.shape[1] + 1), X, self.inputs.index(name))
        if self.banded:
            column = self.inputs.index(self.banded)
            floors = X[:, column].round().clip(1, 34)
            bands = code.one("floor_bands", (len(X), 3), floors)
            X = np.column_stack([np.delete(X, column, axis=1), bands[:, 1:]])
        return X
