"""The check for `cheapest_class`. No case has a tie, so any way of breaking one passes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.model import Case, Exercise, Mistake, Model
from autograder.checks.random_inputs import class_names


def _bills(P: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """What each choice would cost in all, for a hundred households like each row."""
    crowds = np.rint(P * 100).astype(int)
    return np.array([np.repeat(costs, crowd, axis=0).sum(axis=0) for crowd in crowds])


def _case(P: np.ndarray, costs: np.ndarray, classes: list[Any], **details: Any) -> Case:
    bills = _bills(P, costs)
    labels = [classes[row.index(min(row))] for row in bills.tolist()]
    arguments = {"P": P, "costs": costs, "classes": classes}
    return Case(arguments, labels, facts={"bills": bills}, **details)


def _draw(rng: Generator, n: int, classes: list[Any], diagonal: Any = 0, **details: Any) -> Case:
    """A case with clear winners, in which the likeliest class and the turned costs both mislead."""
    K = len(classes)
    while True:
        costs = rng.integers(1, 10, (K, K))
        np.fill_diagonal(costs, diagonal)
        P = (1 + rng.multinomial(100 - K, rng.dirichlet(np.ones(K), n))) / 100
        bills = _bills(P, costs)
        rivals = [-P, _bills(P, costs.T)] + (
            [_bills(P, costs * (1 - np.eye(K)))] if diagonal else []
        )
        clear = np.diff(np.sort(bills))[:, [0, -1]].all()
        if clear and all((rival.argmin(axis=1) != bills.argmin(axis=1)).any() for rival in rivals):
            return _case(P, costs, classes, **details)


def _cases(rng: Generator) -> Iterator[Case]:
    for n, K in (4, 3), (7, 2), (9, 5):
        yield _draw(rng, n, class_names(rng, K))
    yield _draw(rng, 1, class_names(rng, 4), about="there is one row")
    yield _draw(rng, 5, [30, 10, 20], about="the classes are integers")
    yield _draw(rng, 6, class_names(rng, 3), [-4, 2, 0], about="even a right choice has a price")


def _lowest(table: Callable[[Case], np.ndarray]) -> Model:
    return lambda case: np.array(case["classes"])[table(case).argmin(axis=1)]


CHEAPEST_CLASS = Exercise(
    "cheapest_class",
    _cases,
    shapes={"P": "n K", "costs": "K K", "result": "n"},
    example=_case(
        np.array([[0.5, 0.4, 0.1], [0.7, 0.1, 0.2]]),
        np.array([[0, 3, 2], [5, 0, 5], [2, 3, 0]]),
        ["meat", "produce", "drugstore"],
    ),
    mistakes=[
        Mistake(
            "costs_transposed",
            "the cost matrix read the wrong way round",
            "You read `costs` as if its rows were the choices. Its rows are the truth, so a "
            "choice's costs run down its column.",
            gives=_lowest(lambda c: _bills(c["P"], c["costs"].T)),
        ),
        Mistake(
            "dearest",
            "the highest expected cost chosen",
            "You choose the class with the highest expected cost. We want the lowest.",
            gives=_lowest(lambda c: -c.facts["bills"]),
        ),
        Mistake(
            "likeliest",
            "the likeliest class chosen",
            "You choose each row's likeliest class. Work out what each choice is expected to "
            "cost, and go by that.",
            gives=_lowest(lambda c: -c["P"]),
        ),
        Mistake(
            "likeliest_taken_as_true",
            "the likeliest class taken for the truth",
            "You choose what would be cheapest if the likeliest class were sure to be true. The "
            "other classes may be true too, so weigh every row of `costs` by its probability.",
            gives=_lowest(lambda c: c["costs"][c["P"].argmax(axis=1)]),
        ),
        Mistake(
            "one_cost_a_class",
            "each probability multiplied by one total cost",
            "You multiply each class's probability by one total of costs. A choice's expected cost "
            "needs all the probabilities, each times its own entry in that choice's column.",
            gives=[
                _lowest(lambda c: c["P"] * c["costs"].sum(axis=0)),
                _lowest(lambda c: c["P"] * c["costs"].sum(axis=1)),
                _lowest(lambda c: -c["P"] * c["costs"].sum(axis=1)),
            ],
        ),
        Mistake(
            "positions",
            "positions instead of labels",
            "These are the positions of the cheapest classes. Look each one up in `classes`.",
            gives=lambda c: c.facts["bills"].argmin(axis=1),
        ),
        Mistake(
            "costs_for_labels",
            "expected costs instead of labels",
            "You return expected costs. Return the label of each row's cheapest choice.",
            gives=[lambda c: c.facts["bills"] / 100, lambda c: c.facts["bills"].min(axis=1) / 100],
        ),
        Mistake(
            "sorted_classes",
            "the classes taken in sorted order",
            "You look the positions up in the sorted classes. Keep `classes` in its given order.",
            gives=lambda c: np.sort(c["classes"])[c.facts["bills"].argmin(axis=1)],
        ),
    ],
    hints=[
        "First make an (n, K) table of expected costs, with a row for each household and a column "
        "for each choice.",
        "Each entry pairs a row of `P` with a column of `costs`, multiplies and adds up. You know "
        "an operator that does just that.",
        "`.argmin(axis=1)` gives the position of each row's lowest number. Then look each position "
        "up in `classes`, as `predict` did in lesson 3.",
    ],
)

EXERCISES = [CHEAPEST_CLASS]
