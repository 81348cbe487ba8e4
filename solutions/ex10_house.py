"""# The house-price model

Now you use everything together, and train a model on a table of home sales. There is no new maths.
Your work is to call your own functions in the right order, on the right rows.

## The data

`data/house_data.csv` holds 500 sales. They are simulated: a program made them up.

| Column | What it holds |
| --- | --- |
| `area` | the size of the home, in m² |
| `age` | its age in years; three cells are empty |
| `floor` | the floor that it is on |
| `orientation` | a score from 1 to 10 for the direction that it faces |
| `price` | the target, in units of 10,000 yuan |

![The first 150 homes. Look at the price against each feature. Which feature tells you the
most?](figure:sales)

The model has one weight for each feature:

$$
price ≈ w₁·area + w₂·age + w₃·floor + w₄·orientation + b
$$

A weight is what one more unit of its feature adds to the price, when the other features stay the
same. If w₁ is 4.5, then 10 m² more add 45 units, or 450,000 yuan.

## The plan

| Stage | Use | Remember |
| --- | --- | --- |
| 1. split | `to_arrays`, `split` | do this before anything is learned |
| 2. fill | `fit_medians`, `fill_missing` | the training medians fill both parts |
| 3. scale | `fit_zscore`, `apply_scale` | fit on the filled training rows only |
| 4. start | `xavier_init` | one weight for each feature; the bias is 0 |
| 5. descend | `decay_constant`, `gradient_descent` | scaled training rows, no penalty |
| 6. unscale | `unscale` | now w and b belong to unscaled rows |
| 7. judge | `predict`, `r_squared` | each part gets its own R² |

Return the results in a `HouseModel`, which is written for you. It is a tuple whose entries also
have names, such as `model.w`. To make one, call it with its six values in order, or by name:
`HouseModel(w=…, b=…, r2_train=…, …)`.

## Choosing the rate and the steps

The checks use tables that you have not seen. So do not just try numbers until this table works. Use
what you know about the bowl.

With z-scores, and features that are not related at all, the curvature is 1 in every direction.
Related features make some curvatures larger and others smaller. The n curvatures always add up to
n. In our tables the features are only a little related, and the curvatures lie between about 0.25
and 2.5.

- **The rate.** By [lesson 7](../exercises/ex07_descent.py), the limit is 2 / 2.5 = 0.8. Stay well
  under it: take a rate of 0.4 or less.
- **The steps.** By [lesson 8](../exercises/ex08_prepare.py), the share exp(−c·S) of the way is
  left, where S is the sum of the rates. With c = 0.25 and S = 40, that is 0.00005. So let the rates
  add up to 40 or more.
- **The decay.** Use little or none, so that the sum is large enough.

If you know nothing about a table, a rate under 2 / n is always safe, for n of 2 or more. You then
need more steps. To test your choice, double the steps. If the training R² changes, you were not at
the bottom.

## What to expect

Expect a training R² near 0.89, and a weight for area near 4.5. The test R² comes from only 100
rows, so it changes by about 0.02 when other rows are chosen.

![The test rows of a trained model. Here we kept 200 rows for the test, to show more dots. The
predictions are good, but the residuals form a U. Your function may choose other test rows, so look
for the same shape.](figure:trained)

The model predicts too little for the cheapest and the most expensive homes, and too much in
between. That is because the price bends upward with area. No rate or number of steps can fix it.
You need better features, and [lesson 11](../exercises/ex11_features.py) makes them.

## The pandas that you need

pandas is a library for tables whose columns have names. Such a table is a `DataFrame`.

    >>> pets = pd.DataFrame({"legs": [4, 2], "kg": [30, 1], "years": [5, 3]})
    >>> print(pets["kg"].to_numpy(dtype=float))
    [30.  1.]
    >>> print(list(pets.drop(columns="kg").columns))
    ['legs', 'years']
    >>> print(list(pets.columns))
    ['legs', 'kg', 'years']

`drop` makes a new table, and the old one keeps its column. `to_numpy` turns a column or a whole
table into an array. Do not use `pop`, `del` or `inplace=True`, because they change the caller's
table.

## Try it

Train your model on the house data. Then change the seed, and see how much the weights and the test
R² move.

    >>> sales = pd.read_csv("data/house_data.csv")
    >>> model = train_house_model(sales, "price", 0.2, np.random.default_rng(0))
    >>> print("weights:", np.round(model.w, 1))
    weights: [ 4.4 -2.5  1.6  9.2]
    >>> print(f"R2: training {model.r2_train:.2f}, test {model.r2_test:.2f}")
    R2: training 0.90, test 0.88

Your numbers may differ a little, if your `split` chooses other rows.

You have now built a whole model from nothing. You can go on to lesson 11, or go straight to
[pricing a home](../reading/pricing.md).
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ex02_loss import predict
from ex04_init import xavier_init
from ex05_decay import decay_constant
from ex07_descent import gradient_descent
from ex08_prepare import apply_scale, fill_missing, fit_medians, fit_zscore, split
from ex09_evaluate import r_squared, unscale


class HouseModel(NamedTuple):
    """A trained model, and how well it did."""

    w: np.ndarray  # (n,), in the table's own units and column order
    b: float  # in the target's own units
    r2_train: float
    r2_test: float
    y_test: np.ndarray  # the targets of the test rows
    y_pred: np.ndarray  # the predictions for those rows, in the same order


def to_arrays(table: pd.DataFrame, target: str) -> tuple[np.ndarray, np.ndarray]:
    """`(X, y)` as NumPy arrays of floats, with shapes (m, n) and (m,).

    `y` is the column named `target`, which may be anywhere in the table.
    `X` is all the other columns, in the table's order. There may be only
    one. Every column holds numbers. Keep all the rows in their order, and
    keep NaN as NaN. Do not change the table.

    >>> table = pd.DataFrame({"area": [85, 60], "price": [425, 310], "age": [8, np.nan]})
    >>> X, y = to_arrays(table, "price")
    >>> print(*X[0], "|", *X[1], "|", *y)
    85.0 8.0 | 60.0 nan | 425.0 310.0
    """
    ### BEGIN SOLUTION
    features = table.drop(columns=target)
    return features.to_numpy(dtype=float), table[target].to_numpy(dtype=float)
    ### END SOLUTION


def train_house_model(
    table: pd.DataFrame, target: str, test_share: float, rng: np.random.Generator
) -> HouseModel:
    """Train by gradient descent, with no penalty, to predict the column
    named `target`.

    Choose `round(m * test_share)` random rows as test rows. In both parts,
    fill each NaN with its column's median over the training rows. Learn
    nothing from the test rows: with the same seed, changing their values
    must not change w or b. Draw only from `rng`, and do not change the
    table.

    The w and b that you return are for filled, unscaled features.
    `r2_train` and `r2_test` are their R² on the two parts. `y_pred` holds
    their predictions for the rows of `y_test`.

    You choose the rate, the decay and the steps. The training R² must come
    within 0.00001 of the best that any w and b can reach, in a few seconds
    at most. This must work for any table like the house data:

    - It has 60 to 300 rows, or more. Both parts have several rows. No row should be dropped.
    - It has 2 to 6 features, which are a little correlated and have very different units.
    - The columns may have any names, and the target may have any units.
    - The features have some NaNs. The target has none.

    >>> rng = np.random.default_rng(0)
    >>> table = pd.DataFrame({"area": rng.uniform(50, 300, 60), "age": rng.uniform(1, 40, 60)})
    >>> table["price"] = 5 * table["area"] - 2 * table["age"] + 30
    >>> model = train_house_model(table, "price", 0.2, rng)
    >>> print(f"{model.w[0]:.1f} {model.w[1]:.1f} {model.b:.0f} {model.r2_test:.3f}")
    5.0 -2.0 30 1.000
    >>> len(model.y_test)
    12
    """
    ### BEGIN SOLUTION
    X_train, y_train, X_test, y_test = split(*to_arrays(table, target), test_share, rng)

    medians = fit_medians(X_train)
    X_train, X_test = fill_missing(X_train, medians), fill_missing(X_test, medians)
    offset, scale = fit_zscore(X_train)
    X_scaled = apply_scale(X_train, offset, scale)

    lr0, steps = 0.4, 120
    k = decay_constant(lr0, 0.3, steps)
    start = xavier_init(X_train.shape[1], rng)
    w, b, _ = gradient_descent(X_scaled, y_train, start, 0.0, lr0, k, steps)

    w, b = unscale(w, b, offset, scale)
    y_pred = predict(X_test, w, b)
    r2_train = r_squared(y_train, predict(X_train, w, b))
    return HouseModel(w, b, r2_train, r_squared(y_test, y_pred), y_test, y_pred)
    ### END SOLUTION


def main() -> None:
    """Train on the house data and print the model. This part is written for you."""
    table = pd.read_csv(Path(__file__).resolve().parent.parent / "data" / "house_data.csv")
    model = train_house_model(table, "price", 0.2, np.random.default_rng(0))

    print("Price in units of 10,000 yuan, per unit of each feature:")
    for name, weight in zip(table.columns.drop("price"), model.w, strict=True):
        print(f"  {name:<12}{weight:9.3f}")
    print(f"  {'intercept':<12}{model.b:9.3f}")
    print(f"R^2 on {len(table) - len(model.y_test)} training rows: {model.r2_train:.4f}")
    print(f"R^2 on {len(model.y_test)} test rows: {model.r2_test:.4f}")


if __name__ == "__main__":
    main()
