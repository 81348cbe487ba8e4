"""Checks ex09_evaluate.py. Generated: there is nothing to edit here."""


def test_residuals(check):
    check("residuals")


def test_r_squared(check):
    check("r_squared")


def test_unscale(check):
    check("unscale")
