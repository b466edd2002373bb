"""Train the learner's pipeline once, and see which features its classifier gets for new rows."""

from contextlib import nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression


def try_rows(
    answer: Any, X: Any, id_column: str, labels: Any, rows: Any, types: Any, groups: Any
) -> Any:
    """`groups` names some of the rows, which differ in just one column.

    For each, the report says how far apart their features are, and in how many directions.
    """
    for name, kind in types.items():  # a request carries all its numbers in 64 bits
        X[name] = X[name].astype(kind)
    answer(
        X[:9].assign(**{id_column: X[id_column][:9].astype(str)}), id_column
    )  # an id may be text as well
    model = answer(X, id_column)
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        return {"form": "not a classifier"}
    if hasattr(model, "classes_"):
        return {"form": "trained"}
    is_regression = isinstance(classifier := _last_step(model), LogisticRegression)
    # The weights don't matter, so the solver may stop at once.
    with patch.object(classifier, "tol", 1e9) if is_regression else nullcontext():
        model.fit(X, labels)
    if not is_regression:
        return {"form": "not a classifier"}
    features = _features(model, rows)
    gaps = {name: features[places] - features[places[0]] for name, places in groups.items()}
    return {
        "form": "right",
        "distance": {name: np.linalg.norm(gap, axis=1).max() for name, gap in gaps.items()},
        "directions": {name: np.linalg.matrix_rank(gap, 1e-9) for name, gap in gaps.items()},
    }


def _last_step(model: Any) -> Any:
    """The classifier at the heart of pipelines, searches and other wrappers."""
    if hasattr(model, "steps"):
        return _last_step(model.steps[-1][1])
    return _last_step(model.estimator) if hasattr(model, "estimator") else model


def _features(model: Any, rows: Any) -> np.ndarray:
    """What reaches the classifier when the model predicts, however deep it is wrapped."""
    seen, score = [], LogisticRegression.decision_function

    def noting(self: Any, X: Any) -> Any:
        seen.append(np.asarray(X.toarray() if hasattr(X, "toarray") else X, float))
        return score(self, X)

    with patch.object(LogisticRegression, "decision_function", noting):
        model.predict(rows)
    return np.hstack(seen)
