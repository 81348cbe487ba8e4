"""The reference gives the known values, and keeps the promises of its docstrings."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

X = np.array([[1, 2], [2, 0], [3, 1]])
Y = np.array([4, 3, 8])
W = np.array([1, -0.5])


def test_line_after_a_thousand_steps(course):
    fitted = course.fit_line(np.arange(1, 6), np.array([3, 5, 6, 10, 11]), 0.01, 1000)
    assert_allclose(fitted, [2.1056062480285425, 0.6797596657640954], rtol=1e-12)


@pytest.mark.parametrize(
    ("w", "b", "predictions", "loss", "slopes", "moved"),
    [
        ([1, -0.5], 0.5, [0.5, 2.5, 3], 6.25, [-6.5, -4, -3], [1.65, -0.1, 0.8]),
        ([1.65, -0.1], 0.8, [2.25, 4.1, 5.65], 1.6325, [-2.2, -1.95, -1], [1.87, 0.095, 0.9]),
    ],
)
def test_worked_iteration(course, w, b, predictions, loss, slopes, moved):
    w = np.array(w)
    assert_allclose(course.predict(X, w, b), predictions)
    assert_allclose(course.loss(X, Y, w, b), loss)
    assert_allclose(np.hstack(course.gradient(X, Y, w, b)), slopes)
    assert_allclose(np.hstack(course.gradient_descent(X, Y, w, b, 0.1, 0, 1)), [*moved, loss])


def test_no_steps_give_the_start(course):
    w, b, losses = course.gradient_descent(X, Y, W, 0.5, 0.1, 0, 0)
    assert (list(w), b, len(losses)) == ([1, -0.5], 0.5, 0)
    assert course.fit_line(Y, Y, 0.1, 0) == (0, 0)


def test_descent_runs_on_through_an_explosion(course):
    with np.errstate(all="ignore"):
        losses = course.gradient_descent(X, Y, W, 0.5, 100, 0, 500, 0.1)[2]
    assert len(losses) == 500
    assert not np.isfinite(losses[-1])


def test_filling_nothing_still_copies(course):
    filled = course.fill_missing(X, np.zeros(2))
    assert_array_equal(filled, X)
    assert not np.shares_memory(filled, X)


def test_a_tiny_feature_is_not_a_constant_one(course):
    columns = np.array([[0.1, 0], [0.1, 1e-20], [0.1, 2e-20]])
    assert_allclose(course.fit_minmax(columns)[1], [1, 2e-20])
    assert_allclose(course.fit_zscore(columns)[1], [1, np.sqrt(2 / 3) * 1e-20])


@pytest.mark.parametrize(("share", "tested"), [(0, 0), (0.6, 2), (1, 3)])
def test_split_keeps_every_row_with_its_target(course, share, tested):
    X_train, y_train, X_test, y_test = course.split(X, Y, share, np.random.default_rng(0))
    rows = np.column_stack([np.vstack([X_train, X_test]), np.hstack([y_train, y_test])])
    assert X_test.shape == (tested, 2)
    assert sorted(rows.tolist()) == [[1, 2, 4], [2, 0, 3], [3, 1, 8]]


def test_every_partition_is_equally_likely(course):
    rng = np.random.default_rng(0)
    counts = Counter(
        frozenset(course.split(np.eye(4), np.arange(4), 0.5, rng)[3]) for _ in range(6000)
    )
    assert_allclose(list(counts.values()), [1000] * 6, rtol=0.15)
