"""The check for `forward_pass`."""

from dataclasses import replace

import numpy as np

from autograder.checks.exercises import habits, overflow
from autograder.checks.exercises.lesson12_hidden_layer.networks import SHAPES, TINY, network
from autograder.checks.inputs import Arguments, Cases, plain, spread
from autograder.checks.model import Case, Exercise


def _unlabelled(arguments: Arguments) -> Arguments:
    return {name: table for name, table in arguments.items() if name != "Y"}


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, lambda draw: (tables := network(draw)) and _unlabelled(tables))
    for case in overflow.extreme_scores(plain(rng)):  # the two halves of W2 undo the ReLU
        W1 = np.hstack([np.identity(3), -np.identity(3)])
        yield replace(case, arguments={"X": case["scores"], "W1": W1, "W2": W1.T})


_H, _P = "np.maximum(X @ W1, 0)", "softmax(H @ W2, axis=1)"

FORWARD_PASS = Exercise(
    "forward_pass",
    _cases,
    shapes=SHAPES | {"H": "n h", "P": "n K"},
    returns=["H", "P"],
    example=Case(_unlabelled(TINY)),
    mistakes=[
        habits.no_relu("no_relu", wrong=[{_H: "X @ W1"}, {"return H": "return X @ W1"}]),
        habits.raw_scores("no_softmax", wrong={_P: "H @ W2"}),
        habits.softmax_axis("softmax_axis", wrong={", axis=1": ["", ", axis=0"]}),
        *overflow.breakdown(overflow.no_shift, "no_shift", "plain", "high"),
        *overflow.breakdown(overflow.global_shift, "global_shift", "plain", "high", "low", "mixed"),
    ],
    hints=[
        "There is one line for each of the two formulas above the table. Two tables side by side "
        "are multiplied with `@`.",
        "`H` is the product of `X` and `W1`, with its negative entries made 0. `P` is the softmax "
        "of the product of `H` and `W2`. Return both.",
    ],
)
