"""The house model is judged by its outcome, on tables that it has not seen."""

from functools import cached_property

import numpy as np

from gradkit.checks.chance import ANOTHER_SOURCE
from gradkit.formulas import house
from gradkit.formulas.choice import Value
from gradkit.formulas.evaluate import r_squared
from gradkit.formulas.filling import fill_missing, fit_medians
from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Args, Case, Spec, close, expect
from gradkit.run.calls import Table

NAMES = ("size", "rent", "net_rent_before", "age", "rooms", "floor")
PARTS = ("w", "b", "r2_train", "r2_test", "y_test", "y_pred")
VISIBLE_GAP, HIDDEN_GAP = 1e-5, 1e-3  # in R²: what passes on one table must pass on the next


def with_target(draw: Draw, X: np.ndarray, y: np.ndarray, at: int) -> tuple[Table, str]:
    columns = list(zip(NAMES, X.T.copy(), strict=False))
    target = "net_rent" if draw.n % 2 else "price"
    columns.insert(at, (target, y))
    return Table(columns), target


def small_table(draw: Draw) -> Args:
    X, y = draw.table(), draw.array(draw.m)
    if X.dtype == float and draw.m > 1:
        X[0, 0] = np.nan
    return with_target(draw, X, y, draw.m % (draw.n + 1))


to_arrays = Spec(house.to_arrays, small_table, ("X", "y"), loops=None)


@to_arrays.check(points=1, on=(Style(2, 1, "s"), Style(2, 2, "s"), Style(4, 3, "ds")))
def whole_numbers(draw: Draw) -> Args:
    """takes the target out of a table, wherever it stands"""
    return small_table(draw)


@to_arrays.check(points=1, on=(Style(3, 2, "d"), Style(1, 3), Style(7, 4), Style(5, 3, "fi")))
def decimals_and_gaps(draw: Draw) -> Args:
    """keeps every row, decimal and NaN, in the table's order"""
    return small_table(draw)


def sales(draw: Draw) -> Args:
    """Mildly correlated features in very different units, one of them skewed and with gaps."""
    m, n = draw.m, draw.n
    z = draw.uniform(-1, 1, m, n) + 0.3 * draw.uniform(-1, 1, m, 1)
    z[:, 1] = np.exp(1.5 * z[:, 1]) / 2
    y = 900 + 150 * z @ (draw.uniform(0.6, 2, n) * np.resize([1, -1], n)) + draw.uniform(-90, 90, m)
    X = (z + np.resize([2, 0, 40], n)) * np.resize([70, 9, 0.01, 3000], n)
    X[draw.integer(0, 3) :: 4, 1] = np.nan
    return *with_target(draw, X, y, n // 2), 0.26 if n % 2 else 0.3, draw.rng()


class Trained:
    """A returned model beside the rows that it must have been trained and tested on."""

    def __init__(self, args: Args, result: Value) -> None:
        self.X, self.y = house.to_arrays(*args[:2])
        self.w, self.b, self.r2_train, self.r2_test, self.y_test, self.y_pred = result
        held = self.y_test.size
        shapes = [(self.X.shape[1],), (), (), (), (held,), (held,)]
        expect(1 < held < len(self.y), "holds out no rows for testing, or all of them", "test-size")
        for name, part, shape in zip(PARTS, result, shapes, strict=True):
            expect(
                part.shape == shape,
                f"returns {name} with shape {part.shape}, and it must have shape {shape}",
                "wrong-shape",
            )
        self.test = np.abs(self.y - self.y_test[:, None]).argmin(axis=1)
        known = close(self.y[self.test], self.y_test) and len({*self.test}) == held
        expect(known, "returns a y_test that is not the targets of the held-out rows", "y-test")
        self.train = np.delete(np.arange(len(self.y)), self.test)

    @cached_property
    def filled(self) -> Value:
        return fill_missing(self.X, fit_medians(self.X[self.train]))

    @cached_property
    def best(self) -> Value:
        return house.least_squares(self.filled[self.train], self.y[self.train])

    def r_squared(self, rows: np.ndarray, w: Value, b: Value) -> float:
        return float(r_squared(self.y[rows], self.filled[rows] @ w + b))


train_house_model = Spec(
    house.train_house_model, sales, PARTS, exact=False, fixed_shapes=False, loops=None, spy=True
)
ONE_TABLE, TWO_TABLES = (Style(80, 3),), (Style(80, 3), Style(150, 6))


@train_house_model.check(points=4, on=TWO_TABLES)
def reaches_least_squares(draw: Draw) -> Case:
    """reaches the least-squares R², with weights in real units"""
    args = sales(draw)

    def verify(result: Value) -> None:
        model = Trained(args, result)
        reached = model.r_squared(model.train, model.w, model.b)
        best = model.r_squared(model.train, *model.best)
        near = best - reached <= (HIDDEN_GAP if draw.hidden else VISIBLE_GAP)
        expect(
            near,
            f"returns w and b whose training R² is {reached:.6g}, "
            f"and least squares reaches {best:.6g}",
        )

    return Case([args], verify)


@train_house_model.check(points=1, on=ONE_TABLE)
def holds_out_the_share(draw: Draw) -> Case:
    """holds out a random round(m * test_share) of the rows"""
    args = sales(draw)

    def verify(result: Value) -> None:
        test, wanted = Trained(args, result).test, round(draw.m * args[2])
        expect(
            len(test) == wanted,
            "does not hold out round(m * test_share) rows: "
            f"it takes {len(test)} of {draw.m} for a share of {args[2]}",
            "test-size",
        )
        expect(
            np.ptp(test) >= len(test),
            "holds out a block of neighbouring rows, and they must be chosen at random",
            "not-random",
        )

    return Case([args], verify)


@train_house_model.check(points=2, on=ONE_TABLE)
def reports_truly(draw: Draw) -> Case:
    """reports the predictions and the R² of its own w and b"""
    args = sales(draw)

    def verify(result: Value) -> None:
        model = Trained(args, result)
        guesses = model.filled[model.test] @ model.w + model.b
        expect(
            close(model.y_pred, guesses),
            "returns a y_pred that is not what its w and b predict for the test rows",
        )
        for name, rows in (("r2_train", model.train), ("r2_test", model.test)):
            true = model.r_squared(rows, model.w, model.b)
            expect(
                close(getattr(model, name), true),
                f"reports {name} = {getattr(model, name):.6g}, and its w and b give {true:.6g}",
            )

    return Case([args], verify)


@train_house_model.check(points=2, on=ONE_TABLE)
def ignores_the_test_rows(draw: Draw) -> Case:
    """learns nothing from the test rows"""
    table, *rest = args = sales(draw)

    def change_the_test_rows(result: Value) -> Case:
        model = Trained(args, result)
        expect(model.r_squared(model.train, model.w, model.b) > 0, "has learned nothing")
        held = np.isin(np.arange(draw.m), model.test)
        changed = Table({name: np.where(held, 50 * v + 7, v) for name, v in table.items()})

        def verify(again: Value) -> None:
            other = Trained((changed, *rest), again)
            expect({*other.test} == {*model.test}, ANOTHER_SOURCE, "ignores-rng", "generator")
            same = close(other.w, model.w, 1e-10) and close(other.b, model.b, 1e-10)
            expect(
                same,
                "lets the test rows leak into training: when only they change, so do the weights",
                "leak",
            )

        return Case([(changed, *rest)], verify)

    return Case([args], change_the_test_rows)
