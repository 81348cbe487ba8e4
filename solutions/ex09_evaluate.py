"""# Judging a fit

Is a loss of 4,000 good or bad? You cannot tell, because it depends on the units. In this lesson you
ask three better questions. Where is the model wrong? How much does it explain? What do its weights
say?

## Where is the model wrong?

A **residual** is the target minus the prediction. A **residual plot** has one dot for each row. The
prediction, or one feature, goes across. The residual goes up. If the model has learned all that it
can, the plot shows only noise.

![Turn the line. When it fits, the residuals lie evenly around 0. When it does not, they show a
pattern.](figure:residual_plot)

A home sold for 400, and the model predicted 350. The residual is 400 − 350 = 50. It is positive, so
the prediction was too low.

$$
residual = y − p
$$

The code calls the predictions `y_pred`. Take care with the sign. It is the opposite of the error r
that you used for the gradient. This sign is the usual one in statistics.

![Six residual plots. Only the first is healthy. Try to say what is wrong in each of the others
before you read the table.](figure:gallery)

| The dots form | Why | What to do |
| --- | --- | --- |
| an even cloud | only noise is left | nothing |
| a U, or a U upside down | the truth bends, and the model does not | add a squared feature |
| groups | groups of rows differ | give each group a column |
| a widening cloud | errors grow with the prediction | trust large ones less; try ln y |
| a few far dots | unusual rows, or typing mistakes | look at those rows |
| a sloping cloud | descent stopped early, or λ is large | look at the rate, k and λ |

[Lesson 11](../exercises/ex11_features.py) shows how to add such columns.

## How much does it explain?

The simplest model ignores the features, and always predicts the mean of y. The score **R²** ("R
squared") compares your model with that one. 1 is perfect. 0 is no better than the mean. Less than 0
is worse than the mean.

![At w = 0 the line is the mean, and R² is 0. Turn the line to find the highest R². Then turn it the
wrong way, and R² goes under 0.](figure:score)

Take the targets 1, 2, 3 and the predictions 1, 2, 4. The squared residuals add up to 1. Always
predicting the mean, 2, gives 1 + 0 + 1 = 2. The model removes half of that, so R² = 1 − 1 / 2 =
0.5.

$$
R² = 1 − (Σ (y − p)²) / (Σ (y − mean)²)
$$

Why the name? A **correlation** is a number from −1 to 1 that says how closely two columns follow a
line. For the best linear fit, on its own training rows, R² is the square of the correlation between
y and p. For other predictions it need not be, so always use the formula. You cannot swap y and p in
it.

A training R² far above the test R² is a sign of overfitting. And a high R² can still hide a
pattern, so always look at the residuals too.

## What do its weights say?

You trained on scaled features. So the weight for area is not a price for one m². It is the price
for one scaled unit, such as one standard deviation. To read the weights, turn them back into real
units.

![The same line, on scaled areas and on real areas. Change the scaled weight. The two lines always
give the same prices, but their w and b are different numbers.](figure:real_units)

Say that area has the offset 100 and the scale 40, and training gave w = 200 and b = 520. So 40 m²
add 200 to the price, and one m² adds 200 / 40 = 5. The 520 is the price at 100 m². At 0 m², the
line is at 520 − 5·100 = 20. The real weight is 5, and the real bias is 20.

For the formula, put the scaling into the prediction:

$$
p = Σ wⱼ · (xⱼ − offsetⱼ) / scaleⱼ + b
$$

Now multiply out the brackets. What multiplies xⱼ is the real weight w′ⱼ. The rest is the real bias
b′.

$$
w′ⱼ = wⱼ / scaleⱼ
b′ = b − Σ w′ⱼ·offsetⱼ
$$

Do it once [on paper](../handcalc/scaling.md).

## The NumPy that you need

`-` and `/` work entry by entry. Between two 1-D arrays, `@` multiplies the pairs and adds them up:

    >>> u, v = np.array([6, 8]), np.array([2, 4])
    >>> print(u / v, u - np.mean(u))
    [3. 2.] [-1.  1.]
    >>> print(u @ v, np.sum(u * v))
    44 44

## Try it

See overfitting in R². This model only remembers: it predicts the price of the training home with
the nearest area. It is perfect on the training rows. On the test rows, it loses to a simple line.
Change `count`, the number of training rows.

    >>> data = np.genfromtxt("data/house_data.csv", delimiter=",", skip_header=1)
    >>> area, price, count = data[:, 0], data[:, 4], 30
    >>> nearest = np.abs(area[:, None] - area[:count]).argmin(axis=1)  # for each home
    >>> for name, p in (("memory", price[nearest]), ("line", 4.5 * area + 35)):
    ...     seen, new = r_squared(price[:count], p[:count]), r_squared(price[count:], p[count:])
    ...     print(f"{name}: training {seen:.2f}, test {new:.2f}")
    memory: training 1.00, test 0.83
    line: training 0.88, test 0.88
"""

import numpy as np


def residuals(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """The targets minus the predictions, with shape (m,). Positive means
    "predicted too low".

    `y` and `y_pred` are (m,) and may hold integers. m may be 1.

    >>> print(*residuals(np.array([4, 3, 8]), np.array([3.5, 4, 8])))
    0.5 -1.0 0.0
    """
    ### BEGIN SOLUTION
    return np.asarray(y - y_pred)
    ### END SOLUTION


def r_squared(y: np.ndarray, y_pred: np.ndarray) -> float:
    """R² = 1 − Σ(y − y_pred)² / Σ(y − mean y)², as one number.

    `y` and `y_pred` are (m,) and may hold integers. A fit that is worse
    than the mean has a negative R²: do not clip it. Add no tiny number
    before you divide, because y may be very small itself. R² has no value
    when `y` is constant, and no check asks for that.

    >>> y = np.array([1, 2, 3])
    >>> print(f"{r_squared(y, np.array([1, 2, 4])):.2f} {r_squared(y, np.array([3, 2, 1])):.2f}")
    0.50 -3.00
    """
    ### BEGIN SOLUTION
    unexplained = np.sum(residuals(y, y_pred) ** 2)
    total = np.sum((y - np.mean(y)) ** 2)
    return float(1 - unexplained / total)
    ### END SOLUTION


def unscale(
    w: np.ndarray, b: float, offset: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, float]:
    """The real `(w, b)`: on unscaled features, they predict what the given
    ones do on scaled ones.

    The features were scaled as (X − offset) / scale. The target was not
    scaled. `w`, `offset` and `scale` are (n,) and may hold integers. n may
    be 1, and no scale is 0. Return a new array of shape (n,), and a number.

    >>> w, b = unscale(np.array([10, 6]), 100, np.array([50, 2]), np.array([4, 3]))
    >>> print(f"{w[0]:.1f} {w[1]:.1f} {b:.1f}")
    2.5 2.0 -29.0
    """
    ### BEGIN SOLUTION
    per_unit = w / scale
    return per_unit, float(b - per_unit @ offset)
    ### END SOLUTION
