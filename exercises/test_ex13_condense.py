"""Checks ex13_condense.py. Generated: there is nothing to edit here."""


def test_mean_and_covariance(check):
    check("mean_and_covariance")


def test_condense(check):
    check("condense")
