"""The check for `deep_gradients`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson12_hidden_layer import networks
from autograder.checks.inputs import spread
from autograder.checks.model import Case, Exercise, Mistake

_UPPER, _LOWER = {"W3, H2)": "W3, H2 + 1)"}, {"W2, H1)": "W2, H1 + 1)"}  # as if every unit were on

DEEP_GRADIENTS = Exercise(
    "deep_gradients",
    lambda rng: spread(rng, lambda draw: networks.network(draw, layers=2)),
    shapes={"X": "n d", "Y": "n K"},
    returns=["W1_slopes", "W2_slopes", "W3_slopes"],
    example=Case(networks.TINY | {"W2": np.identity(2), "W3": networks.TINY["W2"]}),
    mistakes=[
        networks.no_gate("no_gate", wrong=[_UPPER, _LOWER, _UPPER | _LOWER]),
        Mistake(
            "gate_skipped",
            "the first layer blamed through units that were off",
            "The slopes for `W1` come from gaps that skipped the second layer's gate. Which gaps "
            "should be passed back through `W2`?",
            wrong={"(gaps2, W2": "(gaps3 @ W3.T, W2"},
        ),
        habits.no_relu("no_relu", wrong={"np.maximum(X @ W1, 0)": "X @ W1"}),
    ],
    hints=[
        "Go forward, and keep `H1`, `H2` and `P`. Then go back: the gaps for the scores, then for "
        "the second hidden layer, then for the first.",
        "Call your `pass_back` twice. Each time, give it the gaps of the layer after, the table "
        "between the two, and this layer's output.",
        "Each table of slopes is what went into that layer, on its side, times that layer's gaps, "
        "over the number of rows.",
    ],
)
