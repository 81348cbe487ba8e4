"""From a table to arrays."""

import numpy as np

from gradkit.formulas.choice import Choice, Slip, Value, same
from regression.formulas.filling import fill_missing, fit_medians

FEATURES = Choice(
    lambda names, target: [name for name in names if name != target],
    Slip(
        "target-in-features",
        same,
        "leaves the target among the features, so a model could simply copy the answer",
    ),
    Slip(
        "drops-last-column",
        lambda names, target: names[:-1],
        "uses the last column as the target, but the target can be any column",
    ),
    Slip(
        "features-sorted",
        lambda names, target: sorted(set(names) - {target}),
        "puts the features in alphabetical order, but they must keep the table's order",
    ),
    Slip(
        "drops-first-column",
        lambda names, target: names[1:],
        "uses the first column as the target, but the target can be any column",
    ),
    Slip(
        "drops-similar-names",
        lambda names, target: [n for n in names if target not in n],
        "drops every column whose name contains the target's",
    ),
    Slip(
        "drops-similar-names",
        lambda names, target: [n for n in names if n not in target],
        "drops every column whose name is part of the target's: "
        "`in` on a string looks for a substring",
    ),
)
TARGET = Choice(
    lambda names, target: target,
    Slip(
        "target-is-last",
        lambda names, target: names[-1],
        "takes y from the last column instead of the one named by `target`",
    ),
    Slip(
        "target-is-first",
        lambda names, target: names[0],
        "takes y from the first column instead of the one named by `target`",
    ),
)
CELLS = Choice(
    lambda X, y: (X, y),
    Slip(
        "drops-missing-rows",
        lambda X, y: (X[~np.isnan(X).any(axis=1)], y[~np.isnan(X).any(axis=1)]),
        "drops the rows that have a NaN, but they must be kept, to be filled later",
    ),
    Slip(
        "nan-as-zero",
        lambda X, y: (np.nan_to_num(X), y),
        "turns NaN into 0, but it must stay NaN, to be filled later",
    ),
    Slip(
        "fills-before-split",
        lambda X, y: (fill_missing(X, fit_medians(X)), y),
        "fills the NaN from the whole table, which leaks the test rows: "
        "filling comes after the split",
    ),
    Slip(
        "fills-with-means",
        lambda X, y: (fill_missing(X, np.nanmean(X, axis=0)), y),
        "fills the NaN from the whole table, which leaks the test rows: "
        "filling comes after the split",
    ),
)


def to_arrays(table: Value, target: str) -> Value:
    names = list(table)
    X = np.column_stack([np.asarray(table[name], float) for name in FEATURES(names, target)])
    return CELLS(X, np.array(table[TARGET(names, target)], float))
