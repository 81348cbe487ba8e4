"""Checks ex08_prepare.py. Generated: there is nothing to edit here."""


def test_fit_medians(check):
    check("fit_medians")


def test_fill_missing(check):
    check("fill_missing")


def test_fit_minmax(check):
    check("fit_minmax")


def test_fit_zscore(check):
    check("fit_zscore")


def test_apply_scale(check):
    check("apply_scale")


def test_split(check):
    check("split")
