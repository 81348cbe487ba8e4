from fractions import Fraction as F

import pytest

from gradkit.handcalc.numbers import parse


@pytest.mark.parametrize(
    "text",
    [
        *("-1.5", "−1.5", "–1,5", "- 1.5", "(-1.5)", "-3/2", "3 / -2", "-1 1/2", "−1½", "-4.5/3"),
        *("-15e-1", "-1.50", "-1.5.", "-1,5;", "\u00a0-1.5\t", "－１．５", '"-1,5"', "-1.5…"),
    ],
)
def test_the_ways_to_write_a_number(text):
    assert parse(text).value == F(-3, 2)


@pytest.mark.parametrize(
    "text",
    ["", "-", "abc", "1/0", "1,2,3", "1, 2", "1 2", "2²", "nan", "inf", "1e999", "9" * 99, "1+1"],
)
def test_what_is_not_one_number(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("text", "exact", "accepted"),
    [
        ("1.63", "1.6325", True),
        ("1.632", "1.6325", True),
        ("1.633", "1.6325", True),
        ("1.6317", "1.6325", True),  # from squares rounded to two places
        ("0.33", "1/3", True),
        ("0.666", "2/3", True),
        ("0.026", "0.026458", True),
        ("1.6", "1.6325", False),
        ("2", "1.6325", False),
        ("1.64", "1.6325", False),
        ("1.6352", "1.6325", False),
        ("0.1", "0.095", False),
        ("0", "0.004", False),
        ("0.00", "0.004", False),
        ("6.251", "6.25", False),
        ("13/8", "1.6325", False),
    ],
)
def test_sensible_rounding(text, exact, accepted):
    assert parse(text).stands_for(F(exact)) is accepted
