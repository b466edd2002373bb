"""The check for `predict`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import STAR_FOR_MATRIX_PRODUCT
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from autograder.checks.random_inputs import class_names, indicators, short_numbers


def _won_by(
    rng: Generator, Y: np.ndarray, d: int, classes: list[Any], level: float = 0, **details: Any
) -> Case:
    """Features and weights whose scores are near `level`, and highest where Y has its ones."""
    n, K = Y.shape
    scores = level + Y + rng.uniform(-0.4, 0.4, (n, K))
    scores[0] -= 3  # a row whose best score is negative, and the smallest in size
    W = short_numbers(rng, d, K) / 5 + 2 * rng.permutation(np.eye(d, K))
    X = scores @ np.linalg.pinv(W)
    winners = Y.nonzero()[1]
    labels = [classes[winner] for winner in winners]
    facts = {"winners": winners, "scores": scores}
    return Case({"X": X, "W": W, "classes": classes}, labels, facts=facts, **details)


def _prediction_cases(rng: Generator) -> Iterator[Case]:
    yield _won_by(rng, indicators(rng, 5, 3), 4, class_names(rng, 3), name="ordinary")
    yield _won_by(rng, indicators(rng, 9, 2), 3, class_names(rng, 2))
    yield _won_by(rng, indicators(rng, int(rng.integers(12, 16)), 4), 6, class_names(rng, 4))
    yield _won_by(rng, indicators(rng, 1, 3), 4, class_names(rng, 3), about="there is one example")
    yield _won_by(rng, indicators(rng, 6, 3), 4, [30, 4, 12], about="the classes are integers")
    # High enough for a sigmoid to give exactly 1, but not for an exponential to overflow.
    high: dict[str, Any] = {"level": 50, "about": "every score is high", "name": "high"}
    yield _won_by(rng, indicators(rng, 4, 3), 4, class_names(rng, 3), **high)
    yield _won_by(rng, indicators(rng, 2, 4), 5, class_names(rng, 4), clue=True)


def _scores(case: Case) -> np.ndarray:
    return case.facts["scores"]


def _probabilities(case: Case, axis: int = 1) -> np.ndarray:
    from scipy.special import softmax

    return softmax(_scores(case), axis)


def _named(case: Case, positions: Any) -> np.ndarray:
    return np.array(case["classes"])[positions]


def _picks_one_of_two(attempt: Attempt) -> bool:
    said, case = attempt.value, attempt.case
    return said.size == len(case["X"]) and set(said.flat) <= {*case["classes"][:2], 0, 1}


PREDICT = Exercise(
    "predict",
    _prediction_cases,
    shapes={"X": "n d", "W": "d K", "result": "n"},
    mistakes=[
        *STAR_FOR_MATRIX_PRODUCT,
        Mistake(
            "indices",
            "positions instead of labels",
            "You found each winning column, but return its number. Look that position up in "
            "`classes` to get the label.",
            gives=[lambda c: c.facts["winners"], lambda c: c.facts["winners"] + 1],
        ),
        Mistake(
            "wrong_axis",
            "the maximum taken along the wrong axis",
            "You find the best example for each class. It should be the best class for each of "
            "the {n} examples, so look along each row.",
            gives=[
                lambda c: _named(c, _scores(c).argmax(0)),
                lambda c: _named(c, _probabilities(c).argmax(0)),
                lambda c: _scores(c).argmax(0),
                lambda c: _probabilities(c).argmax(0),
            ],
        ),
        Mistake(
            "no_axis",
            "one maximum for the whole table",
            "You find the highest score in the whole table. Each row needs its own winner, so "
            "give an `axis`.",
            gives=[lambda c: _named(c, _scores(c).argmax()), lambda c: _scores(c).argmax()],
        ),
        Mistake(
            "softmax_axis",
            "softmax taken down the columns",
            "You compare the scores after a softmax down each column, which changes their order "
            "within a row. The highest score wins, so softmax isn't needed here.",
            gives=lambda c: _named(c, _probabilities(c, axis=0).argmax(1)),
        ),
        Mistake(
            "position_off_by_one",
            "the class next to the winner",
            "You return the class just before or after the winner. `argmax` counts from 0, as a "
            "list does, so use its position as it is.",
            gives=[
                lambda c: _named(c, c.facts["winners"] - 1),
                lambda c: _named(c, c.facts["winners"] + 1),
            ],
        ),
        Mistake(
            "lowest_score",
            "the lowest score wins",
            "You pick the class with the lowest score. The highest score is the likeliest class.",
            gives=lambda c: _named(c, _scores(c).argmin(axis=1)),
        ),
        Mistake(
            "sorted_classes",
            "classes sorted",
            "You look the winner up in a sorted copy of `classes`. The columns of `W` follow the "
            "order given, so keep it.",
            gives=lambda c: np.sort(c["classes"])[c.facts["winners"]],
        ),
        Mistake(
            "scores_returned",
            "scores instead of labels",
            "You return scores or probabilities. What matters is where each row's highest one "
            "is, which `argmax` tells you, and which label that column stands for.",
            gives=[
                _scores,
                _probabilities,
                lambda c: _scores(c).max(axis=1),
                lambda c: _probabilities(c).max(axis=1),
            ],
        ),
        Mistake(
            "one_hot_result",
            "one-hot rows instead of labels",
            "You mark each row's winner with a 1. Return the label that its column stands for.",
            gives=lambda c: np.identity(len(c["classes"]))[c.facts["winners"]],
        ),
        Mistake(
            "two_classes_only",
            "written for two classes",
            "You choose between just two classes, by whether a probability passes a threshold. "
            "There are {K} here, and the one with the highest score wins.",
            observed=_picks_one_of_two,
            code=[f"_ {sign} 0.5" for sign in ("<", "<=", ">", ">=")],
            on=["ordinary"],
        ),
        Mistake(
            "negative_scores",
            "negative scores mishandled",
            "It goes wrong when all of a row's scores are negative. The highest still wins, so "
            "don't start the search from 0, or drop the signs.",
            gives=[
                lambda c: _named(c, abs(_scores(c)).argmax(1)),
                lambda c: _named(c, _scores(c).clip(0).argmax(1)),
            ],
        ),
        Mistake(
            "high_scores_tie",
            "high scores tie",
            "It is right for modest scores, but when all are high, one class always wins. A "
            "sigmoid or a clip makes high scores equal. Compare the scores as they are.",
            gives=[
                lambda c: c["classes"][:1] * len(c["X"]),
                lambda c: c["classes"][-1:] * len(c["X"]),
            ],
            on=["high"],
            right_on=["ordinary"],
        ),
        Mistake(
            "labels_cut_short",
            "labels cut to one letter",
            "Your labels are cut to their first letter. An array made with `dtype=str` has room "
            "for just one, so collect them in a list.",
            gives=lambda c: np.array(c.expected).astype("U1"),
        ),
    ],
    hints=[
        "Start from the scores: a row for each example and a column for each class. Softmax "
        "keeps their order, so you don't need it.",
        "`argmax` gives the position of the highest value. Give it the axis that runs along a row.",
        "That leaves n positions. `classes` is a list, so look them up one at a time, in a loop.",
    ],
)

EXERCISES = [PREDICT]
