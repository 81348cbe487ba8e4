"""Checks ex02_loss.py. Generated: there is nothing to edit here."""


def test_predict(check):
    check("predict")


def test_loss(check):
    check("loss")
