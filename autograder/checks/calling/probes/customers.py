"""Probes for lesson 4: a shop to fetch from, and new customers for a fitted model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

Answer = Callable[..., Any]


def fetch(answer: Answer, url: str, body: Any, status: int) -> dict[str, Any]:
    """Open a shop that gives one reply, and report what the answer made of it."""
    from lib.shop import open_shop

    result, raised = None, False
    with open_shop(body, status) as shop, _watching_requests() as sent:
        try:
            result = answer(url.format(shop=shop.base_url))
        except NameError:  # a slip in the code, even if it comes just when an error is due
            raise
        except (Exception, SystemExit):
            if not shop.visits or shop.visits[-1] == ("GET", 200):
                raise
            raised = True
    return {"result": result, "raised": raised, "visits": shop.visits, "requests": bool(sent)}


@contextmanager
def _watching_requests() -> Iterator[list[Any]]:
    """Collect what is sent through `requests`, by whichever of its functions."""
    from requests.adapters import HTTPAdapter

    sent, send = [], HTTPAdapter.send

    def watched(adapter: HTTPAdapter, request: Any, *more: Any, **options: Any) -> Any:
        sent.append(request)
        return send(adapter, request, *more, **options)

    HTTPAdapter.send = watched  # type: ignore[method-assign, assignment]
    try:
        yield sent
    finally:
        HTTPAdapter.send = send  # type: ignore[method-assign]


def any_labels(answer: Answer, labels: Any) -> Any:
    """Give the labels as a pandas column, if the answer treats them as one."""
    try:
        return answer(labels)
    except AttributeError as error:
        import pandas as pd

        if error.obj is not labels or not hasattr(pd.Series, error.name or ""):
            raise
    return answer(pd.Series(labels))


def fit(answer: Answer, X: Any, y: Any, as_table: bool, **options: Any) -> dict[str, Any]:
    """Fit on a DataFrame or on arrays, or else on the other kind if the answer needs that."""
    errors = {}
    for table in (as_table, not as_table):
        try:
            return _fit_twice(answer, X, y, table, **options)
        except Exception as error:
            errors[table] = error
    raise errors[True]  # the lesson uses tables, so this is the error that the learner would see


def _fit_twice(
    answer: Answer, X: Any, y: Any, as_table: bool, names: list[str], new: Any, units: Any
) -> dict[str, Any]:
    """Report on the model, and on a second one fitted to the same data in other units."""
    import pandas as pd
    from sklearn.exceptions import NotFittedError

    def table(values: np.ndarray) -> Any:
        index = np.arange(len(values))[::-1]  # not 0, 1, 2, as after a split
        return pd.DataFrame(values, index, names) if as_table else values.copy()

    def fitted(values: np.ndarray) -> Any:
        features = table(values)
        return answer(features, pd.Series(y, features.index) if as_table else y.copy())

    model = fitted(X)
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
    try:
        report["predicted"] = np.asarray(model.predict(table(new)))
    except NotFittedError:
        return report | {"unfitted": True}
    if hasattr(model, "predict_proba"):
        report["P"] = np.asarray(model.predict_proba(table(new)))
        second = fitted(X * units)
        report["P_in_other_units"] = np.asarray(second.predict_proba(table(new * units)))
        report["P_in_mixed_units"] = np.asarray(second.predict_proba(table(new)))
        report["P_afterwards"] = np.asarray(model.predict_proba(table(new)))
    return report


def _steps(model: Any) -> list[Any]:
    model = getattr(model, "best_estimator_", model)
    if not hasattr(model, "steps"):
        return [model]
    return [inner for _, step in model.steps for inner in _steps(step)]
