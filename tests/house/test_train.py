import json
import tracemalloc
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regression.house.exercise_code import using
from regression.house.fit import fit
from regression.house.location import HOUSE_DATA
from regression.house.settings import TrainingSettings

ALL_ROWS = ("--test-share", 0, "--json")
RECIPE = ("--rate", 0.1, "--decay", 0.005, "--steps", 1000)


def exact_least_squares(X, y):
    """The intercept and the weights, by elimination in fractions."""
    Z = np.vectorize(Fraction)(np.c_[np.ones(len(y)), X, y].astype(object))
    system = (Z.T @ Z)[:-1]
    for pivot in range(len(system)):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return system[:, -1].astype(float)


def coefficients(result):
    return [result["intercept"], *result["weights"].values()]


@pytest.fixture(scope="module")
def house():
    table = pd.read_csv(HOUSE_DATA)
    y = table.pop("price").to_numpy()
    return table.fillna(table.median()).to_numpy(float), y


@pytest.mark.parametrize(
    "flags", [(), ("--scale", "minmax"), ("--init", "he"), ("--init", "zeros"), ("--seed", 7)]
)
def test_reaches_least_squares_on_the_house_data(gradkit, house, flags):
    result = gradkit("train", *flags, *ALL_ROWS)
    assert (result["converged"], result["rows"], result["r2_test"]) == (True, 500, None)
    assert coefficients(result) == pytest.approx(exact_least_squares(*house), rel=1e-8)


def hard_table(kind):
    rng = np.random.default_rng(1)
    x, noise, other = rng.normal(size=(3, 40))
    year = np.arange(1980.0, 2020)
    columns = {
        "trends": [year, 3e4 * year + 2e3 * x, year / 7 + other / 50],
        "near twins": [x, x + 1e-7 * other],
        "powers of the year": [year, year**2, year**3],
        "far apart in size": [1e-12 * x, 1e12 * other],
        "timestamps": [1.7e9 + 10 * x, other],
    }[kind]
    return np.column_stack(columns), x + year / 10 + noise


@pytest.mark.parametrize(
    "kind", ["trends", "near twins", "powers of the year", "far apart in size", "timestamps"]
)
def test_defaults_give_six_digits_on_hard_tables(gradkit, write_table, kind):
    X, y = hard_table(kind)
    result = gradkit(
        "train", write_table(**dict(zip("abc", X.T, strict=False)), price=y), *ALL_ROWS
    )
    assert coefficients(result) == pytest.approx(exact_least_squares(X, y), rel=1e-6, abs=0)


def test_a_close_fit_with_far_weights_is_not_called_converged(gradkit, write_table):
    X, y = hard_table("near twins")
    table = write_table(a=X[:, 0], b=X[:, 1], price=y)
    assert gradkit("train", table, "--steps", 2000, *ALL_ROWS, status=1)["status"] == "stalled"


@pytest.mark.parametrize("scale", ["zscore", "minmax"])
@pytest.mark.parametrize(("kind", "lam"), [("trends", 0.1), ("near twins", 1e-6)])
def test_l2_penalises_the_scaled_weights(gradkit, write_table, scale, kind, lam):
    X, y = hard_table(kind)
    table = write_table(**dict(zip("abc", X.T, strict=False)), price=y)
    result = gradkit("train", table, "--l2", lam, "--scale", scale, *ALL_ROWS)
    unit = X.std(axis=0) if scale == "zscore" else np.ptp(X, axis=0)
    Z = (X - X.mean(axis=0)) / unit
    expected = np.linalg.solve(Z.T @ Z / 40 + lam * np.eye(len(unit)), Z.T @ y / 40) / unit
    assert list(result["weights"].values()) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("flags", [(), ("--steps", 500)])
def test_collinear_and_constant_columns_work_and_are_mentioned(gradkit, write_table, flags):
    x, other = np.random.default_rng(0).normal(size=(2, 30))
    table = write_table(a=x, twice=2 * x, b=other, same=[0.1] * 30, price=4 * x + other + 7)
    result = gradkit("train", table, *flags, *ALL_ROWS)
    assert coefficients(result) == pytest.approx([7, 2, 1, 1, 0])
    assert "same is constant" in result["notes"][0]
    assert "Exactly collinear: a, twice." in result["notes"][1]


@pytest.mark.parametrize(
    ("flags", "status", "advice"),
    [
        ((*RECIPE, "--scale", "minmax"), "stalled", "Lower --decay"),
        (("--rate", 1e-5, "--steps", 50), "stalled", "too small"),
        (("--steps", 2), "stalled", "Raise --steps"),
        (("--rate", 1.905, "--steps", 300), "oscillating", "Try --rate"),
        (("--rate", 2), "diverged", "above the limit of 1.908"),
        (("--rate", 1e300), "diverged", "above the limit"),
    ],
)
def test_a_bad_run_says_which_and_saves_no_model(gradkit, flags, status, advice):
    result = gradkit("train", *flags, *ALL_ROWS, status=1)
    assert (result["converged"], result["status"]) == (False, status)
    assert advice in result["message"]
    assert [path.name for path in Path("model").iterdir()] == ["failed-run.html"]


