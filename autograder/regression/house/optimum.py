"""How far weights are from the optimum, measured by QR and SVD without any exercise's code."""

from dataclasses import dataclass

import numpy as np

EPSILON = float(np.finfo(float).eps)
BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Geometry:
    """The shape of a table: `factor`.T @ `factor` is the correlation matrix of `[X y]`."""

    mean: np.ndarray
    std: np.ndarray
    factor: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray) -> "Geometry":
        """No column may be constant."""
        rough_mean = np.append(X.mean(axis=0), y.mean())
        width = len(rough_mean) + 1  # with a column of ones
        R: np.ndarray = np.zeros((max(width - len(y), 0), width))  # so that R ends up square
        for start in range(0, len(y), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            block = np.c_[X[rows], y[rows]] - rough_mean
            R = np.asarray(np.linalg.qr(np.r_[R, np.c_[np.ones(len(block)), block]], mode="r"))
        centred = R[1:, 1:] / np.sqrt(len(y))
        std = np.linalg.norm(centred, axis=0)
        return cls(rough_mean + R[0, 1:] / R[0, 0], std, centred / std)

    def first(self, count: int) -> "Geometry":
        """Of that many columns of X, and y."""
        kept = [*range(count), -1]
        return Geometry(self.mean[kept], self.std[kept], self.factor[:, kept])

    @property
    def rounding(self) -> float:
        """The data's own rounding error, in standard deviations."""
        return EPSILON * max(1.0, float(np.max(np.abs(self.mean) / self.std)))


class Optimum:
    """The minimum of loss + Σ (penalty · w)² / 2, in the table's own units.

    Where collinear columns leave a choice, it is the one with the smallest z-scored weights.
    It judges weights and gives none, since finding them is an exercise.
    """

    def __init__(self, geometry: Geometry, penalty: np.ndarray) -> None:
        self.geometry, self.penalty = geometry, penalty
        self.mean, self.std = geometry.mean[:-1], geometry.std[:-1]
        self.y_mean, self.y_std = float(geometry.mean[-1]), float(geometry.std[-1])
        self.factor = geometry.factor[:, :-1]
        ridge = np.diag(penalty / self.std)[penalty > 0]
        U, sizes, axes = np.linalg.svd(np.r_[self.factor, ridge], full_matrices=False)
        matters = sizes > np.clip(100 * geometry.rounding, 1e-9, 1e-6)
        self.flat_axes, self.weakest_axis = axes[~matters], axes[matters][-1]
        self.condition = float(sizes[0] / sizes[matters][-1])
        self.whitening = (axes[matters] / sizes[matters, None] / self.std).T
        self._along = U[: len(self.factor), matters].T @ geometry.factor[:, -1]
        self._size = max(float(np.linalg.norm(self._along / sizes[matters])), 1)  # of its weights

    @property
    def is_delicate(self) -> bool:
        """Whether a covariance matrix has too few digits to pin the weights down."""
        error = (EPSILON * self.condition + self.geometry.rounding) * self.condition
        return error > 1e-9 or len(self.flat_axes) > 0

    @property
    def precision(self) -> float:
        """A distance that rounding alone may cause."""
        return min(
            100 * self.geometry.rounding * self.condition * (1 + self.condition / self._size), 1e-3
        )

    def settle(self, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
        """Remove the part of the weights that changes no prediction. The random start leaves it."""
        unused = self.flat_axes.T @ (self.flat_axes @ (w * self.std)) / self.std
        return w - unused, float(b + self.mean @ unused)

    def distance(self, w: np.ndarray, b: float) -> float:
        """How far off the weights or the predictions are, whichever is worse, as a share."""
        gap = (w - self.whitening @ self._along * self.y_std) * self.std
        size = self._size * self.y_std
        shift = self.mean @ w + b - self.y_mean
        off_target = np.hypot(np.linalg.norm(self.factor @ gap), shift) / self.y_std
        return float(np.maximum(np.linalg.norm(gap) / size, off_target))

    def curvatures(self, offset: np.ndarray, scale: np.ndarray) -> tuple[float, float]:
        """The smallest and the largest curvature of the loss once the features are scaled."""
        spread = np.pad(self.factor * self.std / scale, [(0, 0), (0, 1)])
        centre = np.append((self.mean - offset) / scale, 1)
        ridge = np.diag(np.append(self.penalty / scale, 0) ** 2)
        found = np.linalg.eigvalsh(spread.T @ spread + np.outer(centre, centre) + ridge)
        return float(max(found[len(self.flat_axes)], EPSILON * found[-1])), float(found[-1])
