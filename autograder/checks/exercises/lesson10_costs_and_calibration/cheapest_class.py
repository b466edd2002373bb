"""The check for `cheapest_class`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.ties import EVERY_TIED_LABEL, any_allowed, tied
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    """The winners are clear, and neither the likeliest class nor the turned costs find them."""
    P, costs = draw.probabilities(draw.n, draw.K), draw.numbers(draw.K, draw.K)
    if not draw.has("negative"):
        costs = abs(costs)
    if draw.trait.name in ("plain", "one_row", "whole"):
        np.fill_diagonal(costs, 0)
    cheapest, next_cheapest = np.sort(P @ costs)[:, :2].T
    is_clear = next_cheapest - cheapest >= 1e-4 * abs(costs).max()
    P = np.resize(P[is_clear], P.shape) if is_clear.mean() > 0.99 else P[:0]
    rivals = -P, P @ costs.T, 0 * P
    if any((r.argmin(axis=1) == (P @ costs).argmin(axis=1)).all() for r in rivals):
        return None
    return {"P": P, "costs": costs, "classes": draw.classes(draw.K)}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=["all_zero", "ties", "repeats", "positive"])
    classes = plain(rng).classes(3)
    for about, row, table in [
        ("a rare mistake is very dear", [0.9999, 1e-4, 0], [[0, 1, 2], [1e5, 0, 9], [1, 1, 0]]),
        ("an impossible class is the cheapest", [0.5, 0.5, 0], [[0, 9, 1], [9, 0, 1], [5, 5, 0]]),
        ("the costs are very close", [0.5, 0.5, 0], [[2.0004, 2, 2.0004], [1, 1, 1], [0, 9, 0]]),
        ("the costs are enormous", [0.2, 0.5, 0.3], 1e11 * (2 - np.identity(3))),
    ]:
        arguments = {"P": np.array([row]), "costs": np.array(table), "classes": classes}
        yield Case(arguments, about=about)
    P, costs = np.array([[0.5, 0.25, 0.25], [0, 0.5, 0.5]]), 2 - 2 * np.identity(3, int)
    yield tied({"P": P, "costs": costs, "classes": classes}, [classes[:1], classes[1:]])


_CHEAPEST_SO_FAR = "(expected_costs[: i + 1].argmin() % len(costs) for i in range(len(P)))"

CHEAPEST_CLASS = Exercise(
    "cheapest_class",
    _cases,
    shapes={"P": "n K", "costs": "K K", "result": "n"},
    returns=["result"],
    judge=any_allowed,
    example=Case(
        {
            "P": np.array([[0.5, 0.4, 0.1], [0.7, 0.1, 0.2]]),
            "costs": np.array([[0, 3, 2], [5, 0, 5], [2, 3, 0]]),
            "classes": ["meat", "produce", "drugstore"],
        }
    ),
    mistakes=[
        Mistake(
            "costs_transposed",
            "the cost matrix read the wrong way round",
            "These are the cheapest classes if the rows of `costs` were the choices. Its rows are "
            "the truth, so where are one choice's costs?",
            wrong={"P @ costs": "P @ costs.T"},
        ),
        Mistake(
            "likeliest",
            "the likeliest class chosen",
            "These are each row's likeliest class. What is each choice expected to cost?",
            wrong={"P @ costs": "-P"},
        ),
        Mistake(
            "likeliest_taken_as_true",
            "the likeliest class taken for the truth",
            "These would be the cheapest if the likeliest class were sure to be true. The other "
            "classes may be true too. How much should each row of `costs` count?",
            wrong={"P @ costs": "costs[P.argmax(axis=1)]"},
        ),
        Mistake(
            "record_not_reset",
            "the lowest cost carried from row to row",
            "A row keeps an earlier row's choice unless it has a cheaper one. Where does your "
            "lowest cost so far start afresh?",
            wrong={"expected_costs.argmin(axis=1)": _CHEAPEST_SO_FAR},
        ),
        habits.positions("positions", wrong={"classes[position]": "position"}),
        habits.sorted_classes("sorted_classes", wrong={"classes[": "sorted(classes)["}),
        EVERY_TIED_LABEL,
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
