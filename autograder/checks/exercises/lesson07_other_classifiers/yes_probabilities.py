"""The check for `yes_probabilities`."""

import numpy as np

from autograder.checks.inputs import Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _models(draw: Draw) -> Case:
    """The probe makes models with these opinions. Each row of X is told by its first number."""
    scores = draw.numbers(draw.K, draw.n)
    opinions = ((1 + np.tanh(scores / 2)) / 2).round(6 if draw.has("long", "tiny") else 2)
    X = np.column_stack([draw.rng.permutation(draw.n), draw.rng.integers(9, size=(draw.n, draw.d))])
    return Case(
        {"models": f"{draw.K} trained models", "X": X + 0.5}, options={"opinions": opinions}
    )


_YES, _JOIN = "model.predict_proba(X)[:, 1]", "np.column_stack"

YES_PROBABILITIES = Exercise(
    "yes_probabilities",
    lambda rng: spread(rng, _models, without=["whole", "many_features", "one_feature"]),
    hints=[
        "Begin with one model. Which column of its `predict_proba(X)` means yes?",
        "Make a list with one entry for each model: the whole of its second column. Then stand "
        "those entries side by side, with the tool shown just above the exercise.",
    ],
    shapes={"X": "n d", "result": "n K"},
    probe=f"{__package__}.yes_probabilities_probe:asking",
    mistakes=[
        Mistake(
            "no_column",
            "the probability of no",
            "These are the probabilities of no. Which column of `predict_proba` means yes?",
            wrong={"[:, 1]": "[:, 0]"},
        ),
        Mistake(
            "larger_probability",
            "the larger of no and yes",
            "These say how sure each model is of its own answer, even a no. Which column is yes?",
            wrong={"[:, 1]": ".max(axis=1)"},
        ),
        Mistake(
            "hard_predictions",
            "yes or no instead of probabilities",
            "These are a plain yes or no, as `predict` gives. Which method says how sure each "
            "model is?",
            wrong={_YES: "model.predict(X)"},
        ),
        Mistake(
            "both_columns",
            "both no and yes kept",
            "Both of each model's columns are here. Which one is for yes?",
            wrong={"[:, 1]": "", _JOIN: [_JOIN, "np.array", "np.transpose"]},
        ),
        Mistake(
            "row_for_column",
            "a row instead of a column",
            "These are the second visitor's no and yes, as `table[1]` is a row. How do you ask for "
            "every row of one column?",
            wrong={"[:, 1]": "[1]", _JOIN: [_JOIN, "np.array"]},
        ),
        Mistake(
            "notebook_model",
            "asks a model from the notebook",
            "You ask a model from elsewhere in the notebook, such as `home_model`. Which argument "
            "holds the models to ask?",
            # The stand-ins never raise scikit-learn's complaint.
            raises=r"is expecting \d+ features",
        ),
    ],
)
