"""The house model is judged by its outcome, on tables that it has not seen."""

import numpy as np

from gradkit.formulas.choice import Value
from gradkit.judge.draw import FAR_OUT, LONG, TIES, Draw, Style
from gradkit.judge.spec import Args, Case, Spec, close, expect, in_call, solved
from gradkit.messages import say
from gradkit.values.kinds import Table
from regression.formulas import house
from regression.house_mistakes import explain
from regression.trained import HIDDEN_GAP, PARTS, VISIBLE_GAP, Trained

NAMES = ("size", "rent", "net_rent_before", "age", "rooms", "floor")
AWKWARD = (*TIES, *LONG, *FAR_OUT)  # their rows' labels repeat


def with_target(draw: Draw, X: np.ndarray, y: np.ndarray, at: int) -> tuple[Table, str]:
    columns = list(zip(NAMES, X.T.copy(), strict=False))
    target = "net_rent" if draw.n % 2 else "price"
    columns.insert(at, (target, y))
    return Table(columns), target


def small_table(draw: Draw) -> Args:
    X, y = draw.table(), draw.array(draw.m)
    if X.dtype == float and draw.m > 1:
        X[0, 0] = np.nan
    if draw.style in TIES:  # a home that is listed twice
        X[-1], y[-1] = X[1], y[1]
    table, target = with_target(draw, X, y, draw.m % (draw.n + 1))
    return table.indexed(np.arange(draw.m) % 4 * 10 if draw.style.harsh else None), target


to_arrays = Spec(house.to_arrays, small_table, ("X", "y"), loops=None)


@to_arrays.check(points=1, on=(Style(2, 1, "s"), Style(2, 2, "s"), Style(4, 3, "ds")))
def whole_numbers(draw: Draw) -> Args:
    """takes the target out of a table, wherever it stands"""
    return small_table(draw)


@to_arrays.check(
    points=1, on=(Style(3, 2, "d"), Style(1, 3), Style(7, 4), Style(5, 3, "fi"), *AWKWARD)
)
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
    if draw.style.harsh:  # in tiny units, with a mansion or two, and some homes sold twice
        y[:3] += 2500
        X[-20:], y = X[:20], y / 1e6
    return *with_target(draw, X, y, n // 2), 0.26 if n % 2 else 0.3, draw.rng()


train_house_model = Spec(
    "train_house_model",
    parts=PARTS,
    examples=False,
    exact=False,
    fixed_shapes=False,
    explain=explain,
)
ONE_TABLE, TWO_TABLES = (Style(80, 3),), (Style(80, 3), Style(150, 6))


@train_house_model.check(points=4, on=(*TWO_TABLES, Style(210, 2, harsh=True)))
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
            look_for="break",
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
            "holds out a block of neighbouring rows, but they must be chosen at random",
            "not-random",
        )

    return Case([args], verify)


@train_house_model.check(points=2, on=ONE_TABLE)
def reports_truly(draw: Draw) -> Case:
    """reports the predictions and the R² of its own w and b"""
    args = sales(draw)

    def verify(result: Value) -> None:
        model = Trained(args, result)
        guesses = solved.predict(model.filled[model.test], model.w, model.b)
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


def is_the_same_model(model: Trained, other: Trained) -> None:
    expect({*other.test} == {*model.test}, say("cause.ignores-rng"), "ignores-rng", "generator")
    expect(
        close(other.w, model.w, 1e-10) and close(other.b, model.b, 1e-10),
        "lets the test rows leak into training: when only they change, so do the weights",
        "leak",
    )


@train_house_model.check(points=2, on=ONE_TABLE)
def ignores_the_test_rows(draw: Draw) -> Case:
    """learns nothing from the test rows"""
    table, *rest = args = sales(draw)

    def change_the_test_rows(result: Value) -> Case | None:
        model = Trained(args, result)
        expect(model.r_squared(model.train, model.w, model.b) > 0, "has learned nothing")
        held = np.isin(np.arange(draw.m), model.test)
        far = Table({name: np.where(held, 50 * v + 7, v) for name, v in table.items()})
        stretched = Table(table | {rest[0]: np.where(held, 3 * model.y - 1800, model.y)})
        stretched[NAMES[0]] = np.where(held & (np.cumsum(held) < 3), np.nan, table[NAMES[0]])
        calls = [(changed, *rest) for changed in (far, stretched)]

        def verify(*results: Value) -> None:
            for at, again in enumerate(results):
                with in_call(at):
                    is_the_same_model(model, Trained(calls[at], again))

        return None if draw.hidden else Case(calls, verify)  # no answer can be learned by heart

    return Case([args], change_the_test_rows)
