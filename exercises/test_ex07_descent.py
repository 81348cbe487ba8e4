"""Checks ex07_descent.py. Generated: there is nothing to edit here."""


def test_gradient_descent(check):
    check("gradient_descent")
