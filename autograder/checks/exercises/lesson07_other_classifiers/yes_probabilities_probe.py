"""Give `yes_probabilities` models with set opinions."""

from collections.abc import Callable
from typing import Any

import numpy as np


class TrainedModel:
    """Offers the usual methods of a yes/no model."""

    classes_ = np.array([False, True])

    def __init__(self, rows: np.ndarray, yeses: np.ndarray) -> None:
        self._yes = dict(zip(map(tuple, rows.tolist()), yeses.tolist(), strict=True))

    def predict_proba(self, X: Any) -> np.ndarray:
        if np.ndim(X) != 2:
            raise ValueError(f"predict_proba needs a 2D table of rows, not shape {np.shape(X)}.")
        yes = np.array([self._yes.get(tuple(row), 0.5) for row in np.asarray(X).tolist()])
        return np.array([1 - yes, yes]).T

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return np.log(self.predict_proba(X))

    def decision_function(self, X: Any) -> np.ndarray:
        return np.diff(self.predict_log_proba(X))[:, 0]

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1).astype(bool)


def asking(answer: Callable[..., Any], _: str, X: Any, opinions: np.ndarray) -> Any:
    return answer([TrainedModel(X, yeses) for yeses in opinions], X)
