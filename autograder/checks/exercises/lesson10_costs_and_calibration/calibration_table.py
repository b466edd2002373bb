"""The check for `calibration_table`."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Model

Group = list[tuple[float, bool]]


def _rows(groups: list[Group]) -> np.ndarray:
    return np.array(
        [[len(group), *map(fmean, zip(*group, strict=True))] for group in groups if group]
    )


def _case(rng: Generator, chances: list[list[float]], **details: Any) -> Case:
    """`chances` lists what goes in each bin. In each, the first happens and the second doesn't."""
    groups = [
        [(p, i == 0 or (i > 1 and rng.random() < p)) for i, p in enumerate(c)] for c in chances
    ]
    pairs = [pair for group in groups for pair in group]
    said, happened = zip(*(pairs[i] for i in rng.permutation(len(pairs))), strict=True)
    arguments = {"chances": np.array(said), "happened": np.array(happened), "bins": len(groups)}
    return Case(arguments, _rows(groups), facts={"groups": groups}, **details)


def _cases(rng: Generator) -> Iterator[Case]:
    def inside(*sizes: int) -> list[list[float]]:
        places = [k + rng.uniform(0.05, 0.95, size) for k, size in enumerate(sizes)]
        return [(place / len(sizes)).round(3).tolist() for place in places]

    for sizes in (3, 2), (2, 4, 1, 3), (1, 2, 7, 3, 1, 2, 3):
        yield _case(rng, inside(*sizes), name="ordinary")
    yield _case(rng, inside(0, 3, 0, 2, 0), name="empty", about="some bins are empty")
    # Quarters are exact in binary, so every way of working out the borders agrees on them.
    first, second, third, last = inside(1, 2, 1, 2)
    about = "some chances are exactly on a border"
    yield _case(
        rng, [first, [0.25, *second], [0.5, *third], [0.75, *last]], name="border", about=about
    )
    yield _case(
        rng, [first, second, third, [1.0, *last]], name="one", about="a chance is exactly 1"
    )
    yield _case(
        rng, [[0.0, *first], second, third, last], name="zero", about="a chance is exactly 0"
    )
    yield _case(rng, inside(4), about="there is one bin")


def _binned(place: Callable[[float, int], int]) -> Model:
    """A model that puts a chance in bin number `place(chance, bins)`, or in none if that is -1."""

    def model(case: Case) -> np.ndarray:
        pairs = list(zip(case["chances"], case["happened"], strict=True))
        bins = case["bins"]
        return _rows(
            [[pair for pair in pairs if place(pair[0], bins) == k] for k in range(bins + 1)]
        )

    return model


def _over_own_range(case: Case) -> np.ndarray:
    borders = np.linspace(min(case["chances"]), max(case["chances"]), case["bins"] + 1)[1:-1]
    return np.asarray(_binned(lambda chance, _: int(np.digitize(chance, borders)))(case))


def _equally_filled(case: Case) -> np.ndarray:
    pairs = np.array(sorted(zip(case["chances"], case["happened"], strict=True)))
    return _rows([part.tolist() for part in np.array_split(pairs, case["bins"])])


def _as_first_met(case: Case) -> np.ndarray:
    chances, groups = case["chances"].tolist(), filter(None, case.facts["groups"])
    return _rows(sorted(groups, key=lambda group: min(chances.index(p) for p, _ in group)))


def _has_row_for_every_bin(attempt: Attempt) -> bool:
    filled = [bool(group) for group in attempt.case.facts["groups"]]
    table = attempt.value
    return table.shape == (len(filled), 3) and same(table[filled], attempt.case.expected)


def _with_column(number: int, values: Callable[[Case], Any]) -> Model:
    return lambda c: np.where(np.arange(3) == number, np.reshape(values(c), (-1, 1)), c.expected)


def _middles(case: Case) -> list[float]:
    return [(k + 0.5) / case["bins"] for k, group in enumerate(case.facts["groups"]) if group]


