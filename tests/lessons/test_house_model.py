"""ex10: its model on tables it has not seen, its script and its residual plot."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from corpus import KIT


def unseen_table(seed):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(60, 301), rng.integers(2, 7)
    correlated = rng.normal(size=(m, n)) + 0.7 * rng.normal(size=(m, 1))
    X = (correlated + 3) * 10 ** rng.uniform(-3, 4, n)
    X[rng.random((m, n)) < 0.03] = np.nan
    table = pd.DataFrame(X).add_prefix("feature")
    table.insert(1, "rent", 100 * (correlated @ rng.normal(size=n) + rng.normal(10, 1, m)))
    return table


def train(course, table):
    model = course.train_house_model(table, "rent", 0.2, np.random.default_rng(0))
    return model, table["rent"].isin(model.y_test)


@pytest.mark.parametrize("seed", range(25))
def test_reaches_least_squares(course, least_squares, seed):
    table = unseen_table(seed)
    model, held_out = train(course, table)
    rows = table[~held_out].fillna(table[~held_out].median())
    best = least_squares(rows.drop(columns="rent").to_numpy(), rows["rent"].to_numpy())
    assert model.r2_train == pytest.approx(best.r2, abs=1e-8)


def test_test_rows_change_no_weight(course):
    table = unseen_table(0)
    model, held_out = train(course, table)
    table[held_out] *= 50
    changed, _ = train(course, table)
    assert_array_equal([*changed.w, changed.b], [*model.w, model.b])
    assert changed.r2_test != model.r2_test


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_script_runs_from_anywhere_on_any_console(tmp_path, encoding):
    printed = subprocess.check_output(
        [sys.executable, KIT.solutions / "ex10_house.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": encoding, "PYTHONUTF8": "0", "LC_ALL": "C"},
        encoding=encoding,
    )
    figures = dict(line.strip().rsplit(maxsplit=1) for line in printed.splitlines())
    assert float(figures["area"]) == pytest.approx(4.5, abs=0.15)
    assert float(figures["R^2 on 400 training rows:"]) == pytest.approx(0.89, abs=0.015)


def test_the_residuals_form_a_u(course, sales):
    model = course.train_house_model(sales, "price", 0.5, np.random.default_rng(0))
    bands = np.digitize(model.y_pred, [400, 1050])
    cheap, middle, costly = (np.mean((model.y_test - model.y_pred)[bands == at]) for at in range(3))
    assert min(cheap, -middle, costly) > 15
