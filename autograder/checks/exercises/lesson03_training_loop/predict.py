"""The check for `predict`."""

from dataclasses import replace

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.ties import EVERY_TIED_LABEL, any_allowed
from autograder.checks.inputs import MANY, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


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


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _scored, without=["huge", "many_rows"])
    draw = plain(rng)
    # 50 is high enough for a sigmoid to give exactly 1, but not for an exponential to overflow.
    for name, level, n in ("low", -5, 3), ("high", 50, 3), ("many_rows", 0, MANY):
        W = np.vstack([np.identity(3) + draw.numbers(3, 3).round() / 10, [level] * 3])
        X = np.column_stack([draw.one_hot(n, 3), np.ones(n)])
        about = f"every score is {name}" if level else "there are many rows"
        yield Case({"X": X, "W": W, "classes": draw.classes(3)}, about=about, name=name)
    for first, second in (100, 60), (1.0004, 1.0001):  # clipping or rounding makes them equal
        close = np.array([[first, second], [second, first]], float)
        for X, W in (close, np.identity(2) / 8), (np.identity(2) / 8, close):
            yield Case({"X": X, "W": W, "classes": draw.classes(2)})


_CHANCES = "(np.exp(X @ W) / np.exp(X @ W).sum(1, keepdims=True))"
_LABELS = "[classes[position] for position in scores.argmax(axis=1)]"

PREDICT = Exercise(
    "predict",
    _cases,
    shapes={"X": "n d", "W": "d K", "result": "n"},
    returns=["result"],
    judge=any_allowed,
    mistakes=[
        habits.positions("indices", wrong={"classes[position]": ["position", "position + 1"]}),
        Mistake(
            "wrong_axis",
            "the maximum taken along the wrong axis",
            "These results come from the best example for each class, not the best class for "
            "each of the {n} examples. Which axis runs along a row?",
            wrong={"X @ W": ["X @ W", _CHANCES], "axis=1": "axis=0"},
        ),
        Mistake(
            "no_axis",
            "one maximum for the whole table",
            "This comes from the highest score in the whole table. How does each row get a "
            "winner of its own?",
            wrong={_LABELS: ["classes[scores.argmax()]", "scores.argmax()"]},
        ),
        habits.sorted_classes("sorted_classes", wrong={"classes[": "sorted(classes)["}),
        Mistake(
            "needs_a_majority",
            "a class wins only with a probability over a half",
            "Where no class has a probability over a half, the first is named. Must the likeliest "
            "of {K} classes reach a half?",
            wrong={"X @ W": f"{_CHANCES} > 0.5"},
        ),
        EVERY_TIED_LABEL,
    ],
    hints=[
        "Start from the scores: a row for each example and a column for each class. Softmax "
        "keeps their order, so you don't need it.",
        "`argmax` gives the position of the highest value. Give it the axis that runs along a row.",
        "That leaves n positions. `classes` is a list, so look them up one at a time, in a loop.",
    ],
)
