"""The check for `pass_back`."""

from typing import Any

import numpy as np

from autograder.checks.exercises.lesson12_hidden_layer.networks import TINY, hidden_size
from autograder.checks.inputs import Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _input(draw: Draw) -> dict[str, Any]:
    h = hidden_size(draw)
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
        {"gaps": np.array([[0.665, -0.755, 0.09]]), "W2": TINY["W2"], "H": np.array([[2, 0]])}
    ),
    mistakes=[
        Mistake(
            "no_gate",
            "blame for units that were off",
            "Every unit gets its blame here, even where `H` is 0. After a ReLU, no entry of `H` "
            "is below 0. So which comparison tells on from off?",
            wrong={_GATE: "1"},
        ),
        Mistake(
            "times_output",
            "the blame multiplied by the unit's output",
            "The zeros are in the right places, but the rest is multiplied by `H`. When a unit is "
            "on, how much of a nudge gets through its ReLU?",
            wrong={_GATE: "H"},
        ),
        Mistake(
            "relu_on_blame",
            "negative blame removed",
            "No hidden gap here is below 0. But a negative one is useful: it tells a unit to say "
            "more. Does the gate depend on the blame, or on `H`?",
            wrong=[{_GATE: "(blame > 0)"}, {_GATE: f"(blame > 0) * {_GATE}"}],
        ),
        Mistake(
            "no_brackets",
            "True and False instead of numbers",
            "Python multiplies before it compares, so `a * b > 0` means `(a * b) > 0`. Does your "
            "comparison have brackets of its own?",
            wrong={_GATE: "H > 0"},
        ),
        Mistake(
            "gate_reversed",
            "blame only for the units that were off",
            "The zeros are where the units were on. Which units had a say in the scores?",
            wrong={_GATE: "(H == 0)"},
        ),
        Mistake(
            "not_transposed",
            "the table not turned on its side",
            "`gaps` has a column for each class, and `W2` has a row for each hidden unit, so they "
            "don't fit. Going back, which way round is the table used?",
            raises="mismatch in its core dimension|not aligned",
            code=["gaps @ W2", "_.dot(gaps, W2)", "gaps.dot(W2)"],
        ),
    ],
    hints=[
        "There are two steps. The lesson has already done the first for our customer, in the cell "
        "just before “Back through the ReLU”.",
        "A comparison such as `H > 0` makes a table of `True` and `False`, which count as 1 and 0. "
        "Multiplying by it entry by entry, with `*`, shuts the gates.",
    ],
)

EXERCISES = [PASS_BACK]
