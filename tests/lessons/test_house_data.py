"""The committed data is the generator's, and is what data/README.md says it is."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from regression.house.location import HOUSE_DATA


def test_generator_writes_the_committed_file(tmp_path):
    script = shutil.copy(HOUSE_DATA.with_name("make_house_data.py"), tmp_path)
    subprocess.run([sys.executable, script], check=True)
    committed = HOUSE_DATA.read_text("utf-8")  # undoes a checkout's CRLF
    assert (tmp_path / "house_data.csv").read_bytes() == committed.encode("utf-8")


def test_columns_and_gaps(sales):
    assert list(sales) == ["area", "age", "floor", "orientation", "price"]
    assert len(sales) == 500
    assert list(sales.isna().sum()) == [0, 3, 0, 0, 0]


@pytest.mark.parametrize(
    ("column", "low", "high"),
    [("area", 50, 300), ("age", 1, 40), ("floor", 1, 34), ("orientation", 1, 10)],
)
def test_feature_fills_its_range(sales, column, low, high):
    assert sales[column].dropna().between(low, high).all()
    assert np.ptp(sales[column].dropna()) > 0.95 * (high - low)


def test_age_is_right_skewed(sales):
    assert sales["age"].median() == 8
    assert sales["age"].skew() > 1


def test_prices(sales, house, least_squares):
    fit = least_squares(*house)
    assert sales["price"].min() > 100
    assert sales["price"][sales["area"].between(75, 95)].mean() == pytest.approx(425, abs=5)
    assert fit.w @ [85, 8, 17, 5.5] + fit.b == pytest.approx(425, abs=5)
    assert round(fit.r2, 3) == 0.892


def test_ex11_removes_the_curve_and_the_bands(course, house, least_squares):
    X, y = house
    bands = course.floor_bands(X[:, 2])
    small, medium, large = np.eye(3)[np.digitize(X[:, 0], [100, 225])].T
    groups = np.column_stack([small, medium, large, bands])
    plain = least_squares(X, y)
    better = least_squares(np.hstack([course.add_square(X, 0), bands]), y)

    before, after = (fit.residuals @ groups / groups.sum(axis=0) for fit in (plain, better))
    assert list(np.sign(before)) == [1, -1, 1, -1, 1, -1]
    assert np.abs(before).min() > 20
    assert np.abs(after).max() < 10
    assert round(better.r2, 3) == 0.955
