"""Recognise the mistakes that an exercise lists."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checks.comparing import as_array, named_parts, same
from autograder.checks.diagnosis.finding import Finding, is_spoilt
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def known_mistake(exercise: Exercise, attempts: list[Attempt]) -> Finding | None:
    wrong = [attempt for attempt in attempts if not attempt.right]
    for mistake in exercise.mistakes:
        if (
            any(_reproduces(variant, attempts) for variant in variants(mistake))
            or (mistake.when and all(_holds(mistake.when, attempt) for attempt in wrong))
            or (mistake.across and _holds(mistake.across, attempts))
        ):
            return Finding.of(mistake)
    return None


def variants(mistake: Mistake) -> Iterator[Callable[[Case], Any]]:
    yield from [mistake.gives] if callable(mistake.gives) else mistake.gives


@lru_cache(maxsize=4096)
def outcome(gives: Callable[[Case], Any], case: Case) -> dict[str, np.ndarray | None] | None:
    """The parts of the result that a mistake leads to, or None if it leads to an exception."""
    try:
        return {part: as_array(value) for part, value in named_parts(gives(case)).items()}
    except Exception:
        return None


def _reproduces(gives: Callable[[Case], Any], attempts: list[Attempt]) -> bool:
    for attempt in attempts:
        parts, tolerance = outcome(gives, attempt.case), attempt.case.tolerance
        if parts is None:
            if attempt.error is None:
                return False
        elif not all(same(attempt.parts.get(k), v, tolerance) for k, v in parts.items()):
            return False
    # Crashing or overflowing on the same cases proves little: some wrong value must match too.
    return any(a.parts and not a.right and not is_spoilt(a) for a in attempts)


def _holds(test: Callable[[Any], Any], subject: Any) -> bool:
    try:
        return bool(test(subject))
    except Exception:  # the test assumed a form that the result doesn't have
        return False
