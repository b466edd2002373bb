"""The check for `gradient`."""

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _examples(draw: Draw) -> Arguments:
    n, K = draw.n, draw.K
    return {"X": draw.numbers(n, draw.d), "P": draw.probabilities(n, K), "Y": draw.one_hot(n, K)}


_SUM, _ANY_TOTAL = "X.T @ (P - Y)", {" / len(X)": [" / len(X)", ""]}  # averaged or not
_ELEMENTWISE = "X.T * (P - Y)", "X * (P - Y)", "(X * (P - Y)).T", "(X * (P - Y)).sum(0)"
_NOT_GAPS = "P", "Y", "P * Y", "abs(P - Y)", "(P - Y) ** 2", "(P - Y) * Y", "(P - Y) * P * (1 - P)"


GRADIENT = Exercise(
    "gradient",
    lambda rng: spread(rng, _examples),
    shapes={"X": "n d", "P": "n K", "Y": "n K", "result": "d K"},
    example=Case(
        {"X": np.array([[3, 1]]), "P": np.array([[0.665, 0.245, 0.09]]), "Y": np.eye(1, 3, 1, int)},
        about="there is only one row",
    ),
    mistakes=[
        habits.gap_reversed("true_minus_predicted", like="wrong_sign"),
        habits.slopes_summed("summed", like="times_n"),
        Mistake(
            "elementwise",
            "an elementwise product instead of a matrix product",
            "These results pair each feature with just one class, as `*` does. Which product "
            "lets every feature meet every class's gap?",
            wrong={_SUM: _ELEMENTWISE, **_ANY_TOTAL},
        ),
        habits.one_example(
            "first_example_only", wrong={_SUM: "X[:1].T @ (P - Y)[:1]", **_ANY_TOTAL}
        ),
        habits.one_example(
            "last_example_only", wrong={_SUM: "X[-1:].T @ (P - Y)[-1:]", **_ANY_TOTAL}
        ),
        Mistake(
            "no_gap",
            "not the gap between predicted and true",
            "These slopes come from multiplying the features by something other than the gap. Is "
            "yours predicted minus true, for every class, with its sign?",
            wrong={"P - Y": _NOT_GAPS},
        ),
        Mistake(
            "averaged_too_early",
            "averaged before multiplying",
            "These slopes are the average feature times the average gap. Which should come first "
            "for each example, multiplying or averaging?",
            wrong=lambda X, P, Y: np.outer(X.mean(axis=0), (P - Y).mean(axis=0)),
        ),
    ],
    hints=[
        "For one example, a slope is a feature times a class's gap. Start with the table of gaps.",
        "Follow the shapes: `X` is (n, d), the gaps are (n, K) and the result is (d, K). Which "
        "matrix product adds over the n examples?",
        "Turn `X` with `.T`, so that it is (d, n), and use `@` with the gaps. That adds the "
        "examples up, so one division is left to do.",
    ],
)
