"""The check for `prediction_sets`."""

from typing import Any

import numpy as np

from autograder.checks.inputs import MANY, MANY_ROWS, Cases, plain
from autograder.checks.model import Case, Exercise, Mistake


def _case(
    rng: np.random.Generator, chances: Any, K: int, one_in: int, m: int = 5, **details: Any
) -> Case:
    """The held-out rows' true classes get these rising chances. New rows lie all round the bar.

    The chances are in 64ths, which are stored exactly, so that working with 1 - p changes nothing.
    """

    def rows(chosen: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return np.where(Y, chosen[:, None], (1 - chosen[:, None]) / (K - 1))

    draw, n = plain(rng), len(chances)
    chances, Y_held = np.array(chances) / 64, draw.one_hot(n, K)
    place = max((n + 1) // one_in - 1, 0)
    below, bar, above = np.array([0, *chances])[place : place + 3]
    near = np.resize([bar, max(bar - 2**-14, 0), below, above - 2**-14, 0.5], m)
    P_held, P_new = rows(np.roll(chances[::-1], 2), Y_held), rows(near, draw.one_hot(m, K))
    return Case({"P_held": P_held, "Y_held": Y_held, "P_new": P_new, "one_in": one_in}, **details)


def _cases(rng: np.random.Generator) -> Cases:
    for n, K, one_in in (5, 2, 3), (6, 3, 3), (13, 2, 5), (19, 5, 10), (7, 3, 2):
        yield _case(rng, rng.integers(2, 9) + 2 * np.arange(n), K, one_in)
    for about, chances, K, one_in in [
        ("there are too few rows to promise anything", [8, 16, 48], 3, 10),
        ("`k` is 1", [8, 16, 48], 2, 4),
        ("some held-out probabilities are equal", [8, 8, 16, 16, 24, 24], 3, 2),
        ("the bar is 0", [0, 0, 0, 32, 64], 2, 2),
        ("there are many classes", [16, 32], 17, 2),
        ("no class reaches the bar", [48, 56, 64], 3, 2),
    ]:
        yield _case(rng, chances, K, one_in, about=about)
    yield _case(rng, [4, 8, 16, 32], 3, 2, m=1, about="there is one new row")
    yield _case(rng, np.arange(49 * 25 - 1) / 32, 2, 49, MANY, **MANY_ROWS)


_BAR = "np.sort(given_to_truth)[k - 1]"
_LEVELS = "(k - 1) / len(P_held)", "k / len(P_held)", "1 / one_in"

PREDICTION_SETS = Exercise(
    "prediction_sets",
    _cases,
    shapes={"P_held": "n K", "Y_held": "n K", "P_new": "m K", "result": "m K"},
    mistakes=[
        Mistake(
            "n_for_n_plus_one",
            "n instead of n + 1",
            "This bar is where `k = n // one_in` would put it. Doesn't the new row take a place?",
            wrong={" + 1)": ")"},
        ),
        Mistake(
            "strictly_above",
            "a probability equal to the bar left out",
            "A probability that equals the bar is left off its list. Must it pass the bar, or only "
            "reach it?",
            wrong=[{">=": ">"}, {">=": ">", "np.full(P_new.shape, True)": "P_new > 0"}],
        ),
        Mistake(
            "not_sorted",
            "the probabilities not sorted",
            "This bar is the k-th held-out row's probability. Is that the k-th smallest?",
            wrong={"np.sort": ""},
        ),
        Mistake(
            "from_the_top",
            "counted from the largest",
            "This bar is the k-th largest probability. From which end does the task count?",
            wrong={"[k - 1]": "[-k]"},
        ),
        Mistake(
            "favourite_for_truth",
            "the favourite's probability instead of the true class's",
            "This bar comes from each held-out row's highest probability. Is that always the one "
            "that its true class was given?",
            wrong={"(P_held * Y_held).sum": "P_held.max"},
        ),
        Mistake(
            "interpolated",
            "a bar between two of the probabilities",
            "This bar is a quantile, which can fall between two held-out probabilities. Which one "
            "of them is the k-th smallest?",
            wrong=[{_BAR: f"np.quantile(given_to_truth, {level})"} for level in _LEVELS],
            code=["_.quantile(...)", "_.percentile(...)"],
        ),
        Mistake(
            "too_few_rows",
            "k of 0 not handled",
            "When `k` is 0, the bar is the largest probability, which is at position -1. What does "
            "the task ask for then?",
            wrong={"k < 1": "False"},
        ),
    ],
    hints=[
        "First get one number for each held-out row: the probability of its true class. You did "
        "that for `cross_entropy` in lesson 1.",
        "`np.sort` puts them in rising order. Mind that positions count from 0, and deal with a "
        "`k` of 0 by itself. One comparison of `P_new` with the bar then makes the whole result.",
    ],
)
