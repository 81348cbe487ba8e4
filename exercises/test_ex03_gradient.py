"""Checks ex03_gradient.py. Generated: there is nothing to edit here."""


def test_gradient(check):
    check("gradient")


def test_numerical_gradient(check):
    check("numerical_gradient")
