"""# Starting weights

Gradient descent must start somewhere. In lesson 1 you started from zero. Most larger models start
with the bias at 0, and the weights at small random numbers. In this lesson you learn how small.

## More features, smaller weights

A prediction adds up one term for each feature. With more features, the sum tends to be larger. To
keep it the same size, each weight must be smaller.

We draw the weights from a **normal distribution**, the bell-shaped curve, with mean 0. Its
**standard deviation** σ (sigma) says how far from 0 a usual draw is. About two draws in three lie
between −σ and σ. The square of σ is the **variance**.

![Each dot is one starting weight. The two lines are at −σ and σ. Add features, and see the weights
move closer to 0.](figure:draws)

When you add independent random numbers, their variances add. So with n features, the variance of
each weight should shrink like 1 / n. Two rules do that. Both are named after their inventors.

| Rule | The variance is 2 divided by | With 4 features | σ |
| --- | --- | --- | --- |
| Xavier Glorot | inputs plus outputs | 2 / 5 | 0.632 |
| Kaiming He | inputs | 2 / 4 | 0.707 |

The inputs are the n features, which the code calls `n_in`. Our model has one output, the
prediction. So Xavier's rule is:

$$
σ = √(2 / (n + 1))
$$

He's rule was made for neural networks that set about half of their values to zero:

$$
σ = √(2 / n)
$$

Some tutorials print the second formula under the first name. They are not the same.

## Can we start from zero?

You may read that a model cannot learn if its weights start at zero. That is true inside a neural
network. There, parts that start the same get the same slopes, so they stay the same.

It is not true for our model. Each weight has its own feature, so it has its own slope. And the loss
is one bowl with one bottom.

![Three walks down the same bowl: from zeros, from Xavier's rule and from He's rule. Take more
steps. They all end at the same place.](figure:starts)

So here, the start does not change the result. Learn the two rules now, because you will need them
for neural networks.

## The NumPy that you need

`np.sqrt` takes a square root. Random numbers come from a **generator**, which we call `rng`. Its
method `normal` takes a mean, a standard deviation (not a variance), and how many numbers you want.

A generator is made from a number called the **seed**. The same seed gives the same draws, so you
can repeat a run exactly. Change one of the seeds here:

    >>> rng = np.random.default_rng(0)
    >>> print(rng.normal(100, 10, 3).round(1))
    [101.3  98.7 106.4]
    >>> print(rng.normal(100, 10, 3).round(1))
    [101.   94.6 103.6]
    >>> again = np.random.default_rng(0)
    >>> print(again.normal(100, 10, 3).round(1))
    [101.3  98.7 106.4]

Your functions are given an `rng`. Use that one. If you make your own, or call `np.random.normal`,
the caller cannot repeat the run.

## Try it

How do you test a random function? You could draw four weights, and see whether their standard
deviation is within 0.1 of 0.632. But four numbers say very little. A correct function fails that
test about three times in four. Put many draws together, and the result is clear:

    >>> rng = np.random.default_rng(0)
    >>> draws = np.array([xavier_init(4, rng) for _ in range(5000)])
    >>> failed = np.abs(draws.std(axis=1) - 0.632) > 0.1
    >>> print("about 3 in 4 small tests fail:", 0.7 < failed.mean() < 0.8)
    about 3 in 4 small tests fail: True
    >>> print(f"all draws together: {draws.std():.2f}")
    all draws together: 0.63

Change `xavier_init` to `he_init`. What should the last number be now?
"""

import numpy as np


def xavier_init(n_in: int, rng: np.random.Generator) -> np.ndarray:
    """Starting weights by Xavier's rule, in an array of shape (n_in,).

    They are independent normal draws, with mean 0 and standard deviation
    √(2 / (n_in + 1)). `n_in` is 1 or more.

    Draw only from `rng`. Then the same seed gives the same weights, and a
    second call with the same `rng` gives new ones. Return the draws as they
    come. Do not limit their size, or change them to have exactly that mean
    or standard deviation.

    >>> rng = np.random.default_rng(0)
    >>> np.shape(xavier_init(4, rng))
    (4,)
    >>> print(f"{np.std([xavier_init(4, rng) for _ in range(20_000)]):.2f}")
    0.63
    """
    ### BEGIN SOLUTION
    spread = np.sqrt(2 / (n_in + 1))
    return rng.normal(0.0, spread, size=n_in)
    ### END SOLUTION


def he_init(n_in: int, rng: np.random.Generator) -> np.ndarray:
    """Starting weights by He's rule, in an array of shape (n_in,).

    They are independent normal draws, with mean 0 and standard deviation
    √(2 / n_in). Everything else is the same as for `xavier_init`.

    >>> rng = np.random.default_rng(0)
    >>> print(f"{np.std([he_init(8, rng) for _ in range(20_000)]):.2f}")
    0.50
    """
    ### BEGIN SOLUTION
    spread = np.sqrt(2 / n_in)
    return rng.normal(0.0, spread, size=n_in)
    ### END SOLUTION
