"""# Judging a fit

A loss of 4,000 may be good or bad: it depends on the units. This exercise gives you three better
ways to look at a model: what it gets wrong, how much it explains, and what its weights mean.

## Residuals

    residual = y − y_pred

In words: truth minus prediction, which is positive where the model guesses too low. Mind the sign.
It is the custom in statistics, and the opposite of the error r that you used for the gradient.

To make a residual plot, draw a dot for each row, with its prediction (or one feature) across and
its residual up. If the model has caught all there is to catch, only noise is left.

| The dots form | What it means | What to do |
| --- | --- | --- |
| an even, shapeless band around 0 | no pattern is left to use | nothing |
| a U or an arch | the truth curves, and the model is straight | add a squared feature (ex11) |
| steps along one feature | groups of rows differ | give each group a column (ex11) |
| a funnel | errors grow with the prediction | trust large predictions less; try log y |
| a few far from the rest | unusual or mistyped rows | look at those rows |
| a tilted band | descent stopped short, or λ held it back | check the rate, the decay and λ |

## R²

The laziest model ignores the features and always guesses the mean of y. R² compares you with it:

    R² = 1 − Σ(y − y_pred)² / Σ(y − mean y)²

In words: the share of the lazy model's squared error that yours removes. 1 is perfect, 0 is no
better than the mean, and below 0 is worse. Despite its name it is not the square of anything, and
the two arguments cannot be swapped. A training R² far above the test R² is a sign of overfitting.
A high R² can still hide a pattern, so always look at the residuals too.

## Weights in real units

A weight learned on scaled data is often read out as a price per m². It is not one. It is the price
of one scaled unit, a whole standard deviation or a whole range. To get back to real units, put the
scaling into the prediction and multiply out:

    p = Σ wⱼ·(xⱼ − offsetⱼ) / scaleⱼ + b
      = Σ (wⱼ / scaleⱼ)·xⱼ + ( b − Σ wⱼ·offsetⱼ / scaleⱼ )

In words: a real weight is the scaled weight over its column's scale. The real bias is the old one
less the sum of each real weight times its offset. Here the price is exactly 5 per m², plus 20:

    >>> from ex07_descent import gradient_descent
    >>> from ex08_prepare import apply_scale, fit_zscore
    >>> X, y = np.array([[60], [140]]), np.array([320, 720])
    >>> scaling = fit_zscore(X)
    >>> w, b, _ = gradient_descent(apply_scale(X, *scaling), y, np.zeros(1), 0.0, 0.5, 0.0, 50)
    >>> print(f"{w[0]:.1f} {b:.1f}")
    200.0 520.0
    >>> w, b = unscale(w, b, *scaling)
    >>> print(f"{w[0]:.1f} {b:.1f}")
    5.0 20.0

On paper: `gradkit handcalc show scaling`.

## From maths to NumPy

| Maths | NumPy |
| --- | --- |
| subtract or divide, entry by entry | `-` and `/` on whole arrays |
| mean y | `np.mean` |
| a sum of squares | `** 2`, then `np.sum` |
| a sum of products of two vectors | `@`, or `*` and then `np.sum` |
"""

import numpy as np


def residuals(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Truth minus prediction, shape (m,): positive where the model guesses too low.

    `y` and `y_pred` are (m,) and may hold integers; m may be 1.

    >>> print(*residuals(np.array([4, 3, 8]), np.array([3.5, 4, 8])))
    0.5 -1.0 0.0
    """
    # YOUR CODE HERE
    raise NotImplementedError


def r_squared(y: np.ndarray, y_pred: np.ndarray) -> float:
    """R² = 1 − Σ(y − y_pred)² / Σ(y − mean y)²: one number.

    `y` and `y_pred` are (m,) and may hold integers. A fit worse than the mean has a negative R²:
    do not clip it. Add no epsilon, since y may be in very small units. R² is undefined for a
    constant `y`, and no check asks for it.

    >>> y = np.array([1, 2, 3])
    >>> print(f"{r_squared(y, np.array([1, 2, 4])):.2f} {r_squared(y, np.array([3, 2, 1])):.2f}")
    0.50 -3.00
    """
    # YOUR CODE HERE
    raise NotImplementedError


def unscale(
    w: np.ndarray, b: float, offset: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, float]:
    """The `(w, b)` that predict from unscaled features what the given ones do from scaled ones.

    The features were scaled as (X − offset) / scale; the target was not scaled. `w`, `offset` and
    `scale` are (n,) and may hold integers, n may be 1, and no scale is 0. The result is a new
    array of shape (n,) and a number.

    >>> w, b = unscale(np.array([10, 6]), 100, np.array([50, 2]), np.array([4, 3]))
    >>> print(f"{w[0]:.1f} {w[1]:.1f} {b:.1f}")
    2.5 2.0 -29.0
    """
    # YOUR CODE HERE
    raise NotImplementedError
