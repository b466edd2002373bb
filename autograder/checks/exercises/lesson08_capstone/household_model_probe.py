"""Train the model from `household_model` on each half of the households, and predict the other.

A model may know of the labels only what its own `fit` is given. So if it can reach anything that
may hold them, it is made and trained once more with all that wiped, and must predict just the same.
"""

import inspect
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils import get_tags

from autograder.checks.calling.inspecting import is_learners
from autograder.checks.calling.isolating import outside_values, same_random_state
from lib.data.households import load_households

_TABLE = load_households()
_LABELS = _TABLE.pop("top_category")
_CLASSES = np.unique(_LABELS)
# Fresh halves would move a noisy model's accuracy by about 0.01, and make a close grade a lottery.
_SHUFFLED = np.lexsort([np.random.RandomState(0).random(len(_LABELS)), _LABELS.to_numpy(str)])
_FIRST_HALF = np.argsort(_SHUFFLED) % 2 == 0


def cross_predict(answer: Callable[..., Any]) -> dict[str, Any]:
    """Each household's predicted label, and its probabilities in ten-thousandths."""
    predicted = np.empty(len(_TABLE), object)
    chances = np.zeros((len(_TABLE), len(_CLASSES)), int)
    for held_out in (_FIRST_HALF, ~_FIRST_HALF):
        with _steady():
            model = answer()
            report = _describe(model)
            if report["form"] != "model":
                return report
            guesses, odds = _opinion(model, held_out)
        if len(guesses) != held_out.sum():
            return report | {"predicted": ["too few or too many"]}
        predicted[held_out], chances[held_out] = guesses, odds
    if _leans_on_labels(answer, held_out, (guesses, odds)):
        return report | {"form": "leans on labels"}
    return report | {"predicted": predicted.astype(str), "chances": chances}


def _opinion(model: Any, held_out: np.ndarray) -> tuple[np.ndarray, Any]:
    """Train it on the other households, and ask it about these."""
    # What `str` means depends on pandas's options, which may have changed since the import.
    table = _TABLE.astype({"first_purchase": str})
    model.fit(table[~held_out], _LABELS[~held_out])
    guesses, odds = np.ravel(model.predict(table[held_out])), np.zeros((held_out.sum(), 3), int)
    # The task asks only for `predict`, so a model may lack the rest or get it wrong.
    with suppress(Exception):
        order = [list(model.classes_).index(name) for name in _CLASSES]
        odds[:] = 10_000 * model.predict_proba(table[held_out])[:, order]
    return guesses, odds


def _leans_on_labels(answer: Callable[..., Any], held_out: np.ndarray, opinion: Any) -> bool:
    def is_unchanged(wiped: bool) -> bool:
        with _steady(), ExitStack() as undo, suppress(Exception):
            # Settings may be read from a trained model, so those are wiped only after the call.
            for thing in _reachable(answer) if wiped else []:
                _shift_households(thing, undo)
            remade = answer()
            for thing in _reachable(answer, remade) if wiped else []:
                _shift_households(thing, undo)
                _untrain(thing, undo)
            return all(map(np.array_equal, _opinion(remade, held_out), opinion))
        return False

    with _steady():
        suspects = [t for t in _reachable(answer, answer()) if _learned(t) or _stored_columns(t)]
    # A model that is random by nature changes anyway, which proves nothing.
    return bool(suspects) and not is_unchanged(wiped=True) and is_unchanged(wiped=False)


def _reachable(*roots: Any) -> list[Any]:
    """All that these objects hold, and all that the learner's code among it can name."""
    found, waiting = {}, list(roots)
    while waiting:
        thing = waiting.pop()
        if not isinstance(thing, str | float | int | None) and id(thing) not in found:
            found[id(thing)] = thing
            waiting += _held_by(thing)
    return list(found.values())


def _held_by(thing: Any) -> list[Any]:
    if inspect.isfunction(thing):
        named = outside_values(thing) if _is_learners(thing) else []
        return [*named, getattr(thing, "__wrapped__", None)]
    if inspect.isclass(thing):
        members = list(vars(thing).values())
        return [*members, *thing.__bases__] if any(map(_is_learners, members)) else []
    if inspect.ismethod(thing):
        return [thing.__self__, thing.__func__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, list | tuple | dict):
        return list(thing.values() if isinstance(thing, dict) else thing)
    if inspect.ismodule(thing) or hasattr(type(thing), "__array__"):
        return []
    parts = list(getattr(thing, "__dict__", {}).values())
    if type(thing).__module__.startswith("sklearn"):  # whose arrays `_untrain` sees to
        return [part for part in parts if not isinstance(part, np.ndarray)]
    return [*parts, type(thing), getattr(thing, "__wrapped__", None)]


def _is_learners(thing: Any) -> bool:
    return inspect.isfunction(thing) and is_learners(thing.__code__.co_filename)


def _learned(thing: Any) -> set[str]:
    """The attributes that an estimator has gained by being trained on labels."""
    with suppress(Exception):  # a learner's own class needn't keep scikit-learn's rules
        gained = {name for name in vars(thing) if name.endswith("_")}
        if gained and isinstance(thing, BaseEstimator):
            labels = list(inspect.signature(thing.fit).parameters.values())[1]
            is_own = any(map(_is_learners, vars(type(thing)).values()))
            needs_labels = labels.default is labels.empty and not is_own
            if needs_labels or get_tags(thing).target_tags.required:
                return gained - set(vars(clone(thing)))
    return set()


def _untrain(thing: Any, undo: ExitStack) -> None:
    for name in _learned(thing):
        undo.callback(setattr, thing, name, vars(thing).pop(name))


def _stored_columns(thing: Any) -> list[int]:
    """The positions of its columns that have a value for each household, but aren't features."""
    is_table = isinstance(thing, pd.DataFrame | pd.Series | np.ndarray | list)
    if not is_table or getattr(thing, "ndim", 1) not in (1, 2) or len(thing) != len(_TABLE):
        return []
    features = [Counter(column.tolist()) for _, column in _TABLE.items()]  # in any order of rows
    with suppress(TypeError, ValueError):  # it holds more than numbers and words
        columns = (Counter(column.tolist()) for _, column in pd.DataFrame(thing).items())
        return [place for place, column in enumerate(columns) if column not in features]
    return []


def _shift_households(thing: Any, undo: ExitStack) -> None:
    """Give each household its neighbour's values. The first 100 stay, for `y.unique()`."""

    def shift(column: int, by: int) -> None:
        cells = getattr(thing, "iloc", thing)
        at = np.s_[100:, column] if getattr(thing, "ndim", 1) == 2 else np.s_[100:]
        values = list(cells[at])
        cells[at] = values[by:] + values[:by]

    if isinstance(thing, np.ndarray) and not thing.flags.writeable and _stored_columns(thing):
        thing.setflags(write=True)  # as pandas hands them out
        undo.callback(thing.setflags, write=False)
    for column in _stored_columns(thing):
        shift(column, 1)
        undo.callback(shift, column, -1)


@contextmanager
def _steady() -> Iterator[None]:
    """A forest with no `random_state` must get one verdict, and `n_jobs` no extra processes."""
    with same_random_state(), parallel_config(backend="sequential"):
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
