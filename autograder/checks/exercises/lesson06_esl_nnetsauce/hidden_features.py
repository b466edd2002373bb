"""The check for `hidden_features`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks.comparing import has_right_form, same
from autograder.checks.inputs import Draw, plain, spread
from autograder.checks.model import Attempt, Case, Exercise, Mistake


def _input(draw: Draw) -> dict[str, Any] | None:
    """In an ordinary case the first sum is negative, as a 0 there can set the type of the rest."""
    X, W = draw.numbers(draw.n, draw.d), draw.numbers(draw.d, draw.K)
    sums = X @ W
    is_mixed = sums[0, 0] < -0.2 and sums.max() > 1.2
    return {"X": X, "W": W} if is_mixed or draw.trait.name not in ("plain", "square") else None


def _cases(rng: Generator) -> Iterator[Case]:
    yield from spread(rng, _input, without=["tiny"])
    X, W = abs(plain(rng).numbers(2, 2)), abs(plain(rng).numbers(2, 3))
    yield Case({"X": X, "W": -W}, about="every sum is negative", extra=True)
    yield Case({"X": X / 2000, "W": W * [1, -1, 1]}, about="the sums are tiny", extra=True)


def _is_capped(attempt: Attempt) -> bool:
    top = attempt.value.max() if has_right_form(attempt) else 0
    return top > 0 and same(attempt.value, attempt.case.expected.clip(0, top))


def _has_another_floor(attempt: Attempt) -> bool:
    sums = attempt.case["X"] @ attempt.case["W"]
    return has_right_form(attempt) and same(attempt.value, sums.clip(attempt.value.min()))


def _shrinks_negatives(attempt: Attempt) -> bool:
    sums, got = attempt.case["X"] @ attempt.case["W"], attempt.value
    below = sums < -1e-9
    return (
        has_right_form(attempt)
        and same(got[~below], sums[~below])
        and ((sums[below] < got[below]) & (got[below] < 0)).all()
    )


def _instead(*results: str) -> list[dict[str, str]]:
    return [{"np.maximum(X @ W, 0)": result} for result in results]


HIDDEN_FEATURES = Exercise(
    "hidden_features",
    _cases,
    hints=[
        "There are two steps: first the weighted sums, then ReLU. You have seen weighted sums "
        "before, as the scores.",
        "ReLU compares every entry with 0. Python's `max` and NumPy's `np.max` pick one largest "
        "value out of many, so neither will do. Try `np.maximum([3, 8], 5)`.",
        "Multiply X by W with `@`. Then take the larger of that table and 0, entry by entry.",
    ],
    shapes={"X": "n d", "W": "d m", "result": "n m"},
    example=Case({"X": np.array([[1, 20], [1, 80]]), "W": np.array([[-50], [1]])}),
    mistakes=[
        Mistake(
            "no_relu",
            "no ReLU",
            "These are the right weighted sums, but the negative ones are still there, so nothing "
            "bends. What does ReLU make of a negative sum?",
            wrong=_instead("X @ W"),
        ),
        Mistake(
            "relu_too_early",
            "ReLU before the product",
            "These results come of removing the negative numbers from `X` or `W`, and then "
            "multiplying. What does ReLU act on?",
            wrong=_instead("X.clip(0) @ W", "X @ W.clip(0)", "X.clip(0) @ W.clip(0)"),
        ),
        Mistake(
            "relu_inside_the_sum",
            "ReLU on each term of the sum",
            "These results come of applying ReLU to each feature times its weight, and then adding "
            "up. Can a negative term still cancel a positive one?",
            wrong=_instead("(X[:, :, None] * W).clip(0).sum(axis=1)"),
        ),
        Mistake(
            "max_not_maximum",
            "the largest sum instead of ReLU",
            "These are only the largest sums. `np.max` picks the largest of many values, and takes "
            "a 0 after it to mean `axis=0`. Which routine compares entry by entry?",
            wrong=_instead(*(f"np.max(X @ W, {axis})" for axis in (None, 0, 1))),
        ),
        Mistake(
            "whole_table_compared",
            "compares many numbers at once",
            "`if`, `and`, `or` and Python's own `max` decide about one number, and here one of "
            "them gets many. Which NumPy routine decides about each sum separately?",
            raises="truth value of an array",
        ),
        Mistake(
            "table_as_axis",
            "gave a table where an axis belongs",
            "NumPy got a whole table where it wanted one whole number. `np.max(0, table)` does "
            "that, as its second argument is an axis. Which routine compares entry by entry?",
            raises="only integer scalar arrays",
            code=["_.max(0, _)", "_.amax(0, _)"],
        ),
        Mistake(
            "inputs_included",
            "X returned as well",
            "The hidden features are right, but the columns of `X` are beside them. The lesson "
            "joins the two afterwards. Which does this function return?",
            wrong=_instead("np.hstack([X, np.maximum(X @ W, 0)])"),
        ),
        Mistake(
            "kept_negatives",
            "the negative sums kept",
            "The negative sums are kept, and the positive ones become 0. Does ReLU take the "
            "smaller of a sum and 0, or the larger?",
            wrong={"maximum": "minimum"},
        ),
        Mistake(
            "absolute_value",
            "absolute value instead of ReLU",
            "Negative sums come out positive, so −30 becomes 30. What does ReLU make of it?",
            wrong=_instead("abs(X @ W)"),
        ),
        Mistake(
            "step",
            "yes or no instead of the sum",
            "These say only whether each sum is positive. What does ReLU make of 30?",
            wrong=_instead("X @ W > 0"),
        ),
        Mistake(
            "vectorized_to_integers",
            "np.vectorize dropped the decimals",
            "Your sums lose their decimals. `np.vectorize` gives every result the type of the "
            "first, and here that is the integer 0. Write `0.0`, or pass `otypes=[float]`.",
            mended_by=[("_np.vectorize(_f)", "_np.vectorize(_f, otypes=[float])")],
        ),
        Mistake(
            "capped",
            "the large sums capped",
            "The negative sums rightly become 0, but the large ones are cut off too. Does ReLU "
            "have a ceiling?",
            observed=_is_capped,
        ),
        Mistake(
            "wrong_floor",
            "a floor other than 0",
            "The low sums are all raised to one number, but it isn't 0. Where is ReLU's floor?",
            observed=_has_another_floor,
        ),
        Mistake(
            "dropped_negatives",
            "the negative sums dropped",
            "These are just the positive sums, without the table's shape. What should stand in a "
            "negative sum's place?",
            wrong=_instead("(X @ W)[X @ W > 0]"),
        ),
        Mistake(
            "smooth_curve",
            "another curve instead of ReLU",
            "These are the sums after a smooth curve, such as expit. What does ReLU do to a "
            "positive sum, and to a negative one?",
            wrong=_instead("np.tanh(X @ W)", "1 / (1 + np.exp(-X @ W))", "np.logaddexp(0, X @ W)"),
        ),
        Mistake(
            "leaky",
            "the negative sums shrunk",
            "The negative sums get smaller but stay negative. What does ReLU make of them?",
            observed=_shrinks_negatives,
        ),
        Mistake(
            "product_order",
            "W times X instead of X times W",
            "With tables, the order of a product matters. Which goes on the left: the customers' "
            "rows, or the columns of weights?",
            mended_by=[("W @ X", "X @ W"), ("_np.dot(W, X)", "_np.dot(X, W)")],
        ),
    ],
)

EXERCISES = [HIDDEN_FEATURES]
