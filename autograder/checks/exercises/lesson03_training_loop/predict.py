"""The check for `predict`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.exercises.habits import STAR_FOR_MATRIX_PRODUCT
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _scored(draw: Draw) -> Case | None:
    """Either every row has a clear winner, or the judge accepts any label of a tie."""
    X, W, classes = draw.numbers(draw.n, draw.d), draw.numbers(draw.d, draw.K), draw.classes(draw.K)
    if draw.has("tiny"):
        W = (W * 1000).round(1)
    scores = X @ W
    best = scores >= scores.max(axis=1, keepdims=True) - 1e-4 * abs(scores).max()
    case = Case({"X": X, "W": W, "classes": classes})
    if best.sum() == len(X):
        wins = best.any(axis=0)
        least = 3 if draw.has("integer_labels", "shuffled_integers", "lookalikes") else 2
        is_varied = wins.sum() >= min(len(X), least) and (wins[-1] or len(classes) < 10)
        return case if is_varied and not draw.has("ties") else None
    allowed = [np.array(classes)[row].tolist() for row in best]
    is_meant = draw.has("ties", "zeros", "all_zero")
    return replace(case, judged=True, facts={"allowed": allowed}) if is_meant else None


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _scored, without=["huge", "many_rows"])
    draw = plain(rng)
    # 50 is high enough for a sigmoid to give exactly 1, but not for an exponential to overflow.
    for name, level, n in ("low", -5, 3), ("high", 50, 3), ("many_rows", 0, 301):
        W = np.vstack([np.identity(3) + draw.numbers(3, 3).round() / 10, [level] * 3])
        X = np.column_stack([draw.one_hot(n, 3), np.ones(n)])
        about = f"every score is {name}" if level else "there are many rows"
        yield Case(
            {"X": X, "W": W, "classes": draw.classes(3)}, about=about, name=name, extra=n > 3
        )
    for first, second in (100, 60), (1.0004, 1.0001):  # clipping or rounding makes them equal
        close = np.array([[first, second], [second, first]], float)
        for X, W in (close, np.identity(2) / 8), (np.identity(2) / 8, close):
            yield Case({"X": X, "W": W, "classes": draw.classes(2)}, extra=True)


def _breaks_ties(labels: Any, case: Case) -> str:
    allowed = case.facts.get("allowed")
    if allowed is None:
        return ""
    labels = np.asarray(labels).tolist()
    if len(labels) == len(allowed) and all(map(list.__contains__, allowed, labels)):
        return ""
    return "When scores tie, each row still needs exactly one label: any with the highest score."


def _picks_one_of_two(attempt: Attempt) -> bool:
    said, case = attempt.value, attempt.case
    return said.size == len(case["X"]) and set(said.flat) <= {*case["classes"][:2], 0, 1}


_WINNERS = "scores.argmax(axis=1)"
_LABELS = "[classes[position] for position in scores.argmax(axis=1)]"

PREDICT = Exercise(
    "predict",
    _cases,
    shapes={"X": "n d", "W": "d K", "result": "n"},
    returns=["result"],
    judge=_breaks_ties,
    mistakes=[
        *STAR_FOR_MATRIX_PRODUCT,
        Mistake(
            "indices",
            "positions instead of labels",
            "These are the numbers of the winning columns. Which label does each stand for?",
            wrong=[{"classes[position]": "position"}, {"classes[position]": "position + 1"}],
        ),
        Mistake(
            "wrong_axis",
            "the maximum taken along the wrong axis",
            "These results come from the best example for each class, not the best class for "
            "each of the {n} examples. Which axis runs along a row?",
            wrong=[
                {"axis=1": "axis=0", "X @ W": scores, "classes[position]": item}
                for scores in ("X @ W", "(e := np.exp(X @ W)) / e.sum(1, keepdims=True)")
                for item in ("classes[position]", "position")
            ],
        ),
        Mistake(
            "no_axis",
            "one maximum for the whole table",
            "This comes from the highest score in the whole table. How does each row get a "
            "winner of its own?",
            wrong=[{_LABELS: "classes[scores.argmax()]"}, {_LABELS: "scores.argmax()"}],
        ),
        Mistake(
            "softmax_axis",
            "softmax taken down the columns",
            "These are the winners after a softmax down each column, which changes the order "
            "within a row. Do you need softmax to find the highest score?",
            wrong={"X @ W": "np.exp(X @ W) / np.exp(X @ W).sum(axis=0)"},
        ),
        Mistake(
            "position_off_by_one",
            "the class next to the winner",
            "Each label is the one just before or after the winner. Does `argmax` count from 0, "
            "as a list does, or from 1?",
            wrong=[{"[position]": "[position - 1]"}, {"[position]": "[position + 1]"}],
        ),
        Mistake(
            "lowest_score",
            "the lowest score wins",
            "These are the classes with the lowest scores. Which score is the likeliest class's?",
            wrong={"argmax": "argmin"},
        ),
        Mistake(
            "sorted_classes",
            "classes sorted",
            "These labels come from a sorted copy of `classes`. In which order are the columns "
            "of `W`?",
            wrong={"classes[": "sorted(classes)["},
        ),
        Mistake(
            "scores_returned",
            "scores instead of labels",
            "These are scores or probabilities. Where in each row is the highest, and which label "
            "does that column stand for?",
            wrong=[
                {_LABELS: f"({table}){highest}"}
                for table in ("scores", "np.exp(scores) / np.exp(scores).sum(1, keepdims=True)")
                for highest in ("", ".max(axis=1)")
            ],
        ),
        Mistake(
            "one_hot_result",
            "one-hot rows instead of labels",
            "Each row's winner is marked with a 1. Which label does its column stand for?",
            wrong={_LABELS: f"np.identity(len(classes))[{_WINNERS}]"},
        ),
        Mistake(
            "two_classes_only",
            "written for two classes",
            "Your results only ever name two classes, and this line compares with 0.5. With {K} "
            "classes, which one wins?",
            observed=_picks_one_of_two,
            code=[f"_ {sign} 0.5" for sign in ("<", "<=", ">", ">=")],
            on=["plain"],
        ),
        Mistake(
            "needs_a_majority",
            "a class wins only with a probability over a half",
            "Where no class has a probability over a half, the first is named. Must the likeliest "
            "of {K} classes reach a half?",
            wrong={"X @ W": "np.exp(X @ W) > np.exp(X @ W).sum(1, keepdims=True) / 2"},
        ),
        Mistake(
            "negative_scores",
            "negative scores mishandled",
            "These labels come of dropping the scores' signs, or of searching upwards from 0. "
            "Which class wins when all of a row's scores are negative?",
            wrong=[{"X @ W": "abs(X @ W)"}, {"X @ W": "(X @ W).clip(0)"}],
        ),
        Mistake(
            "high_scores_tie",
            "high scores tie",
            "It is right for modest scores, but when all are high, one class always wins. Does "
            "anything make high scores equal, as a sigmoid or a clip would?",
            observed=lambda a: a.value.shape == (3,) and len(set(a.value)) == 1,
            on=["high"],
            right_on=["plain"],
        ),
        Mistake(
            "labels_cut_short",
            "labels cut to one letter",
            "Your labels are cut to their first letter. An array made with `dtype=str` has room "
            "for just one. Would a list do?",
            gives=lambda case: np.array(case.expected).astype("U1"),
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
