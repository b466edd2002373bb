"""The third stage: one exact difference between the answer's results and the right ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from autograder.checks.comparing import is_numeric, right_results, same, wrong_parts
from autograder.checks.diagnosis.conventions import other_convention
from autograder.checks.diagnosis.decimals import TRUNCATED, is_truncated, rounding
from autograder.checks.diagnosis.factors import Pair, explain_factor, right_pairs
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.transformations import TRANSFORMATIONS
from autograder.checks.display import listed
from autograder.checks.model import RESULT


def exact_difference(inquiry: Inquiry) -> Finding | None:
    found = inquiry.first_of(lambda i: rounding(tuple(i.attempts)), _other_parts, other_convention)
    return found.worded_for(inquiry.exercise) if found else _in_one_part(inquiry)


def _in_one_part(inquiry: Inquiry) -> Finding | None:
    first = inquiry.first
    for part in wrong_parts(first.parts, first.case)[:1] if first.parts else []:
        for pairs in right_pairs(inquiry.attempts, part):
            if finding := next(_differences(inquiry, pairs), None):
                shown = [a for a in inquiry.failures if any(a is pair.attempt for pair in pairs)]
                name = part if len(first.parts) > 1 else RESULT
                return replace(finding, shown=shown).worded_for(inquiry.exercise, name)
    return None


def _differences(inquiry: Inquiry, pairs: list[Pair]) -> Iterator[Finding]:
    rounded = (pair.got.round(12) if is_numeric(pair.got) else pair.got for pair in pairs)
    if all(pair.fits() for pair in pairs):
        return  # the fault shows only on an edge case that was left out
    if len({entry for result in rounded for entry in result.flat}) < 2:
        return  # there are too many ways to arrive at a constant
    if factor := explain_factor(inquiry.exercise, pairs):
        yield factor
    for id_, label, message, ways in TRANSFORMATIONS:
        if any(all(_fits(pair, way) for pair in pairs) for way in ways):
            yield Finding(id_, label, message)
    if is_truncated(pairs):
        yield TRUNCATED


def _fits(pair: Pair, transform: Callable[[np.ndarray], np.ndarray]) -> bool:
    try:
        made = transform(pair.wanted)
        is_empty = pair.got.size == np.size(made) == 0  # an empty list has no other sizes
        return is_empty or same(pair.got, made, pair.attempt.case.tolerance)
    except (ValueError, TypeError, IndexError):  # it doesn't apply to this kind of result
        return False


def _other_parts(inquiry: Inquiry) -> Finding | None:
    """Of a result in several parts, the answer returns just one, or has them in another order."""
    names = list(right_results(inquiry.first.case))
    ordinary = [a for a in inquiry.attempts if not a.case.about and a.case.expected is not None]
    if len(names) < 2 or not ordinary or inquiry.first.error or all(a.right for a in ordinary):
        return None
    asked = f"The task asks for {listed(names)}, in that order."
    for name in names:
        if all(any(same(a.value, x) for x in right_results(a.case)[name]) for a in ordinary):
            message = f"You return only `{name}`. {asked}"
            return Finding("one_result_only", "returns only one of the results", message)
    for order in permutations(names):
        turned = [(dict(zip(order, a.parts.values(), strict=False)), a.case) for a in ordinary]
        if not any(wrong_parts(*result) for result in turned):
            message = f"You return {listed(order)}. {asked}"
            return Finding("swapped_results", "the results in another order", message)
    return None
