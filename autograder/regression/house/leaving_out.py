"""Leave-one-out cross-validation with no refitting. It gives errors, and never weights.

Trained without a row, the model would miss that row by residual / (1 − leverage).
"""

from collections.abc import Iterator

import numpy as np

from regression.house.optimum import Geometry, Optimum

BLOCK_ROWS = 4096
CANDIDATES = 10.0 ** np.arange(-7, 3.1, 0.25)
ALONE = 1e-8  # a row whose leverage is this near to 1 has a weight to itself


def best_l2(X: np.ndarray, y: np.ndarray, geometry: Geometry, scale: np.ndarray) -> float:
    """The λ with the smallest squared error. One set of axes serves every λ and every row."""
    spread = geometry.factor[:, :-1] * geometry.std[:-1] / scale
    curvatures, axes = np.linalg.eigh(spread.T @ spread)
    damping = 1 / (curvatures.clip(0)[:, None] + CANDIDATES)
    pulls = (geometry.factor[:, -1] * geometry.std[-1]) @ spread @ axes
    squares = np.zeros(len(CANDIDATES))
    for rows in _blocks(len(y)):
        Z = (X[rows] - geometry.mean[:-1]) / scale @ axes
        missed = (y[rows] - geometry.mean[-1])[:, None] - (Z * pulls) @ damping
        freedom = 1 - (1 + Z**2 @ damping) / len(y)
        squares += ((missed / freedom.clip(ALONE**2)) ** 2).sum(axis=0)
    return float(f"{CANDIDATES[squares.argmin()]:.2g}")


def left_out_errors(X: np.ndarray, residuals: np.ndarray, optimum: Optimum) -> np.ndarray:
    """NaN for a row that the others say nothing about."""
    reach = [
        (((X[rows] - optimum.mean) @ optimum.whitening) ** 2).sum(axis=1)
        for rows in _blocks(len(X))
    ]
    freedom = 1 - (1 + np.concatenate(reach)) / len(X)
    return np.asarray(residuals / np.where(freedom > ALONE, freedom, np.nan))


def _blocks(m: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, m, BLOCK_ROWS))
