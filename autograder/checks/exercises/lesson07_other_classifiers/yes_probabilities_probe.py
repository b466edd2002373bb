"""Give `yes_probabilities` models with set opinions."""

from collections.abc import Callable
from typing import Any

import numpy as np


class TrainedModel:
    """Offers the usual methods of a yes/no model."""

    classes_ = np.array([False, True])

    def __init__(self, rows: np.ndarray, yeses: np.ndarray) -> None:
        self._rows, self._yes = rows[rows[:, 0].argsort()], yeses[rows[:, 0].argsort()]

    def predict_proba(self, X: Any) -> np.ndarray:
        if np.ndim(X) != 2:
            raise ValueError(f"predict_proba needs a 2D table of rows, not shape {np.shape(X)}.")
        X, yes = np.asarray(X, float), np.full(len(X), 0.5)  # for a row that it doesn't know
        if X.shape[1] == self._rows.shape[1]:
            places = np.searchsorted(self._rows[:-1, 0], X[:, 0])
            yes = np.where((self._rows[places] == X).all(axis=1), self._yes[places], yes)
        return np.array([1 - yes, yes]).T

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return np.log(self.predict_proba(X))

    def decision_function(self, X: Any) -> np.ndarray:
        return np.diff(self.predict_log_proba(X))[:, 0]

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1).astype(bool)


def asking(answer: Callable[..., Any], _: str, X: Any, opinions: np.ndarray) -> Any:
    return answer([TrainedModel(X, yeses) for yeses in opinions], X)
