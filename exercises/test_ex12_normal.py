"""Checks ex12_normal.py. Generated: there is nothing to edit here."""


def test_add_ones(check):
    check("add_ones")


def test_normal_equation(check):
    check("normal_equation")
