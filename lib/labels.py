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
    if classes is None:
        classes = sorted(seen, key=lambda name: (isinstance(name, str), name))
    position = {name: k for k, name in enumerate(dict.fromkeys(classes))}
    if strays := [name for name in seen if name not in position]:
        raise ValueError(f"The label {strays[0]!r} is not in `classes`.")
    rows = np.array([position[name] for name in true_names])[true_codes]
    columns = np.array([position[name] for name in predicted_names])[predicted_codes]
    return rows, columns, list(position)


def _read(labels: Any, role: str) -> tuple[np.ndarray, list[Any]]:
    if isinstance(labels, str | Set | Mapping) or not isinstance(labels, Iterable):
        kind = type(labels).__name__
        raise TypeError(f"`{role}` must be a list, array or Series of labels, not a {kind}.")
    if not hasattr(labels, "shape"):
        labels = np.array(list(labels), dtype=object)
    if len(labels) == 0:
        raise ValueError(f"`{role}` is empty, so there is nothing to judge.")
    if labels.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"`{role}` has shape {labels.shape}, but it should hold one label per example. "
            "For one-hot rows or probabilities, pick each row's class first."
        )
    codes, distinct = pd.factorize(labels if labels.ndim == 1 else np.ravel(labels))
    names = distinct.tolist()
    missing = codes == -1
    if "" in names:
        missing |= codes == names.index("")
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
