"""The check for `train_multilabel`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    X, Y = draw.numbers(draw.n, draw.d), draw.rng.integers(2, size=(draw.n, draw.K))
    Y[-1], Y[0] = 0, 1  # a row with no tag, and one with them all
    steps = 150 if draw.has("many_classes") else int(draw.rng.integers(2, 4))
    rate = draw.rate()
    if draw.has("tiny"):  # the slopes are next to 0, and yet the weights move
        X, rate = X / 1e6, 9e8
    if draw.has("huge"):  # yet the weights stay large enough to compare
        X, rate = X / 20, rate / 2500
    if draw.has("one_feature"):  # the steps overshoot, so that the loss rises
        X, rate, steps = np.full((draw.n, 1), 1.5), 5, 4
    Y = Y.astype(float if draw.has("square") else int)
    return {"X": X, "Y": Y, "learning_rate": rate, "steps": steps}


_P = "expit(X @ W)"

TRAIN_MULTILABEL = Exercise(
    "train_multilabel",
    lambda rng: spread(rng, _input),
    shapes={"X": "n d", "Y": "n K", "result": "d K"},
    example=Case(
        {"X": np.array([[1]]), "Y": np.array([[1, 1, 0]]), "learning_rate": 1, "steps": 2}
    ),
    forbidden=habits.CLASSIFIERS,
    mistakes=[
        Mistake(
            "shared_total",
            "each row's probabilities add up to 1",
            "These weights come from sharing a total of 1 among the tags. Can a row then be sure "
            "of two tags at once?",
            wrong={_P: [f"{x} / {x}.sum(axis=1, keepdims=True)" for x in (_P, "np.exp(X @ W)")]},
        ),
        habits.raw_scores("no_expit", wrong={_P: "X @ W"}),
        habits.slopes_summed("not_averaged", wrong={" / len(X)": ""}),
        habits.wrong_divisor("wrong_divisor", wrong={"len(X)": ["Y.size", "len(W)"]}),
        habits.uphill("uphill", wrong={"W - learning": "W + learning"}),
    ],
    hints=[
        "This is lesson 3's loop, with one word changed and no losses to keep.",
        "In each step, work out `P` with `expit`, then the slopes from the formula, and move `W` "
        "against them.",
    ],
)
