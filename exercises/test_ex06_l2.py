"""Checks ex06_l2.py. Generated: there is nothing to edit here."""


def test_l2_penalty(check):
    check("l2_penalty")


def test_l2_gradient(check):
    check("l2_gradient")
