"""Regularities in where and how a result differs from the right one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.comparing import agreement, is_numeric, right_results, same
from autograder.checks.diagnosis.differences import faulty_part, right_pairs, word
from autograder.checks.diagnosis.factors import Pair
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.model import Attempt, Exercise

MOST_DECIMALS = 4  # finer rounding is within any tolerance
_ROUNDED = Finding(
    "rounded",
    "rounded",
    "Your numbers are rounded. Return them in full, and round only to print: small errors add up "
    "when a result is used again.",
)


def rounding(attempts: list[Attempt]) -> Finding | None:
    for part in right_results(attempts[0].case):
        for pairs in right_pairs(attempts, part):
            if _is_rounded(pairs):
                last = pairs[-1].attempt
                shown = next((p.attempt for p in pairs if not same(p.got, p.wanted, 1e-9)), last)
                strict = replace(shown.case, tolerance=1e-9)
                return replace(_ROUNDED, shown=replace(shown, case=strict))
    return None


def _is_rounded(pairs: list[Pair]) -> bool:
    def is_round(array: np.ndarray, decimals: int) -> bool:
        return bool((abs(array - array.round(decimals)) < 1e-12).all())

    if not all(
        is_numeric(p.got, p.wanted)
        and p.got.shape == p.wanted.shape
        and is_round(p.got, MOST_DECIMALS)
        for p in pairs
    ):
        return False
    decimals = next(k for k in range(MOST_DECIMALS + 1) if all(is_round(p.got, k) for p in pairs))
    if all(is_round(p.wanted, decimals) for p in pairs) or not any(p.got.any() for p in pairs):
        return False
    return all(p.fits() or (abs(p.got - p.wanted) <= 0.51 * 10.0**-decimals).all() for p in pairs)


def find_pattern(exercise: Exercise, attempts: list[Attempt]) -> Finding | None:
    part = faulty_part(attempts)
    for pairs in right_pairs(attempts, part) if part else []:
        if all(pair.got.shape == pair.wanted.shape for pair in pairs) and (found := _match(pairs)):
            return word(found, exercise, attempts, str(part))
    return None


def _match(pairs: list[Pair]) -> Finding | None:
    wrong = [pair for pair in pairs if not pair.fits()]
    if all(is_numeric(pair.got, pair.wanted) for pair in pairs):
        if not any(pair.got.any() for pair in pairs):
            message = "Every number in your result is 0. Print your steps to see where they go."
            return Finding("all_zeros", "all zeros", message)
        if any(all(same(p.got, cut(p.wanted)) for p in pairs) for cut in (np.trunc, np.floor)):
            message = (
                "Your numbers have lost their decimals. An array of integers cuts off whatever "
                "is stored in it, and so do `int` and `//`."
            )
            return Finding("truncated", "decimals cut off", message)
        low = min(pair.got.min(initial=np.inf) for pair in pairs)
        high = max(pair.got.max(initial=-np.inf) for pair in pairs)
        if low < high and all(replace(p, wanted=p.wanted.clip(low, high)).fits() for p in pairs):
            message = (
                f"Your numbers are right, except that none goes outside {low:.4g} to {high:.4g}."
            )
            return Finding("clipped", "cut off at a limit", message)
        offset = float(np.mean(wrong[0].got - wrong[0].wanted)) if wrong else np.nan
        if len(wrong) > 1 and all(replace(p, got=p.got - offset).fits() for p in pairs):
            message = f"On every input, your numbers are off by the same amount: {offset:+.4g}."
            return Finding("constant_offset", "off by a constant", message)
    if len(wrong) < 2 or any(pair.got.ndim not in (1, 2) for pair in pairs):
        return None
    for axis, line in enumerate(["row", "column"] if wrong[0].got.ndim == 2 else ["entry"]):
        if found := _match_lines(wrong, axis, line):
            return found
    return None


def _match_lines(wrong: list[Pair], axis: int, line: str) -> Finding | None:
    """A pattern in which rows, or columns, are right."""
    rights = [
        agreement(p.got, p.wanted, p.attempt.case.tolerance)
        .swapaxes(0, axis)
        .reshape(p.got.shape[axis], -1)
        .all(axis=1)
        for p in wrong
    ]

    def always(test: Callable[[Any], object]) -> bool:
        return all(test(right) for right in rights) and sum(right.size > 2 for right in rights) > 1

    # Among labels or counts, a few entries agree by luck, and so may a reordering.
    fractional = any(is_numeric(p.wanted) and (p.wanted % 1).any() for p in wrong)
    if not fractional and sum(pair.got.size for pair in wrong) < 24:
        return None
    for end, place, rest in [("first", 0, np.s_[1:]), ("last", -1, np.s_[:-1])]:
        if always(lambda right: right[rest].all()) and _whole_line(wrong, axis, place):  # noqa: B023
            message = f"Only the {end} {line} is wrong. Does a loop or a slice leave it out?"
            return Finding(f"{end}_{line}_wrong", f"the {end} {line} is wrong", message)
        if always(lambda right: right[place] and not right[rest].any()):  # noqa: B023
            message = (
                f"Only the {end} {line} is right. Check your indices, and what is inside and "
                "outside any loop."
            )
            return Finding(f"only_{end}_{line}", f"only the {end} {line} is right", message)
    if all(_reordered(pair, axis) for pair in wrong):
        message = f"Each {line} that should be there is there, but they are in the wrong order."
        return Finding(f"{line}_order", f"wrong {line} order", message)
    return None


def _whole_line(wrong: list[Pair], axis: int, place: int) -> bool:
    """Whether the line is blank or mostly wrong. One stray entry says nothing about its row."""
    return all(
        not p.got.take(place, axis).astype(bool).any()
        or agreement(p.got, p.wanted, p.attempt.case.tolerance).take(place, axis).mean() < 0.5
        for p in wrong
    )


def _reordered(pair: Pair, axis: int) -> bool:
    def in_order(array: np.ndarray) -> list[object]:
        return sorted((array.round(6) if is_numeric(array) else array).swapaxes(0, axis).tolist())

    return same(in_order(pair.got), in_order(pair.wanted), pair.attempt.case.tolerance)
