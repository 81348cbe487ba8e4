"""# ex13: Condensing the rows

Every step of descent reads all m rows, so a thousand steps on a million rows take a while. Yet
the loss hardly knows the rows. This exercise swaps them for a handful that it cannot tell from
the real ones.

## What the loss depends on

Join the data into one table Z = [X y] of d = n + 1 columns, and let v = (w₁, …, wₙ, −1). The
error of a row z is then z·v + b. The mean of a square is the square of the mean plus the
variance, so

    loss = ((μ·v + b)² + vᵀCv) / 2

where μ holds the column means of Z and C is its covariance matrix:

    C = (Z − μ)ᵀ(Z − μ) / m

In words: Cᵢⱼ is the mean product of columns i and j, each measured from its own mean. Two tables
with the same μ and C have the same loss for every w and b, hence the same gradient, and your
unchanged `gradient_descent` takes the same steps on both.

Subtract before you multiply. "Mean of the products minus product of the means" is the same on
paper, but for a column such as a date it is the difference of two huge numbers, and rounding
eats it. Note also that `np.cov` divides by m − 1 unless you tell it otherwise.

## A small table with the same μ and C

Find d vectors s₁, …, s_d whose outer products add up to C. `np.linalg.eigh` gives the
eigenvalues eᵢ of C and, as the columns of a matrix, its eigenvectors uᵢ:

    C = Σ eᵢ·uᵢuᵢᵀ        so        sᵢ = √eᵢ · uᵢ

Then take two rows for each vector:

    μ + √d·sᵢ        and        μ − √d·sᵢ

Each pair averages to μ. Each adds 2d·sᵢsᵢᵀ to the sum of products, and there are 2d rows to
divide by, so the covariance is C.

A constant column, two collinear columns or a perfect fit makes C singular. Some eigenvalues are
then 0, and rounding may leave them just below it: raise those to 0 before you take the root.
(The columns of a Cholesky factor serve as the sᵢ too and are quicker to find, but NumPy refuses
to find them for a singular matrix.)

## Going further

No check asks for these, but `gradkit train` gains from both.

- When the columns differ in size by millions, the eigenvalues of the small ones drown in
  rounding. Decompose the correlations instead, Cᵢⱼ / (σᵢ·σⱼ), and multiply each column of the
  result by its standard deviation σ.
- Z − μ is a copy of all the data. Summing the products over a thousand rows at a time needs
  almost no memory, and is faster, because such a block stays in the processor's cache.

The condensed rows are not houses. Take minima, medians and residuals from the real ones.
"""

import numpy as np


def mean_and_covariance(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The column means, `(n + 1,)`, and the covariance, `(n + 1, n + 1)`, of `[X y]`.

    `y` is the last column, and the covariance is divided by m. It must keep its digits when a
    column's mean is far larger than its spread, so subtract before you multiply.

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
    """`(X_small, y_small)`: any 2(n + 1) rows with the mean and covariance of `[X y]`.

    `X_small` is `(2(n + 1), n)` and `y_small` is `(2(n + 1),)`, whatever m is. The covariance
    may be singular.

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
