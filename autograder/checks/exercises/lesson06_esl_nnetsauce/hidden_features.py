"""The check for `hidden_features`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    """In an ordinary case the first sum is negative, as a 0 there can set the type of the rest."""
    X, W = draw.numbers(draw.n, draw.d), draw.numbers(draw.d, draw.K)
    sums = X @ W
    is_mixed = sums[0, 0] < -0.2 and sums.max() > 1.2
    return {"X": X, "W": W} if is_mixed or draw.trait.name not in ("plain", "square") else None


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=["tiny"])
    X, W = abs(plain(rng).numbers(2, 2)), abs(plain(rng).numbers(2, 3))
    yield Case({"X": X, "W": -W}, about="every sum is negative")
    yield Case({"X": X / 2000, "W": W * [1, -1, 1]}, about="the sums are tiny")


_RELU = "np.maximum(X @ W, 0)"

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
        habits.no_relu("no_relu", wrong={_RELU: "X @ W"}),
        Mistake(
            "relu_too_early",
            "ReLU before the product",
            "These results come from removing the negative numbers from `X` or `W`, and then "
            "multiplying. What does ReLU act on?",
            wrong={_RELU: ["X.clip(0) @ W", "X @ W.clip(0)", "X.clip(0) @ W.clip(0)"]},
        ),
        Mistake(
            "max_not_maximum",
            "the largest sum instead of ReLU",
            "These are only the largest sums. `np.max` picks the largest of many values, and takes "
            "a 0 after it to mean `axis=0`. Which routine compares entry by entry?",
            wrong={_RELU: ["np.max(X @ W)", "np.max(X @ W, 0)", "np.max(X @ W, 1)"]},
        ),
        Mistake(
            "step",
            "yes or no instead of the sum",
            "These say only whether each sum is positive. What does ReLU make of 30?",
            wrong={_RELU: "X @ W > 0"},
        ),
    ],
)
