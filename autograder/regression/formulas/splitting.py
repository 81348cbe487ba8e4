"""Holding rows out for testing."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip

TEST_ROWS = Choice(
    lambda m, share: round(m * share),
    Slip(
        "test-size-truncated",
        lambda m, share: int(m * share),
        "rounds the number of test rows down, but it is rounded to the nearest",
    ),
    Slip(
        "test-size-rounded-up",
        lambda m, share: int(np.ceil(m * share)),
        "rounds the number of test rows up, as scikit-learn does, but here it is rounded to the "
        "nearest",
    ),
    Slip(
        "test-size-rounded-up",
        lambda m, share: m - int(m * (1 - share)),
        "rounds the number of training rows down, but it is the test rows that are rounded, to "
        "the nearest",
    ),
    Slip(
        "share-reversed",
        lambda m, share: m - round(m * share),
        "gives `test_share` of the rows to the training part: the two parts are swapped",
    ),
    Slip(
        "share-reversed",
        lambda m, share: m - int(m * share),
        "gives `test_share` of the rows to the training part: the two parts are swapped",
    ),
    Slip(
        "ignores-share",
        lambda m, share: round(m * 0.2),
        "always holds out a fifth, ignoring `test_share`",
    ),
    Slip(
        "ignores-share",
        lambda m, share: int(m * 0.2),
        "always holds out a fifth, ignoring `test_share`",
    ),
    Slip(
        "empty-test-part",
        lambda m, share: round(m * share) or m,
        "gives every row to the test part when it should get none: "
        "a slice from −0 is the whole array",
    ),
    Slip(
        "at-least-one-test-row",
        lambda m, share: max(round(m * share), 1),
        "holds out a row even when the share rounds to 0 rows",
    ),
    Slip(
        "test-size-off-by-one",
        lambda m, share: min(round(m * share) + 1, m),
        "holds out one row too many",
    ),
    Slip(
        "test-size-off-by-one",
        lambda m, share: max(round(m * share) - 1, 0),
        "holds out one row too few",
    ),
    Slip(
        "share-as-percent",
        lambda m, share: round(m * share / 100),
        "reads `test_share` as a percentage, but it is a share between 0 and 1",
    ),
    Slip(
        "rounds-the-share",
        lambda m, share: m * round(share),
        "rounds the share before multiplying by m",
    ),
)
