"""Train the model from `household_model` on each half of the households, and predict the other."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.frozen import FrozenEstimator

from autograder.checks.calling.isolating import (
    on_copies,
    outside_values,
    own_functions,
    same_random_state,
)
from lib.data.households import load_households

_TABLE = load_households()
_LABELS = _TABLE.pop("top_category")
_CLASSES = np.unique(_LABELS)
# Fresh halves would move a noisy model's accuracy by about 0.01, and make a close grade a lottery.
_SHUFFLED = np.lexsort([np.random.RandomState(0).random(len(_LABELS)), _LABELS.to_numpy(str)])
_FIRST_HALF = np.argsort(_SHUFFLED) % 2 == 0


def cross_predict(answer: Callable[..., Any]) -> dict[str, Any]:
    """Each household's predicted label, and its probabilities in ten-thousandths."""
    # What `str` means depends on pandas's options, which may have changed since the import.
    table = _TABLE.astype({"first_purchase": str})
    predicted = np.empty(len(_TABLE), object)
    chances = np.zeros((len(_TABLE), len(_CLASSES)), int)
    for held_out in (_FIRST_HALF, ~_FIRST_HALF):
        # The grader allows no extra processes, so `n_jobs` must not ask for any.
        with _seeded(), parallel_config(backend="sequential"):
            model = answer()
            report = _describe(model)
            if report["form"] != "model":
                return report
            model.fit(table[~held_out], _LABELS[~held_out])
            guesses = np.ravel(model.predict(table[held_out]))
            if len(guesses) != held_out.sum():
                return report | {"form": "miscounts"}
            predicted[held_out] = guesses
            # The task asks only for `predict`, so a model may lack the rest or get it wrong.
            with suppress(Exception):
                order = [list(model.classes_).index(name) for name in _CLASSES]
                chances[held_out] = 10_000 * model.predict_proba(table[held_out])[:, order]
            with suppress(Exception):
                if _looks_labels_up(answer, model, table[held_out]):
                    return report | {"form": "looks up"}
    return report | {"predicted": predicted.astype(str), "chances": chances}


def _looks_labels_up(answer: Callable[..., Any], model: Any, rows: Any) -> bool:
    """Whether a trained model predicts otherwise once the notebook's own labels are changed."""
    functions = own_functions(answer)

    def holders() -> list[Any]:
        values = {id(v): v for function in functions for v in outside_values(function)}
        return list(filter(_holds_labels, values.values()))

    def opinion() -> Any:
        with _seeded():
            return np.asarray(getattr(model, "predict_proba", model.predict)(rows)).tolist()

    if not holders():
        return False
    before, others = opinion(), _LABELS.to_numpy(object, copy=True)
    others[100:] = np.roll(others[100:], 1)  # which leaves `y.unique()` and the counts alone
    with on_copies(functions) as uncopied:
        for holder in [] if uncopied else holders():
            holder[_LABELS.name if np.ndim(holder) == 2 else slice(None)] = others
        after = opinion()
    return bool(after != before and opinion() == before)  # a model may be random by nature


def _holds_labels(value: Any) -> bool:
    column = value.get(_LABELS.name) if isinstance(value, pd.DataFrame) else value
    is_flat = isinstance(column, pd.Series | np.ndarray) and column.ndim == 1
    return is_flat and column.tolist() == _LABELS.tolist()


@contextmanager
def _seeded() -> Iterator[None]:
    """A forest with no `random_state` must get the same verdict every time."""
    with same_random_state():
        random.seed(0)
        np.random.seed(0)
        yield


def _describe(model: Any) -> dict[str, Any]:
    steps = [step for _, step in getattr(model, "steps", [("", model)])]
    transformers = [part[1] for part in getattr(steps[0], "transformers", [])]
    if any(isinstance(part, type) for part in steps + transformers):
        return {"form": "class"}
    if any(isinstance(step, list) for step in steps) and hasattr(model, "fit"):
        return {"form": "steps in a list"}
    if not hasattr(model, "fit"):
        return {"form": "not a model"}
    if isinstance(steps[-1], RegressorMixin):
        return {"form": "regressor"}
    if not hasattr(steps[-1], "predict"):
        return {"form": "no classifier"}
    if any(isinstance(step, FrozenEstimator) and hasattr(step, "classes_") for step in steps):
        return {"form": "frozen"}
    inner = [part for part in transformers if isinstance(part, BaseEstimator)]
    return {
        "form": "model",
        "parts": [type(part).__name__ for part in inner + steps],
        "columns": _kept_columns(steps[0]),
    }


def _kept_columns(picker: Any) -> list[str]:
    """The columns that a column transformer keeps, or none unless it plainly lists them."""
    pairs = [part[1:] for part in getattr(picker, "transformers", [])]
    if not pairs or not all(isinstance(pair[-1], list) for pair in pairs):
        return []
    named = [name for pair in pairs for name in pair[-1]]
    if not all(name in list(_TABLE) for name in named):
        return []
    kept = [name for pair in pairs if pair[0] != "drop" for name in pair[-1]]
    return kept + [name for name in _TABLE if name not in named and picker.remainder != "drop"]
