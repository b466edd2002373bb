"""Compare results as plain arrays, with no broadcasting."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from autograder.checks.model import RESULT, Attempt, Case, Exercise

MOST_CASES = 8192  # in a cache: room for every lesson's public and hidden ones
MOST_NUMBERS = 2000  # in a small case, its result included


def as_array(value: Any) -> np.ndarray | None:
    """An array of floats or of strings, or None if the value is neither."""
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.array(array.tolist())
    except ValueError:  # rows of different lengths
        return None
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    return array if array.dtype.kind == "U" else None


def is_numeric(*arrays: np.ndarray) -> bool:
    return all(array.dtype.kind == "f" for array in arrays)


def agreement(got: np.ndarray, wanted: np.ndarray, tolerance: float) -> np.ndarray:
    """Which entries of two arrays of one shape agree."""
    if not is_numeric(got, wanted):
        return np.asarray(got.astype(object) == wanted.astype(object))
    finite = np.isfinite(wanted)
    near = abs(got - wanted) <= tolerance * abs(wanted).max(initial=1.0, where=finite)
    return near if finite.all() else near | (got == wanted) | (np.isnan(got) & np.isnan(wanted))


def same(got: Any, wanted: Any, tolerance: float = 1e-5) -> bool:
    got, wanted = as_array(got), as_array(wanted)
    if got is None or wanted is None or got.shape != wanted.shape:
        return False
    return bool(agreement(got, wanted, tolerance).all())


def named_parts(result: Any) -> dict[str, Any]:
    return result if isinstance(result, dict) else {RESULT: result}


@lru_cache(maxsize=MOST_CASES)
def right_results(case: Case) -> dict[str, list[np.ndarray]]:
    """For each part of the result, the arrays that count as right."""
    options: dict[str, list[Any]] = {}
    for result in [] if case.expected is None else [case.expected, *case.also]:
        for part, value in named_parts(result).items():
            options.setdefault(part, []).append(as_array(value))
    return options


@lru_cache(maxsize=MOST_CASES)
def is_small(case: Case) -> bool:
    """Whether a case is quick enough to trace, and to try many edits on."""
    values = [*case.arguments.values(), *named_parts(case.expected).values()]
    arrays = (as_array(value) for value in values)
    numbers = sum(1 if array is None else array.size for array in arrays)
    return numbers <= MOST_NUMBERS and not case.is_bulky


def wrong_parts(parts: dict[str, np.ndarray], case: Case) -> list[str]:
    return [
        part
        for part, options in right_results(case).items()
        if not any(same(parts.get(part), option, case.tolerance) for option in options)
    ]


def has_right_form(attempt: Attempt) -> bool:
    """Whether each part has the right shape, and holds numbers or text as it should."""
    right = right_results(attempt.case)
    return bool(attempt.parts) and all(
        got.shape == right[part][0].shape and is_numeric(got) == is_numeric(right[part][0])
        for part, got in attempt.parts.items()
    )


def has_nan_or_inf(attempt: Attempt) -> bool:
    return any(is_numeric(part) and not np.isfinite(part).all() for part in attempt.parts.values())


def nearest_right(attempt: Attempt) -> dict[str, np.ndarray]:
    """For each part, the right result that the attempt's is most like."""

    def likeness(part: str, option: np.ndarray) -> float:
        got = attempt.parts.get(part)
        if got is None or got.shape != option.shape:
            return -1
        return float(agreement(got, option, attempt.case.tolerance).sum())

    options = right_results(attempt.case)
    return {part: max(options[part], key=partial(likeness, part)) for part in options}


@lru_cache(maxsize=MOST_CASES)
def sizes(exercise: Exercise, case: Case) -> dict[str, int]:
    """The case's n, d, K and so on."""
    values = named_parts(case.expected) | case.arguments
    return {
        axis: length
        for name, axes in exercise.shapes.items()
        for axis, length in zip(axes.split(), np.shape(values.get(name, 0)), strict=False)
    }
