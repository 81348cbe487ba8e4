"""Checks ex11_features.py. Generated: there is nothing to edit here."""


def test_floor_bands(check):
    check("floor_bands")


def test_add_square(check):
    check("add_square")


def test_iqr_inliers(check):
    check("iqr_inliers")
