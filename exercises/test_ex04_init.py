"""Checks ex04_init.py. Generated: there is nothing to edit here."""


def test_xavier_init(check):
    check("xavier_init")


def test_he_init(check):
    check("he_init")
