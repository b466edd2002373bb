"""Explain a result that is a multiple of another: by its sign, and by which size the factor is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from autograder.checks.comparing import has_nan_or_inf, is_numeric, right_results, same, sizes
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.model import Attempt, Exercise

FEWEST_ORDINARY = 3  # cases, to speak for all the others
_MEANINGS = {"n": "examples", "d": "features", "K": "classes"}
_AS_IF = "Your numbers come out as if you divided by"  # other arithmetic can come to the same
_SIGN = Finding("wrong_sign", "wrong sign", "Every number in your result has the opposite sign.")


@dataclass(frozen=True)
class Pair:
    attempt: Attempt
    got: np.ndarray
    wanted: np.ndarray

    def fits(self, factor: float = 1) -> bool:
        if np.isinf(factor):  # as from dividing by n - 1 when n is 1
            return not np.isfinite(self.got).any()
        got = self.got if factor == 1 else self.got / factor
        return same(got, self.wanted, self.attempt.case.tolerance)

    def ratio(self) -> float:
        return float(np.sum(self.got * self.wanted) / np.sum(self.wanted**2))


def right_pairs(attempts: Sequence[Attempt], part: str) -> Iterator[list[Pair]]:
    """The learner's results beside the right ones, once for each way of being right.

    An edge case may break down for a second reason, which shouldn't hide the first.
    """
    attempts = [a for a in attempts if part in right_results(a.case)]
    kept = [a for a in attempts if not a.case.about]
    if len(kept) < FEWEST_ORDINARY or all(attempt.right for attempt in kept):
        kept = [a for a in attempts if not a.case.about or (a.parts and not has_nan_or_inf(a))]
    if kept and all(attempt.parts for attempt in kept):
        options = [right_results(attempt.case)[part] for attempt in kept]
        for way in range(max(map(len, options))):
            yield [
                Pair(attempt, attempt.parts[part], wanted[min(way, len(wanted) - 1)])
                for attempt, wanted in zip(kept, options, strict=True)
            ]


def explain_factor(exercise: Exercise, pairs: list[Pair]) -> Finding | None:
    """The factor that turns each wanted array into the learner's, if one does."""
    if not all(p.got.shape == p.wanted.shape and is_numeric(p.got, p.wanted) for p in pairs):
        return None
    # Any number is a multiple of any other, so one case alone shows nothing.
    telling = [p for p in pairs if abs(p.wanted).max(initial=0) > 1e-3 and np.isfinite(p.got).any()]
    if len(telling) < 2 or not all(pair.fits(pair.ratio()) for pair in telling):
        return None
    if all(pair.fits(-1) for pair in pairs):
        return _SIGN
    sign = np.sign(telling[0].ratio())
    for finding, factors in _candidates(exercise, pairs, telling[0]):
        if all(pair.fits(sign * f) for pair, f in zip(pairs, factors, strict=True)):
            return _SIGN if sign < 0 else finding
    return None


def _candidates(
    exercise: Exercise, pairs: list[Pair], reference: Pair
) -> Iterator[tuple[Finding, np.ndarray]]:
    """Each factor that has a meaning, with its value in every case."""
    rows = [_quantities(exercise, pair.attempt) for pair in pairs]
    values = {
        name: np.array([row[name] for row in rows], float)
        for name in rows[0]
        if all(name in row for row in rows)
    }
    ones = np.ones(len(pairs))
    yield Finding("times_2", "twice too big", "Your numbers are exactly twice too big."), 2 * ones
    yield Finding("over_2", "half the size", "Your numbers are exactly half the size."), ones / 2
    for name, value in values.items():
        factor = _in_words(name)
        message = f"Your numbers are too big by a factor of exactly {factor}."
        yield Finding(f"times_{name}", f"{name} times too big", message), value
        message = f"Your numbers come out as if you multiplied by {factor}, instead of dividing."
        yield Finding(f"multiplied_by_{name}", f"multiplied by {name}", message), value**2
        message = f"Your numbers are the right ones divided by {factor}."
        yield Finding(f"over_{name}", f"{name} times too small", message), 1 / value
        message = f"{_AS_IF} one less or one more than {factor}."
        finding = Finding(f"{name}_off_by_one", f"{name} off by one", message)
        yield finding, value / (value - 1)
        yield finding, value / (value + 1)
    for right, wrong in permutations(values, 2):
        message = f"{_AS_IF} {_in_words(wrong)}, where it should be {_in_words(right)}."
        finding = Finding(f"{wrong}_for_{right}", f"divided by {wrong} instead of {right}", message)
        yield finding, values[right] / values[wrong]
    ratio = abs(reference.ratio())
    message = f"Your numbers are {ratio:.4g} times the right ones."
    yield Finding("constant_factor", "off by a constant factor", message), ratio * ones


def _quantities(exercise: Exercise, attempt: Attempt) -> dict[str, float]:
    numbers = {k: v for k, v in attempt.case.arguments.items() if isinstance(v, int | float)}
    return numbers | sizes(exercise, attempt.case)


def _in_words(name: str) -> str:
    return (
        f"{name}, the number of {_MEANINGS[name]} ({{{name}}} here)" if name in _MEANINGS else name
    )