CALIBRATION_TABLE = Exercise(
    "calibration_table",
    _cases,
    shapes={"chances": "n"},
    forbidden=["sklearn.calibration:calibration_curve"],
    mistakes=[
        Mistake(
            "columns_swapped",
            "the columns in another order",
            "The numbers are right, but not their order. A row is: how many, the average chance, "
            "and the share that happened.",
            gives=[
                lambda c: c.expected[:, [0, 2, 1]],
                lambda c: c.expected[:, [1, 2, 0]],
                lambda c: c.expected[:, [2, 1, 0]],
            ],
            on=["ordinary"],
        ),
        Mistake(
            "bin_middles",
            "the bin's middle instead of its average chance",
            "Your second column holds the middle of each bin. It should be the average of the "
            "chances that fell in it.",
            gives=_with_column(1, _middles),
            on=["ordinary"],
        ),
        Mistake(
            "count_for_share",
            "a count instead of a share",
            "Your third column counts the events that happened. Divide by how many are in the bin.",
            gives=_with_column(2, lambda c: c.expected[:, 0] * c.expected[:, 2]),
            on=["ordinary"],
        ),
        Mistake(
            "share_of_all",
            "a share of all the rows",
            "Your third column divides by all {n} chances. Divide by those in the bin.",
            gives=_with_column(
                2, lambda c: c.expected[:, 0] * c.expected[:, 2] / len(c["chances"])
            ),
            on=["ordinary"],
        ),
        Mistake(
            "empty_bins_kept",
            "rows for empty bins",
            "You give an empty bin a row, although it has nothing to average. Skip it.",
            observed=_has_row_for_every_bin,
            on=["empty"],
        ),
        Mistake(
            "empty_bins_kept",
            "divides by an empty bin's size",
            "An empty bin makes you divide by 0. It gets no row, so skip it before you divide.",
            raises="ZeroDivisionError",
            on=["empty"],
            right_on=["ordinary"],
        ),
        Mistake(
            "border_goes_down",
            "a chance on a border put in the bin below",
            "A chance exactly on a border goes in your lower bin. It belongs in the one above.",
            gives=_binned(lambda p, bins: np.ceil(p * bins) - 1),
            on=["ordinary", "border"],
        ),
        Mistake(
            "border_counted_twice",
            "a chance on a border counted twice",
            "A chance exactly on a border is counted in both bins. It belongs in the upper one.",
            observed=lambda a: a.value.shape == (4, 3) and a.value[:, 0].tolist() == [2, 4, 3, 3],
            on=["border"],
            right_on=["ordinary"],
        ),
        Mistake(
            "border_lost",
            "a chance on a border left out",
            "A chance exactly on a border lands in none of your bins. It belongs in the upper one.",
            gives=_binned(lambda p, bins: int(p * bins) if p * bins % 1 else -1),
            on=["ordinary", "border"],
        ),
        Mistake(
            "one_lost",
            "a chance of 1 left out",
            "A chance of exactly 1 lands in none of your bins. The last bin has to take it in.",
            gives=_binned(lambda p, bins: int(p * bins) if p < 1 else -1),
            on=["ordinary", "one"],
        ),
        Mistake(
            "one_in_extra_bin",
            "a chance of 1 in a bin of its own",
            "A chance of exactly 1 gets an extra bin to itself. It belongs in the last one.",
            gives=_binned(lambda p, bins: int(p * bins)),
            on=["ordinary", "one"],
        ),
        Mistake(
            "own_range",
            "bins spread over the chances' own range",
            "Your bins run from the smallest chance to the largest. They should run from 0 to 1, "
            "whatever the chances are.",
            gives=_over_own_range,
            on=["ordinary"],
        ),
        Mistake(
            "equal_counts",
            "bins of equal count instead of equal width",
            "You share the chances out evenly among the bins. The bins should be equally wide, "
            "however many chances fall in each.",
            gives=_equally_filled,
            on=["ordinary"],
        ),
        Mistake(
            "rows_unsorted",
            "the rows in the order that their bins turn up",
            "Each row is right, but they come in the order that you first meet their bins. Go "
            "through the bins from lowest to highest.",
            gives=_as_first_met,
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

EXERCISES = [CALIBRATION_TABLE]
