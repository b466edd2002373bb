"""Recognise a result that is right but for its decimals."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from autograder.checks.comparing import is_numeric, same
from autograder.checks.diagnosis.factors import Pair, right_pairs
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.model import Attempt

MOST_DECIMALS = 4  # finer rounding is within any tolerance
_ROUNDED = Finding(
    "rounded",
    "rounded",
    "Your numbers are rounded. Return them in full, and round only to print: small errors add up "
    "when a result is used again.",
)
TRUNCATED = Finding(
    "truncated",
    "decimals cut off",
    "Your numbers have lost their decimals. An array of integers cuts off whatever is stored in "
    "it, and so do `int` and `//`.",
)


@lru_cache(maxsize=256)
def rounding(attempts: tuple[Attempt, ...]) -> Finding | None:
    """Cached, since every right answer is tested for this, and most share their attempts."""
    for part, got in attempts[0].parts.items() if attempts else ():
        if not (is_numeric(got) and _is_round(got, MOST_DECIMALS)):
            continue
        for pairs in filter(_is_rounded, right_pairs(attempts, part)):
            last = pairs[-1].attempt
            shown = next((p.attempt for p in pairs if not same(p.got, p.wanted, 1e-9)), last)
            strict = replace(shown.case, tolerance=1e-9)
            return replace(_ROUNDED, shown=[replace(shown, case=strict)])
    return None


def is_truncated(pairs: list[Pair]) -> bool:
    # Any small number is cut to 0, and there are many other ways to arrive at 0.
    is_varied = len({number for pair in pairs for number in pair.got.flat}) > 2
    if not (is_varied and all(is_numeric(pair.got, pair.wanted) for pair in pairs)):
        return False
    return any(all(same(p.got, cut(p.wanted)) for p in pairs) for cut in (np.trunc, np.floor))


def _is_round(array: np.ndarray, decimals: int) -> bool:
    return bool((abs(array - array.round(decimals)) < 1e-8).all())


def _is_rounded(pairs: list[Pair]) -> bool:
    if not all(
        is_numeric(p.got, p.wanted)
        and p.got.shape == p.wanted.shape
        and _is_round(p.got, MOST_DECIMALS)
        for p in pairs
    ):
        return False
    decimals = next(k for k in range(MOST_DECIMALS + 1) if all(_is_round(p.got, k) for p in pairs))
    if all(_is_round(p.wanted, decimals) for p in pairs) or not any(p.got.any() for p in pairs):
        return False
    return all(p.fits() or (abs(p.got - p.wanted) <= 0.51 * 10.0**-decimals).all() for p in pairs)
