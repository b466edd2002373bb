"""The check for `penalised_gradient`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw, scale: float = 1) -> Arguments:
    """P goes with W, so that an answer that works it out again is right too."""
    X, W = draw.numbers(draw.n, draw.d), draw.numbers(draw.d, draw.K) * 1.0
    if scale != 1:
        X, W = X / scale, W * scale
    odds = np.exp(X @ W)
    P, Y = odds / odds.sum(axis=1, keepdims=True), draw.one_hot(draw.n, draw.K)
    P = P.round(7) if draw.has("many_rows") else P  # to keep a standalone notebook small
    return {"X": X, "P": P, "Y": Y, "W": W, "strength": draw.rate(0.11, 0.45)}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=["huge"])  # where P would be rounded to 0 and 1
    for about, scale, strength in [
        ("the strength is 0", 1, 0),
        ("the strength is very small", 1000, 1e-6),
        ("the strength is large", 1, 250.5),
        ("the features are very large", 0.001, 30),
    ]:
        yield Case(_input(plain(rng), scale) | {"strength": strength}, about=about)


PENALISED_GRADIENT = Exercise(
    "penalised_gradient",
    _cases,
    shapes={"X": "n d", "P": "n K", "Y": "n K", "W": "d K", "result": "d K"},
    optional=["P"],
    mistakes=[
        Mistake(
            "penalty_factor",
            "the penalty's slopes doubled or halved",
            "The penalty's part is twice too big or too small. The slope of a square brings a 2, "
            "but what stands in front of our penalty?",
            wrong={"* W": ["* W * 2", "* W / 2"]},
        ),
        Mistake(
            "penalty_averaged",
            "the penalty divided by n",
            "The penalty's part is {n} times too small, and there are {n} examples. The loss is an "
            "average over the examples, but is the penalty?",
            wrong={"* W": "* W / len(X)"},
        ),
        Mistake(
            "penalty_for_slope",
            "the penalty instead of its slopes",
            "The penalty's part matches the squared weights, which are the penalty itself. What "
            "slope did the lesson's nudges find for each weight?",
            wrong=[{"* W": f"* {s} / {k}"} for s in ("W**2", "np.sum(W**2)") for k in (1, 2)],
        ),
        Mistake(
            "first_row_spared",
            "the first row not penalised",
            "The first row of slopes has no penalty in it. Some books spare an intercept, but "
            "which weights does this task penalise?",
            wrong={"* W": "* np.vstack([0 * W[:1], W[1:]])"},
        ),
        habits.slopes_summed("summed", wrong={" / len(X)": ""}),
        habits.gap_reversed("true_minus_predicted", wrong={"P - Y": "Y - P"}),
    ],
    hints=[
        "The result is the sum of two (d, K) tables: the slopes of the loss, from lesson 2, and "
        "the slopes of the penalty.",
        "At strength 0.1, the weight 3 had slope 0.3, and the weight 30 had slope 3. What would "
        "you do to the whole of `W` to get every such slope at once?",
        "The loss's part is the features, turned with `.T`, times the gaps, over n. The penalty's "
        "part has no square, no half and no n in it.",
    ],
)
