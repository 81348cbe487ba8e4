"""Checks ex01_line.py. Generated: there is nothing to edit here."""


def test_line_loss(check):
    check("line_loss")


def test_line_gradient(check):
    check("line_gradient")


def test_fit_line(check):
    check("fit_line")
