"""The check for `calibration_table`."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.inputs import MANY, MANY_ROWS, Cases
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _case(rng: Generator, chances: Any, bins: int, happened: Any = None, **details: Any) -> Case:
    """Unless it is given, every other event happens. The last chance stays first in the array."""
    happened = np.resize([True, False] if happened is None else happened, len(chances))
    order = [-1, *rng.permutation(len(chances) - 1)]
    arguments = {"chances": np.array(chances, float)[order], "happened": happened[order]}
    return Case(arguments | {"bins": bins}, **details)


def _cases(rng: Generator) -> Cases:
    def inside(*sizes: int) -> list[float]:
        """Chances well inside the bins, with `sizes` giving how many fall in each."""
        places = np.repeat(range(len(sizes)), sizes) + rng.uniform(0.15, 0.85, sum(sizes))
        return list((places / len(sizes)).round(2 if len(sizes) < 9 else 4))

    for sizes in (3, 2), (2, 4, 1, 3), (1, 2, 7, 3, 1, 2, 3):
        yield _case(rng, inside(*sizes), len(sizes), name="plain")
    yield _case(rng, inside(0, 3, 0, 2, 0), 5, name="empty", about="some bins are empty")
    # Only such borders as quarters are stored exactly, so that every way to work them out agrees.
    for about, chances, bins, happened in [
        ("some chances are on a border", [*inside(1, 1, 0, 1), 0.25, 0.5, 0.75], 4, None),
        ("a chance is exactly 1", [*inside(1, 2), 1], 2, None),
        ("the only chances are 0 and 1", [0, 0, 1], 3, None),
        ("some chances are near a border", np.arange(1, 7) / 7 + [-1e-6, 1e-6] * 3, 7, None),
        ("nothing happened", inside(2, 1), 2, False),
        ("everything happened", inside(1, 2), 2, True),
        ("some chances are equal", inside(1, 1) * 3, 2, [True, True, False]),
        ("there is one bin", inside(3), 1, None),
        ("there is one chance", inside(0, 1, 0), 3, None),
        ("there are more bins than chances", inside(1, *[0] * 20, 2, 1), 23, None),
    ]:
        yield _case(rng, chances, bins, happened, about=about)
    yield _case(rng, inside(MANY, 3), 2, **MANY_ROWS)


def _keeps_empty_bins(attempt: Attempt) -> bool:
    table = attempt.value
    return table.shape == (5, 3) and same(table[[1, 3]], attempt.case.expected)


_BORDERS = "number / bins, (number + 1) / bins"
_OWN_RANGE = "np.linspace(min(chances), max(chances), bins + 1)[number : number + 2]"
_EQUAL_COUNTS = "np.isin(range(len(chances)), np.array_split(chances.argsort(), bins)[number])"
_NEAREST = "(chances * bins).round().clip(0, bins - 1) == number"
_NOT_LAST, _SHARE = "number < bins - 1", "happened[inside].mean()"
_ABOVE, _UP_TO = {">= low": "> low"}, {"< high": "<= high"}
_OTHER_SIGNS = [_ABOVE, _UP_TO, _ABOVE | _UP_TO, _ABOVE | {_NOT_LAST: "True"}]

CALIBRATION_TABLE = Exercise(
    "calibration_table",
    _cases,
    shapes={"chances": "n"},
    forbidden=["sklearn.calibration:calibration_curve"],
    mistakes=[
        Mistake(
            "bin_middles",
            "the bin's middle instead of its average chance",
            "The second column holds the middle of each bin. Do the chances that fell in a bin "
            "have to average out at its middle?",
            wrong={"chances[inside].mean()": "(low + high) / 2"},
        ),
        Mistake(
            "share_of_all",
            "a share of all the rows",
            "The third column is a share of all {n} chances. How many are in the bin?",
            wrong={_SHARE: "(happened & inside).mean()"},
        ),
        Mistake(
            "empty_bins_kept",
            "rows for empty bins",
            "An empty bin has a row, although it has nothing to average. Should it have one?",
            observed=_keeps_empty_bins,
            on=["empty"],
        ),
        Mistake(
            "border_misplaced",
            "a chance on a border in the wrong bin",
            "A chance exactly on a border lands in the lower bin, in both or in neither. Where "
            "does the task put it?",
            wrong=[*_OTHER_SIGNS, _UP_TO | {">= low": "> (low or -1)"}],
        ),
        Mistake(
            "one_lost",
            "a chance of 1 not in the last bin",
            "A chance of exactly 1 gets no bin, or an extra one. What is special about the last?",
            wrong={_NOT_LAST: "True", "range(bins)": ["range(bins)", "range(bins + 1)"]},
        ),
        Mistake(
            "nearest_border",
            "chances rounded to the nearest border",
            "These bins come from rounding to the nearest border. Which of 4 bins holds 0.2?",
            wrong={"chances >= low": _NEAREST, _NOT_LAST: "False"},
        ),
        Mistake(
            "other_bins",
            "bins that depend on the chances",
            "These bins run from the smallest chance to the largest, or share the chances out "
            "evenly. Which range does the task cut up, and what is equal from bin to bin?",
            wrong=[{_BORDERS: _OWN_RANGE}, {"chances >= low": _EQUAL_COUNTS, _NOT_LAST: "False"}],
        ),
    ],
    hints=[
        "Loop over the bins. With 4 bins, number 0 runs from 0/4 to 1/4, and number 1 from 1/4 to "
        "2/4. Make a mask of the chances that lie in the bin.",
        "The mask's `.sum()` counts them, and the same mask picks from both `chances` and "
        "`happened`. The mean of `True` and `False` values is the share that is `True`.",
        "Use `>=` at the lower border and `<` at the upper. The last bin needs its own rule, so "
        "that it takes in 1. Append a row only if the count is above 0.",
    ],
)
