"""Checks ex14_monitor.py. Generated: there is nothing to edit here."""


def test_drift_alarm(check):
    check("drift_alarm")


def test_r_squared_alarm(check):
    check("r_squared_alarm")


def test_residual_alarm(check):
    check("residual_alarm")
