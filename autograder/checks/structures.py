"""Judge a result that is no array, such as a dict or a ragged list, against the model answer's."""

import reprlib
from typing import Any

import numpy as np

from autograder.checks.calling.serialize import Opaque
from autograder.checks.comparing import as_array, same
from autograder.checks.model import Case

RIGHT_RESULTS = "right results"  # the key in a case's facts


def judge_structure(value: Any, case: Case) -> str:
    right = case.facts.get(RIGHT_RESULTS, [])
    if not right or any(_is_alike(value, one, case.tolerance) for one in right):
        return ""
    return f"It returns {_SHORT.repr(value)}, where the right result is {_SHORT.repr(right[0])}."


def is_structure(value: Any) -> bool:
    """Whether it is plain data that an array can't hold as it is."""
    kinds = set(map(type, _leaves(value)))
    is_mixed = isinstance(value, list) and str in kinds and len(kinds) > 1
    return Opaque not in kinds and (is_mixed or as_array(value) is None)


def _leaves(value: Any) -> list[Any]:
    items = list(value.values()) if isinstance(value, dict) else _items(value)
    return [value] if items is None else [leaf for item in items for leaf in _leaves(item)]


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, list | tuple):
        return list(value)
    return np.asarray(value).tolist() if np.ndim(value) and hasattr(value, "__array__") else None


def _is_alike(got: Any, wanted: Any, tolerance: float) -> bool:
    if isinstance(wanted, dict):
        has_keys = isinstance(got, dict) and got.keys() == wanted.keys()
        return has_keys and all(_is_alike(got[key], wanted[key], tolerance) for key in wanted)
    if (items := _items(wanted)) is not None:
        others = _items(got)
        if others is None or len(others) != len(items):
            return False
        return all(_is_alike(a, b, tolerance) for a, b in zip(others, items, strict=True))
    if wanted is None or isinstance(wanted, set):
        return type(got) is type(wanted) and got == wanted
    return same(got, wanted, tolerance)


_SHORT = reprlib.Repr()
_SHORT.maxdict = _SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = 12
