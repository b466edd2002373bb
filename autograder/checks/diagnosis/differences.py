"""Explain a result as the right one, or a known mistake's, rearranged and rescaled."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from autograder.checks.comparing import has_nan_or_inf, is_numeric, right_results, wrong_parts
from autograder.checks.diagnosis.factors import Pair, explain_factor
from autograder.checks.diagnosis.finding import Finding, together
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.known import outcome, plain_models
from autograder.checks.diagnosis.transformations import LOSSLESS, TRANSFORMATIONS
from autograder.checks.display import listed
from autograder.checks.model import RESULT, Attempt, Exercise

MOST_COMPLEXITY = 3.5


def faulty_part(attempts: list[Attempt]) -> str | None:
    """The first part of the result that is wrong anywhere."""
    wrong = {part for a in attempts if a.parts for part in wrong_parts(a.parts, a.case)}
    return next((p for a in attempts for p in a.parts if p in wrong), None)


def right_pairs(attempts: list[Attempt], part: str) -> Iterator[list[Pair]]:
    """The learner's results beside the right ones, once for each way of being right."""
    attempts = [a for a in attempts if part in right_results(a.case)]
    if all(attempt.parts for attempt in attempts):
        options = [right_results(attempt.case)[part] for attempt in attempts]
        for way in range(max(map(len, options))):
            yield [
                Pair(attempt, attempt.parts[part], wanted[min(way, len(wanted) - 1)])
                for attempt, wanted in zip(attempts, options, strict=True)
            ]


def word(finding: Finding, inquiry: Inquiry, part: str) -> Finding:
    several = any(len(attempt.parts) > 1 for attempt in inquiry.attempts)
    return finding.worded_for(inquiry.exercise, part if several else RESULT)


def one_difference(inquiry: Inquiry) -> Finding | None:
    """A single exact difference from the right result, such as its sign."""
    part = faulty_part(inquiry.attempts)
    for pairs in right_pairs(inquiry.attempts, part) if part else []:
        for general in _routes(inquiry.exercise, pairs):
            if _complexity(general) == 1:
                return replace(word(general[0], inquiry, str(part)), needs_line=True)
    return None


def any_differences(inquiry: Inquiry) -> Finding | None:
    part = faulty_part(inquiry.attempts)
    if part is None:
        return None
    explanations = [
        known + [word(finding, inquiry, part) for finding in general]
        for known, pairs in _starting_points(inquiry.exercise, inquiry.attempts, part)
        for general in _routes(inquiry.exercise, pairs, lossless=bool(known))
    ]
    simplest = min(filter(None, explanations), key=_complexity, default=[])
    if not 0 < _complexity(simplest) <= MOST_COMPLEXITY:
        return None
    found = together(simplest)
    if any(finding.fitted for finding in simplest) and (names := inquiry.shown.outside_numbers):
        note = (
            f"Your function takes {listed(names)} from elsewhere in the notebook. Look at that "
            "first: it stays the same on every input, and may explain more than one thing here."
        )
        return replace(found, message=f"{note}\n\n{found.message}")
    return found


def _complexity(explanation: list[Finding]) -> float:
    """A constant that was fitted to the results explains less than two exact findings do."""
    return sum(2.5 if finding.fitted else 1 for finding in explanation)


def _starting_points(
    exercise: Exercise, attempts: list[Attempt], part: str
) -> Iterator[tuple[list[Finding], list[Pair]]]:
    for pairs in right_pairs(attempts, part):
        yield [], pairs
    for mistake in exercise.mistakes:
        for gives in plain_models(mistake):
            pairs = []
            for attempt in attempts:
                wanted = (outcome(gives, attempt.case) or {}).get(part)
                if (wanted is None) != (part not in attempt.parts):
                    break
                if wanted is not None:
                    pairs.append(Pair(attempt, attempt.parts[part], wanted))
            else:
                if not all(has_nan_or_inf(p.attempt) or p.attempt.right for p in pairs):
                    yield [Finding.of(mistake)], pairs


def _routes(
    exercise: Exercise, pairs: list[Pair], lossless: bool = False
) -> Iterator[list[Finding]]:
    """The ways to get from each wanted array to the learner's."""
    if _is_constant([pair.got for pair in pairs]):
        return  # there are too many ways to arrive at a constant
    if scaling := explain_factor(exercise, pairs):
        yield scaling
    for finding, transform in LOSSLESS if lossless else TRANSFORMATIONS:
        transformed = _transformed(pairs, transform)
        if transformed and (scaling := explain_factor(exercise, transformed)) is not None:
            yield [finding, *scaling]


def _is_constant(results: list[np.ndarray]) -> bool:
    """Rounding errors aside: a sum that should be 0 seldom comes to exactly 0."""
    rounded = (result.round(12) if is_numeric(result) else result for result in results)
    return len({entry for result in rounded for entry in result.flat}) < 2


def _transformed(pairs: list[Pair], transform: Callable[[np.ndarray], np.ndarray]) -> list[Pair]:
    result = []
    for pair in pairs:
        try:
            wanted = np.asarray(transform(pair.wanted))
        except (ValueError, TypeError, IndexError):  # it doesn't apply to this kind of result
            return []
        if wanted.shape != pair.got.shape:
            return []
        result.append(replace(pair, wanted=wanted))
    return result
