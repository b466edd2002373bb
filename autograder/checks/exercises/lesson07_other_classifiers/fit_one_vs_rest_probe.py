"""Give `fit_one_vs_rest` models that note what they are trained on."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression

# Any of these would train a real model alike, with "yes" as its second column.
_CODES = {1: 1, 0: 0, -1: 0, "yes": 1, "no": 0}


class YesNoModel(LogisticRegression):
    """Behaves like the lesson's model, but only notes what it was trained on."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        if not isinstance(self, YesNoModel):
            raise TypeError("fit was called on make_model itself.")
        self.rows_, self.answers_ = np.array(X, float), np.ravel(y).tolist()
        if self.rows_.ndim != 2 or len(self.rows_) != len(self.answers_):
            raise ValueError(
                f"fit needs a table and one answer for each of its rows, but was given "
                f"shapes {np.shape(X)} and {np.shape(y)}."
            )
        self.classes_, self.n_iter_ = np.unique(self.answers_), np.zeros(1, int)
        self.coef_, self.intercept_ = np.zeros((1, self.rows_.shape[1])), np.zeros(1)
        return self


def training(answer: Callable[..., Any], _: str, X: Any, labels: Any, classes: Any) -> Any:
    """What each returned model was taught about each row, or why that can't be told."""
    rows = X.tolist()
    models = answer(YesNoModel, X, labels, classes)
    if not (
        isinstance(models, list | tuple | np.ndarray) and all(hasattr(m, "fit") for m in models)
    ):
        return {"form": "not a list"}
    if any(type(model) is not YesNoModel for model in models):
        return {"form": "classes" if isinstance(models[0], type) else "other models"}
    if len(set(map(id, models))) < len(models):
        return {"form": "shared"}
    if not all(hasattr(model, "rows_") for model in models):
        return {"form": "untrained"}
    if any(sorted(model.rows_.tolist()) != sorted(rows) for model in models):
        return {"form": "other rows"}
    by_row = [dict(zip(m.rows_[:, 0].tolist(), m.answers_, strict=True)) for m in models]
    taught = [[answers[row[0]] for row in rows] for answers in by_row]
    if all(len(set(answers)) <= 2 and set(answers) <= set(_CODES) for answers in taught):
        return {"answers": [[_CODES[given] for given in answers] for answers in taught]}
    return {"form": "other answers"}
