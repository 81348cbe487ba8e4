"""# Starting weights"""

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
