"""# A classifier with fit and predict

Logistic regression gives the score z = Xw + b. Its slopes look just like those of linear
regression, with the probability in place of the prediction:

    r = sigmoid(Xw + b) − y
    dw = Xᵀr / m      db = Σr / m
"""

from typing import Self

import numpy as np

from c1_probabilities import sigmoid


class LogisticRegression:
    """Learns by gradient descent, from w = 0 and b = 0.

    >>> X = np.array([[1.0, 2.0], [2.0, 0.5], [-1.0, -1.5], [-2.0, 0.5], [0.5, -1.0]])
    >>> model = LogisticRegression(lr=0.5, steps=20).fit(X, np.array([1, 1, 0, 0, 1]))
    >>> print(model.w.round(2), round(model.b, 2))
    [1.94 0.36] 0.48
    >>> model.predict(np.array([[1.5, 1.0], [-1.0, 0.2], [-0.1, -0.4]]))
    array([1, 0, 1])
    """

    # Given: it only keeps the settings.
    def __init__(self, lr: float = 0.1, steps: int = 100) -> None:
        self.lr, self.steps = lr, steps

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        """Take `steps` steps at the rate `lr`. Keep the result in `self.w` and `self.b`.

        Return `self`.
        """
        ### BEGIN SOLUTION
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            errors = sigmoid(X @ self.w + self.b) - y
            self.w = self.w - self.lr * X.T @ errors / len(y)
            self.b = self.b - self.lr * float(errors.mean())
        return self
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """A label for each row, as integers: 1 where the probability is over 0.5, or else 0."""
        ### BEGIN SOLUTION
        return np.asarray(X @ self.w + self.b > 0, dtype=int)
        ### END SOLUTION
