"""The check for `train_network`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson12_hidden_layer import networks
from autograder.checks.inputs import Arguments, Cases, Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments | None:
    steps = 120 if draw.has("many_classes") else 1 if draw.has("one_row") else 3
    arguments = networks.network(draw)
    # More features make longer steps. After a wild one, a loss would rest on how 0 is guarded.
    rate = round(draw.rate(0.02, 0.05) / (1 + draw.d // 4), 4)
    rate = 4e-6 if draw.has("huge") else rate
    return arguments and arguments | {"learning_rate": rate, "steps": steps}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _input, without=["whole"])  # the task promises floats
    X, Y, one = np.ones((3, 1), int), np.identity(2, int)[[0, 0, 1]], np.identity(2)
    rising = {"X": X, "Y": Y, "W1": np.array([[1.5, -1]]), "W2": np.array([[0.1, 0], [1, 0]])}
    yield Case(rising | {"learning_rate": 3, "steps": 5}, about="a step makes the loss rise")
    settled = {"X": one, "Y": one, "W1": 2 * one - 0.5, "W2": 16 * one, "learning_rate": 1}
    yield Case(settled | {"steps": 3}, about="the loss is very close to 0")


_SLOPES = "hidden_gradients(X, Y, W1, W2)"
_STEP2 = "W2 - learning_rate * slopes2"
_FORWARD = "H, P = forward_pass(X, W1, W2)"

TRAIN_NETWORK = Exercise(
    "train_network",
    _cases,
    shapes=networks.SHAPES,
    returns=["W1", "W2", "losses"],
    example=Case(networks.TINY | {"learning_rate": 0.1, "steps": 2}),
    forbidden=["sklearn.neural_network:MLPClassifier"],
    mistakes=[
        Mistake(
            "loss_before",
            "each loss taken before its step",
            "The weights are right, but each loss belongs to the weights of the step before. "
            "Which weights make the probabilities for it?",
            wrong={_FORWARD: "", _SLOPES: f"{_SLOPES}; {_FORWARD}"},
        ),
        habits.slopes_once(
            "slopes_once", wrong={"losses = []": f"losses, first = [], {_SLOPES}", _SLOPES: "first"}
        ),
        Mistake(
            "one_after_the_other",
            "one table moved before the other's slopes were found",
            "These weights come from moving one table first, and finding the other's slopes from "
            "the new values. Do both sets of slopes come from the same weights?",
            wrong=[
                {_STEP2: f"W2 - learning_rate * {_SLOPES}[1]"},
                {"* slopes1": f"* hidden_gradients(X, Y, W1, {_STEP2})[0]"},
            ],
        ),
        habits.uphill("uphill", wrong={"- learning_rate": "+ learning_rate"}),
    ],
    hints=[
        "Make an empty list for the losses, and loop `steps` times. In the loop, begin by getting "
        "both tables of slopes from your `hidden_gradients`.",
        "`W1 = W1 - ...` makes a new array, whereas `W1 -= ...` would change the one that you "
        "were given.",
        "After moving both tables, call your `forward_pass` for the new `P`. The loss is the sum "
        "of `rel_entr(Y, P)`, over the number of rows.",
    ],
)
