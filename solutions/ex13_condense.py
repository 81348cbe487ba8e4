"""# Condensing the rows

Every step of descent reads all m rows. With a million rows, that is slow. But the loss depends on
only a few facts about the rows. In this lesson you **condense** the table: you replace it with a
few rows that give exactly the same loss.

This is the hardest lesson, and no other lesson needs it. It helps if you have seen some linear
algebra.

## What the loss depends on

Think of the rows as a cloud of dots. The loss depends only on where the centre of the cloud is, and
on how the cloud spreads around it.

The centre is the mean of each column. The spread is the **covariance**. For two columns, subtract
each one's mean, multiply them, and take the mean. The result is positive if the columns go up
together. The covariance of a column with itself is its variance.

![Change how closely y follows x. The line is drawn from the means and the covariances alone, and it
is always the best line for the dots.](figure:cloud)

Take two rows, with x = 1, 3 and y = 2, 8. The means are 2 and 5. After subtracting them, x is −1, 1
and y is −3, 3. The means of the products form the covariance matrix:

| | x | y |
| --- | --- | --- |
| **x** | 1 | 3 |
| **y** | 3 | 9 |

In general, put y to the right of X, and call the table Z. It has d = n + 1 columns. Their means are
μ (mu), and their covariance matrix is C:

$$
C = ((Z − μ)ᵀ·(Z − μ)) / m
$$

Why is that enough? Let v = (w₁, …, wₙ, −1). Then the error of a row z is z·v + b. The mean of the
squared errors is the square of their mean, plus their variance. So:

$$
L = ((μ·v + b)² + vᵀ·C·v) / 2
$$

The rows are gone from this formula. Two tables with the same μ and C have the same loss for every w
and b. So they have the same gradient, and your `gradient_descent` takes the same steps on both.

## A small table with the same μ and C

A cloud has d main directions, at right angles to each other. They are the **eigenvectors** uᵢ of C,
and each has length 1. The variance along each one is its **eigenvalue** eᵢ. We put two rows on each
direction, one on each side of the centre.

![Four rows can replace all the dots. Many sets of four rows work, and all give the same best line.
So your rows may be in other places than in the second picture.](figure:few_rows)

Try it with a single column that has mean 10 and variance 9. Take the two values 10 − 3 and 10 + 3.
Their mean is 10, and their variance is 9.

With d columns there are 2·d rows, and only two of them spread along each direction. So they must go
√d times as far:

$$
sᵢ = √(eᵢ)·uᵢ
rows = μ ± √(d)·sᵢ
$$

Each pair has the mean μ. Each pair adds 2·d·sᵢ·sᵢᵀ to the sum of products, and we divide by 2·d
rows. So the covariance is Σ eᵢ·uᵢ·uᵢᵀ, and that is C.

Sometimes the cloud has no spread in some direction. A constant column, two collinear columns or a
perfect fit can cause this. C is then called **singular**, and an eigenvalue is 0. Rounding may make
it a tiny bit negative, so raise it to 0 before you take the root.

The condensed rows are not homes. Take minimums, medians and residuals from the real rows.

## The NumPy that you need

`np.linalg.eigh` gives the eigenvalues, and a matrix whose *columns* are the eigenvectors.
`np.maximum` raises values to a limit. `np.vstack` puts tables on top of each other.

    >>> e, u = np.linalg.eigh(np.array([[2.0, 1.0], [1.0, 2.0]]))
    >>> print(e.round(2), np.abs(u[:, 1]).round(2))
    [1. 3.] [0.71 0.71]
    >>> print(np.maximum(np.array([-0.001, 4.0]), 0))
    [0. 4.]

Subtract the means before you multiply. On paper, "the mean of the squares minus the square of the
mean" gives the same variance. On a computer, with large values, rounding destroys it. Change `1e9`
to `0`:

    >>> v = np.array([1.0, 2.0, 3.0]) + 1e9
    >>> print(f"subtract first: {np.mean((v - v.mean()) ** 2):.3f}")
    subtract first: 0.667
    >>> print(f"multiply first: {np.mean(v * v) - v.mean() * v.mean():.3f}")
    multiply first: 0.000

If you use `np.cov`, note that it divides by m − 1 unless you tell it not to.

## Going further

No check asks for these ideas. They help with very large or difficult tables.

- The columns of a Cholesky factor of C also work as the sᵢ, and are faster to find. But NumPy
  refuses to find them when C is singular.
- If one column is millions of times larger than another, rounding hides the small eigenvalues. Use
  the correlations Cᵢⱼ / (σᵢ·σⱼ) in place of C. Then multiply entry j of each sᵢ by σⱼ, the standard
  deviation of column j.
- Z − μ is a copy of all the data. Adding up the products for a thousand rows at a time needs almost
  no memory. It is also faster, because so few rows fit in the processor's fast memory.

## Try it

Four rows give the same loss as 500 homes. Change `w` and `b`: the two losses always agree.

    >>> data = np.genfromtxt("data/house_data.csv", delimiter=",", skip_header=1)
    >>> X, y, w, b = data[:, :1], data[:, 4], 4.0, 50.0
    >>> for rows, targets in ((X, y), condense(X, y)):
    ...     r = w * np.ravel(rows) + b - targets
    ...     print(f"{len(r)} rows: loss {np.mean(r * r) / 2:.1f}")
    500 rows: loss 6025.0
    4 rows: loss 6025.0
"""