def test_short_runs_add_up_to_one_long_descent(gradkit, house):
    result = gradkit("train", *RECIPE, "--scale", "minmax", "--init", "zeros", *ALL_ROWS, status=1)
    X, y = house
    scaled = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    with using() as code:
        arguments = (scaled, y, np.zeros(4), 0, 0.1, 0.005, 1000)
        w = code.many("gradient_descent", [(4,), (), (1000,)], *arguments)[0]
    assert list(result["scaled_weights"].values()) == pytest.approx(w)


def test_a_failed_run_keeps_the_earlier_model_and_marks_it(gradkit):
    gradkit("train")
    before = Path("model/model.json").read_bytes()
    assert "from an earlier run" in gradkit("train", "--rate", 5, status=1)
    assert Path("model/model.json").read_bytes() == before
    assert "the latest failed" in gradkit("predict", HOUSE_DATA)
    gradkit("train")
    assert "the latest failed" not in gradkit("predict", HOUSE_DATA)
    assert json.loads(before)["version"] == 1


def test_logs_every_hundredth_step(gradkit):
    lines = gradkit("train", *RECIPE, "--log").splitlines()
    assert [int(line.split()[1]) for line in lines[:10]] == list(range(0, 1000, 100))


def test_a_long_run_shows_progress(gradkit, monkeypatch):
    monkeypatch.setattr("regression.house.terminal.PATIENCE", 0)
    assert "of about 300, loss" in gradkit("train", "--steps", 300)


def test_bands_and_a_square_improve_the_house_model(gradkit):
    plain = gradkit("train", "--json")
    bent = gradkit("train", "--floor-bands", "--square", "AREA", "--json")
    assert list(bent["weights"])[-3:] == ["area^2", "floor 12-22", "floor 23-34"]
    assert bent["r2_test"] > plain["r2_test"] + 0.03


def test_the_outlier_filter_drops_a_mistyped_price(gradkit, write_table):
    x = np.arange(30)
    table = write_table(x=x, price=np.where(x == 4, 9000, 2 * x + 1))
    result = gradkit("train", table, "--drop-outliers", *ALL_ROWS)
    assert (result["rows"], coefficients(result)) == (29, pytest.approx([1, 2]))
    assert "line 6: price is an outlier" in result["notes"][0]


def test_held_out_rows_change_no_weight(gradkit, write_table):
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    x[::7] = np.nan
    before = gradkit("train", write_table(x=x, price=y), "--json")
    held_out = np.random.default_rng(0).permutation(50)[:10]
    x[held_out], y[held_out] = 1e3, np.arange(10)
    assert coefficients(gradkit("train", write_table(x=x, price=y), "--json")) == coefficients(
        before
    )


def test_notes_a_gap_only_beyond_noise(gradkit, write_table):
    results = [gradkit("train", "--seed", seed, "--json") for seed in range(12)]
    assert any(result["r2_gap"] > 0.02 for result in results)
    assert not any("gap" in note for result in results for note in result["notes"])
    columns = {f"x{i}": v for i, v in enumerate(np.random.default_rng(0).normal(size=(31, 50)))}
    assert "overfitting" in gradkit("train", write_table(**columns), "--target", "x0")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--target", "cost"), "--target"),
        (("--features", "area,price"), "is the target"),
        (("--features", "area", "--floor-bands"), "'floor'"),
        (("--square", "size"), "'size'"),
        (("--rate", "nan"), "finite"),
        (("--test-share", 0.999), "at least 2 rows"),
        (("--encoding", "klingon"), "encoding"),
    ],
)
def test_refuses_unusable_flags(gradkit, flags, cause):
    assert cause in gradkit("train", *flags, status=2)


@pytest.mark.parametrize("twin_noise", [1, 1e-6])
def test_a_large_fit_is_exact_and_copies_little(twin_noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200_001, 10)) + np.linspace(0, 50, 200_001)[:, None]
    X[:, 1] = X[:, 0] + twin_noise * rng.normal(size=len(X))
    y = X @ np.arange(1, 11) + rng.normal(size=len(X))
    with using() as code:
        tracemalloc.start()
        found = fit(X, y, TrainingSettings(), code, rng)
        added = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert found.w == pytest.approx(np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0], rel=1e-6)
    assert added < X.nbytes / 2
