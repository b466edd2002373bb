"""The check for `prediction_sets`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import same
from autograder.checks.model import Attempt, Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import indicators


def _rows(chosen: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Probabilities that give each row's marked class its `chosen` share."""
    return np.where(Y, chosen[:, None], (1 - chosen[:, None]) / (Y.shape[1] - 1))


def _case(
    rng: Generator, n: int, K: int, one_in: int, misses: int, alike: int = 1, **details: Any
) -> Case:
    """`misses` of the n + 1 places may fall below the bar. New rows lie on it and all round it."""
    # Steps of 1/64 and 1/1024 are exact in binary, so working with 1 - p changes no comparison.
    rungs = (int(rng.integers(2, 9)) + 2 * (np.arange(n) // alike)) / 64
    Y_held = indicators(rng, n, K)
    # One is a hair below the bar, where a bar that is put between two rungs lets it in.
    hair = rungs[max(misses - 1, 0)] - 1 / 1024
    near = rng.permutation([hair, *rungs[0] + np.arange(-1, 2 * misses + 2) / 64])
    P_new = _rows(near, indicators(rng, len(near), K))
    P_held = _rows(np.roll(rungs[::-1], int(rng.integers(2, n - 1))), Y_held)
    reached = np.searchsorted(rungs, P_new, side="right")  # how many rungs each entry reaches
    return Case(
        {"P_held": P_held, "Y_held": Y_held, "P_new": P_new, "one_in": one_in},
        reached >= misses,
        facts={"rungs": rungs, "misses": misses},
        **details,
    )


def _cases(rng: Generator) -> Iterator[Case]:
    yield _case(rng, 4, 2, 3, 1, name="ordinary")
    yield _case(rng, 6, 3, 3, 2, name="ordinary")
    yield _case(rng, 13, 2, 5, 2, name="ordinary")
    yield _case(rng, 19, 5, 10, 2, name="exact")
    yield _case(rng, 7, 3, 2, 4, name="exact")
    yield _case(rng, 9, 3, 3, 3, alike=2, about="some held-out probabilities are equal")
    yield _case(rng, 5, 3, 10, 0, name="few", about="there are too few rows to promise anything")


def _bar(pick: Callable[[np.ndarray, int, Case], float]) -> Model:
    """A model whose bar is picked from the true classes' sorted probabilities, given k."""
    return lambda c: c["P_new"] >= pick(c.facts["rungs"], c.facts["misses"], c)


def _is_one_place_off(attempt: Attempt) -> bool:
    """Whether the lists are those of a bar one place above or below the right one."""
    case, k = attempt.case, attempt.case.facts["misses"]
    neighbours = case.facts["rungs"][[max(k - 2, 0), k]]
    return any(same(attempt.value, case["P_new"] >= bar) for bar in neighbours)


_ENOUGH = ["ordinary", "exact"]

PREDICTION_SETS = Exercise(
    "prediction_sets",
    _cases,
    shapes={"P_held": "n K", "Y_held": "n K", "P_new": "m K", "result": "m K"},
    mistakes=[
        Mistake(
            "bar_one_too_high",
            "the bar one place too high",
            "Your bar is one place too high. Positions count from 0, so the smallest is at "
            "position 0, and the second smallest at position 1.",
            gives=_bar(lambda rungs, k, c: rungs[k]),
            on=_ENOUGH,
        ),
        Mistake(
            "n_for_n_plus_one",
            "n instead of n + 1",
            "Your bar is where `k = n // one_in` would put it. The new row takes a place too, so "
            "the formula has n + 1.",
            gives=_bar(lambda rungs, k, c: rungs[len(rungs) // c["one_in"] - 1]),
            on=_ENOUGH,
        ),
        Mistake(
            "strictly_above",
            "a probability equal to the bar left out",
            "A probability that equals the bar is left off your list. It only has to reach it.",
            gives=_bar(lambda rungs, k, c: rungs[k - 1] + 1e-9),
            on=_ENOUGH,
        ),
        Mistake(
            "from_the_top",
            "counted from the largest",
            "Your bar is the k-th largest probability. Count from the smallest.",
            gives=_bar(lambda rungs, k, c: rungs[-k]),
            on=_ENOUGH,
        ),
        Mistake(
            "favourite_for_truth",
            "the favourite's probability instead of the true class's",
            "You set the bar from each held-out row's highest probability. Use the one that its "
            "true class was given, which `Y_held` points to.",
            gives=_bar(lambda rungs, k, c: sorted(map(max, c["P_held"]))[k - 1]),
            on=_ENOUGH,
        ),
        Mistake(
            "interpolated",
            "a bar between two of the probabilities",
            "Your bar is a quantile, which falls between two of the held-out probabilities. The "
            "bar has to be one of them: sort them, and count along to the k-th.",
            gives=[
                _bar(lambda rungs, k, c: np.quantile(rungs, (k - 1) / len(rungs))),
                _bar(lambda rungs, k, c: np.quantile(rungs, k / len(rungs))),
                _bar(lambda rungs, k, c: np.quantile(rungs, 1 / c["one_in"])),
            ],
            code=["_.quantile(...)", "_.percentile(...)"],
            on=_ENOUGH,
        ),
        Mistake(
            "quantile_for_count",
            "a quantile instead of the k-th smallest",
            "Your bar isn't always the k-th smallest probability. A quantile goes by a share of "
            "the rows, which can land beside the place that you want. Sort, and count along.",
            observed=_is_one_place_off,
            code=["_.quantile(_, _, method=_)", "_.percentile(_, _, method=_)"],
            on=_ENOUGH,
        ),
        Mistake(
            "too_few_rows",
            "k of 0 not handled",
            "When `k` is 0, your bar is the largest probability, as position -1 means the last. "
            "In that case, list every class.",
            gives=_bar(lambda rungs, k, c: rungs[k - 1]),
            on=[*_ENOUGH, "few"],
        ),
    ],
    hints=[
        "First get one number for each held-out row: the probability of its true class. You did "
        "that for `cross_entropy` in lesson 1.",
        "`np.sort` puts them in rising order. Mind that positions count from 0, and deal with a "
        "`k` of 0 by itself. One comparison of `P_new` with the bar then makes the whole result.",
    ],
)

EXERCISES = [PREDICTION_SETS]
