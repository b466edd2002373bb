"""Give `choose_strength` a `fit` whose weights are settled beforehand."""

from collections.abc import Callable
from typing import Any

import numpy as np


def search(
    answer: Callable[..., Any], _: str, X_train: Any, Y_train: Any, *others: Any, weights: Any
) -> Any:
    def examples(X: Any, Y: Any) -> Any:
        """A key by which two sets of labelled rows compare equal, whatever their order."""
        rows = np.hstack([X, Y]).astype(float) if len(X) == len(Y) else np.zeros((1, 1))
        return np.shape(X), rows[np.lexsort(rows.T)].tobytes()

    training = examples(X_train, Y_train)

    def fit(X: Any, Y: Any, strength: Any) -> np.ndarray:
        if np.ndim(X) != 2 or np.ndim(Y) != 2:
            raise ValueError(
                f"fit needs two tables, the features and the one-hot labels, but was given shapes "
                f"{np.shape(X)} and {np.shape(Y)}."
            )
        if examples(X, Y) != training:
            raise ValueError("fit was given something other than X_train and Y_train.")
        if np.ndim(strength) or strength not in weights:
            raise ValueError(f"fit needs one of the strengths, but was given {strength}.")
        return np.array(weights[strength])

    return answer(fit, X_train, Y_train, *others)
