"""The check for `train_with_momentum`."""

from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson09_regularisation import loops
from autograder.checks.inputs import Arguments, Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    steps = 3 if draw.trait.name == "plain" else 2
    return loops.examples(draw) | {"momentum": draw.rate(0.55, 0.9), "steps": steps}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=loops.NOT_TELLING, tolerance=loops.TOLERANCE)
    mixed = {"X": np.ones((3, 1)), "Y": np.identity(2)[[0, 0, 1]], "learning_rate": 1.5}
    apart = {"X": np.identity(2), "Y": np.identity(2)}
    edges: dict[str, dict[str, Any]] = {
        "the momentum is 0": {"momentum": 0},
        "there is one step": {"steps": 1},
        "the loss goes up and down": mixed | {"momentum": 0.995, "steps": 12},
        "the loss gets very close to 0": apart | {"learning_rate": 48},
    }
    for about, changes in edges.items():
        yield Case(_input(plain(rng)) | changes, tolerance=loops.TOLERANCE, about=about)
    long = _input(plain(rng)) | apart | {"steps": 104}
    yield Case(long, tolerance=loops.TOLERANCE, name="many_steps", about="there are many steps")


_ONLY_W = {"return W, losses": "return {'W': W}"}

TRAIN_WITH_MOMENTUM = Exercise(
    "train_with_momentum",
    _cases,
    shapes={"X": "n d", "Y": "n K", "W": "d K", "losses": "steps"},
    returns=["W", "losses"],
    also={"rel_entr(Y, softmax(X @ W, axis=1))": "rel_entr(Y, P)"},
    forbidden=habits.CLASSIFIERS,
    mistakes=[
        Mistake(
            "no_momentum",
            "plain gradient descent",
            "These are the weights of plain gradient descent. Is the velocity carried from one "
            "step to the next, and do the weights move by it?",
            wrong=_ONLY_W | {"momentum * velocity": "0"},
        ),
        Mistake(
            "averaged_velocity",
            "the slopes scaled by 1 − momentum",
            "These weights come from multiplying the new slopes by 1 − momentum, as some books do. "
            "How much of them does this lesson's rule add?",
            wrong=_ONLY_W | {"+ X.T": "+ (1 - momentum) * X.T"},
        ),
        Mistake(
            "old_velocity",
            "moved by the old velocity",
            "These weights come from moving by the velocity of the step before, so that the first "
            "step goes nowhere. Which of the two updates comes first?",
            wrong=_ONLY_W | {"P = ": "old = velocity; P = ", "rate * velocity": "rate * old"},
        ),
        Mistake(
            "previous_slopes_only",
            "only the previous slopes remembered",
            "These weights come from remembering just the slopes of the step before. What is kept "
            "from step to step, so that older slopes still count a little?",
            wrong=_ONLY_W | {"rate * velocity": "rate * velocity; velocity = X.T @ (P - Y) / n"},
        ),
        habits.uphill("ascent", wrong=_ONLY_W | {"W - ": "W + "}),
        habits.slopes_summed("summed", wrong=_ONLY_W | {"(P - Y) / n": "(P - Y)"}),
    ],
    hints=[
        "Start from lesson 3's loop. Before it, make a second table of zeros for the velocity.",
        "In each turn: find the slopes, update the velocity with them, and then step by the new "
        "velocity where you used to step by the slopes.",
    ],
)
