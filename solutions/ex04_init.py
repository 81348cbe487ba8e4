"""# Starting weights

Descent has to start somewhere. The custom is to start the bias at 0 and the weights at small
random values. How small? A prediction adds up n terms, and the variances of independent terms add
(variance is the square of standard deviation). To keep the sum the same size however many inputs
there are, each weight's variance should shrink like 1 / n.

## Two rules

Both draw each weight from a normal distribution with mean 0. They differ in its standard
deviation, σ:

    Xavier:  σ = √( 2 / (n_in + 1) )
    He:      σ = √( 2 / n_in )

In words: the rule of Xavier Glorot makes the variance 2 over the count of inputs plus outputs, and
our model has one output. The rule of Kaiming He makes it 2 over the inputs alone; it was made for
networks that set about half of their signals to zero. Tutorials often print the second formula
under the first name. They are not the same. For four features:

    >>> print(f"Xavier {(2 / 5) ** 0.5:.3f}, He {(2 / 4) ** 0.5:.3f}")
    Xavier 0.632, He 0.707

## From maths to NumPy

| Maths | NumPy |
| --- | --- |
| √ | `np.sqrt` |
| normal draws | the method `rng.normal`, which takes a mean, a standard deviation and a size |

Give it σ, not the variance. The caller makes `rng` with `np.random.default_rng(seed)`, so that a
run can be repeated exactly. Making your own generator, or calling `np.random.normal`, breaks that.

## Judge many draws

It is tempting to test your function by drawing four weights and asserting that their standard
deviation is within 0.1 of 0.632. Four numbers say very little about their spread, and a right
function fails that test about three times in four. Pool many draws, and the spread settles:

    >>> rng = np.random.default_rng(0)
    >>> draws = np.array([xavier_init(4, rng) for _ in range(20_000)])
    >>> failed = np.abs(draws.std(axis=1) - 0.632) > 0.1
    >>> print(0.7 < failed.mean() < 0.8, f"{draws.std():.2f}")
    True 0.63

## Would zeros do?

You may have read that a model whose weights start at zero cannot learn. That is true of the hidden
layers of a neural network, where units that start alike get the same gradient and stay alike. It
is not true here. Each weight has its own feature, and so its own slope, and the loss is a single
bowl. Your `fit_line` started from zero. On the house data, all three starts end at R² 0.892 (a
score from ex09, on which 1 is perfect):

    gradkit train --test-share 0 --init zeros
    gradkit train --test-share 0 --init xavier --seed 1
    gradkit train --test-share 0 --init he --seed 2

If your copy has no `solutions/` folder, `gradkit train` runs your own code, so come back to this
experiment and those of the next lessons once ex09 passes.

The rules are worth learning because you will need them as soon as a model has layers.
"""

import numpy as np


def xavier_init(n_in: int, rng: np.random.Generator) -> np.ndarray:
    """Shape (n_in,): independent normal draws, mean 0, standard deviation √(2 / (n_in + 1)).

    `n_in` is 1 or more. Draw from `rng` and nothing else, so that the same seed gives the same
    weights and a second call with the same `rng` gives new ones. Do not clip the draws, or
    adjust them to have exactly that mean or spread.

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
    """Shape (n_in,): independent normal draws, mean 0, standard deviation √(2 / n_in).

    All else is as in `xavier_init`.

    >>> rng = np.random.default_rng(0)
    >>> print(f"{np.std([he_init(8, rng) for _ in range(20_000)]):.2f}")
    0.50
    """
    ### BEGIN SOLUTION
    spread = np.sqrt(2 / n_in)
    return rng.normal(0.0, spread, size=n_in)
    ### END SOLUTION