import numpy as np


def mean_and_covariance(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The column means, `(n + 1,)`, and the covariance, `(n + 1, n + 1)`,
    of the table `[X y]`.

    `y` is the last column. The covariance divides by m. It must stay
    accurate when a column's mean is far larger than its spread, so subtract
    the means before you multiply.

    >>> mean, covariance = mean_and_covariance(np.array([[1], [3]]), np.array([2, 8]))
    >>> mean.tolist(), covariance.tolist()
    ([2.0, 5.0], [[1.0, 3.0], [3.0, 9.0]])
    """
    ### BEGIN SOLUTION
    m, n = X.shape
    # Measuring from a typical row is as accurate as measuring from the mean, and saves a pass.
    sample = slice(None, None, m // 32 + 1)
    origin = np.median(np.column_stack([X[sample], y[sample]]), axis=0)
    height = min(m, max(512, 100_000 // (n + 2)))
    buffer = np.ones((height, n + 2))  # the last column stays 1, which yields the sums
    origins = buffer * np.append(origin, 0)  # NumPy subtracts arrays of one shape fastest
    products = np.zeros((n + 2, n + 2))
    for start in range(0, m, height):
        rows, block = slice(start, start + height), buffer[: m - start]
        block[:, :n], block[:, n] = X[rows], y[rows]
        block -= origins[: len(block)]
        products += block.T @ block
    shift = products[-1, :-1] / m
    return origin + shift, products[:-1, :-1] / m - np.outer(shift, shift)
    ### END SOLUTION


def condense(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(X_small, y_small)`: any 2(n + 1) rows with the mean and covariance
    of `[X y]`.

    `X_small` is `(2(n + 1), n)` and `y_small` is `(2(n + 1),)`, whatever m
    is. The covariance may be singular.

    >>> X_small, y_small = condense(np.arange(100).reshape(100, 1), np.arange(100) % 2)
    >>> print(X_small.shape, f"{y_small.mean():.2f} {y_small.var():.2f}")
    (4, 1) 0.50 0.25
    """
    ### BEGIN SOLUTION
    mean, covariance = mean_and_covariance(X, y)
    try:
        root = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:  # singular: the slower way always works
        sigma = np.sqrt(np.maximum(np.diag(covariance), 0))
        unit = np.where(sigma > 0, sigma, 1)
        eigenvalues, eigenvectors = np.linalg.eigh(covariance / np.outer(unit, unit))
        root = sigma[:, None] * eigenvectors * np.sqrt(np.maximum(eigenvalues, 0))
    spokes = np.sqrt(len(mean)) * root.T
    small = np.vstack([mean + spokes, mean - spokes])
    return small[:, :-1], small[:, -1]
    ### END SOLUTION
