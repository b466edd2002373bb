"""The check for `balanced_accuracy`."""

import numpy as np

from autograder.checks.inputs import Cases, spread
from autograder.checks.model import Case, Exercise, Mistake

_EMPTY_ROWS, _SAME_SIZE = ["absent", "absent_first"], ["one_row", "few_rows", "many_rows"]


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, lambda d: {"counts": d.counts(d.K)}, without=_EMPTY_ROWS + _SAME_SIZE)
    sizes = rng.integers(2, 30, 3)
    for about, counts in {
        "the same class is always predicted": np.outer(sizes, [0, 1, 0]),
        "every prediction is wrong": np.roll(np.diag(sizes), 1, axis=1),
    }.items():
        yield Case({"counts": counts}, about=about)


_RECALLS = "counts.diagonal() / counts.sum(axis=1)"

BALANCED_ACCURACY = Exercise(
    "balanced_accuracy",
    _cases,
    shapes={"counts": "K K"},
    example=Case({"counts": np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]])}),
    forbidden=["sklearn.metrics:balanced_accuracy_score", "sklearn.metrics:recall_score"],
    mistakes=[
        Mistake(
            "plain_accuracy",
            "the plain accuracy",
            "This is the plain accuracy, in which big classes count for more. What is each class's "
            "own recall?",
            wrong={_RECALLS: "counts.trace() / counts.sum()"},
        ),
        Mistake(
            "precision",
            "precisions instead of recalls",
            "This is the average precision, which comes from the columns' totals. Where are all "
            "the examples that truly belong to one class: in a row, or in a column?",
            wrong={"axis=1": "axis=0"},
        ),
        Mistake(
            "summed",
            "the recalls added up",
            "This is the total of the recalls. How many classes share it?",
            wrong={"np.mean": "np.sum", _RECALLS: [_RECALLS, f"({_RECALLS}).round(2)"]},
        ),
        Mistake(
            "not_the_diagonal",
            "each row's largest entry instead of the diagonal",
            "This takes each row's largest count for its right answers. Where are those?",
            wrong={"diagonal()": "max(axis=1)"},
        ),
        Mistake(
            "two_classes_only",
            "only two classes counted",
            "This counts only the first two classes, as for a yes/no question. What of the others?",
            wrong=[{_RECALLS: f"({_RECALLS})[:2]"}, {"counts.": "counts[:2, :2]."}],
        ),
    ],
    hints=[
        "A class's recall is its entry on the diagonal, divided by the total of its row.",
        "`np.diag` gives the whole diagonal, and a sum along `axis=1` gives every row's total. "
        "Divide first, and average afterwards.",
    ],
)
