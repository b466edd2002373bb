"""The check for `hidden_gradients`."""

from autograder.checks.exercises import habits
from autograder.checks.exercises.lesson12_hidden_layer import networks
from autograder.checks.inputs import spread
from autograder.checks.model import Case, Exercise, Mistake

_BACK = "pass_back(gaps, W2, H)"

HIDDEN_GRADIENTS = Exercise(
    "hidden_gradients",
    lambda rng: spread(rng, networks.network),
    shapes=networks.SHAPES | {"W1_slopes": "d h", "W2_slopes": "h K"},
    returns=["W1_slopes", "W2_slopes"],
    example=Case(networks.TINY),
    mistakes=[
        networks.no_gate("no_gate", wrong={_BACK: "gaps @ W2.T"}),
        networks.times_output("times_output", wrong={_BACK: "gaps @ W2.T * H"}),
        networks.relu_on_blame(
            "relu_on_blame", wrong={_BACK: ["(gaps @ W2.T).clip(0)", f"{_BACK}.clip(0)"]}
        ),
        Mistake(
            "sums_for_features",
            "the units' sums used as the last layer's features",
            "These slopes for `W2` use the hidden units' sums, from before the ReLU. What really "
            "went into the last layer?",
            wrong={"H.T @": "(X @ W1).T @"},
        ),
        habits.softmax_axis(
            "softmax_axis", wrong={"P - Y": ["softmax(H @ W2) - Y", "softmax(H @ W2, 0) - Y"]}
        ),
        habits.raw_scores("no_softmax", wrong={"P - Y": "H @ W2 - Y"}),
        habits.gap_reversed("gap_reversed", wrong={"P - Y": "Y - P"}),
        habits.slopes_summed("not_averaged", wrong={" / len(X)": ""}),
    ],
    hints=[
        "Go forward to get `H` and `P`. The gaps are predicted minus true, and your `pass_back` "
        "turns them into the hidden gaps.",
        "Each table of slopes is what went into that layer, on its side, times that layer's gaps, "
        "over the number of rows. `X` went into the first layer, and `H` into the second.",
    ],
)
