"""Scores and positives, which most of this lesson's exercises take."""

from itertools import product
from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, spread
from autograder.checks.model import Case, Exercise, Variant

_METRICS = "roc_curve", "roc_auc_score", "precision_recall_curve", "average_precision_score"
NOT_FOR_A_RANKING = ["one_row", "few_rows", "square", "many_classes", "many_features"]


def exercise(name: str, **details: Any) -> Exercise:
    """An exercise whose arguments are the scores, which may tie, and the positives."""
    scores, positive = np.array([9, 8, 7, 5, 5, 4, 3, 2, 1]) / 10, [1, 0, 1, 1, 0, 0, 1, 0, 0]
    details["example"] = Case({"scores": scores, "positive": np.array(positive, bool)})
    details["forbidden"] = habits.routines("sklearn.metrics", *_METRICS)
    return Exercise(name, _with_ties, shapes={"scores": "n", "positive": "n"}, **details)


def ties_broken(before: str) -> Variant:
    """Edits that turn the scores into their places in a sort, just before this text."""
    places = "scores = {0}np.argsort(np.argsort({0}scores, kind={1!r})); "
    return {before: [places.format(*way) + before for way in product(("", "-"), ("stable", None))]}


def ranking(draw: Draw) -> Arguments:
    """Scores that all differ, in no order. The kinds are mixed, and not equally common."""
    n = draw.n + 1 + draw.n % 2  # odd
    places = draw.rng.permutation(n)  # 0 is the front of the queue
    in_queue = draw.rng.random(n) < min(0.4, 150 / n)  # an answer may loop over the positives
    in_queue[:5] = [True, False, True, False, False]
    levels = np.sort(draw.rng.choice(np.arange(1, max(100, 2 * n)), n, replace=False))[::-1]
    scores = levels[places] / 100
    if draw.has("whole"):
        scores = levels[places]
    elif draw.has("negative"):
        scores = np.round(scores - 3, 2)
    elif draw.has("zeros"):
        scores = (levels[places] - levels[2]) / 100
    elif draw.has("tiny", "huge"):
        scores = scores * (1e-12 if draw.has("tiny") else 1e6)
    elif draw.has("long"):
        scores = 0.5 + scores / 1e4
    return {"scores": scores, "positive": in_queue[places]}


def _with_ties(rng: np.random.Generator) -> Cases:
    for case in spread(rng, ranking, without=NOT_FOR_A_RANKING):
        if case.is_bulky:  # an answer may loop over the different scores, so leave fewer
            case["scores"][:] = np.round(case["scores"] * 5) / 5
        yield case
    for about, places, positive in [
        ("a positive ties with a negative", [0, 1, 1, 2, 3], [1, 1, 0, 0, 0]),
        ("a positive ties with a negative", [0, 0, 0, 1, 2], [0, 1, 0, 1, 1]),
        ("two positives tie", [0, 1, 1, 2, 3], [0, 1, 1, 0, 1]),
        ("all the scores are equal", [0, 0, 0], [1, 0, 0]),
        ("the ranking is perfect", [0, 1, 2], [1, 1, 0]),
        ("the positives come last", [0, 1, 2, 3, 4], [0, 0, 0, 1, 1]),
        ("there are only two rows", [0, 1], [0, 1]),
        ("many scores tie", rng.integers(7, size=41), np.arange(41) % 3 > 0),
    ]:
        levels = np.sort(rng.choice(np.arange(1, 10), 7, replace=False))[::-1] / 10
        scores, kinds = levels[np.array(places)], np.array(positive, bool)
        # Sorting leaves tied rows in an order that depends on the one that they came in.
        order = rng.permutation(len(scores))
        for rows in order, order[::-1]:
            yield Case({"scores": scores[rows], "positive": kinds[rows]}, about=about)
