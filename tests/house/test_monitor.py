import numpy as np
import pytest


def market(seed, m, noise=40):
    rng = np.random.default_rng(seed)
    area, age, tilt = rng.uniform(50, 300, m), rng.lognormal(2, 0.8, m), rng.normal(size=m)
    price = 4 * area - 3 * age + 20 * tilt + rng.normal(0, noise, m)
    return {"area": area, "age": age, "tilt": tilt, "price": price}


@pytest.fixture
def ringing(gradkit, write_table):
    gradkit("train", write_table(**market(0, 500)))

    def ringing(sales, *flags, status=1):
        found = gradkit("monitor", write_table(**sales), *flags, "--json", status=status)
        return [f["feature"] or f["alarm"] for f in found["findings"] if f["status"] == "alarm"]

    return ringing


@pytest.mark.parametrize(("m", "noise"), [(10, 40), (100, 40), (300, 40), (300, 300)])
def test_stays_quiet_on_the_training_market(gradkit, write_table, m, noise):
    gradkit("train", write_table(**market(0, 500, noise)))
    outputs = [
        gradkit("monitor", write_table(**market(seed, m, noise)), "--quiet", status=None)
        for seed in range(1, 51)
    ]
    assert outputs.count("") >= 48


def test_drift(ringing):
    sales = market(1, 100)
    sales["price"] += 4 * 0.3 * sales["area"]
    sales["area"] *= 1.3
    assert ringing(sales) == ["area"]
    assert ringing(sales, "--drift", 0.6, status=0) == []
    del sales["price"]
    assert ringing(sales, "--drift-only") == ["area"]


def test_a_faded_fit_needs_the_three_newest_windows(ringing):
    old, new = market(1, 200), market(2, 300, noise=90)
    sales = {name: np.append(old[name], new[name]) for name in old}
    assert ringing(sales) == ["r_squared"]
    assert ringing(sales, "--newest-first", status=0) == []
    assert ringing(sales, "--min-r2", 0.5, status=0) == []
    assert ringing(sales, "--window", 200, status=0) == []


def test_errors_that_jump(ringing):
    sales = market(1, 20)
    sales["price"] += 300
    assert ringing(sales) == ["residuals"]
    assert ringing(sales, "--residual-factor", 9, status=0) == []


def test_a_table_without_prices_is_not_passed_as_healthy(ringing, gradkit, write_table):
    sales = market(1, 20)
    del sales["price"]
    assert "--drift-only" in gradkit("monitor", write_table(**sales), status=2)
