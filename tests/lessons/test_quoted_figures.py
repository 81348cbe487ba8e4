"""Figures in the lessons' prose, which no doctest covers, computed afresh."""

import numpy as np
import pytest


@pytest.fixture
def quotes(modules):
    def says(exercise, words):
        return words in " ".join(modules[exercise].__doc__.split())

    return says


@pytest.fixture
def scaled(course, house):
    X, _ = house
    return {
        "minmax": course.apply_scale(X, *course.fit_minmax(X)),
        "zscore": course.apply_scale(X, *course.fit_zscore(X)),
    }


@pytest.fixture
def train(course, house, scaled):
    def r2_and_losses(scale, lr0=0.5, k=0.0, steps=200, lam=0.0, start=(0, 0, 0, 0)):
        X, y = scaled[scale], house[1]
        w, b, losses = course.gradient_descent(X, y, np.array(start), 0.0, lr0, k, steps, lam)
        return f"{course.r_squared(y, course.predict(X, w, b)):.3f}", losses

    return r2_and_losses


def curvatures(X):
    A = np.column_stack([X, np.ones(len(X))])
    return np.linalg.eigvalsh(A.T @ A / len(X))


def test_best_line(quotes, least_squares):
    fit = least_squares(np.arange(1, 6), np.array([3, 5, 6, 10, 11]))
    loss = np.mean(fit.residuals**2) / 2
    assert quotes("ex01_line", f"is {fit.w[0]:.1f}·x + {fit.b:.1f}, and its loss is {loss:.2f}")


def test_every_start_ends_alike(quotes, course, train):
    rng = np.random.default_rng(0)
    for start in (np.zeros(4), course.xavier_init(4, rng), course.he_init(4, rng)):
        assert quotes("ex04_init", f"starts end at R² {train('zscore', start=start)[0]}")


@pytest.mark.parametrize("lam", [0, 0.1, 1])
def test_penalty_lowers_training_r_squared(quotes, train, lam):
    assert quotes("ex06_l2", f"--l2 {lam}` | {train('zscore', lam=lam)[0]} |")


def test_rate_limits(quotes, house, scaled):
    line, raw, zscore = (2 / curvatures(X)[-1] for X in (range(1, 6), house[0], scaled["zscore"]))
    assert quotes("ex07_descent", f"ex01 the limit is {line:.3f}")
    assert quotes("ex07_descent", f"{raw:.6f} as it stands, and {zscore:.2f} once")


def test_one_rate_arrives_and_the_other_explodes(train):
    assert train("zscore", lr0=1.8, steps=1000)[0] == "0.892"
    assert train("zscore", lr0=2.0, steps=1000)[1][-1] > 1e50


def test_popular_recipe_stops_short_on_a_healthy_curve(quotes, train):
    recipe, losses = train("minmax", 0.1, 0.005, 1000)
    longer, _ = train("minmax", 0.1, 0.005, 10_000)
    zscore, _ = train("zscore", 0.1, 0.005, 1000)
    assert quotes("ex08_prepare", f"R² {recipe}, {longer} and {zscore}")
    assert (np.diff(losses) < 0).all()
    assert losses[-100] - losses[-1] < 0.01 * losses[-1]


def test_flattest_directions(quotes, scaled):
    minmax, zscore = curvatures(scaled["minmax"])[0], curvatures(scaled["zscore"])[0]
    assert quotes("ex08_prepare", f"c = {minmax:.3f}, so about half")
    assert np.exp(-20 * minmax) == pytest.approx(0.5, abs=0.02)
    assert quotes("ex08_prepare", f"flattest has c = {zscore:.2f}")


def test_what_to_expect_of_the_house_model(quotes, course, house, sales, least_squares):
    fit = least_squares(*house)
    assert quotes("ex10_house", f"R² near {fit.r2:.2f}, and a weight for area near {fit.w[0]:.1f}")
    rng = np.random.default_rng(0)
    scores = [course.train_house_model(sales, "price", 0.2, rng).r2_test for _ in range(30)]
    assert 0.01 < np.std(scores) < 0.04
