"""Read a learner's own labels, and explain what is wrong with them."""

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


def number_labels(
    true: Any, predicted: Any, classes: Iterable[Any] | None
) -> tuple[np.ndarray, np.ndarray, list[Any]]:
    """Each true and each predicted label as a position in the list of classes, and that list."""
    true_codes, true_names = _read(true, "true")
    predicted_codes, predicted_names = _read(predicted, "predicted")
    if len(true_codes) != len(predicted_codes):
        raise ValueError(
            f"`true` has {len(true_codes):,} labels and `predicted` has {len(predicted_codes):,}. "
            "Each example needs one of each. Do both come from the same rows, such as the test set?"
        )
    if _has_text(true_names) != _has_text(predicted_names):
        raise ValueError(
            f"`true` has labels like {true_names[0]!r} and `predicted` has labels like "
            f"{predicted_names[0]!r}. Text never equals a number: write both the same way."
        )
    seen = list(dict.fromkeys(true_names + predicted_names))
    texts = {name for name in seen if isinstance(name, str)}
    if twins := [name for name in seen if name not in texts and str(name) in texts]:
        raise ValueError(
            f"The labels include both {twins[0]!r} and the text {str(twins[0])!r}, which are never "
            "equal. Write them all the same way, as `.astype(str)` does."
        )
    if classes is None:
        classes = _in_order(seen, true)
    elif isinstance(classes, str):
        raise TypeError("`classes` must be a list of labels, not a str.")
    position = {name: k for k, name in enumerate(dict.fromkeys(classes))}
    if strays := [name for name in seen if name not in position]:
        raise ValueError(
            f"The label {strays[0]!r} is not in `classes`, which must list every label as it is "
            "written in `true` and `predicted`. It sets their order, and can't rename them."
        )
    rows = np.array([position[name] for name in true_names])[true_codes]
    columns = np.array([position[name] for name in predicted_names])[predicted_codes]
    return rows, columns, list(position)


def rows_reordered(true: Any, predicted: Any) -> bool:
    """Whether two pandas objects name the same rows in different orders."""
    if not all(isinstance(labels, pd.Series | pd.DataFrame) for labels in (true, predicted)):
        return False
    return not true.index.equals(predicted.index) and bool(true.index.isin(predicted.index).all())


def _in_order(names: list[Any], true: Any) -> list[Any]:
    """Sorted, unless `true` has an order of its own, such as low, medium, high."""
    kind = getattr(true, "dtype", None)
    if isinstance(kind, pd.CategoricalDtype) and kind.ordered:
        present = set(names)
        return [name for name in kind.categories if name in present] + names
    try:
        return sorted(names)
    except TypeError:  # words among numbers, or labels with no order
        return sorted(names, key=str)


def _read(labels: Any, role: str) -> tuple[np.ndarray, list[Any]]:
    if isinstance(labels, str | Set | Mapping) or not np.iterable(labels):
        kind = type(labels).__name__
        raise TypeError(f"`{role}` must be a list, array or Series of labels, not a {kind}.")
    if not hasattr(labels, "shape"):
        labels = np.array(list(labels), dtype=object)
    if labels.shape[0] == 0:
        raise ValueError(f"`{role}` is empty, so there is nothing to judge.")
    if labels.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"`{role}` has shape {labels.shape}, but it should hold one label per example. "
            "For one-hot rows or probabilities, pick each row's class first."
        )
    try:
        codes, distinct = pd.factorize(labels if labels.ndim == 1 else np.ravel(labels))
    except TypeError as error:
        raise TypeError(
            f"`{role}` should hold one label per example, such as a word or an integer ({error})."
        ) from None
    names = distinct.tolist()
    blanks = [k for k, name in enumerate(names) if isinstance(name, str) and not name.strip()]
    missing = np.isin(codes, [-1, *blanks])
    if missing.any():
        raise ValueError(
            f"`{role}` is missing {missing.sum():,} of its {len(codes):,} labels (None, NaN or "
            f"blank), the first at position {missing.argmax()}. Drop those examples from both "
            'sides, or give them a label such as "unknown".'
        )
    if fractions := [name for name in names if isinstance(name, Real) and name % 1]:
        raise ValueError(
            f"`{role}` holds numbers such as {fractions[0]:g}, which look like scores or "
            "probabilities. It should hold classes, as a model's `predict` gives them."
        )
    return codes, names


def _has_text(names: list[Any]) -> bool:
    return any(isinstance(name, str) for name in names)
