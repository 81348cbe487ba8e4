import csv
import json
from pathlib import Path

import pytest

from regression.house.location import HOUSE_DATA

HOUSE = ("area=120.5", "age=3", "floor=24", "orientation=9")


def test_one_house_follows_the_printed_weights(gradkit):
    trained = gradkit("train", "--floor-bands", "--square", "area", "--json")
    terms = {"area": 120.5, "age": 3, "orientation": 9, "area^2": 120.5**2, "floor 23-34": 1}
    price = trained["intercept"] + sum(trained["weights"][t] * v for t, v in terms.items())
    found = gradkit("predict", *HOUSE, "--json")
    assert (found["prediction"], found["notes"]) == (pytest.approx(price), [])
    assert found["range"][0] < price < found["range"][1]


def test_a_table_gives_the_same_as_its_houses(gradkit):
    gradkit("train")
    table = "Flats\nID;Floor;AREA;age;orientation\n=1+1;24;120,5;3;9\nb;24;900;;9\n"
    Path("new.csv").write_text(table, "utf-8")
    gradkit("predict", "new.csv", "--out", "priced.csv")
    usual, odd = csv.DictReader(Path("priced.csv").read_text("utf-8").splitlines())
    expected = gradkit("predict", *HOUSE, "--json")["prediction"]
    assert float(usual["predicted price"]) == pytest.approx(expected)
    assert (usual["line"], usual["ID"], usual["note"]) == ("3", "'=1+1", "")
    assert "area 900 is outside the training range" in odd["note"]
    assert "age is missing" in odd["note"]
    assert "overwrite" in gradkit("predict", "new.csv", "--out", "new.csv", status=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (HOUSE[1:], "No value for area"),
        ((*HOUSE, "size=3"), "'size=3'"),
        ((*HOUSE, "AGE=4"), "twice"),
        (("area=inf", *HOUSE[1:]), "finite"),
        (("area=1,250", *HOUSE[1:]), "'1,250'"),
        (("absent.csv",), "absent.csv"),
        ((*HOUSE, "--model", "elsewhere"), "no model"),
    ],
)
def test_refuses_a_bad_house(gradkit, words, cause):
    gradkit("train")
    assert cause in gradkit("predict", *words, status=2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "Upgrade"),
        ({"weights": {}}, "'area' is missing"),
        ({"intercept": float("nan")}, "not a finite number"),
        ({"features": 3}, "damaged"),
        ({"ranges": {"at": [1], "below": [], "above": []}}, "damaged"),
    ],
)
def test_refuses_a_damaged_model(gradkit, change, cause):
    gradkit("train")
    path = Path("model/model.json")
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | change), "utf-8")
    assert cause in gradkit("predict", *HOUSE, status=2)


def test_out_never_replaces_a_models_files_or_an_input(gradkit):
    gradkit("train")
    gradkit("train", "--out", "other")
    Path("new.csv").write_text("area,age,floor,orientation\n120,3,24,9\n", "utf-8")
    before = {path: path.read_bytes() for path in Path().glob("*/*")}
    for out in [*before, "other/../model/failed-run.html"]:
        assert "would overwrite" in gradkit("predict", "new.csv", "--out", out, status=2)
    assert "would overwrite" in gradkit("train", "model/report.html", status=2)
    assert {path: path.read_bytes() for path in Path().glob("*/*")} == before
    for _ in range(2):
        gradkit("predict", "new.csv", "--out", "model/priced.csv")


def test_a_model_from_the_first_version_predicts_as_it_did(gradkit):
    old = Path(__file__).with_name("model-0.1.0.json")
    found = gradkit("predict", *HOUSE, "--model", old, "--json")
    assert found["prediction"] == pytest.approx(572.1510906650279, rel=1e-14)
    assert (found["range"], found["notes"]) == (None, [])
    assert gradkit("predict", *HOUSE, "--model", old) == "price 572.15109\n"
    assert not gradkit("monitor", HOUSE_DATA, "--model", old, "--json")["alarm"]
