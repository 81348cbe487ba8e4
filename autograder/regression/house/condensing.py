"""Run ex13's `condense` on shares of the rows, one to a core, and join the results."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from regression.house.exercise_code import ExerciseCode, Unwritten

LARGE = 1_000_000  # cells
MAX_THREADS = 4


_libraries = cache(ThreadpoolController)


@contextmanager
def without_blas_threads() -> Iterator[None]:
    """NumPy's own threads gain little on narrow matrices, and keep busy the cores that we need."""
    with _libraries().limit(limits=1):
        yield


def condensed(X: np.ndarray, y: np.ndarray, code: ExerciseCode) -> np.ndarray:
    """Rows of `[X y]` with the same loss: a few, or all of them if ex13 is unwritten."""
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    if X.size < LARGE or threads == 1 or len(y) < 64 * X.shape[1] or not code.is_reference:
        return _condense(X, y, code)
    shares = _shares(len(y), threads)
    with ThreadPoolExecutor(threads) as pool:
        parts = list(pool.map(lambda rows: _condense(X[rows], y[rows], code), shares))
        weights = [len(y[rows]) / len(y) for rows in shares]
        mean = np.average([part.mean(axis=0) for part in parts], axis=0, weights=weights)
        joined = mean + _mirrored([part - mean for part in parts], weights)
        return _condense(joined[:, :-1], joined[:, -1], code)


def condensed_after(
    transform: Callable[[np.ndarray], np.ndarray],
    X: np.ndarray,
    y: np.ndarray,
    penalty_rows: np.ndarray,
    code: ExerciseCode,
) -> np.ndarray:
    """Rows for `transform([X y])`, which must have mean 0, never holding a full copy.

    Their loss is that of the transformed rows plus the sum of squares of `penalty_rows`.
    """
    shares = _shares(len(y), 16 if X.size > LARGE else 1)
    blocks = (transform(np.c_[X[rows], y[rows]]) for rows in shares)
    parts = [_condense(block[:, :-1], block[:, -1], code) for block in blocks]
    if len(parts) == 1 and not len(penalty_rows):
        return parts[0]
    weights = [len(y[rows]) / len(y) for rows in shares]
    joined = _mirrored([*parts, penalty_rows], [*weights, len(penalty_rows)])
    return _condense(joined[:, :-1], joined[:, -1], code)


def _condense(X: np.ndarray, y: np.ndarray, code: ExerciseCode) -> np.ndarray:
    m, n = X.shape
    if m <= 2 * (n + 1):
        return np.column_stack([X, y])
    shapes = [(2 * n + 2, n), (2 * n + 2,)]
    if code.is_reference:
        return np.column_stack(code.many("condense", shapes, X, y))
    # A learner's right answer may still lose digits on columns of very different sizes.
    rows = np.column_stack([X, y])
    middle, reach = np.median(rows, axis=0), np.ptp(rows, axis=0)
    even = (rows - middle) / np.where(reach, reach, 1)
    with suppress(Unwritten):
        small = code.many("condense", shapes, even[:, :-1], even[:, -1])
        rows = middle + reach * np.column_stack(small)
    return rows


def _shares(m: int, count: int) -> list[slice]:
    size = math.ceil(m / count)
    return [slice(start, start + size) for start in range(0, m, size)]


def _mirrored(parts: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    """Rows of mean 0 whose mean products are the weighted sum of those of the parts."""
    total = sum(map(len, parts))
    pairs = [(part, weight) for part, weight in zip(parts, weights, strict=True) if len(part)]
    half = np.vstack([part * np.sqrt(weight * total / len(part)) for part, weight in pairs])
    return np.vstack([half, -half])
