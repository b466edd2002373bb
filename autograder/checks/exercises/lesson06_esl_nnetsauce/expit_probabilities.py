"""The check for `expit_probabilities`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Cases, scores_only, spread
from autograder.checks.model import Case, Exercise, Mistake

_TOLERANCE = 1e-4  # room for e typed as 2.718, which is how the lesson gives it


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, scores_only, without=["whole", "huge"], tolerance=_TOLERANCE)
    for about, rows in {
        "every score is low": [[-4.5, -6, -7], [-6.50049, -6.49951, -8]],
        "the scores are far from 0": [[50, 0, -50], [30, 41, 47], [4, 6, -9]],
    }.items():
        scores = rng.permuted(np.array(rows, float), axis=1)
        yield Case({"scores": scores}, tolerance=_TOLERANCE, about=about)
    # In a row that is lower still, an epsilon of 1e-8 would be much of the total.
    lowest = rng.permuted([[-13.0, -14, -17]], axis=1)
    yield Case({"scores": lowest}, tolerance=0.02, about="every score is very low")


_EXPIT, _TOTALS = "1 / (1 + np.exp(-scores))", "squashed.sum(axis=1, keepdims=True)"
_OTHER_CURVES = "scores", "scores.clip(0)", "scores.clip(0, 1)", "np.exp(-scores)", f"1 - {_EXPIT}"


EXPIT_PROBABILITIES = Exercise(
    "expit_probabilities",
    _cases,
    hints=[
        "There are two steps: put every score through expit, then make each row add up to 1. Do "
        "the first, and print the result.",
        "Each customer needs a total of their own, so add up along the rows, with `axis=1`. Add up "
        "what came out of expit, not the scores.",
        "The totals must stand in a column, of shape (n, 1), so that each divides its own row. "
        "`keepdims=True` keeps them that way.",
    ],
    shapes={"scores": "n K", "result": "n K"},
    example=Case({"scores": np.array([[1.25, -0.5, 0.25]])}, tolerance=_TOLERANCE),
    mistakes=[
        habits.not_normalised("not_normalised", wrong={_TOTALS: "1"}),
        habits.whole_table("whole_matrix_sum", wrong={_TOTALS: "squashed.sum()"}),
        habits.column_totals("wrong_axis", wrong={"axis=1": "axis=0"}),
        habits.no_keepdims("no_keepdims", wrong={", keepdims=True": ""}),
        Mistake(
            "total_of_raw_scores",
            "divided by the total of the raw scores",
            "These results come from dividing by the total of the scores as they came in. Which "
            "numbers are being shared out?",
            wrong={"squashed.sum": "scores.sum"},
        ),
        Mistake(
            "steps_swapped",
            "the two steps swapped",
            "These results come from dividing by each row's total first, and taking expit "
            "afterwards. Which step must come last, for a row to add up to 1?",
            wrong={"-scores": "-scores / scores.sum(axis=1, keepdims=True)", _TOTALS: "1"},
        ),
        Mistake(
            "softmax",
            "softmax instead of expit",
            "These are shares of the scores' exponentials, as in softmax. What does nnetsauce "
            "share out in their place?",
            wrong={_EXPIT: "np.exp(scores)"},
        ),
        Mistake(
            "shifted_scores",
            "the scores shifted first",
            "These results come from subtracting the largest score first. In softmax that shift "
            "cancels, but does it with expit?",
            wrong={"-scores": ["scores.max() - scores", "scores.max(1, keepdims=True) - scores"]},
        ),
        Mistake(
            "no_expit",
            "another curve than expit, or none",
            "These are shares of the scores as they came, cut off at 0, or bent the wrong way. "
            "What does your first step make of 1.25? Expit gives 0.777.",
            wrong={_EXPIT: _OTHER_CURVES},
        ),
    ],
)
