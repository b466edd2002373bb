"""The check for `log_softmax`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_nan_or_inf, same
from autograder.checks.exercises.habits import GLOBAL_SHIFT, NO_SHIFT
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import indicators, probabilities, short_numbers


def _scored(P: np.ndarray, shifts: Any, name: str, **details: Any) -> Case:
    """The scores that would lead to these probabilities."""
    return Case(
        {"scores": np.log(P) + np.reshape(shifts, (-1, 1))}, np.log(P), name=name, **details
    )


def _cases(rng: Generator) -> Iterator[Case]:
    for n, K in (4, 3), (2, 5):
        yield _scored(probabilities(rng, n, K), 2 + short_numbers(rng, n), "ordinary")
    whole = rng.permutation(5)[None] - 1
    shares = np.e**whole / np.sum(np.e**whole)
    yield Case({"scores": whole}, np.log(shares), about="the scores are integers", name="integers")
    for name, shifts, about in [
        ("high", [12_000, 12_001], "the scores are very high"),
        ("low", [-12_000, -12_001], "the scores are very low"),
        ("mixed", [1000, -1000, 15_000, -15_000], "some rows are far above others"),
    ]:
        P = probabilities(rng, len(shifts), 3)
        yield _scored(P, shifts, name, about=about, tolerance=5e-3)  # room for float32
    for gap in int(rng.integers(2, 9)) * 1000.0, 1e300:
        behind = gap * (indicators(rng, 2, 3) - 1)
        about = "a row's scores are far apart"
        yield Case({"scores": behind + gap / 2}, behind, about=about, name="apart")
    yield _scored(probabilities(rng, 3, 3), 2 + short_numbers(rng, 3), "square", clue=True)


def _log_totals(case: Case) -> np.ndarray:
    return (case["scores"] - case.expected)[:, :1]


def _tops(case: Case) -> np.ndarray:
    return case["scores"].max(axis=1, keepdims=True)


def _has_a_floor(attempt: Attempt) -> bool:
    lost = attempt.value[attempt.value < -1]
    return lost.size > 0 and bool((lost > -750).all()) and np.ptp(lost) < 1e-6


LOG_SOFTMAX = Exercise(
    "log_softmax",
    _cases,
    shapes={"scores": "n K", "result": "n K"},
    forbidden=["scipy.special:log_softmax"],
    mistakes=[
        Mistake(
            "no_log",
            "probabilities instead of their logs",
            "These are the probabilities themselves. The task asks for their natural logs.",
            gives=lambda c: np.exp(c.expected),
            on=["ordinary"],
        ),
        Mistake(
            "only_shifted",
            "the log of the total left out",
            "These are the scores less each row's largest. That shift is only the preparation: the "
            "log of the sum of their exponentials still has to be taken off.",
            gives=lambda c: c["scores"] - _tops(c),
            on=["ordinary"],
        ),
        Mistake(
            "wrong_axis",
            "summed down the columns",
            "Your totals run down the columns. Each row is one example, and needs its own total: "
            "that is axis 1.",
            gives=lambda c: c["scores"] - np.logaddexp.reduce(c["scores"], axis=0),
            on=["ordinary"],
        ),
        Mistake(
            "whole_matrix_sum",
            "one total for the whole matrix",
            "You use one total for the whole table. Give the sum an `axis`, so that every row has "
            "its own.",
            gives=[
                lambda c: c["scores"] - np.logaddexp.reduce(_log_totals(c)),
                lambda c: c["scores"] - _tops(c) - np.logaddexp.reduce(_log_totals(c) - _tops(c)),
            ],
            on=["ordinary"],
        ),
        Mistake(
            "half_shifted",
            "only one of the two terms shifted",
            "Each row is off by its own largest score. You shift the scores in one of the "
            "formula's two terms but not in the other, so the shift doesn't cancel.",
            gives=[lambda c: c.expected + _tops(c), lambda c: c.expected - _tops(c)],
            on=["ordinary"],
        ),
        Mistake(
            "divided_by_log",
            "divided by the log of the total",
            "You divide by the log of the total. The log of a fraction is the log of its top "
            "minus the log of its bottom.",
            gives=[
                lambda c: c["scores"] / _log_totals(c),
                lambda c: (c["scores"] - _tops(c)) / (_log_totals(c) - _tops(c)),
            ],
            on=["ordinary"],
        ),
        Mistake(
            "total_not_logged",
            "no log of the total",
            "You take away each row's total of exponentials. It is the log of that total that "
            "should be taken away.",
            gives=[
                lambda c: c["scores"] - np.exp(_log_totals(c)),
                lambda c: c["scores"] - _tops(c) - np.exp(_log_totals(c) - _tops(c)),
            ],
            on=["ordinary"],
        ),
        Mistake(
            "log_of_softmax",
            "the log of a probability that underflowed",
            "A score that is far behind gets `-inf`. Its exponential is too small to store, so it "
            "becomes 0 before you take the log. In the lesson's formula, only a row's total "
            "goes through the exponential and the log.",
            observed=lambda a: same(a.value, np.where(a.case.expected < 0, -np.inf, 0)),
            on=["apart"],
            right_on=["ordinary", "high"],
        ),
        Mistake(
            "floor",
            "tiny probabilities cut off",
            "Scores that are far behind all get the same log, however far behind they are, as "
            "they do when a probability is clipped or has a tiny number added. The lesson's "
            "formula needs neither, since it never makes the probabilities.",
            observed=_has_a_floor,
            on=["apart"],
            right_on=["high"],
        ),
        Mistake(
            *NO_SHIFT,
            observed=has_nan_or_inf,
            on=["high"],
            right_on=["ordinary"],
        ),
        Mistake(
            *GLOBAL_SHIFT,
            observed=has_nan_or_inf,
            on=["mixed"],
            right_on=["ordinary", "high", "low"],
        ),
    ],
    hints=[
        "Follow the right-hand side of the formula: each score, minus one number for its row. "
        "Don't make the probabilities on the way.",
        "That number is the log of the row's total of exponentials. `axis=1` and `keepdims=True` "
        "keep it lined up with its row.",
        "Against overflow, first subtract each row's maximum, as in lesson 1. Then use those "
        "shifted scores in both terms of the formula.",
    ],
)

EXERCISES = [LOG_SOFTMAX]
