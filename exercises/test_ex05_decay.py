"""Checks ex05_decay.py. Generated: there is nothing to edit here."""


def test_decayed_rate(check):
    check("decayed_rate")


def test_decay_constant(check):
    check("decay_constant")
