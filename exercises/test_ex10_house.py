"""Checks ex10_house.py. Generated: there is nothing to edit here."""


def test_to_arrays(check):
    check("to_arrays")


def test_train_house_model(check):
    check("train_house_model")
