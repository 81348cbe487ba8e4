"""# From scores to probabilities

A classifier first gives each sample a score, which may be any number. The sigmoid turns one score
into the probability of "yes". Softmax turns a row of scores into one probability for each class.

    sigmoid(z) = 1 / (1 + exp(−z))
    softmax(z)ⱼ = exp(zⱼ) / Σ exp(zₖ)

The cross-entropy is the loss of such a model. It is small when the true label was thought likely.

    L = mean of  −y·log(p) − (1 − y)·log(1 − p),   where p = sigmoid(z)

![Move the score. A model that is sure and right has a loss near 0. A model that is sure and wrong
has a large loss.](figure:confidence)

Written like that, these formulas fail for large scores: exp(1000) is too large for a float, and
log(0) is not a number. `np.logaddexp(0, z)` gives log(1 + exp(z)) safely. Softmax does not change
when you subtract the same number from a whole row.
"""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(−z)) for each entry of z. There is no NaN, even for scores of ±1000.

    >>> sigmoid(np.array([0.0, 2.5, -1.0])).round(3)
    array([0.5  , 0.924, 0.269])
    >>> sigmoid(np.array([1000.0, -1000.0, 12.0, -15.0])).round(3)
    array([1., 0., 1., 0.])
    """
    ### BEGIN SOLUTION
    return np.asarray(np.exp(-np.logaddexp(0, -z)))
    ### END SOLUTION


def cross_entropy(z: np.ndarray, y: np.ndarray) -> float:
    """The mean cross-entropy of the scores z, for labels y of 0 or 1. Nothing is clipped.

    >>> round(cross_entropy(np.array([2.0, -1.5, 0.5]), np.array([1, 0, 1])), 4)
    0.2675
    >>> round(cross_entropy(np.array([-1000.0, 800.0]), np.array([1, 0])), 4)
    900.0
    """
    ### BEGIN SOLUTION
    return float(np.mean(np.logaddexp(0, z) - y * z))
    ### END SOLUTION


def softmax(scores: np.ndarray) -> np.ndarray:
    """The probabilities of each row's classes. Scores may be as large as 1000.

    >>> softmax(np.array([[1.0, 3.0, 2.0], [0.5, -1.0, 0.5]])).round(3)
    array([[0.09 , 0.665, 0.245],
           [0.45 , 0.1  , 0.45 ]])
    >>> softmax(np.array([[1000.0, 999.0], [-5.0, -4.0], [2.0, 2.0]])).round(3)
    array([[0.731, 0.269],
           [0.269, 0.731],
           [0.5  , 0.5  ]])
    """
    ### BEGIN SOLUTION
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
    ### END SOLUTION
