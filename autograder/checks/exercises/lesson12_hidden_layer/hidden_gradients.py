"""The check for `hidden_gradients`."""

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
        Mistake(
            "no_gate",
            "blame for units that were off",
            "These slopes for `W1` let the gaps through every ReLU, even one that was off. Where "
            "`H` is 0, how much blame should pass?",
            wrong={_BACK: "gaps @ W2.T"},
        ),
        Mistake(
            "times_output",
            "the blame multiplied by the unit's output",
            "These slopes for `W1` come of multiplying the blame by `H`. When a unit is on, how "
            "much of a nudge gets through its ReLU?",
            wrong={_BACK: "gaps @ W2.T * H"},
        ),
        Mistake(
            "relu_on_blame",
            "negative blame removed",
            "These slopes for `W1` come of putting the blame itself through a ReLU. Does the gate "
            "depend on the blame, or on whether the unit was on?",
            wrong=[{_BACK: f"np.maximum({blame}, 0)"} for blame in ("gaps @ W2.T", _BACK)],
        ),
        Mistake(
            "smooth_gate",
            "the slope of another bend than ReLU's",
            "These slopes for `W1` suit the S-shaped bends of some tutorials. What is the slope "
            "of a ReLU?",
            wrong=[{_BACK: f"gaps @ W2.T * {slope}"} for slope in ("H * (1 - H)", "(1 - H**2)")],
        ),
        Mistake(
            "sums_for_features",
            "the units' sums used as the last layer's features",
            "These slopes for `W2` use the hidden units' sums, from before the ReLU. What really "
            "went into the last layer?",
            wrong={"H.T @": "(X @ W1).T @"},
        ),
        Mistake(
            "softmax_axis",
            "the rows of P don't add up to 1",
            "These slopes come of probabilities that share a total of 1 over the whole table, or "
            "down each column. Does `softmax` work along each row?",
            wrong=[{"P - Y": f"softmax(H @ W2, axis={axis}) - Y"} for axis in (None, 0)],
        ),
        Mistake(
            "no_softmax",
            "scores instead of probabilities",
            "These slopes come of subtracting `Y` from the scores. What is the gap made from?",
            wrong={"P - Y": "H @ W2 - Y"},
        ),
        Mistake(
            "gap_reversed",
            "true minus predicted",
            "Every slope has the opposite sign. Which way round is the gap?",
            wrong={"P - Y": "Y - P"},
        ),
        Mistake(
            "not_averaged",
            "slopes summed over the rows",
            "One or both tables are {n} times too large, and there are {n} rows. Is each of them "
            "an average?",
            wrong=[
                {" / len(X)": ""},
                {"hidden_gaps / len(X)": "hidden_gaps"},
                {"@ gaps / len(X)": "@ gaps"},
            ],
        ),
        Mistake(
            "averaged_twice",
            "the slopes for W1 averaged twice",
            "The slopes for `W1` are {n} times too small, and there are {n} rows. Were the gaps "
            "already divided before they were passed back?",
            wrong={_BACK: f"{_BACK} / len(X)"},
        ),
    ],
    hints=[
        "Go forward to get `H` and `P`. The gaps are predicted minus true, and your `pass_back` "
        "turns them into the hidden gaps.",
        "Each table of slopes is what went into that layer, on its side, times that layer's gaps, "
        "over the number of rows. `X` went into the first layer, and `H` into the second.",
    ],
)

EXERCISES = [HIDDEN_GRADIENTS]
