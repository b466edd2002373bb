"""Try the model from `fit_customer_model` on new customers."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError


def fit(answer: Any, X: Any, y: Any, **options: Any) -> dict[str, Any]:
    """Fit on a DataFrame, as the lesson does, or else on arrays if the answer needs them."""
    try:
        return _fit_twice(answer, X, y, True, **options)
    except Exception as error:
        try:
            return _fit_twice(answer, X, y, False, **options)
        except Exception:
            raise error from None


def _fit_twice(
    answer: Any, X: Any, y: Any, as_table: bool, names: list[str], new: Any, units: Any
) -> dict[str, Any]:
    """Report on the model, and on a second one given other units and its labels as words."""

    def table(values: np.ndarray) -> Any:
        index = np.arange(len(values))[::-1]  # not 0, 1, 2, as after a split
        columns = [column if (column % 1).any() else column.astype("i4") for column in values.T]
        named = dict(zip(names, columns, strict=True))
        return pd.DataFrame(named, index) if as_table else values.copy()

    def fitted(values: np.ndarray, labels: np.ndarray) -> Any:
        features = table(values)
        return answer(features, pd.Series(labels, features.index) if as_table else labels.copy())

    model = fitted(X, y)
    steps = _steps(model)
    report: dict[str, Any] = {
        "steps": [type(step).__name__ for step in steps],
        "rows": [np.max(s.n_samples_seen_) for s in steps if hasattr(s, "n_samples_seen_")],
    }
    if hasattr(steps[-1], "n_iter_"):
        report["iterations"] = np.max(steps[-1].n_iter_)
        report["most_iterations"] = getattr(steps[-1], "max_iter", None)
    if not hasattr(model, "predict"):
        return report | {"result": model}
    if not hasattr(model, "predict_proba"):
        return report
    try:
        report["P"] = np.asarray(model.predict_proba(table(new)))
    except NotFittedError:
        return report | {"unfitted": True}
    report["classes"] = np.asarray(getattr(steps[-1], "classes_", np.unique(y)))
    second = fitted(X * units, np.char.add("class ", y.astype(str)))
    report["shared"] = any(
        step is other for step in steps for other in _steps(second) if hasattr(step, "fit")
    )
    both = second.predict_proba(table(np.vstack([new * units, new])))
    report["P_in_other_units"], report["P_in_mixed_units"] = np.split(np.asarray(both), 2)
    return report


def _steps(model: Any) -> list[Any]:
    model = getattr(model, "best_estimator_", model)
    if not hasattr(model, "steps"):
        return [model]
    return [inner for _, step in model.steps for inner in _steps(step)]
