"""Columns of words as features, in training and afterwards."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from regression.house.exercise_code import using
from regression.house.model import Model
from regression.house.service import Service, create_app

EFFECTS = {"North": 60, "Old Town": -40, "Süd": 0}


def town(seed=0, m=300, noise=10, mix=(0.5, 0.3, 0.2)):
    rng = np.random.default_rng(seed)
    area, district = rng.uniform(50, 200, m).round(1), rng.choice([*EFFECTS], m, p=mix).tolist()
    price = 3 * area + [*map(EFFECTS.get, district)] + rng.normal(0, noise, m)
    return {"area": area, "district": district, "price": price}


def design(table):
    return np.c_[table["area"], np.equal.outer(table["district"], [*EFFECTS])]


def price_of(gradkit, *words):
    return gradkit("predict", "area=100", *words, "--json")


@pytest.mark.parametrize("flags", [(), ("--rate", 0.1, "--steps", 1000), ("--scale", "minmax")])
def test_reaches_least_squares_on_one_hot_columns(gradkit, write_table, flags):
    table = town()
    result = gradkit("train", write_table(**table), *flags, "--test-share", 0, "--json")
    slope, *levels = np.linalg.lstsq(design(table), table["price"])[0]
    for name, level in zip(EFFECTS, levels, strict=True):
        assert price_of(gradkit, f"district={name}")["prediction"] == pytest.approx(
            100 * slope + level
        )
    assert (result["features"], result["warnings"]) == (["area", "district"], [])
    assert "collinear" not in str(result["notes"])


def test_an_unknown_value_gets_the_average_effect_a_note_and_a_wider_range(gradkit, write_table):
    table = town()
    gradkit("train", write_table(**table), "--test-share", 0)
    known = {name: price_of(gradkit, f"DISTRICT= {name.upper()}") for name in EFFECTS}
    average = np.mean([known[name]["prediction"] for name in table["district"]])
    for words, note in [
        ((), "not given"),
        (["district=NA"], "not given"),
        (["district=a=b"], "'a=b'"),
    ]:
        found = price_of(gradkit, *words)
        assert found["prediction"] == pytest.approx(average)
        assert note in found["notes"][0]
        assert np.ptp(found["range"]) > 3 * np.ptp(known["North"]["range"])


def test_levels_come_from_the_training_rows_and_rare_ones_are_pooled(gradkit, write_table):
    table, order = town(), np.random.default_rng(0).permutation(300)
    for row in order[:20]:
        table["district"][row] = "Held Out"
    for row in order[-9:]:
        table["district"][row], table["price"][row] = f"Hamlet {row}", 3 * table["area"][row] + 200
    weights = gradkit("train", write_table(**table), "--json")["weights"]
    assert {*weights} == {"area", *(f"district={name}" for name in (*EFFECTS, "(other)"))}
    rare = price_of(gradkit, f"district=Hamlet {order[-1]}")
    assert (rare["prediction"], rare["notes"]) == (pytest.approx(500, abs=15), [])


def test_auto_chooses_the_penalty_with_the_least_leave_one_out_error(gradkit, write_table):
    table = town(m=40, noise=150)
    result = gradkit("train", write_table(**table), "--l2", "auto", "--test-share", 0, "--json")
    X, y = design(table) / [table["area"].std(), 1, 1, 1], table["price"]

    def ridge(rows, lam):
        Z, penalty = np.c_[X, np.ones(40)], np.diag([40 * lam] * 4 + [0])
        return Z @ np.linalg.solve(Z[rows].T @ Z[rows] + penalty, Z[rows].T @ y[rows])

    def error(lam):
        return sum((y[row] - ridge(np.arange(40) != row, lam)[row]) ** 2 for row in range(40))

    lam = result["l2"]
    assert error(lam) < min(error(lam * 1.8), error(lam / 1.8))
    found = gradkit("predict", "table.csv", "--json")["predictions"]
    assert found == pytest.approx(ridge(slice(None), lam))


def cycle(*values):
    return [values[row % len(values)] for row in range(300)]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("type", cycle("1Fam", "1Fam", "1Fam", "TwnhsE", "1Fam", "2fmCon"), "category"),
        ("style", cycle("1Story", "2Story"), "category"),
        ("rooms", cycle("1", "2", "3", "4", "Studio"), "category"),
        ("size", cycle("2 BHK", "3 BHK", "4 Bedroom"), "category"),
        ("lift", cycle("有", "无"), "category"),
        ("rooms", cycle("1 quarto", "2 quartos", "3 quartos"), "numbers"),
        ("month", [str(row) for row in range(300)], "numbers"),
        ("Order", [str(row + 1) for row in range(300)], "identifier"),
        ("Sıra", [str(row + 1) for row in range(300)], "identifier"),
        ("PID", [f"0{526301100 + 37 * row}" for row in range(300)], "identifier"),
        ("annonce", [str(2741332293 + 7919 * row) for row in range(300)], "identifier"),
        ("title", [f"Bright flat no {row % 200}" for row in range(300)], "text"),
        ("page", cycle("https://a.example/1", "https://a.example/2"), "text"),
        ("about", cycle("A lovely home. " * 6, "Call us today. " * 6), "text"),
        ("sold", cycle("3 Mar 2024", "4 Apr 2024"), "dates"),
        ("sold", cycle("2024-03-01", "2024-04-01"), "dates"),
        ("fee", [f"R$ {row}" if row % 3 == 0 else "isento" for row in range(300)], "mostly words"),
        ("city", cycle("Oslo"), "fewer than two"),
    ],
)
def test_tells_the_kinds_of_column_apart(gradkit, write_table, name, cells, kind):
    result = gradkit("train", write_table(**{name: cells}, **town()), "--json")
    assert (name in result["categories"]) == (kind == "category")
    assert (name in result["weights"]) == (kind == "numbers")
    if name not in result["features"]:
        assert any(f"column {name}: " in note and kind in note for note in result["notes"])


def test_codes_in_digits_can_be_the_only_category(gradkit, write_table):
    table = write_table(zip=cycle("0150", "7010"), price=np.tile([100, 300], 150))
    gradkit("train", table, "--categories", "zip")
    for code in ("0150", "150.0"):
        assert gradkit("predict", f"zip={code}", "--json")["prediction"] == pytest.approx(100)
    assert not gradkit("monitor", table, "--json")["alarm"]


def test_a_table_and_the_service_answer_like_predict(gradkit, write_table):
    gradkit("train", write_table(**town()))
    north, average = price_of(gradkit, "district=North"), price_of(gradkit)
    gradkit("predict", write_table(district=["north", "=1+1"], area=[100, 100]), "--out", "out.csv")
    usual, odd = csv.DictReader(Path("out.csv").read_text("utf-8").splitlines())
    assert [float(usual["low"]), float(usual["high"])] == pytest.approx(north["range"])
    assert float(odd["predicted price"]) == pytest.approx(average["prediction"])
    assert odd["district"] == "'=1+1"
    with using() as code:
        client = create_app(Service(Model.load(Path("model")), code)).test_client()

        def ask(**fields):
            return client.post("/predict", data=json.dumps({"area": 100, **fields})).json

        assert ask(District="North") == {"price": north["prediction"], "range": north["range"]}
        assert ask() == ask(district=None)
        assert (ask()["price"], ask()["notes"]) == (average["prediction"], average["notes"])
        assert "must be text" in ask(district=[])["error"]
        assert client.get("/health").json["categories"] == {"district": [*EFFECTS]}


def test_monitor_watches_the_mix_of_a_category(gradkit, write_table):
    gradkit("train", write_table(**town()))
    assert not any(gradkit("monitor", write_table(**town(s, 20)), "--quiet") for s in range(10))
    assert "'Süd' in 7" in gradkit(
        "monitor", write_table(**town(1, mix=(0.2, 0.05, 0.75))), status=1
    )
    sales = town(1) | {"district": cycle("North", "Moon", "Mars")}
    assert "a new value in 67%" in gradkit("monitor", write_table(**sales), status=1)
    del sales["district"]
    assert "given in no sale" in gradkit("monitor", write_table(**sales), "--drift-only")
