"""The check for `balanced_accuracy`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Case, Exercise, Mistake


def _counted(rng: Generator, tenths: Any, **details: Any) -> Case:
    """Classes of different sizes, each with so many tenths of its examples found."""
    K = len(tenths)
    rows = []
    for k, (found, size) in enumerate(zip(tenths, rng.permutation(K) ** 2 + 1, strict=True)):
        missed = rng.multinomial((10 - found) * size, np.ones(K - 1) / (K - 1))
        rows.append(np.insert(missed, k, found * size))
    facts = {"recalls": np.array(tenths) / 10}
    return Case({"counts": np.array(rows)}, sum(tenths) / (10 * K), facts=facts, **details)


def _cases(rng: Generator) -> Iterator[Case]:
    for tenths in [9, 4], [8, 2, 3], [9, 1, 3, 2, 6]:
        yield _counted(rng, rng.permutation(tenths).tolist())
    yield _counted(rng, [7, 0, 9, 1], about="a class is never found")
    lazy = np.outer(rng.integers(2, 30, 3), [0, 1, 0])
    about = "the same class is always predicted"
    yield Case({"counts": lazy}, 1 / 3, facts={"recalls": np.array([0, 1, 0])}, about=about)


def _precisions(case: Case) -> np.ndarray:
    return np.array([column[k] / column.sum() for k, column in enumerate(case["counts"].T)])


def _specificities(case: Case) -> np.ndarray:
    others = (np.delete(case["counts"], k, axis=0) for k in range(len(case["counts"])))
    return np.array([1 - rows[:, k].sum() / rows.sum() for k, rows in enumerate(others)])


def _corner(case: Case) -> float:
    """The mean of sensitivity and specificity, read from the top left four counts."""
    (a, b), (c, d) = case["counts"][:2, :2]
    return float(a / (a + b) + d / (c + d)) / 2


BALANCED_ACCURACY = Exercise(
    "balanced_accuracy",
    _cases,
    shapes={"counts": "K K"},
    example=Case(
        {"counts": np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]])},
        13 / 18,
        facts={"recalls": np.array([1 / 2, 2 / 3, 1])},
    ),
    forbidden=["sklearn.metrics:balanced_accuracy_score", "sklearn.metrics:recall_score"],
    mistakes=[
        Mistake(
            "plain_accuracy",
            "the plain accuracy",
            "This is the plain accuracy, in which big classes count for more. Work out each "
            "class's recall first, and then average those, all equally.",
            gives=lambda c: c["counts"].trace() / c["counts"].sum(),
        ),
        Mistake(
            "precision",
            "precisions instead of recalls",
            "You divide by the columns' totals, which gives precisions. A recall divides by the "
            "total of its row: all the examples that truly are that class.",
            gives=[lambda c: _precisions(c).mean(), lambda c: np.nan_to_num(_precisions(c)).mean()],
        ),
        Mistake(
            "not_averaged",
            "the recalls not averaged",
            "These are the {K} recalls. Return one number, their average.",
            gives=lambda c: c.facts["recalls"],
        ),
        Mistake(
            "summed",
            "the recalls summed",
            "Your result is {K} times too big. It equals the sum of the {K} recalls, and the "
            "task asks for their average.",
            gives=lambda c: c.facts["recalls"].sum(),
        ),
        Mistake(
            "two_classes_only",
            "only two classes counted",
            "You count only the first two classes, as for a yes/no question. Every "
            "class should count.",
            gives=[lambda c: c.facts["recalls"][:2].mean(), _corner],
        ),
        Mistake(
            "with_specificity",
            "each recall averaged with a specificity",
            "You treat each class as a yes/no question, and average its recall with its "
            "specificity. Here only the recalls are averaged.",
            gives=lambda c: (c.facts["recalls"] + _specificities(c)).mean() / 2,
        ),
        Mistake(
            "zeros_left_out",
            "recalls of 0 left out",
            "You leave out a class that is never found. Its recall is 0, and that is just what "
            "balanced accuracy is meant to notice.",
            gives=lambda c: c.facts["recalls"].mean(where=c.facts["recalls"] > 0),
        ),
    ],
    hints=[
        "A class's recall is its entry on the diagonal, divided by the total of its row.",
        "`np.diag` gives the whole diagonal, and a sum along `axis=1` gives every row's total. "
        "Divide first, and average afterwards.",
    ],
)

EXERCISES = [BALANCED_ACCURACY]
