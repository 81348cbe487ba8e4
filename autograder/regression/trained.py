"""What `train_house_model` returned, as its checks and their diagnosis read it."""

from functools import cached_property

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.spec import Args, close, expect, solved

PARTS = ("w", "b", "r2_train", "r2_test", "y_test", "y_pred")
VISIBLE_GAP, HIDDEN_GAP = 1e-5, 1e-3  # in R²: what passes on one table must pass on the next


class Trained:
    """A returned model beside the rows that it must have been trained and tested on."""

    def __init__(self, args: Args, result: Value) -> None:
        self._table, self._target = args[:2]
        self.y = self._table[self._target]
        self.w, self.b, self.r2_train, self.r2_test, self.y_test, self.y_pred = result
        held = self.y_test.size
        shapes = [(len(self._table) - 1,), (), (), (), (held,), (held,)]
        expect(1 < held < len(self.y), "holds out no rows for testing, or all of them", "test-size")
        for name, part, shape in zip(PARTS, result, shapes, strict=True):
            expect(
                part.shape == shape,
                f"returns {name} with shape {part.shape}, but it must have shape {shape}",
                "wrong-shape",
            )
        # The checks' targets all differ, so each one in y_test tells its row.
        self.test = np.abs(self.y - self.y_test[:, None]).argmin(axis=1)
        known = close(self.y[self.test], self.y_test) and len({*self.test}) == held
        expect(known, "returns a y_test that is not the targets of the held-out rows", "y-test")
        self.train = np.delete(np.arange(len(self.y)), self.test)

    @cached_property
    def X(self) -> Value:
        return solved.to_arrays(self._table, self._target)[0]

    @cached_property
    def filled(self) -> Value:
        return solved.fill_missing(self.X, solved.fit_medians(self.X[self.train]))

    @cached_property
    def best(self) -> Value:
        return best_fit(self.filled[self.train], self.y[self.train])

    def r_squared(self, rows: np.ndarray, w: Value, b: Value) -> float:
        return float(solved.r_squared(self.y[rows], solved.predict(self.filled[rows], w, b)))


def best_fit(rows: Value, prices: Value) -> Value:
    """The weights and the bias that no descent can beat."""
    *weights, bias = np.linalg.lstsq(np.c_[rows, np.ones(len(rows))], prices)[0]
    return np.array(weights), bias
