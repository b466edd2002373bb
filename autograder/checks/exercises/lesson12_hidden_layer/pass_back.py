"""The check for `pass_back`."""

import numpy as np

from autograder.checks.exercises.lesson12_hidden_layer import networks
from autograder.checks.inputs import Arguments, Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> Arguments:
    h = networks.hidden_size(draw)
    H, W2 = draw.numbers(draw.n, h).clip(0), draw.numbers(h, draw.K)
    if draw.has("tiny"):  # a unit that is barely on lets all the blame through
        H, W2 = H / 1e6, W2 * 1e3
    gaps = draw.probabilities(draw.n, draw.K) - draw.one_hot(draw.n, draw.K)
    return {"gaps": gaps.round(6), "W2": W2, "H": H}


_GATE = "(H > 0)"

PASS_BACK = Exercise(
    "pass_back",
    lambda rng: spread(rng, _input),
    shapes={"gaps": "n K", "W2": "h K", "H": "n h", "result": "n h"},
    example=Case(
        {
            "gaps": np.array([[0.665, -0.755, 0.09]]),
            "W2": networks.TINY["W2"],
            "H": np.array([[2, 0]]),
        }
    ),
    mistakes=[
        networks.no_gate("no_gate", wrong={_GATE: "1"}),
        networks.times_output("times_output", wrong={_GATE: "H"}),
        networks.relu_on_blame(
            "relu_on_blame", wrong={_GATE: ["(blame > 0)", f"(blame > 0) * {_GATE}"]}
        ),
        Mistake(
            "no_brackets",
            "True and False instead of numbers",
            "Python multiplies before it compares, so `a * b > 0` means `(a * b) > 0`. Does your "
            "comparison have brackets of its own?",
            wrong={_GATE: "H > 0"},
        ),
    ],
    hints=[
        "There are two steps. The lesson has already done the first for our customer, in the cell "
        "just before “Back through the ReLU”.",
        "A comparison such as `H > 0` makes a table of `True` and `False`, which count as 1 and 0. "
        "Multiplying by it entry by entry, with `*`, shuts the gates.",
    ],
)
