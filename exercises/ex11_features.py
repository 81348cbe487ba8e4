"""# Better features

Descent finds the best weights for the columns that you give it. If the residuals still show a
pattern, more steps will not help. You need better columns.

Our model is called **linear** because it multiplies each column by a weight, and adds. But a column
can be anything that you compute from the data. So the model can learn jumps and curves, and your
training code stays the same.

## Bands

One weight for `floor` says that each floor adds the same amount to the price. But buyers think of
low, middle and high floors. We call each such group a **band**, and give it its own weight.

![What the floor adds to the price, when the other features are taken away. One weight can only draw
a line. Switch to three bands: that model uses your function.](figure:bands)

Each band gets a column. It holds 1 if the home is in that band, and 0 if not. This is called
**one-hot encoding**.

| Floor | Low (1–11) | Middle (12–22) | High (23–34) |
| --- | --- | --- | --- |
| 11 | 1 | 0 | 0 |
| 12 | 0 | 1 | 0 |
| 30 | 0 | 0 | 1 |

The three columns always add up to 1. So you could add 10 to all three weights and take 10 from the
bias, and no prediction would change. Only the differences between the bands matter. That is why
people often leave one band out, and compare the others with it.

## A squared feature

Residuals in a U say that the truth bends. Add a column with the square of the area, and the model
can bend too.

![A line is too low at both ends. Add the squared area, and see the U in the residuals go
away. The model with the square uses your function.](figure:bend)

Say that area has the weight 1, and area² has the weight 0.01. Going from 100 to 101 m² adds about 3
to the price. Going from 200 to 201 m² adds about 5.

$$
p = w₁·area + w₂·area² + b
$$

The price of one more m² is the derivative, w₁ + 2·w₂·area. It now depends on the area.

Square first, and scale afterwards. The checks use only small integers, but with real data, turn
integers into floats before you square them. A NumPy integer has a largest value, and gives no
warning when it passes it. With 32 bits, 50,000² comes out negative.

## Too many features

If three bands are good, are fifty better? Each new column lets the model follow the training rows
more closely. In the end it follows their noise. This is the overfitting of
[lesson 6](../exercises/ex06_l2.py).

![Here the area is cut into bands, with 40 training homes. Add bands. The training R² climbs to 1.
The test R² climbs at first, and then falls.](figure:overfitting)

Here is the same experiment in numbers. Each band predicts the mean price of its training homes. A
"miss" is the size of a residual. Try other counts of bands, up to 40.

    >>> data = np.genfromtxt("data/house_data.csv", delimiter=",", skip_header=1)
    >>> area, price = data[:, 0], data[:, 4]
    >>> for count in (1, 4, 10, 40):
    ...     groups = np.array_split(np.argsort(area[:40], kind="stable"), count)
    ...     borders = [(area[a[-1]] + area[b[0]]) / 2 for a, b in zip(groups, groups[1:])]
    ...     means = np.array([price[rows].mean() for rows in groups])
    ...     miss = np.abs(price - means[np.digitize(area, borders)])
    ...     print(f"bands {count}: training {miss[:40].mean():.0f}, test {miss[40:].mean():.0f}")
    bands 1: training 233, test 244
    bands 4: training 90, test 91
    bands 10: training 66, test 79
    bands 40: training 1, test 90

So keep a new feature only if it helps on rows that the model has not seen. More rows, fewer
features and a penalty all reduce overfitting.

## Outliers

An **outlier** is a value far from the others, such as a price with an extra 0. The loss squares
each error, so one outlier can count more than hundreds of good rows.

The mean and the standard deviation are bad tools for finding it, because it pulls both toward
itself. **Quartiles** hardly move. A quarter of the values are under the first quartile, Q1. A
quarter are over the third, Q3. The distance between them is the **IQR**.

![We keep the values between the two limits. Make k larger, and the limits move apart. Which k drops
only the two far values?](figure:limits)

For 1, 2, 3, 4, 50 we have Q1 = 2 and Q3 = 4, so the IQR is 2. Go 1.5 times the IQR further on each
side. The limits are 2 − 3 = −1 and 4 + 3 = 7, so 50 is an outlier.

$$
IQR = Q3 − Q1
lowest = Q1 − k·IQR
highest = Q3 + k·IQR
$$

This k is usually 1.5. It is not the k of decay.

Drop outliers from the training rows only. Without its hard rows, the test would make the model look
better than it is. And look at what you drop: a very large home is unusual, but it is not a mistake.

## The NumPy that you need

A comparison gives an array of `True` and `False`, called **booleans**. `&` means "and". Put each
comparison in brackets. `np.column_stack` puts arrays side by side, as columns.

    >>> v = np.array([1, 2, 3, 4, 50])
    >>> between = (v > 1) & (v < 4)
    >>> print(between, between.astype(float))
    [False  True  True False False] [0. 1. 1. 0. 0.]
    >>> print(np.column_stack([v[:2], 10 * v[:2]]))
    [[ 1 10]
     [ 2 20]]

`table[:, 1]` is column 1 of a table, counted from 0. The quartiles are the 25th and the 75th
**percentile**: 25% and 75% of the values lie under them.

    >>> print(np.percentile(np.array([1, 2, 3, 4, 50]), 75))
    4.0

## Try it

Which prices in the house data count as outliers? Are they mistakes, or only large homes? Try k = 1
and k = 3.

    >>> data = np.genfromtxt("data/house_data.csv", delimiter=",", skip_header=1)
    >>> kept = np.array(iqr_inliers(data[:, 4], 1.5))
    >>> print("prices:", data[~kept, 4])
    prices: [1491.7 1350.6 1461.9 1475.3 1484.3 1363.5 1463.4 1592.  1468.1 1687.8
     1453.2 1557.2]
    >>> print("areas: ", data[~kept, 0])
    areas:  [261.6 253.9 270.6 270.  283.2 249.4 275.5 287.  264.1 295.2 279.2 278.9]
"""

import numpy as np


def floor_bands(floor: np.ndarray) -> np.ndarray:
    """One-hot columns for the floors 1–11, 12–22 and 23–34, in that order.

    `floor` is `(m,)`. It holds whole numbers from 1 to 34, as integers or
    floats. The result holds zeros and ones. Its shape is `(m, 3)`, even
    when a band has no home in it.

    >>> floor_bands(np.array([11, 12, 30])).astype(int).tolist()
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def add_square(X: np.ndarray, column: int) -> np.ndarray:
    """A new `(m, n + 1)` array: `X`, and then the square of one of its
    columns.

    `column` counts from 0.

    >>> add_square(np.array([[2, 5], [3, 7]]), 0).astype(int).tolist()
    [[2, 5, 4], [3, 7, 9]]
    """
    # YOUR CODE HERE
    raise NotImplementedError


def iqr_inliers(values: np.ndarray, k: float = 1.5) -> np.ndarray:
    """`(m,)` booleans: True for each value from Q1 − k·IQR to Q3 + k·IQR,
    both ends included.

    `values` is `(m,)`, and has no NaN. Find the quartiles as NumPy does by
    default, which is called linear interpolation. In the example, Q1 = 2
    and Q3 = 4, so values from −1 to 7 are kept.

    >>> iqr_inliers(np.array([3, 1, 50, 2, 4])).tolist()
    [True, True, False, True, True]
    """
    # YOUR CODE HERE
    raise NotImplementedError
